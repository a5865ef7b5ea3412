"""The ate cores in simulation, against PARI's pairing."""

from dataclasses import replace
from random import Random

import pytest

from curvescope.hdl.families.ate import formulas
from curvescope.hdl.families.ate.layers import layers
from curvescope.hdl.microcode.backend.model import predict
from curvescope.reference import ate
from curvescope.workbench import core, vectors, verification
from curvescope.workbench.evidence import constant_time
from curvescope.workbench.runtime.subjects import operation
from curvescope.workbench.scope import actions
from curvescope.workbench.verification import rare_paths
from support.commands import cli

CYCLES = {"bn-toy": 12_297, "bls12-toy": 16_970, "bn254": 118_522, "bls12-381": 150_773}
BUDGETS = {"bn254": (120_000, 64), "bls12-381": (160_000, 96)}
TOY = ate.derive("bn", -7)


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name in BUDGETS)) for name in CYCLES]
)
def test_a_core_passes_its_vectors_in_its_cycles(name):
    subject, cases = core(name), vectors.make(name, 2)
    assert verification.verify(subject, cases)
    assert subject.simulate(cases.cases[0].inputs).latency == CYCLES[name]
    assert rare_paths.count(subject, cases)


@pytest.mark.parametrize("name", BUDGETS)
def test_the_model_of_a_full_size_core_keeps_its_budget(name):
    subject = core(name)
    inputs = subject.operation().random(Random(0))
    model = predict(subject.machine, inputs)
    assert model.outputs == subject.operation().oracle(inputs)
    assert model.cycles == CYCLES[name] <= BUDGETS[name][0]
    units = subject.machine.datapath.units
    assert sum(getattr(unit, "dsps", 0) for unit in units) <= BUDGETS[name][1]
    marks = [row.mark.routine.name for row in subject.machine.rom.rows if row.mark]
    assert marks.count("product") == 1


#: Both signs of z, both twists, and several non-residues, for each family.
SEEDS = [("bn", 1), ("bn", -2), ("bn", 20), ("bls12", 4), ("bls12", 118)]
MORE = [("bn", z) for z in (-107, -55, -52, -41, -15, -3, 5, 6, 7, 78, 82)]
MORE += [("bls12", z) for z in (-62, -56, -5, -2, 100, 0x8508C00000000001)]
MORE += [("bn", -(2**62 + 2**55 + 1)), ("bn", 2**114 + 2**101 - 2**14 - 1)]


@pytest.mark.parametrize(
    ("family", "z"), [*SEEDS, *(pytest.param(*each, marks=pytest.mark.slow) for each in MORE)]
)
def test_the_model_on_other_seeds(family, z):
    subject = core(family, ate.derive(family, z))
    inputs = subject.operation().random(Random(0))
    assert predict(subject.machine, inputs).outputs == subject.operation().oracle(inputs)


def test_the_schoolbook_rule_gives_the_same_pairing_in_more_products():
    subject = core("bn", ate.derive("bn", 1), product="schoolbook", dsps=2)
    inputs = subject.operation().random(Random(0))
    assert predict(subject.machine, inputs).outputs == subject.operation().oracle(inputs)
    steps = subject.machine.routines["product"].graph.operations
    assert sum(term.operator == "lazy_mul" for term in steps) == 144


@pytest.mark.parametrize("family", [pytest.param("bn", marks=pytest.mark.slow), "bls12"])
def test_a_search_result_becomes_a_verified_core(family, tmp_path):
    found, cases = tmp_path / "mine.json", tmp_path / "cases.json"
    assert cli("search", "--family", family, "--p-bits", "28-32", "-o", found)[0] == 0
    assert cli("vectors", found, "--count", 2, "-o", cases)[0] == 0
    status, out, _ = cli("verify", cases)
    assert status == 0 and f"cases pass on {family};" in out


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"z": 5}, "not those of the BN curve"),
        ({"beta": 4}, "beta is a square"),
        ({"xi": [1, 0]}, "xi is a square or a cube"),
        ({"b": 1}, "wrong number of points"),
        ({"twist": "M-type"}, "take the other"),
        (ate.derive("bn", -1).parameters(), "degenerate"),
    ],
)
def test_a_wrong_parameter_is_named(change, cause):
    with pytest.raises(ValueError, match=cause):
        core("bn", TOY.parameters() | change)


@pytest.fixture(scope="module")
def sim():
    subject = core("bn-toy")
    e = subject.operation().pairing
    return subject.simulate(P=2 * e.P, Q=3 * e.Q)


def test_sage_values_go_in_and_come_out(sim):
    e = sim.operation.pairing
    assert sim.finish() == sim["f"] == e(e.P, e.Q) ** 6
    assert sim["f.1"] == sim["f"][1] and sim.lockstep().results == 1
    assert constant_time(sim.core, keys=2)


def test_the_formulas_run_on_sages_elements_as_the_core_runs_them(sim):
    call, e = sim.call("doubling", 3), sim.operation.pairing
    sim.goto(call.start)
    before = {name: sim[name] for name in ["f", "X", "Y", "Z", "px", "py", "b3"]}
    doubling, _ = formulas.miller_steps(formulas.d_type_line)
    sim.goto(call.stop - 1)
    assert sim["square"] == before["f"] ** 2
    sim.goto(call.stop)
    assert doubling(**before, w=e.w) == tuple(sim[name] for name in "fXYZ")


def test_the_scope_unfolds_a_line_down_to_one_operation(sim):
    call = sim.call("product", 2)
    scope = sim.scope(cycle=call.stop - 1)

    def rows():
        frame = scope._frame(("math",))
        return dict(
            zip([r["name"] for r in frame["routine"]["rows"]], frame["moment"]["rows"], strict=True)
        )

    assert list(rows()) == ["f", "g", "f'"]
    for label in ["f'", "f'.m1", "f'.m1.m1"]:
        actions.perform(scope, {"do": "add", "setting": "unfolded", "value": label})
    assert rows()["f'.m1.m1.m1"]["whole"] == str(sim["f'.m1.m1.m1"])
    assert "unfolded=" in scope.view() and scope.figure("math")
    actions.perform(scope, {"do": "remove", "setting": "unfolded", "value": "f'"})
    assert list(rows()) == ["f", "g", "f'"]
    with pytest.raises(ValueError, match="no routine has a line 'px'"):
        scope.unfolded = ["px"]
    for name, routine in sim.core.machine.routines.items():
        sheet = scope.run.sheet(name)
        assert {term for term, _ in sheet.rows(sheet.terms)} >= set(routine.graph.operations) or (
            not routine.graph.has_tower
        )


def test_lock_step_names_the_value_in_each_field():
    sim = core("bn-toy").simulate(operation("bn-toy").random(Random(0)))
    sim.flip("g.0.0.0", 0, cycle=sim.call("product", 4).start)
    report = sim.lockstep()
    levels = report.difference.levels
    fields = ["GF(p^12)", "GF(p^6)", "GF(p^2)", "GF(p)"]
    assert [text.rpartition(" in ")[2] for text in levels] == fields
    assert levels[0] == "f' = f*g in GF(p^12)"
    assert report.difference.calls[-1] == "multiply"
    assert report.scope().unfolded == tuple(text.split()[0] for text in levels[:-1])


@pytest.mark.parametrize(
    ("family", "z"), [("bn", -7), pytest.param("bls12", -38, marks=pytest.mark.slow)]
)
def test_every_layer_on_the_gateware(family, z):
    curve = ate.derive(family, z)
    subject = core(f"{family}-layers", curve)
    for name in [f"{family}-miller", *layers(family)]:
        cases = vectors.make(name, 2, parameters=curve.parameters())
        verdict = verification.verify(subject, cases)
        assert verdict, verdict


def test_a_miller_value_counts_up_to_what_the_final_power_removes():
    miller = operation("bn-miller", TOY.parameters())
    e, right = miller.pairing, miller.oracle(miller.random(Random(0)))

    def times(factor):
        return dict(zip(right, e.numbers(miller.unpack(right) * factor), strict=True))

    assert miller.normalise(times(e.v + 3)) == right
    assert miller.normalise(times(e.w + 3)) != right
    assert miller.normalise(right | {"e0": right["e0"] + TOY.p}) != right


def diagnosis(name, change):
    """What `verify` says of our core, if the file holds another library's results."""
    cases = vectors.make(name, 1, constructed=False, parameters=TOY.parameters())
    (case,), subject = cases.cases, operation(name, TOY.parameters())
    theirs = change(subject.pairing, subject.unpack(case.outputs), case.inputs)
    return subject.relation(case.inputs, case.outputs, dict(zip(case.outputs, theirs, strict=True)))


def root(e, value):
    return value ** pow(e.power, -1, TOY.r)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda e, x, _: e.numbers(1 / x), "the conjugate"),
        (
            lambda e, x, _: e.numbers(root(e, x)),
            "the reduced optimal ate pairing to the power 1, and not 2z(6z^2 + 3z + 1)",
        ),
        (lambda e, x, _: e.numbers(x)[::-1], "the coefficients are listed from the highest down"),
        (
            lambda e, x, _: [n for i in range(6) for n in e.numbers(x[i % 2][i // 2])],
            "the coefficients are listed in the order 1, w, w^2, ..., w^5",
        ),
        (
            lambda e, x, _: list(map(int, e.flat(e.numbers(root(e, 1 / x) ** 3)))),
            "the conjugate of the reduced optimal ate pairing to the power 3, and not "
            "2z(6z^2 + 3z + 1); the coefficients are those of 1, w, ..., w^11 over GF(p), with no "
            "tower",
        ),
        (
            lambda e, _, inputs: predict(core("bn-layers", TOY).machine, inputs).outputs.values(),
            "a Miller value: the final exponentiation is missing",
        ),
        (lambda e, x, _: e.numbers(x**12345), ""),
    ],
)
def test_another_librarys_convention_is_named(change, words):
    assert diagnosis("bn", change) == words


def test_the_order_of_a_layers_coefficients_is_named():
    words = "the coefficients are listed with that of u first in each pair"
    assert diagnosis("bn-fp2-mul", lambda e, x, _: e.numbers(x)[::-1]) == words


def test_a_mismatch_shows_the_convention():
    subject, cases = core("bn-toy"), vectors.make("bn-toy", 1, constructed=False)
    (case,) = cases.cases
    theirs = dict(zip(case.outputs, reversed(case.outputs.values()), strict=True))
    verdict = verification.verify(subject, replace(cases, cases=(replace(case, outputs=theirs),)))
    assert not verdict and "another convention: the coefficients are listed from" in repr(verdict)
