"""Which routine ran when, as read from the sequencer in the simulated hardware."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from dataclasses import dataclass

import numpy as np

from ...hdl.microcode import Machine, Schedule
from ...hdl.microcode.graph import Term
from .trace import Trace


@dataclass(frozen=True, repr=False)
class Call:
    """One run of a routine. `number` counts its runs from 1."""

    schedule: Schedule
    phase: str
    start: int
    number: int

    @property
    def name(self) -> str:
        return self.schedule.routine.name

    @property
    def stop(self) -> int:
        return self.start + self.schedule.length

    def started(self, term: Term) -> int:
        """The cycle that reads the operands of an operation."""
        return self.start + self.schedule.slots[term].start

    def written(self, term: Term) -> int:
        """The cycle that writes the first word of its result."""
        return self.start + self.schedule.written(term)

    def __repr__(self) -> str:
        return f"{self.name} #{self.number} ({self.phase}), cycles {self.start} to {self.stop - 1}"


class Timeline:
    """The calls of the machine whose signals start with `prefix`, in the order that they began."""

    def __init__(self, machine: Machine, prefix: str) -> None:
        self.machine, self.prefix = machine, prefix
        self.signals = [f"{prefix}sequencer.row", f"{prefix}sequencer.fresh"]
        self._marked = np.array([row.mark is not None for row in machine.rom.rows] + [False])
        self.calls: list[Call] = []
        self._by_name: dict[str, list[Call]] = {}

    def watch(self, trace: Trace) -> None:
        self.forget(trace.start)
        rows, fresh = (trace[signal] for signal in self.signals)
        rows = np.minimum(rows, len(self._marked) - 1)  # a fault can send the sequencer anywhere
        for index in np.flatnonzero(self._marked[rows] & (fresh == 1)):
            mark = self.machine.rom.rows[rows[index]].mark
            assert mark is not None
            earlier = self._by_name.setdefault(mark.routine.name, [])
            schedule = self.machine.schedule(mark.routine.name)
            earlier.append(Call(schedule, mark.phase, trace.start + int(index), len(earlier) + 1))
            self.calls.append(earlier[-1])

    def forget(self, cycle: int) -> None:
        """Drop the calls that began at `cycle` or later."""
        if self.calls and self.calls[-1].start >= cycle:
            for calls in (self.calls, *self._by_name.values()):
                del calls[bisect_left(calls, cycle, key=lambda call: call.start) :]

    def names(self) -> list[str]:
        marks = [row.mark for row in self.machine.rom.rows if row.mark]
        return list(dict.fromkeys([*(m.phase for m in marks if m.phase), *self.machine.routines]))

    def named(self, name: str) -> list[Call]:
        """The calls of a routine so far, or the first call of each visit to a phase."""
        if name in self.machine.routines:
            return self._by_name.get(name, [])
        pairs = zip([None, *self.calls], self.calls, strict=False)
        return [
            c for before, c in pairs if c.phase == name and (not before or before.phase != name)
        ]

    def active(self, cycle: int) -> list[Call]:
        """The calls under way in `cycle`, oldest first: two where rounds overlap."""
        latest = bisect_right(self.calls, cycle, key=lambda call: call.start)
        return [call for call in self.calls[max(0, latest - 2) : latest] if cycle < call.stop]
