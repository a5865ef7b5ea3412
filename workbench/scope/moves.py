"""Steps of one operation or one round, forwards and back."""

from __future__ import annotations

from collections.abc import Iterable

from .probes import Probe
from .run import Run, Selection

_SCAN_CYCLES = 4096


def _nearest(run: Run, cycles: Iterable[int], cycle: int, forwards: bool) -> int:
    if forwards:
        return min((c for c in cycles if c > cycle), default=run.length)
    return max((c for c in cycles if c < cycle), default=0)


def next_operation(
    run: Run, rows: list[Probe], cycle: int, forwards: bool
) -> tuple[int, Selection | None]:
    """The nearest write of a result, and that result. Without microcode, the nearest change."""
    if not run.microcoded:
        return _next_change(run, rows, cycle, forwards), None
    timeline = run.readout.timeline
    begun = timeline.begun(cycle)
    writes = {
        call.ready(term) - 1: term.label
        for call in timeline.calls[max(0, begun - 3) : begun + 2]
        for term in call.schedule.slots
    }
    target = _nearest(run, writes, cycle, forwards)
    return target, Selection("term", writes[target]) if target in writes else None


def next_round(run: Run, selected: list[Probe], cycle: int, forwards: bool) -> int:
    """The nearest start of a routine. Without microcode: a change of the selected row, if there is
    one, and else either end of a request."""
    if run.microcoded:
        begun = run.readout.timeline.begun(cycle)
        calls = run.readout.timeline.calls[max(0, begun - 2) : begun + 1]
        return _nearest(run, (call.start for call in calls), cycle, forwards)
    if selected:
        return _next_change(run, selected, cycle, forwards)
    ends = (end for each in run.simulation.replay.responses for end in (each.start, each.end))
    return _nearest(run, ends, cycle, forwards)


def _next_change(run: Run, rows: list[Probe], cycle: int, forwards: bool) -> int:
    paths = [probe.path for probe in rows]
    later, earlier = range(cycle, run.length, _SCAN_CYCLES), range(cycle, 0, -_SCAN_CYCLES)
    for edge in later if forwards else earlier:
        start = edge if forwards else max(0, edge - _SCAN_CYCLES - 1)
        trace = run.trace(paths, start, edge + _SCAN_CYCLES + 1 if forwards else edge)
        if changes := [int(c) for path in paths for c in trace.edges(path)]:
            return _nearest(run, changes, cycle, forwards)
    return run.length if forwards else 0
