"""Mutation. Its worst fault would be to call a fault harmless that can change a result."""

from functools import cache
from random import Random

import pytest
from amaranth import Module, Signal
from amaranth.lib import wiring

from curvescope.hdl.base.design import CORE_PORTS, Command, Design
from curvescope.reference import curve25519, k163
from curvescope.workbench import core, vectors
from curvescope.workbench.evidence import mutate
from curvescope.workbench.evidence.mutation.gates import Gates
from curvescope.workbench.evidence.mutation.requests import full_demands
from curvescope.workbench.evidence.mutation.rom import rom_faults, some_rom_faults
from curvescope.workbench.evidence.mutation.settling import Settler
from curvescope.workbench.evidence.mutation.trials import CoreTrials
from curvescope.workbench.evidence.proofs.units import findings_of, unit_demands
from support import toys


def toy_machine(**options):
    def oracle(k, x):
        return toys.expected(k, x)

    design = toys.machine(toys.datapath(**options)).design("toy")
    return core(
        design, oracle=oracle, draw=lambda r: {"k": r.randrange(64), "x": r.randrange(1, 99)}
    )


SUBJECTS = {
    "lecture": lambda: core("lecture"),
    "x25519 toy": lambda: core("x25519", curve25519.derive(509)),
    "k163 toy": lambda: core("k163", k163.derive(7, 0).parameters(), main=3),
    "forwarding": lambda: toy_machine(forwarding=True),
    "two words": lambda: toy_machine(words=2),
}


@cache
def subject_of(name):
    subject = SUBJECTS[name]() if name in SUBJECTS else core(name)
    count = 20 if name in SUBJECTS else 1
    if subject.name == "toy":
        return subject, [vectors.make(subject, count)]
    names, parameters = subject.operation_names, subject.parameters
    return subject, [vectors.make(each, count, parameters=parameters) for each in names]


def slow(*row):
    return pytest.param(*row, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("name", "in_gates", "in_roms"),
    [
        ("lecture", 12, 60),
        ("forwarding", 0, 100),
        ("two words", 0, 50),
        slow("lecture", 100, 1000),
        slow("x25519 toy", 60, 1000),
        slow("k163 toy", 8, 500),
        slow("forwarding", 0, 1000),
        slow("fourq", 0, 30),
    ],
)
def test_no_fault_that_is_caught_is_proved_harmless(name, in_gates, in_roms):
    subject, files = subject_of(name)
    trials, gates = CoreTrials(subject, files), Gates(subject)
    if planted := gates.faults(in_gates, 1) if in_gates else []:
        trials.load(gates.selectable(planted))
    faults = [*planted, *some_rom_faults(subject.design, in_roms, 1)]
    caught = [fault for fault in faults if trials.run(fault, lambda: False).caught_by]
    settler = Settler(subject, gates, planted)
    assert len(caught) > len(faults) / 3
    # A longer wait may pass for a hang. With more patience, such a fault must give every result.
    proved = [fault for fault in caught if settler.settle(fault).proof]
    trials._cycles = [1000 * each for each in trials._cycles]
    assert [(f.place, str(f)) for f in proved if trials.run(f, lambda: False).caught_by] == []


def test_settling_proves_survivors_harmless():
    subject, files = subject_of("lecture")
    plain, settled = (mutate(subject, files, 30, settle=each) for each in (False, True))
    for before, after in zip(plain.mutants, settled.mutants, strict=True):
        is_slow = after.proof and after.retimed
        assert (before.caught_by is None) == (after.caught_by is None) or is_slow
    assert plain.harmless == [] and plain.settled_score == plain.score >= settled.score
    caught = 30 - len(settled.survivors)
    assert settled.settled_score == pytest.approx(caught / (caught + len(settled.unsettled)))
    assert {"same responses", "same runs"} <= settled.assumptions.keys()
    assert {m.retimed for m in settled.harmless} == {False, True}
    assert all(m.doubt for m in settled.unsettled) and "proved harmless" in str(settled)


def test_weak_vectors_leave_faults_unsettled_that_a_units_vectors_catch():
    subject, (file,) = subject_of("lecture")
    weak = vectors.Vectors(file.operation, [case for case in file.cases if case.id == "k=0"])
    assert len(weak.cases) == 1
    before, after = (
        mutate(subject, [weak, *more], 30) for more in ([], [vectors.make("lecture.mul", 0)])
    )
    alone = [mutant for mutant in after.mutants if mutant.caught_alone]
    assert alone and len(before.survivors) - len(after.survivors) == len(alone)
    assert all(m.place == "multiplier" and m.caught_by.startswith("lecture.mul: ") for m in alone)


def test_faults_lie_in_every_part_of_a_core_of_several_machines():
    subject, _ = subject_of("k163 toy")
    units = {f"{m}.{u}" for m in ("precompute", "post") for u in ("multiplier", "adder")}
    assert {f.part for f in Gates(subject).faults(500, 0)} >= {"converter", "main", *units}
    assert {fault.part for fault in rom_faults(subject.design)} == {"precompute", "post"}


@pytest.mark.slow
def test_a_core_of_several_machines_is_mutated():
    outcome = mutate(*subject_of("k163 toy"), 30, settle=True)
    assert outcome.harmless and outcome.settled_score > 0.9, outcome


class Tripler(wiring.Component):
    """The code 0 comes back as the status OK."""

    def elaborate(self, platform):
        m, full = Module(), Signal()
        request, response = self.request, self.response
        m.d.comb += [request.ready.eq(~full), response.valid.eq(full)]
        m.d.sync += full.eq(request.valid & ~full | full & ~response.ready)
        with m.If(~full):
            m.d.sync += response.payload.data.eq(request.payload.data * 3)
            m.d.sync += response.payload.last.eq(request.payload.last)
        return m


def test_a_core_with_no_machine_has_all_its_faults_in_gates():
    command = Command("thrice", {"x": 32}, {"x": 32})
    design = Design("thrice", (command,), lambda: Tripler(CORE_PORTS))
    subject = core(design, oracle=lambda x: {"x": 3 * x % 2**32})
    outcome = mutate(subject, [vectors.make(subject, 20)], 10, settle=True)
    assert len(outcome.mutants) == 10 and outcome.score > 0.5, outcome


def test_a_unit_that_takes_a_requests_raw_word_must_be_right_for_all_of_them():
    subject, _ = subject_of("x25519 toy")
    machine = subject.machine
    usual, full = unit_demands(machine), full_demands(subject, machine)
    assert {op for op in full["adder"] if full["adder"][op] != usual["adder"][op]} == {
        "mask",
        "reduce",
    }
    assert full["multiplier"] == usual["multiplier"]
    ((mask, _),) = full["adder"]["mask"]
    assert mask.operands == (1023,) and mask.value([512 + 510]) == 1
    found = findings_of(machine.datapath.units[1], subject.netlist, "adder", 1, full["adder"])
    assert {each.outcome for each in found} == {"proved"}


def test_a_carry_stops_in_nearly_every_bit_of_an_adder():
    ones, stopped = 2**127 - 1, set()
    for case in vectors.make("fourq.add", 0).cases:
        a, b = case.inputs["a"], case.inputs["b"]
        arriving = a + b ^ a ^ b
        for bit in range(1, 127):
            above = ones & 2**32 - 1 << bit + 1
            if (a ^ b) & above == above and (arriving & ~a & ~b) >> bit & 1:
                stopped.add(bit)
    assert len(stopped) > 0.95 * 126


def test_vectors_that_already_fail_or_are_for_another_core_are_refused():
    subject, (file,) = subject_of("lecture")
    one, other = Random(0).sample([case for case in file.cases if case.outputs], 2)
    assert one.outputs != other.outputs
    wrong = vectors.Case("wrong", one.inputs, other.outputs)
    with pytest.raises(ValueError, match="'wrong' already fails"):
        mutate(subject, [vectors.Vectors(file.operation, [wrong])])
    with pytest.raises(ValueError, match="no unit of lecture works on the words of fourq"):
        mutate(subject, [vectors.make("fourq.add", 1, constructed=False)])


@pytest.mark.slow
def test_fourqs_vectors_catch_nine_faults_in_ten_and_one_case_catches_fewer():
    files = [vectors.make(operation, count=4) for operation in ("fourq", "fourq-cofactor")]
    thorough = mutate(core("fourq"), files)
    assert len(thorough.mutants) == 200 and thorough.score >= 0.9, thorough
    neutral = [case for case in files[0].cases if case.id == "neutral"]
    weak = mutate(core("fourq"), [vectors.Vectors(files[0].operation, neutral)])
    assert weak.score < thorough.score - 0.1
