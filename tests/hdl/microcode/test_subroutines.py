"""Subroutines, in the ROM and in every tool that follows a program."""

from itertools import pairwise

import numpy as np
import pytest

from curvescope.hdl.base.design import Command, Status
from curvescope.hdl.boards import trigger
from curvescope.hdl.microcode import (
    Datapath,
    If,
    Machine,
    Nonzero,
    Phase,
    Repeat,
    Routine,
    Stop,
    Subroutine,
)
from curvescope.hdl.microcode.backend.model import predict
from curvescope.hdl.units.modular import ModularAdder, SerialMultiplier
from curvescope.workbench import core
from curvescope.workbench.evidence import constant_time
from curvescope.workbench.simulation.whatif import variant, with_stuck_bit

P = 23
COMMAND = Command("toy", {"x": 5, "y": 5}, {"x": 5, "y": 5})


def machine(program):
    return Machine(Datapath(P, [SerialMultiplier(P), ModularAdder(P)]), program, [COMMAND])


def nested():
    """Loops on three levels, a phase inside a subroutine, and a call that swaps its arguments."""
    step = Subroutine(
        "step", Routine(lambda a, b: a * b + 1, "a", name="mix"), takes="a b", gives="a"
    )
    bump = Routine(lambda a: a + 2, "a", name="bump")
    inner = [Repeat(3, step("a", "b")), Phase("middle", bump), step("b", "a")]
    walk = Subroutine("walk", inner, takes="a b", gives="a")
    return [
        Phase("first", Repeat(2, walk("x", "y", into="x"))),
        Phase("second", step("y", "x", into="y"), walk("a", "b")),
    ]


def expected(x, y):
    for _ in range(2):
        a = x
        for _ in range(3):
            a = a * y + 1
        x = y * (a + 2) + 1
    return {"x": x % P, "y": (y * x + 1) % P}


@pytest.fixture(scope="module")
def subject():
    return core(machine(nested()).design("calls"), oracle=expected)


@pytest.fixture(scope="module")
def sim(subject):
    return subject.simulate(x=5, y=7, engine="amaranth")


def test_the_gateware_the_model_and_sage_agree(subject, sim):
    model = predict(subject.machine, {"x": 5, "y": 7})
    assert (model.outputs, model.cycles) == (expected(5, 7), sim.latency)
    assert model.calls == [(call.name, call.start) for call in sim.calls()]
    report = sim.lockstep()
    assert report and report.results == 1


def test_the_body_stands_in_the_rom_once(subject, sim):
    marks = [row.mark.routine.name for row in subject.machine.rom.rows if row.mark]
    assert marks.count("mix") == 1 and len(sim.timeline.named("mix")) == 13


def test_the_timeline_knows_the_stack_and_the_callers_phase(sim):
    mixes = [call for call in sim.calls() if call.name == "mix"]
    stacks = [" ".join(visit.name for visit in call.stack) for call in mixes]
    assert stacks == ["walk step"] * 8 + ["step"] + ["walk step"] * 4
    assert [call.phase for call in mixes] == ["first"] * 8 + ["second"] * 5
    assert all(call.stack[-1].start == call.start for call in mixes)
    assert [len(sim.timeline.named(name)) for name in ("walk", "step", "middle")] == [3, 13, 3]
    profile = sim.profile()
    assert {name: sum(each.values()) for name, each in profile.phases.items()} == dict(
        sim.phases().rows[:-1]
    )


def test_a_flip_in_mid_call_keeps_the_stack(subject):
    sim = subject.simulate(x=5, y=7, engine="amaranth")
    before = sim.calls()
    sim.flip("b", 0, cycle=sim.call("mix", 2).start)
    assert sim.calls() == before and not sim.lockstep()


@pytest.mark.parametrize("name", ["first", "middle", "second", "step"])
def test_the_trigger(subject, name):
    sim = subject.with_trigger(name).simulate(x=5, y=7, engine="amaranth")
    high = set(np.flatnonzero(sim.trace(["trigger"])["trigger"]) - trigger.DELAY)
    calls = sim.calls()
    spans = [(call.start, then.start) for call, then in pairwise(calls) if call.phase == name]
    if name == "step":
        spans = [(call.start, call.stop) for call in calls if call.name == "mix"]
    if name == "second":  # it ends with the program
        spans.append((calls[-1].start, calls[-1].stop + 3))
    assert high == {cycle for span in spans for cycle in range(*span)}


def test_the_scope_steps_into_over_and_out(sim):
    scope, calls = sim.scope(cycle=0), sim.calls()

    def after(way):
        scope.step_call(way)
        call = next(call for call in calls if call.start == scope.cycle)
        return " ".join(visit.name for visit in call.stack), call.name

    assert after("over") == ("", "walk: a, b = x, y")
    assert after("into") == after("into") == ("walk step", "mix")
    assert after("out") == ("walk step", "mix")  # the loop's third round
    assert after("over") == ("walk", "bump")
    assert after("over") == ("walk", "step: a, b = b, a")
    assert after("over") == ("", "walk: x = a")
    scope.cycle = sim.call("bump", 2).start
    assert after("out") == ("", "walk: x = a") and scope.cycle > sim.call("mix", 8).start
    with pytest.raises(ValueError, match="into, over or out"):
        scope.step_call("under")


def test_lock_step_names_the_calls_and_a_variant_keeps_them(subject):
    faulty = with_stuck_bit(subject, "multiplier", 0).simulate(x=4, y=6, engine="amaranth")
    assert faulty.lockstep().difference.calls == ("walk", "step")
    slower = variant(subject, adder={"latency": 3})
    assert slower.machine.rom.subroutines.keys() == {"walk", "step"}
    assert predict(slower.machine, {"x": 5, "y": 7}).outputs == expected(5, 7)


def test_a_secret_is_followed_into_a_subroutine():
    body = If(Nonzero("a"), Routine(lambda a: a + a, "a"))
    leaky = core(machine(Subroutine("leak", body, takes="a")("x")).design("leak"), oracle=expected)
    assert constant_time(leaky, keys=2).branches


def test_what_cannot_be_called_is_refused():
    double = Routine(lambda a: a + a, "a")
    with pytest.raises(ValueError, match="cannot hold a Stop"):
        Subroutine("s", double, Stop(Status.OK))
    with pytest.raises(ValueError, match="does not use the variable z"):
        Subroutine("s", double, takes="z")
    with pytest.raises(TypeError, match="takes 1 variables and gives 0, not 2 and 0"):
        Subroutine("s", double, takes="a")("x", "y")
    with pytest.raises(ValueError, match="two subroutines are called 's'"):
        machine([Subroutine("s", double, takes="a")("x"), Subroutine("s", double)])
