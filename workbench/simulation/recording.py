"""Traces whose rows may be a formula's variables and labels, as well as signals."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from curvescope.hdl.microcode.language.graph import Term

from .readout import Readout
from .trace import Trace

if TYPE_CHECKING:
    from .simulation import Simulation

#: The most bytes that one trace may hold.
MOST_TRACE_BYTES = 2**30


class _Stored(NamedTuple):
    """A variable in its `register`; or else a named value, by the term in each routine."""

    readout: Readout
    register: int | None
    terms: dict[str, Term]

    def arrivals(self, start: int, stop: int) -> list[tuple[int, int]]:
        """(cycle, register) for the value that holds in `start`, and for each later one."""
        if self.register is not None:
            # A value of several words may be half written in `start`. The old one then holds.
            words = self.readout.datapath.words
            soon = self.readout.rewritten(self.register, start, start + words)
            first = max(0, soon[0] - words) if soon else start
            cycles = [first, *self.readout.rewritten(self.register, start, stop)]
            return [(cycle, self.register) for cycle in cycles]
        timeline, machine = self.readout.timeline, self.readout.machine
        found = sorted(
            (call.ready(term), machine.registers(call.schedule.routine, term)[0])
            for routine, term in self.terms.items()
            for call in timeline.named(routine)
            if call.ready(term) < stop
        )
        return found[max(0, sum(cycle <= start for cycle, _ in found) - 1) :]


def record(simulation: Simulation, names: Sequence[str], start: int, stop: int) -> Trace:
    """A signal's path comes first, then a label or a loop's variable, then a machine's."""
    netlist, replay, wired = simulation.core.netlist, simulation.replay, simulation.wired
    labels = simulation.core.design.labels
    widths: dict[str, int] = {}
    paths: dict[str, str] = {}
    stored: dict[str, _Stored] = {}
    for name in names:
        if name in netlist.memories:
            raise ValueError(f"{name} is a memory: trace its ports, or peek at a row")
        other = name not in netlist.signals
        if other and name in wired.kept:
            widths[name] = wired.width(name)
        elif other and name not in labels and (rows := dict(_stored(simulation, name))):
            stored |= rows
            widths |= {row: each.readout.datapath.field.bits for row, each in rows.items()}
        else:
            paths[name] = labels[name].signal if other and name in labels else name
            widths[name] = netlist.width(simulation.engine.known(paths[name]))
    stop = replay.go(stop)
    if (stop - start) * sum(-(-width // 8) for width in widths.values()) > MOST_TRACE_BYTES:
        raise ValueError("a trace holds at most 1 GiB: ask for fewer signals or cycles")
    signals = replay.record(list(dict.fromkeys(paths.values())), start, stop)
    if list(signals.widths) == list(widths):
        return signals

    start = signals.start
    changes = wired.changes([n for n in widths if n not in paths and n not in stored], start, stop)
    changes |= {name: {start: 0} for name in stored}
    # In the order of time, so that one replay serves every row.
    for cycle, register, name in sorted(
        (*arrival, name) for name, each in stored.items() for arrival in each.arrivals(start, stop)
    ):
        readout = stored[name].readout
        changes[name][max(cycle, start)] = readout.datapath.decode(readout.stored(register, cycle))
    columns = [
        signals.columns(paths[name]) if name in paths else _held(changes[name], width, stop)
        for name, width in widths.items()
    ]
    return Trace(widths, start, np.hstack(columns))


def _stored(simulation: Simulation, name: str) -> Iterator[tuple[str, _Stored]]:
    """A row for each coefficient. A machine after the first is chosen by its path: "post.Z"."""
    for index, timeline in enumerate(simulation.timelines):
        prefix = timeline.prefix if name.startswith(timeline.prefix) else ""
        if index and not prefix:
            continue
        readout, own = Readout(simulation.replay, timeline), name.removeprefix(prefix)
        if parts := readout.parts(own):
            for half in parts:
                yield prefix + half, _Stored(readout, readout.machine.variables[half], {})
            continue
        rows: dict[str, dict[str, Term]] = {}
        for routine in readout.machine.routines.values():
            graph = routine.graph
            for term in {
                term
                for term in (*graph.terms, *graph.inner, *graph.operations)
                if term.label == own
            }:
                halves = (".re", ".im") if term.parts else ("",)
                suffixes = term.field.parts("") if term.field else halves
                for suffix, part in zip(suffixes, term.parts or (term,), strict=True):
                    if part in graph.operations:
                        rows.setdefault(name + suffix, {})[routine.name] = part
        yield from ((row, _Stored(readout, None, terms)) for row, terms in rows.items())


def _held(changes: dict[int, int], width: int, stop: int) -> np.ndarray:
    """A row of bytes for each cycle, in which each value holds until the next."""
    cycles, size = sorted(changes), -(-width // 8)
    packed = b"".join((changes[cycle] % 2**width).to_bytes(size, "little") for cycle in cycles)
    values = np.frombuffer(packed, np.uint8).reshape(len(cycles), size)
    return np.repeat(values, np.diff([*cycles, stop]), axis=0)
