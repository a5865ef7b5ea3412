"""Verilator's three models: the exported text, the same without inner signals, and a loaded one."""

from random import Random

import numpy as np
import pytest
from amaranth import Module
from amaranth.lib import wiring

from curvescope.hdl.base.design import CORE_PORTS, Command, Design
from curvescope.hdl.base.pins import Netlist
from curvescope.hdl.microcode import (
    Datapath,
    DigitIn,
    If,
    Lookup,
    Machine,
    NextDigit,
    Repeat,
    Routine,
    ScalarBits,
    power,
)
from curvescope.hdl.microcode.backend.loadable import Room
from curvescope.hdl.units.modular import ModularAdder, SerialMultiplier
from curvescope.reference import k163
from curvescope.workbench import core
from curvescope.workbench.simulation.bench import Bench
from curvescope.workbench.simulation.engine import open_engine
from curvescope.workbench.simulation.fingerprint import fingerprint
from curvescope.workbench.simulation.whatif import with_stuck_bit
from curvescope.workbench.support import tools
from curvescope.workbench.support.errors import CoreFailure
from support import abilities, toys

P = 1019
POINT = {"k": 5, "x": 2, "y": 13}


def toy(machine):
    return core(machine.design("toy"))


def differences(subject, cycles=40_000):
    """The signals in which the loaded model and the exported text ever differ."""
    for name in subject.operation_names:
        requests = [subject.operation(name).random(Random(seed)) for seed in range(2)]
        loaded, exported = (
            subject.simulate(*requests, operation=name, engine=engine)
            for engine in (None, "exported")
        )
        paths = [p for p in loaded.signals() if loaded.engine.is_alike(p) and exported.readable(p)]
        assert len(paths) > len(loaded.signals()) / 2
        for start in range(0, min(exported.length, cycles), 4000):
            ours, theirs = (
                run.replay.record(paths, start, start + 4000) for run in (loaded, exported)
            )
            yield from (path for path in paths if not np.array_equal(ours[path], theirs[path]))
        assert loaded.engine.is_loaded


SUBJECTS = {
    "look-ups and digit tests": lambda: toy(toys.machine()),
    "forwarding in words": lambda: toy(toys.machine(toys.datapath(forwarding=True, words=3))),
    "shared ports": lambda: toy(
        toys.machine(toys.datapath(multipliers=2, read_ports=4, write_ports=2, shared_ports=True))
    ),
    "selection": lambda: toy(abilities.windowed()),
    "calls": lambda: core("bn-toy"),
    "two machines": lambda: core("k163", k163.derive(7, 0)),
}


@pytest.mark.parametrize("make", SUBJECTS.values(), ids=SUBJECTS)
def test_a_loaded_program_shows_the_exported_values(make):
    assert not set(differences(make()))


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    ["fourq", "fourq-fast", "kummer", "kummer-fast", "k163", "ed25519-naf", "x25519", "p256"],
)
def test_so_do_the_real_cores(name):
    assert not set(differences(core(name)))


def test_a_wrongly_loaded_table_would_be_seen(monkeypatch):
    healthy = Room._digit_row
    monkeypatch.setattr(Room, "_digit_row", lambda room, digit: healthy(room, 1 - digit))
    assert "read0_address" in set(differences(toy(toys.machine())))


def mine(program, p=P):
    datapath = Datapath(p, [SerialMultiplier(p), ModularAdder(p)], forwarding=True)
    command = Command("mine", {"k": 3, "x": 10}, {"y": 10})
    return toy(Machine(datapath, program, [command], recoder=ScalarBits(3)))


def many_values(x):
    powers = [x]
    for _ in range(40):
        powers.append(powers[-1] * x)
    return sum(reversed(powers[1:]), powers[0])


def test_an_edit_runs_no_tool(monkeypatch):
    assert mine(Routine(lambda x: x + x, "y", name="f")).simulate(k=5, x=7).finish() == {"y": 14}
    monkeypatch.setattr(tools, "started", None)
    monkeypatch.setattr(Netlist, "raw_verilog", None)
    start = Routine(lambda x: (x + 1, x * x), "y u", name="start")
    times = Routine(lambda y, e: y * e, "y", reads={"e": Lookup(["x", "u"])}, name="times")
    bump = Routine(lambda y: y + 3, "y", name="bump")
    edits = [
        (Routine(lambda x: x * x - 5, "y", name="f"), 44),
        (Routine(many_values, "y"), sum(7**n for n in range(1, 42)) % P),
        (power("x", P - 2, "y"), pow(7, -1, P)),
        ([start, Repeat(3, times, NextDigit())], 8 * 49 * 7 * 49 % P),
        ([start, Repeat(3, If(DigitIn(1), Repeat(700, bump)), NextDigit())], (8 + 4200) % P),
    ]
    for program, y in edits:
        assert mine(program).simulate(k=5, x=7).finish() == {"y": y}


def test_other_gateware_is_never_taken_for_a_built_model():
    program = Routine(lambda x: x * x, "y", name="square")
    for p in (P, 1021):
        assert mine(program, p).simulate(k=0, x=100).finish() == {"y": 100**2 % p}
    for bit in (0, 3):
        faulty = with_stuck_bit(mine(program), "multiplier", bit)
        assert faulty.simulate(k=0, x=2, check=False).finish() == {"y": 4 | 1 << bit}


def test_a_fingerprint_tells_apart_signals_of_one_name_and_bits_of_one_signal():
    class Gate(wiring.Component):
        def __init__(self, wire):
            super().__init__({"a": wiring.In(2), "b": wiring.In(2), "y": wiring.Out(2)})
            self.wire = wire

        def elaborate(self, platform):
            m = Module()
            first, second = (self.a.like(self.a, name="held") for _ in range(2))
            m.d.sync += [first.eq(self.a), second.eq(self.b)]
            m.d.comb += self.y.eq(self.wire(first, second))
            return m

    wires = [lambda a, b: a - b, lambda a, b: b - a, lambda a, b: a + b]
    wires += [lambda a, b: a[0], lambda a, b: a[1], lambda a, b: a[1].as_signed()]
    once, again = ([fingerprint(Netlist("g", lambda w=w: Gate(w))) for w in wires] for _ in "12")
    assert once == again and len(set(once)) == len(wires)


def test_the_usual_views_need_no_second_build():
    run = core("lecture").simulate(**POINT)
    assert run.lockstep() and run.profile() and run.until("double", 1).scope()
    run.flip("X", 0).finish()
    assert run.engine.is_loaded


def test_the_control_word_is_the_exported_one_in_any_cycle():
    loaded, exported = (core("lecture").simulate(**POINT, engine=e) for e in (None, "exported"))
    loaded.flip("X", 1, cycle=60).goto(700)
    exported.flip("X", 1, cycle=60)
    for cycle in (700, 41, 600, 1500):
        for path in ("sequencer.control", "sequencer.fetched", "multiplier.accumulator"):
            assert loaded.peek(path, cycle=cycle) == exported.peek(path, cycle=cycle)
    assert loaded.peek("sequencer.rom", 5) == core("lecture").machine.rom.words()[5]
    assert loaded.responses() == exported.responses()


def test_a_fault_in_the_control_is_one_in_the_exported_text():
    runs = [core("lecture").simulate(**POINT, engine=e) for e in (None, "exported", "amaranth")]
    for run in runs:
        run.flip("sequencer.reading_row", 3, cycle=50)
    rows = [list(run.trace(["sequencer.row"], 0, 300)["sequencer.row"]) for run in runs]
    assert rows[0] == rows[1] == rows[2] and not runs[0].engine.is_loaded


@pytest.mark.parametrize("name", ["look-ups and digit tests", "two machines"])
def test_a_poke_of_any_register_acts_as_in_amaranths_simulator(name):
    subject = SUBJECTS[name]()
    netlist, request = subject.netlist, subject.operation().random(Random(0))
    engines = [open_engine(netlist, kind) for kind in ("verilator", "amaranth")]
    for engine in engines:
        bench = Bench(engine, [subject.command().request(request)])
        while bench.state.cycle < 40:
            bench.advance(40 - bench.state.cycle)
    saved = [engine.save() for engine in engines]
    wrong = []
    for path in netlist.register_paths:
        seen = []
        for engine, state in zip(engines, saved, strict=True):
            engine.restore(state)
            engine.poke(path, engine.peek(path) ^ 1)
            seen.append(engine.advance(3, (), netlist.register_paths))
        wrong += [path] * (not np.array_equal(*seen))
    assert not wrong


def test_without_inner_signals_the_pins_do_the_same():
    lecture = core("lecture")
    blind, seeing = (open_engine(lecture.netlist, inner=inner) for inner in (False, True))
    request = lecture.command().request(POINT)
    assert Bench(blind).transact(request) == Bench(seeing).transact(request)
    with pytest.raises(ValueError, match="only its pins"):
        blind.peek("sequencer.row")


def test_a_response_that_never_ends_is_an_error():
    class Babbler(wiring.Component):
        def elaborate(self, platform):
            m = Module()
            m.d.comb += self.request.ready.eq(1)
            m.d.sync += self.response.valid.eq(self.response.valid | self.request.valid)
            return m

    design = Design("babbler", (Command("talk", {"x": 8}, {"x": 8}),), lambda: Babbler(CORE_PORTS))
    with pytest.raises(CoreFailure, match="not ended after 16,384 words"):
        Bench(open_engine(Netlist.of(design), inner=False)).transact([0, 1])
