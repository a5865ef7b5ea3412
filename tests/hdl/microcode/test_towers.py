"""Formulas over towers: the same Python on Sage's elements and through the compiler."""

from random import Random

import pytest

from curvescope.hdl.base.design import Command
from curvescope.hdl.microcode import Datapath, Extension, Machine, Routine, reduce
from curvescope.hdl.microcode.backend.model import predict
from curvescope.hdl.units.lazy import LazyAdder
from curvescope.hdl.units.modular import ModularAdder, SerialMultiplier
from curvescope.hdl.units.residue_reducer import deferring_datapath
from curvescope.reference.towers import numbers
from curvescope.workbench.support.fields import sage_tower, tower_element


def tower(beta, xi, **rules):
    cyclotomic = rules.pop("cyclotomic", False)
    Fp6 = Extension("v", 3, xi, over=Extension("u", 2, beta, **rules), **rules)
    return Extension("w", 2, "v", over=Fp6, cyclotomic=cyclotomic, **rules)


P = 55333
FP12 = tower(-2, (2, 1))
FIELDS = {
    "u^2 = -2": (P, FP12),
    "u^2 = -1": (103, tower(-1, (2, 1))),
    "xi = u": (373, tower(-2, (0, 1))),
    "schoolbook": (P, tower(-2, (2, 1), product="schoolbook")),
    "a large non-residue": (P, tower(P - 2, (2 - P, 1))),
    "2 over 3": (103, Extension("w", 2, 3, over=Extension("v", 3, 2))),
    "2 over 2": (P, Extension("w", 2, "u", over=Extension("u", 2, 2))),
}


def plain(p):
    return Datapath(p, [SerialMultiplier(p), ModularAdder(p)])


def compiled(formula, field, datapath, elements, **options):
    """The machine's answer for c = formula(a, b)."""
    p = datapath.field.modulus
    inputs = {
        part: number
        for name, element in elements.items()
        for part, number in zip(field.parts(name), numbers(element), strict=True)
    }
    bits = p.bit_length()
    command = Command(
        "toy", dict.fromkeys(inputs, bits), dict.fromkeys(field.parts("c"), bits), validates=True
    )
    routine = Routine(formula, "c", types={"a b c": field})
    outputs = predict(Machine(datapath, routine, [command], **options), inputs).outputs
    return tower_element(p, field, list(outputs.values()))


def drawn(p, field, seed=0):
    random = Random(seed)
    return {
        name: tower_element(p, field, [random.randrange(p) for _ in range(field.size)])
        for name in "ab"
    }


def mixture(a, b, w):
    line = b[0][1] - 3 * b[1][0] * w**3
    return (a * b - 5) * line + a**2 - (a[0] - a[1] * w) * -7


def products(formula, field):
    graph = Routine(formula, "c", types={"a b c": field}).graph
    steps = (term for term in graph.operations if term.operator == "mul")
    return sum(not any(each.is_number for each in term.operands) for term in steps)


@pytest.mark.parametrize("name", FIELDS)
def test_the_machine_computes_what_sage_does(name):
    p, field = FIELDS[name]
    largest = dict.fromkeys("ab", tower_element(p, field, [p - 1] * field.size))
    elements = largest if name == "u^2 = -1" else drawn(p, field)
    expected = mixture(**elements, w=sage_tower(p, field).gen())
    assert compiled(mixture, field, deferring_datapath(p), elements) == expected


@pytest.mark.parametrize("shorten", [False, True])
def test_on_units_that_reduce_by_themselves(shorten):
    p, field = FIELDS["2 over 2"]
    elements = drawn(p, field)
    expected = mixture(**elements, w=sage_tower(p, field).gen())
    assert compiled(mixture, field, plain(p), elements, shorten=shorten) == expected


def test_each_rule_takes_its_known_number_of_products():
    def by_line(a, b, w):
        return a * (b[0][0] + b[1][0] * w + b[1][1] * w**3)

    assert products(lambda a, b: a * b, FP12) == 54
    assert products(lambda a, b: a * b, tower(-2, (2, 1), product="schoolbook")) == 144
    assert products(lambda a: a * a, FP12) == 36
    assert products(lambda a: a * a, FP12.replace(cyclotomic=True)) == 18
    assert products(by_line, FP12) == 39


def test_the_cyclotomic_square_holds_in_its_subgroup_alone():
    field, a = FP12.replace(cyclotomic=True), drawn(P, FP12)["a"]
    inside = a ** ((P**6 - 1) * (P**2 + 1))
    assert compiled(lambda a: a**2, field, plain(P), {"a": inside}) == inside**2
    assert compiled(lambda a: a**2, field, plain(P), {"a": a}) != a**2
    # A sum has left the subgroup, and so gets the general rule.
    assert compiled(lambda a: (a + 1) ** 2, field, plain(P), {"a": inside}) == (inside + 1) ** 2


def reductions(formula, writes, inputs, **types):
    routine = Routine(formula, writes, types=types, name="it")
    outputs = dict.fromkeys(routine.graph.outputs, 16)
    command = Command("toy", dict.fromkeys(inputs, 16), outputs, validates=True)
    graph = Machine(deferring_datapath(P), routine, [command]).routines["it"].graph
    return sum(term.operator == "reduce" for term in graph.operations)


def test_a_sum_of_products_is_reduced_once():
    parts = FP12.parts("a") + FP12.parts("b")
    assert reductions(lambda a, b: a * b, "c", parts, a=FP12, b=FP12, c=FP12) == 12
    assert reductions(lambda a, b: a * a - 9 * (b * b) + a * b, "c", "ab") == 1
    assert reductions(lambda a, b: (a * b) * b, "c", "ab") == 2
    assert reductions(lambda a: reduce(a), "c", "a") == 0


def test_a_sum_that_would_overflow_is_reduced_on_the_way():
    def growing(a, b):
        total = a * b
        for _ in range(12):
            total = 63 * total - a
        return total

    routine = Routine(growing, "c")
    command = Command("toy", {"a": 16, "b": 16}, {"c": 16})
    machine = Machine(deferring_datapath(P), routine, [command])
    for a, b in [(2**16 - 1, 2**16 - 1), (2**16 - 1, 0), (3, 4)]:
        assert predict(machine, {"a": a, "b": b}).outputs == {"c": growing(a, b) % P}


def test_every_step_has_a_label_of_its_own_under_its_owners():
    graph = Routine(lambda a, b: a * b, "c", types={"a b c": FP12}).graph
    terms = {*graph.terms, *graph.inner, *graph.operations, *graph.leaves()}
    assert len({term.label for term in terms}) == len(terms)
    first = next(term for term in graph.operations if term.operator == "mul")
    assert [each.label for each in first.levels] == ["c", "c.m1", "c.m1.m1", "c.m1.m1.m1"]
    assert first.expression() == "a.0.0.0*b.0.0.0"


def test_what_cannot_be_right_is_refused():
    square = Extension("u", 2, 4)
    with pytest.raises(ValueError, match=r"GF\(p\^2\) with u\^2 = 4 is no field modulo 103"):
        compiled(lambda a: a * a, square, plain(103), {"a": drawn(103, Extension("u", 2, -1))["a"]})
    assert not tower(-1, (8, 0)).is_field(103) and not tower(-2, (2, 1)).is_field(55331)
    with pytest.raises(TypeError, match="does not lie in the tower"):
        Routine(lambda a, b: a * b, "c", types={"a c": FP12, "b": square})
    with pytest.raises(ValueError, match="c is given a value in GF"):
        Routine(lambda a: a * a, "c", types={"a": FP12, "c": FP12.over})
    with pytest.raises(ValueError, match="cyclotomic squares need"):
        Extension("u", 2, -1, cyclotomic=True)
    with pytest.raises(TypeError, match="has coefficients"):
        Routine(lambda a: a[0], "c")
    units = deferring_datapath(P)
    with pytest.raises(ValueError, match="cannot take the other units' negative words"):
        units.replace(units=[*units.units, LazyAdder(P)])
