"""The core kummer-fast as RTL, against Sage's Jacobians."""

from random import Random

import pytest

from curvescope.hdl.families.kummer.parameters import KummerParameters
from curvescope.hdl.microcode.backend.model import predict
from curvescope.reference import kummer
from curvescope.workbench import core, vectors, verification
from curvescope.workbench.evidence import constant_time
from curvescope.workbench.fpga.measured import measured
from curvescope.workbench.verification import rare_paths
from support.pins import assert_keeps_protocol

FAST = core("kummer-fast")
P = 2**127 - 1
CHANGES = ["short_constants", "shared_products", "forwarding", "solved"]


def test_vectors_pass_in_the_same_cycles_and_hit_every_rare_path():
    cases = vectors.make("kummer", 4)
    verdict = verification.verify(FAST, cases)
    assert verdict, verdict
    assert {case.cycles for case in verdict.results.cases if case.outputs} == {29_056}
    coverage = rare_paths.count(FAST, cases)
    assert coverage.hits and coverage, coverage


def test_it_has_the_words_of_the_talks_core_which_stays_the_default():
    assert FAST.design.commands == core("kummer").design.commands
    assert verification.core_for(vectors.make("kummer", 0)).name != FAST.name


def test_stored_reports_hold_the_budget_and_the_clock():
    assert measured("kummer-fast").dsp == FAST.machine.datapath.units[0].dsps == 11
    assert measured("kummer-fast", "ecp5").routed_mhz >= 80


def test_protocol():
    assert_keeps_protocol(FAST, FAST.operation().random(Random(0)))


def test_no_control_and_no_address_depends_on_the_scalar():
    timing = constant_time(FAST, keys=2)
    assert timing and not timing.address_difference, timing


def test_the_constants_are_the_short_ones_of_the_literature():
    constants = KummerParameters.load().short_constants()
    signed = [min(c, c - P, key=abs) for c in (constants[f"over_{name}"] for name in "abcdABCD")]
    assert signed == [-114, 57, 66, 418, -833, 2499, 1617, 561]


@pytest.mark.parametrize(("made", "period"), [(0, 167), (1, 133), (2, 128), (3, 126), (4, 113)])
def test_each_change_shortens_the_step_and_stays_in_lock_step(made, period):
    options = dict.fromkeys(CHANGES[made:], False)
    subject, base = core("kummer-fast", scalar_bits=3, **options), kummer.derive().base
    sim = subject.simulate(k=5, P=base, engine="amaranth")
    assert subject.schedule("step").period == period
    assert sim.finish() == 5 * base
    assert sim.lockstep()


def test_a_word_of_p_is_taken_as_zero():
    machine = core("kummer-fast", scalar_bits=2).machine
    answers = [predict(machine, {"k": 0, "x": x, "y": 2, "z": 3, "t": 4}) for x in (0, P)]
    assert answers[0].outputs == answers[1].outputs


def test_a_toy_on_every_scalar():
    toy = kummer.toy()
    tiny = core("kummer-fast", toy, scalar_bits=3, tile=(4, 4), dsps=2)
    assert tiny.machine.datapath.units[0].short_bits == 4
    requests = [{"k": k, "P": toy.base} for k in range(8)]
    assert tiny.simulate(*requests, engine="amaranth").finish() == [k * toy.base for k in range(8)]


def test_a_generic_prime_needs_more_blocks():
    surface = kummer.derive(kummer.GENERIC_PRIME)
    subject = core("kummer-fast", surface, scalar_bits=2)
    assert subject.machine.datapath.units[0].dsps == 23
    assert subject.simulate(k=3, P=surface.base, engine="amaranth").finish() == 3 * surface.base
    with pytest.raises(ValueError, match=r"at least \d+ DSP blocks, not 11"):
        core("kummer-fast", surface, dsps=11)


def test_long_constants_are_right_too():
    surface = kummer.derive(P, [3**70 * each % P for each in (-11, 22, 19, 3)])
    subject = core("kummer-fast", surface, scalar_bits=2)
    assert subject.simulate(k=3, P=surface.base, engine="amaranth").finish() == 3 * surface.base


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scalar_bits": 257}, "scalar_bits must be from 1 to 256"),
        ({"dsps": 5}, "at least 6 DSP blocks"),
        ({"forwarding": "no"}, "forwarding"),
        ({"threads": 3}, "threads"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        core("kummer-fast", **options)
