from dataclasses import replace

import pytest

from curvescope.hdl.microcode import Datapath, Lookup, Routine, Unit, conflicts
from curvescope.hdl.microcode.scheduling.annealer import anneal
from curvescope.hdl.microcode.scheduling.list_scheduler import list_schedule

MULTIPLIER = Unit("multiplier", ["mul"], latency=8, interval=2)
ADDER = Unit("adder", ["add", "sub"], latency=2)


def butterflies(x, y, z, entry):
    u, v = (x + y) * z, (x - y) * entry
    s, t = u + v, u - v
    return s * (t + z) + x, (t - z) ** 2 - y, z * z + s + t


def listed(overlap, units=(MULTIPLIER, ADDER), **options):
    reads = {"entry": Lookup("ab")}
    routine = Routine(
        butterflies, "x y z", reads=reads, quadratic=True, consumes_digit=True, overlap=overlap
    )
    return list_schedule(routine, Datapath(23, units, **options))


@pytest.mark.parametrize("overlap", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        {"forwarding": True},
        {"read_ports": 4, "units": (MULTIPLIER, MULTIPLIER, ADDER)},
        {"shared_ports": True, "write_ports": 2},
    ],
    ids=["forwarding", "more ports", "shared ports"],
)
def test_from_one_operation_at_a_time_it_comes_near_the_list_scheduler(overlap, options):
    rival = listed(overlap, **options)
    slots = {
        term: rival.slots[term]._replace(start=12 * index)
        for index, term in enumerate(rival.routine.graph.operations)
    }
    found = anneal(replace(rival, slots=slots, overlap=0), 4000)
    assert found.lower_bound <= found.period <= rival.period + 2
    assert found.method == "annealed" and conflicts(found) == []


def test_it_beats_the_list_scheduler_repeatably_and_never_gives_a_worse_schedule():
    start = listed(True, forwarding=True)
    found = anneal(start, 3000)
    assert found.period < start.period and found.slots == anneal(start, 3000).slots
    assert anneal(found, 10).period <= found.period and anneal(start, 0) is start
