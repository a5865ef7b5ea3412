"""Shortening a long schedule by pushing it against its end, and then against its start again.

The distance to the end knows nothing of busy units. It lets all the sums of products finish
together, and their reductions then queue. A schedule that is built backwards shows how early each
operation is really needed.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence

from .problem import Problem
from .schedule import Schedule

_ROUNDS = 4


def justified(
    problem: Problem, schedule: Schedule, place: Callable[[Problem, Sequence[float]], Schedule]
) -> Schedule:
    """The best of `schedule` and of those that `place` makes from ever better urgencies."""
    best = schedule
    for current in (schedule, place(problem, _one_result_at_a_time(problem))):
        for _ in range(_ROUNDS):
            current = place(problem, _backwards(problem, current))
            best = min(best, current, key=lambda each: each.length)
    return best


def _one_result_at_a_time(problem: Problem) -> list[float]:
    """All that the first result needs is the most urgent."""
    rank = [0.0] * len(problem.terms)
    results = set(problem.routine.graph.outputs.values())
    for index in reversed(range(len(rank))):
        if problem.terms[index] in results:
            rank[index] = max(rank[index], len(rank) - index)
        for producer in problem.producers[index]:
            rank[producer] = max(rank[producer], rank[index])
    return [
        each + tail / max(problem.tails) for each, tail in zip(rank, problem.tails, strict=True)
    ]


def _backwards(problem: Problem, schedule: Schedule) -> list[int]:
    """For each operation, how long before the end it starts when all start as late as they can."""
    slots = [schedule.slots[term] for term in problem.terms]
    delays = [problem.delays[index][slot.unit] for index, slot in enumerate(slots)]
    taken: dict[object, set[int]] = defaultdict(set)
    before = [delay + 1 for delay in delays]
    for index in sorted(range(len(slots)), key=lambda i: (-slots[i].start - delays[i], -i)):
        slot = slots[index]
        needs = [
            (("read", slot.read_pair), 0),
            (("write", slot.write_port), delays[index]),
            *(
                (what, offset + cycle)
                for what, offset, cycles in problem.claims(index, slot.unit)
                for cycle in range(cycles)
            ),
        ]
        while any(before[index] - offset in taken[what] for what, offset in needs):
            before[index] += 1
        for what, offset in needs:
            taken[what].add(before[index] - offset)
        for producer in problem.producers[index]:
            before[producer] = max(before[producer], before[index] + problem.gap(producer, index))
    return before
