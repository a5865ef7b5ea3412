"""tate-80-fast, from its pins."""

from itertools import product
from random import Random

import pytest

from curvescope.hdl.microcode.backend.model import predict
from curvescope.reference import tate
from curvescope.workbench import core, vectors, verification
from curvescope.workbench.evidence import constant_time
from curvescope.workbench.fpga.measured import measured
from curvescope.workbench.verification import rare_paths
from support.pins import assert_keeps_protocol

NAME, CYCLES = "tate-80-fast", 16_031


@pytest.fixture(scope="module")
def toy():
    return core(NAME, tate.derive("tate-toy-32"))


def assert_right_and_covered(subject, cycles):
    cases = vectors.make("tate-80", 3, parameters=subject.parameters)
    verdict = verification.verify(subject, cases)
    assert verdict, verdict
    assert {case.cycles for case in verdict.results.cases if case.outputs} == {cycles}
    coverage = rare_paths.count(subject, cases)
    assert coverage.hits["mul: is corrected"] and coverage, coverage


def test_the_toy_equals_sage_and_reaches_its_rare_paths(toy):
    assert_right_and_covered(toy, 1_342)


@pytest.mark.slow
def test_the_full_size_equals_sage_and_reaches_its_rare_paths():
    assert_right_and_covered(core(NAME), CYCLES)


@pytest.mark.slow
@pytest.mark.parametrize("operator", ["mul", "sub"])
def test_the_units_own_vectors_pass_and_reach_the_other_rare_paths(operator):
    cases = vectors.make(f"{NAME}.{operator}", 3)
    unit = verification.core_for(cases)
    verdict, coverage = verification.verify(unit, cases), rare_paths.count(unit, cases)
    assert verdict, verdict
    assert coverage.hits and coverage, coverage


def test_the_toy_keeps_the_protocol_in_constant_time_and_in_lockstep(toy):
    request = toy.operation().constructed()["2G-3G"]
    assert_keeps_protocol(toy, request)
    assert constant_time(toy, keys=2)
    assert toy.simulate(**request).lockstep()


def test_the_model_of_the_full_size_gives_the_pairing_and_its_cycles():
    fast = core(NAME)
    request = fast.operation().random(Random(0))
    prediction = predict(fast.machine, request)
    assert (prediction.outputs, prediction.cycles) == (fast.operation().oracle(request), CYCLES)


def test_keeps_its_budget_and_the_clock_rule():
    report = measured(NAME)
    assert report.dsp == core(NAME).machine.datapath.units[0].array.dsps <= measured("tate-80").dsp
    assert report.logic_delay_ns <= 8


def test_the_papers_core_stays_the_default():
    assert verification.core_for(vectors.make("tate-80", 1, constructed=False)).name == "tate-80"


@pytest.mark.parametrize(
    ("p", "r", "options"), [(43, 11, {}), (11 * 2**54 - 1, 11, {"interval": 2})], ids=["6", "58"]
)
def test_other_parameter_sets(p, r, options):
    curve = tate.derive(p=p, r=r)
    pairs = list(product([curve.G, 3 * curve.G], [2 * curve.G]))
    requests = ({"P": P, "Q": Q} for P, Q in pairs)
    results = core(NAME, curve, **options).simulate(*requests, engine="amaranth").finish()
    assert results == [curve.pairing(P, Q) for P, Q in pairs]
