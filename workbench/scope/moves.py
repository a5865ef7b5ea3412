"""Steps of one operation or one round, forwards and back, and among calls."""

from __future__ import annotations

from collections.abc import Iterable

from .probes import Probe, probes
from .run import Run, Selection

_SCAN_CYCLES = 4096
#: The label of the register that counts the rounds of a loop without microcode.
_ROUND = "round"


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
    """The nearest start of a routine, or change of the label "round". Where there are neither: a
    change of the selected row, if there is one, and else either end of a request."""
    stops = []
    if _ROUND in run.labels:
        stops.append(_next_change(run, probes(run, [_ROUND]), cycle, forwards))
    if run.microcoded:
        begun = run.readout.timeline.begun(cycle)
        stops += [call.start for call in run.readout.timeline.calls[max(0, begun - 2) : begun + 1]]
    elif selected and not stops:
        stops.append(_next_change(run, selected, cycle, forwards))
    else:
        stops += [end for each in run.simulation.replay.responses for end in (each.start, each.end)]
    return _nearest(run, stops, cycle, forwards)


def across_calls(run: Run, cycle: int, way: str) -> int:
    """The start of the routine that a step "into", "over" or "out" of a call leads to."""
    if way not in ("into", "over", "out"):
        raise ValueError(f"a step goes into, over or out of a call, not {way!r}")
    if not run.microcoded:
        raise ValueError("only a microcoded machine makes calls")
    timeline = run.readout.timeline
    begun = timeline.begun(cycle)
    here = timeline.calls[begun - 1].stack if begun else ()
    for call in timeline.calls[begun:]:
        is_new = any(visit not in here for visit in call.stack)
        has_left = bool(here) and here[-1] not in call.stack
        if {"into": is_new, "over": has_left or not is_new, "out": has_left}[way]:
            return call.start
    return run.length


def arrival(run: Run, label: str, cycle: int) -> int | None:
    """Where a click on a line leads: the first cycle in which the RAM holds its value.

    If the pane has moved on to another call by then, it is the cycle before, which writes it.
    """
    if not (found := run.find(label, cycle)):
        return None
    call, term = found
    if not (operations := run.sheet(call.name).operations(term)):
        return run.due(call, term, cycle)
    ready = max(map(call.ready, operations))
    return ready if run.find(label, ready) == found else ready - 1


def _next_change(run: Run, rows: list[Probe], cycle: int, forwards: bool) -> int:
    paths = [probe.path for probe in rows]
    later, earlier = range(cycle, run.length, _SCAN_CYCLES), range(cycle, 0, -_SCAN_CYCLES)
    for edge in later if forwards else earlier:
        start = edge if forwards else max(0, edge - _SCAN_CYCLES - 1)
        trace = run.trace(paths, start, edge + _SCAN_CYCLES + 1 if forwards else edge)
        if changes := [int(c) for path in paths for c in trace.edges(path)]:
            return _nearest(run, changes, cycle, forwards)
    return run.length if forwards else 0
