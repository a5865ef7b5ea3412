"""Reading a machine's values out of the simulated hardware: from its RAM, and off its ports."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from curvescope.hdl.base.integers import join
from curvescope.hdl.microcode import Schedule
from curvescope.hdl.microcode.language.graph import PARTS, Term
from curvescope.hdl.microcode.language.towers import Extension
from curvescope.hdl.microcode.scheduling.datapath import READ_LATENCY
from curvescope.reference.values import Element
from curvescope.workbench.support.fields import element, tower_element

from .engine import Engine
from .places import Place, Places, computing
from .replay import Replay
from .timeline import Call, Timeline
from .trace import Trace

_CALLS_KEPT = 8


def readable(engine: Engine, path: str) -> bool:
    """A signal that drives nothing has a path, but may be missing from the Verilog."""
    if path not in engine.netlist.signals:
        return False
    try:
        engine.peek(path)
    except ValueError:
        return False
    return True


def read_ports(schedule: Schedule, term: Term) -> list[str]:
    """The name of the port that delivers each operand of an operation."""
    datapath, pair = schedule.datapath, schedule.slots[term].read_pair
    return [datapath.port_names[datapath.read_port(pair, i)] for i in range(len(term.operands))]


def operand_signals(call: Call, term: Term) -> list[str]:
    """The signal that delivers each operand: a port of the RAM, or if forwarded the unit's own."""
    schedule = call.schedule
    unit = schedule.datapath.names[schedule.slots[term].unit]
    ways = zip(read_ports(schedule, term), "ab", call.bypasses(term), strict=False)
    return [f"{unit}.{side}" if bypass else f"{port}_out" for port, side, bypass in ways]


def write_port(schedule: Schedule, term: Term) -> str:
    return schedule.datapath.writer_names[schedule.slots[term].write_port]


@dataclass
class Traffic:
    """The stored words that one call has moved through the RAM's ports, before cycle `stop`."""

    stop: int
    #: Each result as it was written, and each input as it was first read.
    words: dict[Term, int] = field(default_factory=dict)
    operands: dict[Term, list[int]] = field(default_factory=dict)
    digit: int | None = None


class Readout:
    """The values of the machine that `timeline` follows. It is stale once the faults change."""

    def __init__(self, replay: Replay, timeline: Timeline) -> None:
        self.replay, self.timeline = replay, timeline
        self.machine, self.prefix = timeline.machine, timeline.prefix
        self.datapath = self.machine.datapath
        self.places = Places(timeline)
        self._traffic: dict[Call, Traffic] = {}

    @property
    def digit_path(self) -> str | None:
        paths = [f"{self.prefix}{part}.digit" for part in ("sequencer", "recoder")]
        known = (path for path in paths if readable(self.replay.bench.engine, path))
        return next(known, None) if self.machine.recoder else None

    def peek(self, path: str, cycle: int, row: int = 0) -> int:
        self.replay.go(cycle)
        return self.replay.bench.engine.peek(path, row)

    def digit(self, cycle: int) -> int | None:
        return self.peek(path, cycle) if (path := self.digit_path) else None

    def stored(self, register: int, cycle: int) -> int:
        words, ram = self.datapath.words, f"{self.prefix}ram"
        rows = range(register * words, (register + 1) * words)
        return join([self.peek(ram, cycle, row) for row in rows], self.datapath.width)

    def flipped(self, register: int) -> list[int]:
        """The cycles in which a bit of a register is flipped."""
        ram, words = f"{self.prefix}ram", self.datapath.words
        return [f.cycle for f in self.replay.flips if f.path == ram and f.row // words == register]

    def rewritten(self, register: int, start: int, stop: int) -> list[int]:
        """The cycles after `start` and before `stop` in which a register may be new, and whole."""
        ports = self.datapath.writer_names
        signals = [f"{self.prefix}{port}_{end}" for port in ports for end in ("write", "address")]
        trace = self.replay.record(signals, min(start, stop), stop)
        cycles = set(self.flipped(register))
        last_row = (register + 1) * self.datapath.words - 1
        for strobe, address in zip(signals[::2], signals[1::2], strict=True):
            hits = np.flatnonzero(trace[strobe] & (trace[address] == last_row))
            cycles.update((hits + trace.start + 1).tolist())
        return sorted(cycle for cycle in cycles if start < cycle < stop)

    def element(self, words: Iterable[int], tower: Extension | None = None) -> Element:
        field, numbers = self.datapath.field, list(map(self.datapath.decode, words))
        return tower_element(field.modulus, tower, numbers) if tower else element(field, *numbers)

    def parts(self, variable: str) -> list[str]:
        """The stored variables behind a name: itself, its halves or coefficients, or none."""
        tower = self.machine.type_of(variable)
        halves = tower.parts(variable) if tower else [f"{variable}.{part}" for part in PARTS]
        for names in ([variable], halves):
            if all(name in self.machine.variables for name in names):
                return names
        return []

    def value(self, name: str, cycle: int) -> Element:
        """A variable as the newest call sees it, a value of a running routine, or None."""
        if parts := self.parts(name):
            registers = [self.machine.variables[part] for part in parts]
            stored = map(self.stored, registers, self.places.settled(parts, cycle))
            return self.element(stored, self.machine.type_of(name))
        places = self.term_places(name, cycle)
        words = [self.stored(place.register, place.nearest(cycle)) for place in places]
        if not words:
            return None
        term = self.timeline.active(cycle)[-1].schedule.routine.graph[name]
        if term.field:
            kept, encode = iter(words), self.datapath.encode
            words = [encode(part.value) if part.is_number else next(kept) for part in term.parts]
        return self.element(words, term.field)

    def term_places(self, name: str, cycle: int) -> list[Place]:
        """The place of each half of a running routine's value; none if it has no such value."""
        calls = self.timeline.active(cycle)
        try:
            term = calls[-1].schedule.routine.graph[name]
        except LookupError:
            return []
        # In a tower, a coefficient that is known to be 0 or 1 is stored nowhere.
        parts = [part for part in term.parts or (term,) if not (term.field and part.is_number)]
        operations = [part for part in parts if not part.is_leaf]
        if unneeded := [part for part in operations if part not in calls[-1].schedule.slots]:
            label = unneeded[0].label
            raise KeyError(f"{label} is never needed, so the hardware does not compute it")
        call = computing(calls, operations, cycle)
        if cycle < (ready := max(map(call.ready, operations), default=0)):
            raise KeyError(f"{name} is not computed until cycle {ready}")
        return [self.places.of(call, part, self._digit_of(call, part)) for part in parts]

    def _digit_of(self, call: Call, term: Term) -> int:
        """The digit that picks a look-up's entry."""
        if len(term.variables) < 2:
            return 0
        readers = (call.started(op) for op in call.schedule.slots if term in op.operands)
        return self.digit(min(readers, default=call.start)) or 0

    def traffic(self, call: Call, stop: int) -> Traffic:
        """What `call` has read and written before cycle `stop`, at least."""
        traffic = self._traffic[call] = self._traffic.pop(call, Traffic(call.start))
        if len(self._traffic) > _CALLS_KEPT:
            del self._traffic[next(iter(self._traffic))]
        if (stop := min(stop, call.stop)) > traffic.stop:
            names = self.datapath.port_names
            paths = [f"{self.prefix}{name}_{end}" for name in names for end in ("out", "in")]
            targets = {self.datapath.names[target] for _, target in self.datapath.bypasses}
            paths += [f"{self.prefix}{name}.{side}" for name in sorted(targets) for side in "ab"]
            paths = [path for path in paths if readable(self.replay.bench.engine, path)]
            # A value of several words may have been half way through a port last time.
            start = max(call.start, traffic.stop - self.datapath.words - READ_LATENCY)
            trace = self.replay.record([*paths, *filter(None, [self.digit_path])], start, stop)
            self._collect(call, trace, traffic)
        return traffic

    def _collect(self, call: Call, trace: Trace, traffic: Traffic) -> None:
        schedule, words = call.schedule, self.datapath.words

        def carried(signal: str, first: int) -> int:
            cycles = range(first, first + words)
            return join([trace.at(self.prefix + signal, c) for c in cycles], self.datapath.width)

        for term in sorted(schedule.slots, key=call.started):
            arrives = call.started(term) + READ_LATENCY
            if trace.start <= arrives <= trace.stop - words:
                signals = operand_signals(call, term)
                traffic.operands[term] = [carried(signal, arrives) for signal in signals]
                for operand, word in zip(term.operands, traffic.operands[term], strict=True):
                    traffic.words.setdefault(operand, word)
                if term.uses_digit and traffic.digit is None and (path := self.digit_path):
                    traffic.digit = trace.at(path, arrives)
            if trace.start <= call.written(term) <= trace.stop - words:
                port = write_port(schedule, term)
                traffic.words[term] = carried(f"{port}_in", call.written(term))
        traffic.stop = trace.stop
