"""The command, the formulas and the ROM. Each kind of proof is seen to fail on planted faults."""

import json
from dataclasses import replace
from functools import partial
from random import Random

import pytest

from curvescope.hdl.base.design import Command, Design
from curvescope.hdl.families.lecture import formulas
from curvescope.hdl.microcode import Datapath, Machine, Routine, Subroutine, primitive
from curvescope.hdl.microcode.backend.model import predict
from curvescope.hdl.units.modular import ModularAdder, SerialMultiplier
from curvescope.workbench import core
from curvescope.workbench.evidence.proofs import Weierstrass, prove, rom_run
from curvescope.workbench.evidence.proofs.compiled import prove_compiled, written_routines
from curvescope.workbench.evidence.proofs.report import NotProved, Refuted
from curvescope.workbench.evidence.proofs.rom import prove_rom
from support.commands import cli

P = 2**127 - 1
WITH_LAWS = ["lecture", "fourq", "kummer", "k163", "x25519", "tate-80", "p256"]


def machine_of(program, p=P, **options):
    datapath = Datapath(p, [SerialMultiplier(p), ModularAdder(p)], **options)
    point = dict.fromkeys("XYZ", p.bit_length())
    return Machine(datapath, program, [Command("mine", point, point)], constants={"a": 5})


def doubling(board):
    point = board.point(Weierstrass(a=5, b=7))
    board.let("X Y Z", point.jacobian)
    board.run("double")
    board.expect("X Y Z", (point + point).jacobian)


def finding(formula, law=doubling):
    design = machine_of(Routine(formula, "X Y Z", name="double")).design("mine")
    return prove(design, laws={"it doubles": law}, links=["formulas"]).findings[0]


def test_a_law_names_the_inputs_that_it_does_not_cover():
    found = finding(formulas.double)
    assert (found.outcome, found.detail[-6:]) == ("proved", " 0: y1")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda X, Y, Z, old: (X, -Y, Z),
        lambda X, Y, Z, old: (X, Y, Z + Z),
        lambda X, Y, Z, old: (X + old**6 - old**8, Y, Z),  # right wherever Z is 1
        lambda X, Y, Z, old: (0, 0, old - old),
    ],
)
def test_a_wrong_formula_is_refuted(spoil):
    found = finding(lambda X, Y, Z, a: spoil(*formulas.double(X, Y, Z, a), Z))
    assert found.outcome == "refuted"
    assert "for x1 = " in found.detail or "0 for every input" in found.detail


def test_an_identity_may_need_the_curves_equation_and_only_that_curves():
    def with_residue(b, X, Y, Z, a):
        X3, Y3, Z3 = formulas.double(X, Y, Z, a)
        return X3 + Y**2 - X**3 - a * X * Z**4 - b * Z**6, Y3, Z3

    assert finding(lambda X, Y, Z, a: with_residue(7, X, Y, Z, a)).outcome == "proved"
    assert finding(lambda X, Y, Z, a: with_residue(8, X, Y, Z, a)).outcome == "refuted"


def test_what_no_law_can_judge_is_not_proved():
    @primitive
    def odd(x):
        return x + 1 if x == 12345 else x

    assert finding(lambda X, Y, Z, a: formulas.double(odd(X), Y, Z, a)).outcome == "not proved"
    assert finding(formulas.double, lambda board: None).outcome == "not proved"
    assert finding(formulas.double, lambda board: board.run("other")).outcome == "not proved"
    assert not prove(machine_of(Routine(formulas.double, "X Y Z")).design("x"), links=["formulas"])
    assert not prove(Design("bare", core("lecture").design.commands, lambda: None))


def test_a_law_cannot_get_around_the_routine_or_its_constants():
    def idle(board):
        board.let("X", [1])
        board.expect("X", [1])

    def on_another_curve(board):
        point = board.point(Weierstrass(a=6, b=7))
        board.let("a", [6])
        board.let("X Y Z", point.jacobian)
        board.run("double")
        board.expect("X Y Z", (point + point).jacobian)

    def at_infinity(board):
        point = board.point(Weierstrass(a=5, b=7))
        board.let("X Y Z", (point - point).jacobian)

    for law, cause in [(idle, "expects nothing"), (on_another_curve, "own"), (at_infinity, "0")]:
        found = finding(formulas.double, law)
        assert (found.outcome, cause in found.detail) == ("not proved", True)
    with pytest.raises(ValueError, match="3 values for the variables 'X Y'"):
        finding(formulas.double, lambda board: board.let("X Y", [1, 2, 3]))


@pytest.mark.parametrize("name", WITH_LAWS)
def test_each_family_is_proved_and_refuted_once_a_result_is_spoilt(name, monkeypatch):
    subject = core(name)
    chain = prove(subject, links=["formulas"])
    assert chain, chain
    machines = subject.design.distinct_machines.values()
    routines = {n: each for machine in machines for n, each in written_routines(machine).items()}
    claimed = {"lecture": "add", "k163": "table", "tate-80": "doubling"}
    routine = routines[claimed.get(name, "step" if "step" in routines else "loop")]
    formula = routine.formula

    def spoilt(index, **values):
        return [value + (at == index) for at, value in enumerate(formula(**values))]

    results = [index for index, written in enumerate(routine.writes) if written]
    for index in results[-1:] if name in ("tate-80", "k163") else (results[0], results[-1]):
        wrong = partial(spoilt, index)
        wrong.__wrapped__ = formula
        monkeypatch.setattr(routine, "formula", wrong)
        assert prove(subject, links=["formulas"]).links == {"formulas": "refuted"}, index


@pytest.mark.parametrize("name", [*WITH_LAWS, "kummer-2u-4x34", "kummer-fast", "ed25519-naf"])
def test_the_roms_are_proved(name):
    for machine in core(name).design.distinct_machines.values():
        assert "on every path" in prove_rom(machine)


@pytest.mark.parametrize("quadratic", [False, True])
def test_a_compiled_operation_that_is_not_the_formulas_is_refuted(quadratic):
    routine = Routine(lambda X, Y: X * Y - X, "Y", name="f", quadratic=quadratic)
    fields = dict.fromkeys(["X.re", "X.im", "Y.re", "Y.im"] if quadratic else "XY", 127)
    machine = Machine(
        Datapath(P, [SerialMultiplier(P), ModularAdder(P)]), routine, [Command("f", fields, fields)]
    )
    prove_compiled(machine)
    routine.graph.operations[-1].operator = "add"
    with pytest.raises(Refuted, match="another polynomial"):
        prove_compiled(machine)


def calling():
    body = Routine(lambda X, Y, a: (X * Y + a, X - Y), "X Y", name="body")
    inner = Subroutine("inner", body, takes="X", gives="X")
    return machine_of([inner("Z", into="Z"), inner("Y"), inner("X")], 1019, forwarding=True)


def fresh(name):
    return calling() if name == "calls" else core(name).machine.replace()


@pytest.mark.parametrize("name", ["lecture", "calls"])
def test_a_rom_with_a_flipped_bit_is_refuted_or_still_right(name, monkeypatch):
    monkeypatch.setattr(rom_run, "MOST_CYCLES", 50_000)
    machine, random = fresh(name), Random(1)
    prove_rom(machine)
    widths, size = machine.commands[0].inputs, machine.datapath.field.size
    cases = [{n: random.randrange(min(size, 2**bits)) for n, bits in widths.items()} for _ in "123"]
    right = [predict(machine, case).outputs for case in cases]
    places = [(row, n) for row in machine.rom.rows for n in [*row.controls, "argument"]]
    caught = 0
    for row, field in random.choices(places, k=120):
        controls, argument = row.controls, row.argument
        bit = 1 << random.randrange(machine.rom.layout[field].width)
        if field == "argument":
            row.argument ^= bit
        else:
            row.controls = {n: w for n, v in controls.items() if (w := v ^ bit * (n == field))}
        try:
            prove_rom(machine)
        except (Refuted, NotProved):
            caught += 1
        else:  # a port that is not read keeps its word, which the model does not know
            assert (
                field.endswith("_read")
                or [predict(machine, case).outputs for case in cases] == right
            )
        row.controls, row.argument = controls, argument
    assert caught > 90


@pytest.mark.parametrize(
    ("name", "field"),
    [
        ("fourq", "read1_indirect"),
        ("fourq", "test"),
        ("x25519", "next_digit"),
        ("kummer-2u-4x34", "read0_read"),
        ("kummer-fast", "adder_a_bypass"),
    ],
)
def test_a_rom_that_lacks_one_control_is_refuted(name, field):
    machine = fresh(name)
    rows = [row for row in machine.rom.rows if field in row.controls]
    del rows[-1].controls[field]
    with pytest.raises(Refuted, match=r"in row \d+"):
        prove_rom(machine)


def test_one_wrong_entry_of_a_look_up_and_a_slower_unit_are_refuted():
    machine = fresh("ed25519-naf")
    (entries,) = machine.rom.lookups
    machine.rom = replace(machine.rom, lookups=((*entries[:-1], entries[0]),))
    with pytest.raises(Refuted):
        prove_rom(machine)
    for change in ("latency", "interval"):
        machine = machine_of(Routine(formulas.double, "X Y Z"), 1019)
        prove_rom(machine)
        vars(machine.datapath.units[0])[change] += 1
        with pytest.raises(Refuted, match="undefined" if change == "latency" else "busy"):
            prove_rom(machine)


MINE = """
from curvescope.hdl.base.design import Command
from curvescope.hdl.microcode import Datapath, Machine, Routine
from curvescope.hdl.units.modular import ModularAdder, SerialMultiplier
from curvescope.workbench.evidence.proofs import Weierstrass

def build():
    point = dict.fromkeys("xy", 7)
    datapath = Datapath(101, [SerialMultiplier(101), ModularAdder(101)])
    negate = Routine(lambda y: -y, "y", name="negate")
    return Machine(datapath, negate, [Command("mine", point, point)]).design("mine")

def law(board, sign):
    P = board.point(Weierstrass(1, 3))
    board.let("x y", P.affine)
    board.run("negate")
    board.expect("x y", (-P if sign else P).affine)

RIGHT, WRONG = {"it negates": lambda b: law(b, 1)}, {"it copies": lambda b: law(b, 0)}
"""


def test_the_status_is_0_only_if_everything_is_proved(tmp_path):
    (file := tmp_path / "mine.py").write_text(MINE)
    status, text, _ = cli("prove", f"{file}:build", "--laws", f"{file}:RIGHT")
    assert status == 0
    assert "assumed" in text
    assert text.endswith("mine: formulas proved, rom proved, units proved\n")
    assert cli("prove", f"{file}:build", "--laws", f"{file}:WRONG", "--link", "formulas")[0] == 1
    status, text, _ = cli("prove", f"{file}:build", "--json")
    assert status == 3
    assert json.loads(text)["links"] == {
        "formulas": "not proved",
        "rom": "proved",
        "units": "proved",
    }
    for wrong in (["lecture", "--laws", f"{file}:law"], ["lecture", "--pins", "x"], ["field.mul"]):
        assert cli("prove", *wrong)[0] == 2


@pytest.mark.slow
@pytest.mark.parametrize("name", WITH_LAWS)
def test_the_whole_chain(name):
    links = {"formulas": "proved", "rom": "proved", "units": "proved"}
    assert prove(name).links == links
