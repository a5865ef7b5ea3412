"""Which routine ran when, as read from the sequencer in the simulated hardware."""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, overload

import numpy as np

from curvescope.hdl.microcode import Machine, Schedule
from curvescope.hdl.microcode.backend.assembler import DELAY_SLOTS, Row
from curvescope.hdl.microcode.language.graph import Term
from curvescope.hdl.microcode.scheduling.schedule import Bypass

from .trace import Trace


class Visit(NamedTuple):
    """One run of a subroutine, from the cycle `start`, and the phase that it was called in."""

    name: str
    start: int
    phase: str


@dataclass(frozen=True, repr=False)
class Call:
    """One run of a routine. `number` counts its runs from 1."""

    schedule: Schedule
    phase: str
    start: int
    number: int
    #: It began while the round before it was still under way.
    follows: bool = False
    #: The subroutines that it runs in, the outermost first.
    stack: tuple[Visit, ...] = ()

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

    def ready(self, term: Term) -> int:
        """The first cycle in which the RAM holds all of that result."""
        return self.written(term) + self.schedule.datapath.words

    def bypasses(self, term: Term) -> list[Bypass | None]:
        """For each operand of an operation, its way around the RAM, if it takes one."""
        return self.schedule.bypasses(term, self.follows)

    def __repr__(self) -> str:
        return f"{self.name} #{self.number} ({self.phase}), cycles {self.start} to {self.stop - 1}"


class _Calls(Sequence[Call]):
    """Calls that are made when asked for, so that a long run stores a few bytes for each."""

    def __init__(self, make: Callable[[int], Call], indices: Sequence[int]) -> None:
        self._make, self._indices = make, indices

    def __len__(self) -> int:
        return len(self._indices)

    @overload
    def __getitem__(self, index: int) -> Call: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Call]: ...
    def __getitem__(self, index: int | slice) -> Call | Sequence[Call]:
        if isinstance(index, slice):
            return _Calls(self._make, self._indices[index])
        return self._make(self._indices[index])


class Timeline:
    """The calls of the machine whose signals start with `prefix`, in the order that they began."""

    def __init__(self, machine: Machine, prefix: str) -> None:
        self.machine, self.prefix = machine, prefix
        self.signals = [f"{prefix}sequencer.row", f"{prefix}sequencer.fresh"]
        self._marks = {index: row.mark for index, row in enumerate(machine.rom.rows) if row.mark}
        noted = (row.mark or row.flow.kind in ("call", "return") for row in machine.rom.rows)
        self._marked = np.array([*map(bool, noted), False])
        self._stacks: list[tuple[Visit, ...]] = []
        #: The cycle of each call or return of the sequencer, and the stack after it.
        self._jumps: list[tuple[int, tuple[Visit, ...]]] = []
        self._starts, self._rows, self._numbers = array("q"), array("I"), array("I")
        self._by_name: dict[str, array[int]] = defaultdict(lambda: array("I"))

    @property
    def calls(self) -> Sequence[Call]:
        return _Calls(self._call, range(len(self._starts)))

    def _call(self, index: int) -> Call:
        routine, phase = self._marks[self._rows[index]].routine, self._phase(index)
        schedule = self.machine.schedule(routine.name)
        start = self._starts[index]
        repeats = index > 0 and self._marks[self._rows[index - 1]].routine is routine
        follows = repeats and start - self._starts[index - 1] < schedule.length
        return Call(schedule, phase, start, self._numbers[index], follows, self._stacks[index])

    def _phase(self, index: int) -> str:
        stack = self._stacks[index]
        return self._marks[self._rows[index]].phase or (stack[-1].phase if stack else "")

    def watch(self, trace: Trace) -> None:
        self.forget(trace.start)
        rows, fresh = (trace[signal] for signal in self.signals)
        rows = np.minimum(rows, len(self._marked) - 1)  # a fault can send the sequencer anywhere
        for offset in np.flatnonzero(self._marked[rows] & (fresh == 1)):
            address, cycle = int(rows[offset]), trace.start + int(offset)
            row = self.machine.rom.rows[address]
            stack = self._stack(row)
            if row.mark:
                self._begin(address, cycle, stack)
            if row.site:
                phase = row.site.phase or (stack[-1].phase if stack else "")
                visit = Visit(row.site.subroutine.name, cycle + DELAY_SLOTS + 1, phase)
                self._jumps.append((cycle, (*stack, visit)))
            elif row.flow.kind == "return":
                self._jumps.append((cycle, stack[:-1]))

    def _stack(self, row: Row) -> tuple[Visit, ...]:
        """The latest that ends in the row's own subroutine. A fault may have left none."""
        for _, stack in reversed(self._jumps[-2:]) if row.inside else ():
            if stack and row.inside and stack[-1].name == row.inside.name:
                return stack
        return ()

    def _begin(self, address: int, cycle: int, stack: tuple[Visit, ...]) -> None:
        index, name = len(self._starts), self._marks[address].routine.name
        self._rows.append(address)
        self._stacks.append(stack)
        self._starts.append(cycle)
        phase, before = self._phase(index), self._stacks[index - 1] if index else ()
        entered = {visit.name for visit in stack if visit not in before}
        entered |= {phase} if not index or self._phase(index - 1) != phase else set()
        for each in {name, *(entered - self.machine.routines.keys())}:
            self._by_name[each].append(index)
        self._numbers.append(len(self._by_name[name]))

    def forget(self, cycle: int) -> None:
        """Drop the calls that began at `cycle` or later."""
        kept = bisect_left(self._starts, cycle)
        for column in (self._starts, self._rows, self._numbers):
            del column[kept:]
        del self._stacks[kept:]
        del self._jumps[bisect_left(self._jumps, cycle, key=lambda jump: jump[0]) :]
        for indices in self._by_name.values():
            del indices[bisect_left(indices, kept) :]

    def names(self) -> list[str]:
        rom = self.machine.rom
        return list(dict.fromkeys([*rom.phases, *rom.subroutines, *self.machine.routines]))

    def named(self, name: str) -> Sequence[Call]:
        """The calls of a routine so far, or the first of each visit to a phase or subroutine."""
        return _Calls(self._call, self._by_name[name])

    def begun(self, cycle: int) -> int:
        """How many calls began in `cycle` or before."""
        return bisect_right(self._starts, cycle)

    def between(self, start: int, stop: int) -> Sequence[Call]:
        """The calls under way in some cycle from `start` up to `stop`."""
        first, last = max(0, self.begun(start) - 2), self.begun(stop - 1)
        while first < last and self._call(first).stop <= start:
            first += 1
        return self.calls[first:last]

    def active(self, cycle: int) -> list[Call]:
        """The calls under way in `cycle`, oldest first: two where rounds overlap."""
        return [call for call in self.between(cycle, cycle + 1) if cycle < call.stop]
