"""A deterministic list scheduler: most urgent operation first, into the first cycle that fits."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

from curvescope.hdl.microcode.language.program import Routine

from .checker import ScheduleError, conflicts
from .datapath import READ_LATENCY, Datapath
from .justifying import justified
from .problem import Problem
from .schedule import Schedule, Slot

#: Operations to place over all attempts, which keeps an answer within a slider's patience.
_EFFORT = 1500
_MOST_ATTEMPTS = 12
#: A unit or a port, and the offset and the cycles for which an operation holds it.
Need = tuple[str | int, int, int]


def list_schedule(routine: Routine, datapath: Datapath) -> Schedule:
    """Schedule a routine by putting the most urgent operation into the first cycle that fits.

    It takes milliseconds and always gives the same answer, which may not be the best: `improve`
    searches further.

    Args:
        routine: What to schedule.
        datapath: The units and ports to use.

    Returns:
        The schedule. `period` is its cycles, and no schedule has fewer than `lower_bound`.

    Raises:
        ValueError: If no unit performs one of the operations.
        ScheduleError: If a unit would write through a shared port that still reads its operands.

    Examples:
        >>> from curvescope.hdl.microcode import Datapath, Routine
        >>> from curvescope.hdl.microcode.scheduling.list_scheduler import list_schedule
        >>> from curvescope.hdl.units.modular import ModularAdder, SerialMultiplier
        >>> datapath = Datapath(23, [SerialMultiplier(23), ModularAdder(23)])
        >>> routine = Routine(lambda a, b: (a + b) * (a - b) + a * b, "c", name="mix")
        >>> list_schedule(routine, datapath)
        mix: 5 operations in 16 cycles (list schedule, lower bound 16)
    """
    problem = Problem(routine, datapath)
    # Urgency is the distance to the end. Later attempts blur it, to break ties differently.
    noise = random.Random(0)
    blur = max(problem.spans)
    best = _place(problem, problem.tails)
    for _ in range(min(_MOST_ATTEMPTS, _EFFORT // len(problem.terms))):
        if best.period == best.lower_bound:
            break
        attempt = _place(problem, [tail + blur * noise.random() for tail in problem.tails])
        best = min(best, attempt, key=lambda schedule: schedule.length)
    if datapath.defers and best.period > best.lower_bound:
        best = justified(problem, best, _place)
    return _overlap(best) if routine.overlap else best


def _place(problem: Problem, urgency: Sequence[float]) -> Schedule:
    datapath = problem.datapath
    # Bit t of a mask is set when that unit or port is taken in cycle t.
    masks: dict[str | int, int] = defaultdict(int)
    slots: dict[int, Slot] = {}
    written: dict[int, int] = {}
    for index in problem.ordered(urgency):
        readers = (slots[other].start for other in problem.old_readers[index] if other != index)
        last_old_read = max(readers, default=-1)
        term, options = problem.terms[index], []
        for unit, pair, port in product(
            problem.choices[index], range(datapath.read_pairs), range(datapath.write_ports)
        ):
            delay = problem.delays[index][unit]
            arrivals = (
                written[producer] + 1 - datapath.saving(slots[producer].unit, unit)
                for producer in problem.producers[index]
            )
            ready = max(arrivals, default=0)
            if not (needs := needs_of(problem, index, unit, pair, port)):
                continue
            too_soon = (1 << max(ready, last_old_read + 1 - delay)) - 1
            start = first_clear(too_soon | blocked_starts(masks, needs))
            options.append((start + delay, Slot(start, unit, pair, port), needs))
        if not options:
            cause = (
                f"{term.label} would write its result through a shared port that still reads its "
                f"{datapath.words}-word operands; give its unit a latency of at least "
                f"{datapath.words - READ_LATENCY}, or the RAM another port"
            )
            raise ScheduleError(problem.routine.name, [cause])
        written[index], slots[index], needs = min(options, key=lambda option: option[:2])
        for resource, offset, cycles in needs:
            masks[resource] |= (1 << cycles) - 1 << slots[index].start + offset
    return problem.schedule([slots[index] for index in range(len(slots))], "list")


def needs_of(problem: Problem, index: int, unit: int, pair: int, port: int) -> list[Need]:
    """All that an operation holds. Nothing, if its write port would still be reading an operand."""
    datapath, delay = problem.datapath, problem.delays[index][unit]
    operands = range(len(problem.terms[index].operands))
    reads = [datapath.read_port(pair, operand) for operand in operands]
    if delay < datapath.words and datapath.write_port(port) in reads:
        return []
    return [
        *problem.claims(index, unit),
        (datapath.write_port(port), delay, datapath.words),
        *((read, 0, datapath.words) for read in reads),
    ]


def blocked_starts(masks: Mapping[str | int, int], needs: Sequence[Need]) -> int:
    """A mask of the starts from which one of the needs would meet a cycle that is taken."""
    blocked = 0
    for resource, offset, cycles in needs:
        blocked |= _smear(masks[resource] >> offset, cycles)
    return blocked


def first_clear(mask: int) -> int:
    return (~mask & mask + 1).bit_length() - 1


def _smear(mask: int, cycles: int) -> int:
    """The starts from which a span of `cycles` would meet a set bit."""
    covered = 1
    while covered < cycles:
        shift = min(covered, cycles - covered)
        mask |= mask >> shift
        covered += shift
    return mask


def _overlap(schedule: Schedule) -> Schedule:
    """Slide the next round forwards for as long as nothing collides."""
    while not conflicts(closer := replace(schedule, overlap=schedule.overlap + 1)):
        schedule = closer
    return schedule
