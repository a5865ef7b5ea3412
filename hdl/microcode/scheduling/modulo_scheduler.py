"""A deterministic modulo scheduler, for loops whose rounds overlap.

The list scheduler packs one round tightly, and so leaves the next no room to start early. Here the
period comes first, and an operation holds its unit and its ports in the same cycles of every
period. One that finds no place pushes others out, and those are placed again.
"""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from .checker import conflicts
from .list_scheduler import Need, blocked_starts, first_clear, needs_of
from .problem import Problem
from .schedule import Schedule, Slot

#: The distances between all pairs of operations take cubic time.
MOST_OPERATIONS = 100
#: How often each operation is placed before a period is given up. Work is counted, and not time,
#: so that every computer gives the same answer.
_EFFORT = 200
#: How often an operation with no place takes a busy one, and not a free one outside its window.
_PUSHING = 0.15
#: The periods that a mask covers: a round spans two, and a free start may lie beyond them.
_LAPS = 5
_UNRELATED = -(2**30)

#: `[a][b]` is the fewest cycles, perhaps negative, from the start of a to that of b.
_Distances = list[list[int]]


def overlapped(schedule: Schedule) -> Schedule:
    """A checked schedule of a shorter period, if a quick search finds one, or else the same.

    It leaves alone a routine that does not overlap, consumes a digit, or is too long.
    """
    routine = schedule.routine
    if not routine.overlap or routine.consumes_digit or len(schedule.slots) > MOST_OPERATIONS:
        return schedule
    problem, least = Problem(routine, schedule.datapath), schedule.lower_bound
    while least < schedule.period:
        period = (least + schedule.period) // 2
        distances = _distances(problem, period)
        if found := distances and _Search(problem, period, distances).run():
            schedule = found
        else:
            least = period + 1
    return schedule


def _distances(problem: Problem, period: int) -> _Distances | None:
    """None if a chain of dependencies from round to round is longer than the period."""
    count = len(problem.terms)
    far = [[0 if a == b else _UNRELATED for b in range(count)] for a in range(count)]
    for first, second, cycles in _dependencies(problem, period):
        far[first][second] = max(far[first][second], cycles)
    for middle, onward in enumerate(far):
        for row in far:
            if (reach := row[middle]) > _UNRELATED:
                row[:] = [
                    max(known, reach + rest) if rest > _UNRELATED else known
                    for known, rest in zip(row, onward, strict=True)
                ]
        if any(row[index] > 0 for index, row in enumerate(far)):
            return None
    return far


def _dependencies(problem: Problem, period: int) -> Iterator[tuple[int, int, int]]:
    """(a, b, cycles): b starts at least that long after a. Each is taken on its quickest unit."""
    for index, span in enumerate(problem.spans):
        for producer in problem.producers[index]:
            yield producer, index, problem.gap(producer, index)
            # The next round reuses the register.
            yield index, producer, 2 - problem.spans[producer] - period
        for reader in problem.old_readers[index]:
            yield reader, index, 2 - span
            # The next round reads what this one writes.
            gap = span if problem.looks_up(reader, index) else problem.gap(index, reader)
            yield index, reader, gap - period


class _Search:
    """Places the most urgent operation that is not placed, until none is left."""

    def __init__(self, problem: Problem, period: int, distances: _Distances) -> None:
        self.problem, self.period, self.distances = problem, period, distances
        self.earliest = [max(column) for column in zip(*distances, strict=True)]
        self.latest = [
            2 * period - max(map(sum, zip(row, problem.tails, strict=True))) for row in distances
        ]
        self.options = [list(self._options(index)) for index in range(len(distances))]
        self.noise = random.Random(0)
        self.slots: dict[int, Slot] = {}
        #: Bit t of a mask stands for cycle t of every period: what is taken, and by whom.
        self.taken: dict[str | int, int] = defaultdict(int)
        self.held: dict[int, dict[str | int, int]] = {}
        self.every_period = sum(1 << lap * period for lap in range(_LAPS))

    def _options(self, index: int) -> Iterator[tuple[Slot, list[Need]]]:
        datapath = self.problem.datapath
        ports = range(datapath.read_pairs), range(datapath.write_ports)
        for choice in product(self.problem.choices[index], *ports):
            if needs := needs_of(self.problem, index, *choice):
                yield Slot(0, *choice), needs

    def run(self) -> Schedule | None:
        problem, count = self.problem, len(self.distances)
        if any(first > last for first, last in zip(self.earliest, self.latest, strict=True)):
            return None
        by_urgency = sorted(range(count), key=lambda index: -problem.tails[index])
        for _ in range(_EFFORT * count):
            index = next((each for each in by_urgency if each not in self.slots), None)
            if index is None:
                idle = min(slot.start for slot in self.slots.values())
                slots = [s._replace(start=s.start - idle) for _, s in sorted(self.slots.items())]
                found = problem.schedule(slots, "modulo", period=self.period)
                return None if conflicts(found) else found
            self._place(index, *self._choose(index))
        return None

    def _choose(self, index: int) -> tuple[Slot, list[Need]]:
        """The first free start in the window that the placed operations leave, if there is one."""
        first, last = self.earliest[index], self.latest[index]
        for other, placed in self.slots.items():
            first = max(first, placed.start + self.distances[other][index])
            last = min(last, placed.start - self.distances[index][other])
        later, earlier = [], []
        for slot, needs in self.options[index]:
            # The first period lacks what wraps around into it, so look at the second.
            blocked = blocked_starts(self.taken, needs) >> self.period
            before = (1 << first) - 1
            later.append((slot._replace(start=first_clear(blocked | before)), needs))
            earlier.append((slot._replace(start=(before & ~blocked).bit_length() - 1), needs))
        soonest = min(later, key=lambda option: option[0])
        if soonest[0].start <= last:
            return soonest

        def blurred_miss(option: tuple[Slot, list[Need]]) -> float:
            return max(option[0].start - last, first - option[0].start) * self.noise.random()

        limits = range(self.earliest[index], self.latest[index] + 1)
        free = [option for option in later + earlier if option[0].start in limits]
        if free and self.noise.random() > _PUSHING:
            return min(free, key=blurred_miss)
        slot, needs = self.options[index][self._below(len(self.options[index]))]
        return slot._replace(start=first + self._below(last + 1 - first)), needs

    def _below(self, limit: int) -> int:
        """Python promises the same numbers in every version for `random` alone."""
        return int(self.noise.random() * limit)

    def _place(self, index: int, slot: Slot, needs: list[Need]) -> None:
        """Take out whatever stands too near this operation, or holds what it needs."""
        wanted: dict[str | int, int] = defaultdict(int)
        for resource, offset, cycles in needs:
            span = (1 << cycles) - 1 << (slot.start + offset) % self.period
            wanted[resource] |= span * self.every_period
        collides = any(self.taken[resource] & mask for resource, mask in wanted.items())
        for other, placed in list(self.slots.items()):
            after = slot.start - placed.start
            if not self.distances[other][index] <= after <= -self.distances[index][other] or (
                collides and any(self.held[other].get(r, 0) & mask for r, mask in wanted.items())
            ):
                del self.slots[other]
                for resource, mask in self.held.pop(other).items():
                    self.taken[resource] &= ~mask
        self.slots[index], self.held[index] = slot, wanted
        for resource, mask in wanted.items():
            self.taken[resource] |= mask
