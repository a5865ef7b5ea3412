"""The search for overlapping rounds."""

import pytest

from curvescope.hdl.base.design import Command
from curvescope.hdl.microcode import Machine, Repeat, Routine
from curvescope.hdl.microcode.backend.model import predict
from curvescope.hdl.microcode.scheduling import modulo_scheduler
from curvescope.workbench import core
from support import toys

ROUNDS, REQUEST = 5, {"x": 77, "y": 500}
DATAPATHS = {
    "plain": {},
    "forwarding": {"forwarding": True},
    "several words": {"words": 3},
    "two multipliers": {"multipliers": 2, "interval": 5, "read_ports": 4, "write_ports": 2},
    "true dual port": {"shared_ports": True, "write_ports": 2},
    "two laps": {"latency": 9, "laps": (4,)},
}


def step(x, y):
    """The work on y hangs behind that on x, so the next round can start on x."""
    square = x * x
    mixed = (square + x) * square
    return square + 1, (y * y + mixed * mixed) * (mixed - square)


def machine(options, scheduler):
    loop = Repeat(ROUNDS, Routine(step, "x y", overlap=True))
    command = Command("toy", dict.fromkeys("xy", 10), dict.fromkeys("xy", 10))
    return Machine(toys.datapath(**options), loop, [command], scheduler=scheduler)


@pytest.mark.parametrize("options", DATAPATHS.values(), ids=DATAPATHS)
def test_computes_the_same_in_fewer_cycles(options):
    x, y = REQUEST.values()
    for _ in range(ROUNDS):
        x, y = (value % toys.P for value in step(x, y))
    run = core(machine(options, "modulo").design("toy")).simulate(**REQUEST, engine="amaranth")
    assert run.finish() == {"x": x, "y": y}
    assert run.latency < predict(machine(options, "list"), REQUEST).cycles


def test_the_answer_repeats_and_a_copy_keeps_the_scheduler():
    first = machine({}, "modulo")
    again = first.replace().schedule("step")
    assert (again.method, again.slots) == ("modulo", first.schedule("step").slots)


def test_a_schedule_that_the_checker_refuses_is_dropped(monkeypatch):
    monkeypatch.setattr(modulo_scheduler, "_dependencies", lambda problem, period: [])
    assert machine({}, "modulo").schedule("step").method == "list"


def test_an_unknown_scheduler_is_named():
    with pytest.raises(ValueError, match="must be list or modulo, not best"):
        machine({}, "best")
