from functools import cache
from random import Random

import pytest

from curvescope.hdl.base.design import Status
from curvescope.reference.curve25519 import derive
from curvescope.workbench import core, vectors, verification
from curvescope.workbench.evidence import constant_time
from curvescope.workbench.fpga.measured import measured
from curvescope.workbench.verification import rare_paths
from support.pins import assert_keeps_protocol

NAME = "x25519-fast"
CYCLES = {"x25519": 50_493, "x25519-randomized": 50_514}
TOY = derive(509)


@cache
def toy():
    return core(NAME, TOY)


def cycles_of(subject, cases, engine=None):
    verdict = verification.verify(subject, cases, engine)
    assert verdict, verdict
    return {case.cycles for case in verdict.results.cases if case.outputs}


@pytest.mark.parametrize("operation", CYCLES)
def test_full_size_meets_sage_in_constant_time(operation):
    assert cycles_of(core(NAME), vectors.make(operation, count=2)) == {CYCLES[operation]}
    timing = constant_time(core(NAME), operation, keys=2)
    assert timing and not timing.lookups and not timing.address_difference, timing


@pytest.mark.slow
@pytest.mark.parametrize("operation", CYCLES)
def test_constructed_cases_hit_every_rare_path(operation):
    coverage = rare_paths.count(core(NAME), vectors.make(operation, count=0))
    assert coverage and coverage.hits["mul: reaches p in the last fold"], coverage


def test_stored_reports_meet_the_papers_budget_and_the_clock():
    area, routed = measured(NAME, "xc7"), measured(NAME, "ecp5")
    assert area.lut <= 7_380 and routed.routed_mhz >= 80
    assert area.dsp == area.bram == routed.dsp == routed.bram == 0


def test_it_has_the_words_of_the_papers_core_which_stays_the_default():
    assert core(NAME).design.commands == core("x25519").design.commands
    assert verification.core_for(vectors.make("x25519", 1, constructed=False)).name == "x25519"


def test_the_product_by_a24_is_short():
    operators = [term.operator for term in core(NAME).machine.routines["loop"].graph.operations]
    assert (operators.count("mul"), operators.count("scale")) == (9, 1)


def test_every_u_and_every_z_on_the_toy():
    requests = [{"k": 37 * u % 1024, "u": u, "z": 5 * u % 1024} for u in range(1024)]
    sim = toy().simulate(*requests, operation="x25519-randomized", check=False)
    assert [response.words for response in sim.responses()] == [
        (Status.OK, TOY.x25519(each["k"], each["u"])) if each["z"] % 509 else (Status.REFUSED,)
        for each in requests
    ]


def test_the_toy_keeps_lockstep_and_the_protocol_on_both_engines():
    inputs, operation = {"k": 77, "u": 512 + 24, "z": 512 + 7}, "x25519-randomized"
    for engine in ("amaranth", "verilator"):
        sim = toy().simulate(inputs, operation=operation, engine=engine)
        assert sim.lockstep().difference is None
    assert_keeps_protocol(toy(), inputs, operation)


@pytest.mark.parametrize(("p", "digit_bits"), [(509, 3), (2**32 - 99, None)])
def test_other_digits_and_primes(p, digit_bits):
    subject = core(NAME, derive(p), digit_bits=digit_bits)
    inputs = subject.operation().random(Random(1))
    result = subject.simulate(inputs, engine="amaranth").finish()
    assert result == subject.operation().oracle(inputs)["u"]
