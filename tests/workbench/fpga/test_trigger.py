"""The trigger pin, cycle for cycle against the simulation's own timeline."""

import re
from itertools import pairwise

import numpy as np
import pytest
from amaranth import Module, Signal
from amaranth.lib import wiring

from curvescope.hdl.base.design import CORE_PORTS, Command, Design, Label
from curvescope.hdl.base.pins import Netlist
from curvescope.hdl.boards import protocol, trigger
from curvescope.hdl.boards.bridge import Bridge
from curvescope.hdl.boards.top import BOARDS, BoardTop
from curvescope.hdl.microcode import Machine, Phase, Routine
from curvescope.reference import k163
from curvescope.workbench import core
from curvescope.workbench.simulation.engine import open_engine
from support import toys
from support.commands import cli

REQUESTS = [{"k": 0b101110, "x": 7}, {"k": 1, "x": 0}, {"k": 0b010001, "x": 900}]


def toy():
    return core(toys.machine().design("toy"))


def run(subject, name, requests=REQUESTS):
    """The simulation, and the cycles in which the pin says that the part was at work."""
    sim = subject.with_trigger(name).simulate(*requests, engine="amaranth", check=False)
    return sim, set(np.flatnonzero(sim.trace(["trigger"])["trigger"]) - trigger.DELAY)


def during(spans):
    cycles = {cycle for start, stop in spans for cycle in range(start, stop)}
    assert cycles
    return cycles


@pytest.mark.parametrize("name", ["mix", "swap", "bump", "finish"])
def test_a_routine(name):
    """Rounds that overlap, both sides of a branch, and the program's last routine."""
    sim, high = run(toy(), name)
    assert high == during((call.start, call.stop) for call in sim.calls() if call.name == name)


@pytest.mark.parametrize("name", ["mixing", "inversion"])
def test_a_phase_lasts_until_the_next_begins(name):
    sim, high = run(toy(), name)
    calls = pairwise(sim.calls())
    assert high == during((call.start, then.start) for call, then in calls if call.phase == name)
    assert len(high) == dict(sim.phases().rows)[name]


def test_the_last_phase_ends_with_the_program_and_a_routine_may_share_its_name():
    program = Phase("bump", Routine(toys.bump, "s"), Routine(lambda s: s * s, "s"))
    machine = Machine(toys.datapath(), program, [Command("toy", {"s": 10}, {"s": 10})])
    subject, requests = core(machine.design("twice")), [{"s": 3}, {"s": 4}]
    sim, high = run(subject, "bump", requests)
    assert high == during((call.start, call.stop) for call in sim.calls())
    _, high = run(subject, "routine:bump", requests)
    assert high == during((call.start, call.stop) for call in sim.calls()[::2])


def test_a_request_and_the_core_is_unchanged():
    sim, high = run(toy(), "request")
    plain = toy().simulate(*REQUESTS, engine="amaranth")
    assert sim.responses() == plain.responses()
    spans = during((each.start, each.end + 1) for each in sim.responses())
    assert high == {cycle for cycle in spans if cycle < sim.length - trigger.DELAY}


@pytest.mark.parametrize(
    ("name", "signals"),
    [
        ("main", ["core0.main.loop.busy", "core1.main.loop.busy"]),
        ("core1.converter", ["core1.converter.busy"]),
    ],
)
def test_a_stage_of_a_multi_core(name, signals):
    curve = k163.derive(7, 0)
    subject = core("k163-x5", curve, copies=2)
    sim, high = run(subject, name, [{"k": 29, "x": 3, "y": 5}] * 2)
    busy = sim.trace(signals)
    assert high == set(np.flatnonzero(sum(busy[signal] for signal in signals))) != set()


def test_a_routine_of_one_copy():
    subject = core("k163-x5", k163.derive(7, 0), copies=2)
    name = next(iter(subject.design.machines["core1.precompute"].routines))
    sim, high = run(subject, f"core1.{name}", [{"k": 29, "x": 3, "y": 5}] * 2)
    lines = [line for line in sim.timelines if line.prefix.startswith("core1.")]
    assert high == during((call.start, call.stop) for each in lines for call in each.named(name))


class Waiter(wiring.Component):
    """Answers five cycles after a request of one word."""

    def elaborate(self, platform):
        m = Module()
        ages, waiting = Signal(6, name="ages"), Signal(name="waiting")
        m.d.sync += ages.eq(ages << 1 | (self.request.valid & self.request.ready))
        m.d.comb += [waiting.eq(ages[:5].any()), self.request.ready.eq(ages == 0)]
        m.d.comb += [self.response.valid.eq(ages[5]), self.response.payload.last.eq(1)]
        return m


def waiter():
    labels = {"waiting": Label("waiting"), "ages": Label("ages")}
    commands = (Command("wait", {}, {}),)
    return core(Design("waiter", commands, lambda: Waiter(CORE_PORTS), labels=labels))


def test_a_core_without_microcode_has_its_labels_of_one_bit():
    assert trigger.names(waiter().design) == ["request", "waiting"]
    sim, high = run(waiter(), "waiting", [{}, {}])
    assert high >= during((each.start + 1, each.end - 1) for each in sim.responses())
    assert high <= during((each.start + 1, each.end) for each in sim.responses())


def test_the_pin_comes_from_a_flip_flop():
    assert "probe.trigger" in toy().with_trigger("mix").netlist.register_paths


def test_an_unknown_name_lists_the_names(tmp_path):
    status, _, error = cli("export", "lecture", "-o", tmp_path, "--trigger", "ladder")
    assert status == 2 and not list(tmp_path.iterdir())
    assert re.search("no phase 'ladder'.* 'request', .*'doublings'.*'double'", error)
    with pytest.raises(ValueError, match="has a trigger already"):
        waiter().with_trigger("waiting").with_trigger("request")


def test_an_export_has_the_pin_only_when_asked(tmp_path):
    assert cli("export", "lecture", "-o", tmp_path / "a", "--trigger", "double")[0] == 0
    assert cli("export", "lecture", "-o", tmp_path / "b")[0] == 0
    assert "output trigger;" in (tmp_path / "a/lecture.v").read_text()
    assert "| `trigger` | out | 1 | High during 'double'" in (tmp_path / "a/lecture.md").read_text()
    assert not any("trigger" in path.read_text() for path in (tmp_path / "b").glob("lecture.*"))


def test_the_bridge_passes_the_pin_on():
    design, bit = waiter().with_trigger("waiting").design, 8
    engine = open_engine(Netlist("board", lambda: Bridge(design, bit * protocol.BAUD)), "amaranth")
    levels = [1]
    for byte in protocol.encode([7, 0]):
        levels += [0, *(byte >> index & 1 for index in range(8)), 1]
    high = 0
    for level in [*levels, 1, 1, 1]:
        engine.poke("rx", level)
        high += engine.advance(bit, record=["trigger"]).sum()
    assert high == 5


@pytest.mark.parametrize("name", BOARDS)
def test_each_board_has_the_pin_on_a_header(name):
    board = BOARDS[name]
    platform = board.open()
    headers = {pin for each in platform.connectors.values() for pin in each.mapping.values()}
    assert board.trigger in (headers or {"25"})  # the Tang Nano's platform lists no header
    setting = board.pll.at_most(platform.default_clk_frequency, board.mhz * 1e6)
    top = BoardTop(waiter().with_trigger("request").design, board, setting)
    files = platform.prepare(top, "top").files
    pins = next(text for file, text in files.items() if re.search(r"\.(lpf|pcf|xdc|cst)$", file))
    assert re.search(rf"trigger.*\b{board.trigger}\b|\b{board.trigger}\b.*trigger", pins)
