"""`k163-fast` against Sage's group law, and its targets."""

from random import Random

import pytest

from curvescope.hdl.base.design import Status
from curvescope.reference import k163
from curvescope.workbench import core, vectors
from curvescope.workbench.evidence import constant_time
from curvescope.workbench.fpga.measured import measured
from curvescope.workbench.simulation.bench import Bench, outputs_of
from curvescope.workbench.simulation.engine import open_engine
from curvescope.workbench.verification import rare_paths
from support.pins import assert_keeps_protocol, exchange_with_stalls

TOY = k163.derive(7, 0)


@pytest.fixture(scope="module")
def toy():
    return core("k163-fast", TOY)


def assert_right(subject, cases):
    """Hold each result to the oracle. Gives the latencies of the responses that have a point."""
    operation, command = subject.operation(), subject.command()
    bench, cycles = Bench(open_engine(subject.netlist)), set()
    for inputs in cases:
        response = bench.transact(command.request(inputs))
        assert outputs_of(response, command, operation) == operation.oracle(inputs), inputs
        if response.words[0] == Status.OK:
            cycles.add(response.cycles)
    return cycles


def every_scalar(subject, points):
    operation = subject.operation()
    return [{"k": k} | operation.fields(P) for P in points for k in range(2**operation.curve.m)]


def constructed_and_random(subject, count):
    operation, random = subject.operation(), Random(1)
    cases = [inputs for inputs in operation.constructed().values() if not operation.refusal(inputs)]
    return cases + [operation.random(random) for _ in range(count)]


def test_every_scalar_and_every_point_of_a_toy(toy):
    """The scalars pass 4 n, so the ladder also meets infinity half way."""
    points = [i * TOY.G for i in range(1, TOY.n)]
    assert assert_right(toy, every_scalar(toy, points)) == {113}


@pytest.mark.slow
@pytest.mark.parametrize(("m", "a", "stride"), [(5, 0, 1), (5, 1, 2), (7, 1, 8), (11, 1, 4)])
def test_every_scalar_on_other_toys(m, a, stride):
    curve = k163.derive(m, a)
    subject = core("k163-fast", curve, stride=stride)
    assert len(assert_right(subject, every_scalar(subject, [curve.G, 3 * curve.G]))) == 1


def test_the_toy_keeps_the_protocol(toy):
    assert_keeps_protocol(toy, toy.operation().random(Random(2)))


def test_every_wrong_length_is_refused(toy):
    """A request as long as the machine's own must not pass for one."""
    request = toy.command().request(toy.operation().random(Random(2)))
    engine = open_engine(toy.netlist)
    clean = Bench(engine).transact(request).words
    for length in set(range(1, 20)) - {len(request)}:
        wrong = (request * 5)[:length]
        assert exchange_with_stalls(engine, [wrong, request]) == [(Status.BAD_REQUEST,), clean]


def test_the_toy_is_constant_time(toy):
    timing = constant_time(toy)
    assert timing and not timing.lookups and not timing.address_difference


def test_engines_agree_on_the_toy(toy):
    requests = [{"k": k, "P": TOY.G} for k in (17, 0, 127)]
    runs = [toy.simulate(*requests, engine=engine) for engine in ("amaranth", "verilator")]
    assert runs[0].responses() == runs[1].responses()


def test_the_ladder_holds_the_multiples_of_the_scalars_leading_bits(toy):
    k = 0b0010110
    sim = toy.simulate(k=k, P=TOY.G)
    for done in range(1, TOY.m):
        sim.until(lambda sim, done=done: sim["round"] == done + 1 and sim["ladder.slot3"])
        head = k >> TOY.m - done
        for index, multiple in ((1, head | 1), (2, head + head % 2)):
            X, Z = sim[f"ladder.X{index}"], sim[f"ladder.Z{index}"]
            point = multiple * TOY.G
            assert (X or Z) and (X / Z if Z else None) == (point[0] if point else None)


@pytest.mark.parametrize("register", ["ladder.Xd", "ladder.Z2"])
def test_lock_step_finds_a_flipped_bit_in_the_ladder(toy, register):
    sim = toy.simulate(k=0b1010110, P=TOY.G)
    sim.until(lambda sim: sim["round"] == 4 and sim["ladder.slot3"]).flip(register, 2)
    difference = sim.lockstep().difference
    assert difference.machine == "ladder" and "round 4" in difference.routine


def test_the_scope_shows_the_ladder(toy):
    sim = toy.simulate(k=0b1010110, P=TOY.G)
    sim.until(lambda sim: sim["round"] == 4 and sim["ladder.slot3"])
    scope = sim.scope(machine="ladder")
    assert scope._moment["position"] == "round 4, slot 3"
    assert [work["name"] for work in scope._moment["datapath"]["units"][0]] == ["A", "B", "C"]
    scope.close()


def test_k163_takes_the_same_cycles_for_every_case():
    subject = core("k163-fast")
    assert assert_right(subject, constructed_and_random(subject, 10)) == {1166}


def test_k163_runs_in_lock_step_with_sage():
    assert core("k163-fast").simulate(k=3**100, P=k163.derive().G).lockstep()


def test_constructed_cases_hit_the_rare_paths_and_random_ones_miss_them():
    subject = core("k163-fast")
    coverage = rare_paths.count(subject, vectors.make("k163", 0))
    assert coverage and len(coverage.hits) == 4
    assert len(rare_paths.count(subject, vectors.make("k163", 2, constructed=False)).missed) == 4


@pytest.mark.slow
def test_k233():
    subject = core("k163-fast", k163.derive(233))
    assert len(assert_right(subject, constructed_and_random(subject, 3))) == 1


def test_k163_meets_its_area_and_clock_targets():
    area = measured("k163-fast")
    assert area.lut <= 15_739 and area.dsp == 0
    assert measured("k163-fast", "ecp5").routed_mhz >= 80
