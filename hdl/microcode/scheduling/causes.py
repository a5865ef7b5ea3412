"""Why each cycle of a schedule passes, as its busiest unit sees it.

That unit's work is a bound that no schedule can beat. Each cycle in which it idles is blamed on
whatever keeps its next operation from starting then.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from curvescope.hdl.microcode.language.graph import Term

from .datapath import READ_LATENCY
from .schedule import Schedule


class Cause(IntEnum):
    UNIT = 0
    OPERAND = 1
    PORT = 2
    #: Nothing held the operation back, but the schedule starts it later.
    SLACK = 3
    #: No routine runs: words enter or leave, or the program jumps or waits for a digit.
    CONTROL = 4


class _Operation(NamedTuple):
    """An operation in the round before (-1), the round in question (0) or the one after (1)."""

    term: Term
    round: int


def work(schedule: Schedule) -> Counter[int]:
    """For each unit, the cycles in which it cannot take another operation."""
    cycles: Counter[int] = Counter()
    for term, slot in schedule.slots.items():
        cycles[slot.unit] += sum(length for _, length in schedule.reservations(term))
    return cycles


def causes(schedule: Schedule, *, follows: bool = False, followed: bool = False) -> list[Cause]:
    """One for each cycle of a round, up to its end or to the start of one that overlaps it.

    `follows` and `followed` say whether overlapping rounds come before it and after it.
    """
    rounds = _Rounds(schedule, range(-follows, 1 + followed))
    busiest = work(schedule).most_common(1)[0][0]
    own = [each for each in rounds.operations if schedule.slots[each.term].unit == busiest]
    own.sort(key=rounds.start)
    last = max(rounds.operations, key=rounds.written)

    def cause(cycle: int) -> Cause:
        if (("unit", busiest), cycle) in rounds.holders:
            return Cause.UNIT
        later = bisect_right(own, cycle, key=rounds.start)
        return rounds.obstacle(own[later] if later < len(own) else last, cycle)

    return list(map(cause, range(schedule.period if followed else schedule.length)))


class _Rounds:
    def __init__(self, schedule: Schedule, rounds: range) -> None:
        self.schedule, self.rounds = schedule, rounds
        self.operations = [_Operation(term, each) for each in rounds for term in schedule.slots]
        self.holders = {
            (resource, self.start(operation) + offset): operation
            for operation in self.operations
            for resource, offset in self._needs(operation.term)
        }

    def start(self, operation: _Operation) -> int:
        return self.schedule.slots[operation.term].start + operation.round * self.schedule.period

    def written(self, operation: _Operation) -> int:
        return self.schedule.written(operation.term) + operation.round * self.schedule.period

    def obstacle(self, operation: _Operation, cycle: int) -> Cause:
        """What an operation waits for in `cycle`, or else the one whose result it needs."""
        while self.start(operation) > cycle:
            ready, producer = max(
                self._arrivals(operation),
                key=lambda arrival: arrival[0],
                default=(cycle, operation),
            )
            if ready <= cycle:
                return self._blockage(operation, cycle)
            operation = producer
        # Past the last write, a routine only waits for its next digit.
        under_way = cycle < self.written(operation) + self.schedule.datapath.words
        return Cause.OPERAND if under_way else Cause.CONTROL

    def _arrivals(self, operation: _Operation) -> Iterator[tuple[int, _Operation]]:
        """The first cycle in which it could start with each operand, and who computes that."""
        slots, outputs = self.schedule.slots, self.schedule.routine.graph.outputs
        for operand in operation.term.operands:
            producers = [_Operation(operand, operation.round)]
            if operand.is_leaf:
                carried = (outputs[name] for name in operand.variables if name in outputs)
                producers = [_Operation(term, operation.round - 1) for term in carried]
            for producer in producers:
                if producer.term in slots and producer.round in self.rounds:
                    units = slots[producer.term].unit, slots[operation.term].unit
                    forwarded = len(operand.variables) <= 1
                    saved = self.schedule.datapath.saving(*units) * forwarded
                    yield self.written(producer) + 1 - saved, producer

    def _blockage(self, operation: _Operation, cycle: int) -> Cause:
        """What another operation holds of that which this one would need to start in `cycle`."""
        taken = {
            resource[0]
            for resource, offset in self._needs(operation.term)
            if self.holders.get((resource, cycle + offset), operation) != operation
        }
        if taken & {"unit", "result"}:
            return Cause.UNIT
        return Cause.PORT if taken else Cause.SLACK

    def _needs(self, term: Term) -> Iterator[tuple[tuple[str, int], int]]:
        """Each unit and port that an operation holds, with the cycle counted from its start."""
        slot, datapath = self.schedule.slots[term], self.schedule.datapath
        for first, length in self.schedule.reservations(term):
            yield from ((("unit", slot.unit), first + offset) for offset in range(length))
        delay = READ_LATENCY + datapath.units[slot.unit].latency_of(term.operator)
        for word in range(datapath.words):
            yield ("result", slot.unit), delay + word
            yield ("port", datapath.write_port(slot.write_port)), delay + word
            for operand in range(len(term.operands)):
                yield ("port", datapath.read_port(slot.read_pair, operand)), word
