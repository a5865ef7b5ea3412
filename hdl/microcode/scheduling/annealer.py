"""Scheduling by simulated annealing, for long routines that keep a port busy in nearly every cycle.

There the list scheduler leaves gaps that nothing fits, and CP-SAT is slow to close them. This
search changes only the order in which operations start. Each then takes the first cycle that fits.
"""

from __future__ import annotations

import math
import random
from itertools import product

from .checker import conflicts
from .list_scheduler import Need, needs_of
from .problem import Problem
from .schedule import Schedule, Slot

#: The temperature, in cycles, at the start and at the end.
_HOT, _COLD = 0.5, 0.12
#: A move passes about this many other operations at most.
_REACH = 10


def anneal(schedule: Schedule, moves: int) -> Schedule:
    """A checked schedule that is never worse. The same arguments give the same answer.

    An operation's place is a number of rounds from the start of its own, so those that are beyond 1
    mingle with the next round's.
    """
    problem = Problem(schedule.routine, schedule.datapath)
    issue, noise, count = _Issue(problem), random.Random(0), len(problem.terms)
    before, after = _precedence(problem)
    least, most = (-0.5, 1.5) if problem.routine.overlap else (0.0, 1.0)
    places = [0.0] * count
    for rank, index in enumerate(
        problem.ordered([-schedule.slots[t].start for t in problem.terms])
    ):
        places[index] = (rank + 0.5) / count

    def order() -> list[int]:
        return sorted(range(count), key=[place % 1 for place in places].__getitem__)

    cycles, _ = issue.play(order())
    for move in range(moves):
        if schedule.period == schedule.lower_bound:
            break
        if move % count == 0:  # or else the places would bunch up
            for rank, index in enumerate(order()):
                places[index] = places[index] // 1 + (rank + 0.5) / count
        index = noise.randrange(count)
        old = places[index]
        low = max(least, old - _REACH / count, *(places[i] - lag for i, lag in before[index]))
        high = min(most, old + _REACH / count, *(places[i] + lag for i, lag in after[index]))
        places[index] = noise.uniform(min(low, old), max(high, old))
        tried, slots = issue.play(order())
        if tried > cycles + noise.expovariate(1) * (_HOT + (_COLD - _HOT) * move / moves):
            places[index] = old
            continue
        cycles = tried
        if cycles < schedule.period:
            found = _unrolled(problem, slots, places, cycles, schedule.lower_bound)
            if found.period < schedule.period and not conflicts(found):
                schedule = found
    return schedule


#: For each operation, others and by how many rounds the later of the two lags.
_Neighbours = list[list[tuple[int, int]]]


def _precedence(problem: Problem) -> tuple[_Neighbours, _Neighbours]:
    """What must start before each operation, and what after it."""
    before: _Neighbours = [[] for _ in problem.terms]
    after: _Neighbours = [[] for _ in problem.terms]
    for later, predecessors in enumerate(problem.predecessors):
        for earlier in predecessors:
            before[later].append((earlier, 0))
            after[earlier].append((later, 0))
            if problem.routine.overlap:  # the next round reads its result, or reuses a register
                before[earlier].append((later, 1))
                after[later].append((earlier, 1))
    return before, after


def _unrolled(
    problem: Problem, played: list[tuple[int, Slot]], places: list[float], period: int, bound: int
) -> Schedule:
    starts = [
        at + math.floor(place) * period for (at, _), place in zip(played, places, strict=True)
    ]
    first = min(starts)
    slots = [slot._replace(start=at - first) for at, (_, slot) in zip(starts, played, strict=True)]
    return problem.schedule(slots, "annealed", bound, period if problem.routine.overlap else None)


class _Issue:
    """Starts operations in a given order. One int holds a bit for each resource in each cycle."""

    def __init__(self, problem: Problem) -> None:
        self.problem, datapath = problem, problem.datapath
        names = [*datapath.names, *(f"{name}.result" for name in datapath.names)]
        self.resources: list[str | int] = [*names, *range(len(datapath.port_names))]
        self.options, self.waits = [], []
        for index, units in enumerate(problem.choices):
            ways = product(units, range(datapath.read_pairs), range(datapath.write_ports))
            needs = {Slot(0, *way): needs_of(problem, index, *way) for way in ways}
            self.options.append([(self._mask(each), slot) for slot, each in needs.items() if each])
            self.waits.append([(p, problem.gap(p, index)) for p in problem.producers[index]])
        for writer, readers in enumerate(problem.old_readers):
            for reader in readers if problem.routine.overlap else ():
                self.waits[reader].append((writer, problem.gap(writer, reader)))

    def _mask(self, needs: list[Need]) -> int:
        bits = {
            cycle * len(self.resources) + self.resources.index(resource)
            for resource, offset, cycles in needs
            for cycle in range(offset, offset + cycles)
        }
        return sum(1 << bit for bit in bits)

    def play(self, order: list[int]) -> tuple[int, list[tuple[int, Slot]]]:
        """The period, and each operation's cycle and slot. A loop has two rounds to settle."""
        stride, waits, options = len(self.resources), self.waits, self.options
        played = [(-(2**30), Slot(0, 0))] * len(order)
        now, busy, ends = 0, 0, []
        for _ in range(3 if self.problem.routine.overlap else 1):
            for index in order:
                for other, gap in waits[index]:
                    if (late := played[other][0] + gap - now) > 0:
                        now, busy = now + late, busy >> late * stride
                while True:
                    for needs, slot in options[index]:
                        if not busy & needs:
                            played[index] = now, slot
                            break
                    else:
                        now, busy = now + 1, busy >> stride
                        continue
                    break
                busy |= needs
            ends.append(now)
        if self.problem.routine.overlap:
            return max(ends[2] - ends[1], ends[1] - ends[0]), played
        return now + -(-busy.bit_length() // stride), played
