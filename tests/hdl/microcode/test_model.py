"""The CCABA model gives the RTL's words and its cycles, exactly."""

from random import Random

import pytest

from curvescope.hdl.base.design import Status
from curvescope.hdl.base.pipeline import delay
from curvescope.hdl.microcode import AwaitDigit, ScalarBits
from curvescope.hdl.microcode.backend.model import predict
from curvescope.hdl.microcode.backend.recoder import RecoderPorts
from curvescope.hdl.microcode.scheduling.solver import improve
from curvescope.reference import kummer
from curvescope.workbench import core
from curvescope.workbench.runtime import registry
from curvescope.workbench.simulation.bench import Bench
from curvescope.workbench.simulation.engine import open_engine
from support import toys

DATAPATHS = {
    "plain": {},
    "several words": {"words": 3},
    "Montgomery factor": {"factor": 4096 % toys.P},
    "long waits": {"latency": 40, "interval": 40},
    "two multipliers": {"multipliers": 2, "read_ports": 4, "write_ports": 2, "words": 2},
    "true dual port": {"shared_ports": True, "write_ports": 2},
    "laps": {"latency": 14, "laps": (6, 12)},
}


def assert_predicts(subject, requests, operation=None, engine=None):
    """Returns the statuses."""
    statuses = []
    for request in requests:
        sim = subject.simulate(request, operation=operation, engine=engine, check=False)
        (response,) = sim.responses()
        status, *words = response.words
        prediction = predict(subject.machine, request, operation)
        assert prediction.status == status
        assert prediction.outputs == (sim.command.results(words) if words else {})
        assert prediction.cycles == response.cycles
        assert prediction.calls == [(call.name, call.start) for call in sim.calls()]
        statuses.append(status)
    return statuses


@pytest.mark.parametrize("options", DATAPATHS.values(), ids=DATAPATHS)
def test_toy_with_every_kind_of_branch(options):
    toy = core(toys.machine(toys.datapath(**options)).design("toy"))
    requests = [{"k": 0b101101, "x": 512}, {"k": 0b010010, "x": 3}, {"k": 1, "x": 0}]
    assert assert_predicts(toy, requests, engine="amaranth") == [0, 0, Status.REFUSED]


def test_toy_with_the_solvers_overlapping_rounds():
    listed = toys.machine(toys.datapath(**DATAPATHS["laps"]))
    solved = improve(listed.schedule("mix"), seconds=5)
    assert solved.overlap
    toy = core(listed.replace(schedules=[solved]).design("toy"))
    assert_predicts(toy, [{"k": 0b100110, "x": 77}], engine="amaranth")


def test_fourq_with_both_commands_and_both_refusals():
    fourq = core("fourq")
    request = fourq.operation().random(Random(0))
    assert assert_predicts(fourq, [request]) == [Status.OK]
    requests = [request, request | {"x0": 5}]
    assert assert_predicts(fourq, requests, "fourq-cofactor") == [Status.OK, Status.REFUSED]


def test_a_value_out_of_range_is_refused_by_the_front_end():
    fourq = core("fourq")
    request = fourq.operation().random(Random(0)) | {"y1": 2**127 - 1}
    words = fourq.command("fourq-cofactor").request(request)
    response = Bench(open_engine(fourq.netlist)).transact(words)
    prediction = predict(fourq.machine, request, "fourq-cofactor")
    assert (response.words, response.cycles) == ((prediction.status,), prediction.cycles)
    assert prediction.status == Status.REFUSED


class LateBits(ScalarBits):
    """Starts late, so that a program must wait for it."""

    def __init__(self, latency):
        super().__init__(toys.SCALAR_BITS)
        self.latency = latency

    def build(self, m, io):
        m.submodules.inner = inner = RecoderPorts(ScalarBits(self.scalar_bits))
        m.d.comb += [inner.word.eq(io.word), inner.shift.eq(io.shift), inner.next.eq(io.next)]
        m.d.comb += inner.start.eq(delay(m, io.start, self.latency - ScalarBits.latency, "late"))
        m.d.comb += [io.digit.eq(inner.digit), io.valid.eq(inner.valid)]


def test_waiting_for_a_slow_recoder():
    def cycles(latency):
        machine = toys.machine()
        slow = machine.replace(program=[AwaitDigit(), machine.program], recoder=LateBits(latency))
        request = {"k": 0b101101, "x": 5}
        assert_predicts(core(slow.design("toy")), [request], engine="amaranth")
        return predict(slow, request).cycles

    assert cycles(40) - cycles(30) == 10


def test_kummer():
    standard = core("kummer")
    assert_predicts(standard, [standard.operation().random(Random(0))])
    narrow = core("kummer-2u-4x34", kummer.derive(kummer.GENERIC_PRIME))
    assert_predicts(narrow, [narrow.operation().random(Random(0))])


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", sorted(registry.entries().keys() - {"fourq-x11", "k163", "k163-x5", "k163-fast"})
)
def test_every_core_that_is_one_machine(name):
    subject = core(name)
    assert list(subject.design.machines) == [""]
    assert_predicts(subject, [subject.operation().random(Random(0))])


@pytest.mark.parametrize(
    ("inputs", "operation", "message"),
    [
        ({"k": 64, "x": 1}, None, "k must be from 0 to 63"),
        ({"k": 1}, None, "the fields are k, x"),
        ({"k": 1, "x": 1}, "other", "does not perform 'other'"),
    ],
)
def test_bad_requests_are_named(inputs, operation, message):
    with pytest.raises((ValueError, TypeError), match=message):
        predict(toys.machine(), inputs, operation)
