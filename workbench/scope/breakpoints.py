"""Breakpoints: on a routine, a phase, a variable, a signal or a condition.

Text is parsed, never evaluated: "inversion", "loop #17", "X3", "sequencer.digit == 3".
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import pairwise

from curvescope.hdl.microcode.language.graph import Term
from curvescope.workbench.simulation import Call, Simulation
from curvescope.workbench.simulation.settings import Breakpoint
from curvescope.workbench.support.numbers import parse_integer

from .probes import Probe, probes
from .run import Run

#: Given (after, until), the first cycle beyond `after` and up to `until` at which to stop.
Search = Callable[[int, int], int | None]
_Test = Callable[[int], bool]

_COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}
_SCAN_CYCLES = 8192


def first_hit(
    run: Run, breakpoints: Iterable[Breakpoint], after: int, until: int
) -> tuple[int, Breakpoint | None]:
    """The first cycle at which a breakpoint stops, and which; or `until`, and None."""
    hit = None
    # A function is called in every cycle, so it searches only what the others have left.
    for each in sorted(breakpoints, key=callable):
        if (cycle := parse(run, each)(after, until)) is not None:
            until, hit = cycle, each
    return until, hit


def describe(breakpoint: Breakpoint) -> str:
    return getattr(breakpoint, "__name__", str(breakpoint))


def parse(run: Run, breakpoint: Breakpoint) -> Search:
    if callable(breakpoint):
        return partial(_when, run.simulation, breakpoint)
    if not isinstance(breakpoint, str):
        raise TypeError(f"a breakpoint is a name, a comparison or a function, not {breakpoint!r}")
    text = breakpoint.strip()
    name, hash_sign, number = (part.strip() for part in text.partition("#"))
    if run.microcoded and name in run.readout.timeline.names():
        calls = run.readout.timeline.named(name)
        if hash_sign and not (number.isdecimal() and 1 <= int(number) <= len(calls)):
            raise ValueError(f"{name} runs {len(calls)} times, so there is no run {number!r}")
        return partial(_start, calls[int(number) - 1 : int(number)] if hash_sign else calls)

    name, test = text, None
    if found := re.fullmatch(rf"(.+?)\s*({'|'.join(_COMPARISONS)})(.+)", text):
        name, compare, limit = found[1], _COMPARISONS[found[2]], parse_integer(found[3])
        test = partial(_holds, compare, limit)
    if run.microcoded and name not in run.labels and (writers := _writers(run, name)):
        if test and any(len(terms) > 1 for terms in writers.values()):
            if parts := run.readout.machine.type_of(name):
                raise ValueError(f"{name} lies in {parts}: compare {parts.parts(name)[0]} or so")
            raise ValueError(f"{name} has two halves: compare {name}.re or {name}.im")
        return partial(_write, run, writers, test)
    probe = probes(run, [name])[0]
    if not probe.path:
        raise ValueError(f"no routine writes {name}")
    return partial(_change, run, probe, test)


def _holds(compare: Callable[[int, int], bool], limit: int, value: int) -> bool:
    return compare(value, limit)


def _writers(run: Run, name: str) -> dict[str, list[Term]]:
    """For each routine that writes a variable or computes a term: the operations that do."""
    found, variables = {}, run.readout.parts(name)
    for routine_name, routine in run.readout.machine.routines.items():
        sheet, outputs = run.sheet(routine_name), routine.graph.outputs
        terms = [outputs[variable] for variable in variables if variable in outputs]
        if not variables and (term := sheet.terms.get(name)):
            terms = [part for part in term.parts or [term] if part in sheet.schedule.slots]
        if terms:
            found[routine_name] = terms
    return found


def _start(calls: Sequence[Call], after: int, until: int) -> int | None:
    return next((call.start for call in calls if after < call.start <= until), None)


def _write(
    run: Run, writers: dict[str, list[Term]], test: _Test | None, after: int, until: int
) -> int | None:
    """The first cycle in which the RAM holds the new value."""
    readout = run.readout
    for call in readout.timeline.between(after, until):
        if terms := writers.get(call.name):
            (register,) = readout.machine.registers(call.schedule.routine, terms[0])
            if not after < (ready := max(map(call.ready, terms))) <= until:
                continue
            if test is None or test(run.decode(readout.stored(register, ready))):
                return ready
    return None


def _change(run: Run, probe: Probe, test: _Test | None, after: int, until: int) -> int | None:
    """The first cycle in which a signal changes, or in which the comparison becomes true."""
    for start in range(after, until, _SCAN_CYCLES):
        trace = run.trace([probe.path], start, min(start + _SCAN_CYCLES, until) + 1)
        for (_, old), (cycle, new) in pairwise(trace.changes(probe.path)):
            if test is None or (test(new) and not test(old)):
                return cycle
    return None


def _when(
    simulation: Simulation, condition: Callable[[Simulation], object], after: int, until: int
) -> int | None:
    origin = simulation.cycle
    with simulation.unfollowed():
        try:
            cycles = range(after + 1, until + 1)
            return next((cycle for cycle in cycles if condition(simulation.goto(cycle))), None)
        finally:
            simulation.goto(origin)
