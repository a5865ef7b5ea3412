"""The timeline pane: the whole run, as lanes of named spans."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise

from . import loop_panes
from .run import Run
from .shapes import Lane, Moment, Span

#: More phases than this are merged with their neighbours.
_MOST_SPANS = 60
_MOST_TICKS = 300
#: A longer pause before a program's first routine is the wait for another request.
_LONGEST_JUMP = 16
_MOST_REQUEST_LANES = 12
_MOST_FLAG_LANES = 6
_MOST_FLAG_CYCLES = 2**20


def lanes(run: Run) -> list[Lane]:
    """The phases of the machine on show, or else the flags and machines; then the requests."""
    if run.microcoded:
        found = [_phases(run)]
    else:
        found = _flags(run)
        flagged = {lane["name"] for lane in found}  # a stage's flag may bear its machine's name
        found += [lane for lane in _machines(run) if lane["name"] not in flagged]
    if len(run.simulation.requests) > 1 or not found:
        found += _requests(run)
    return found


def _span(name: str, start: int, stop: int) -> Span:
    return {"name": name, "start": start, "stop": stop}


def _phases(run: Run) -> Lane:
    alone = run.machine == ""
    timeline, marks, ticks = run.readout.timeline, [("input" if alone else "waiting", 0)], []
    opening, reached = None, 0
    for call in timeline.calls:
        name = call.phase or call.name
        opening = opening or call.name
        if call.name == opening and reached and call.start - reached > _LONGEST_JUMP:
            marks.append(("waiting", reached))
        if name != marks[-1][0]:
            marks.append((name, call.start))
        if call.schedule.period * _MOST_TICKS >= run.length:
            ticks.append(call.start)
        reached = call.stop
    marks += [("output" if alone else "waiting", min(reached, run.length))] * bool(reached) + [
        ("", run.length)
    ]
    spans = [_span(name, start, stop) for (name, start), (_, stop) in pairwise(marks)]
    return {"name": "", "spans": _merged(spans, run.length), "ticks": ticks}


def _machines(run: Run) -> list[Lane]:
    """When each machine is at work."""
    found: list[Lane] = []
    for path, readout in list(run.readouts.items())[:_MOST_FLAG_LANES]:
        spans = _joined(((call.start, call.stop) for call in readout.timeline.calls), run.length)
        found.append({"name": path or "machine", "spans": spans, "ticks": []})
    return found


def _joined(stretches: Iterable[tuple[int, int]], length: int) -> list[Span]:
    """Nameless spans, without the gaps that are too small to see."""
    spans: list[Span] = []
    for start, stop in stretches:
        if spans and (start - spans[-1]["stop"]) * _MOST_TICKS < length:
            spans[-1]["stop"] = stop
        else:
            spans.append(_span("", start, stop))
    return spans


def _merged(spans: list[Span], length: int) -> list[Span]:
    """Join runs of short spans, such as the two halves of each round of a long loop."""
    if len(spans) <= _MOST_SPANS:
        return spans
    groups: list[tuple[bool, list[Span]]] = []
    for span in spans:
        short = (span["stop"] - span["start"]) * _MOST_SPANS < length
        if short and groups and groups[-1][0]:
            groups[-1][1].append(span)
        else:
            groups.append((short, [span]))
    names = [", ".join(list(dict.fromkeys(s["name"] for s in group))[:6]) for _, group in groups]
    return [
        _span(name, group[0]["start"], group[-1]["stop"])
        for name, (_, group) in zip(names, groups, strict=True)
    ]


def _flags(run: Run) -> list[Lane]:
    flags = [(n, each.signal) for n, each in run.labels.items() if run.width(each.signal) == 1]
    if not flags or run.length > _MOST_FLAG_CYCLES:
        return []
    flags = flags[:_MOST_FLAG_LANES]
    trace = run.trace([path for _, path in flags], 0, run.length)
    found: list[Lane] = []
    for name, path in flags:
        levels = pairwise([*trace.changes(path), (run.length, 0)])
        spans = _joined(((start, stop) for (start, high), (stop, _) in levels if high), run.length)
        found.append({"name": name, "spans": spans, "ticks": []})
    return found


def _requests(run: Run) -> list[Lane]:
    rows: list[list[Span]] = []
    for number, response in enumerate(run.simulation.replay.responses[:_MOST_TICKS], 1):
        free = [row for row in rows if row[-1]["stop"] <= response.start + 1]
        span = _span(f"request {number}", response.start, response.end + 1)
        if free:
            free[0].append(span)
        elif len(rows) < _MOST_REQUEST_LANES:
            rows.append([span])
    thin = len(rows) > 4 or run.microcoded
    return [{"name": "", "spans": row, "ticks": [], "thin": thin} for row in rows]


def position(run: Run, cycle: int) -> Moment:
    """Where the cursor is, in words: the phase "main loop", and "loop, round 17 of 64"."""
    phase = words = ""
    if cycle == run.length:
        words = "finished" if run.simulation.replay.end is not None else "the core never answers"
    elif run.microcoded and (active := run.readout.timeline.active(cycle)):
        call, total = active[-1], len(run.readout.timeline.named(active[-1].name))
        phase = call.phase if call.phase != call.name else ""
        words = " › ".join([*(visit.name for visit in call.stack), call.name])
        words += f", round {call.number} of {total}" if total > 1 else ""
    elif run.microcoded:
        words = "no routine is running"
    elif run.loop:
        words = loop_panes.position(run, run.loop, cycle) or "the loop waits"
    return {"phase": phase, "position": words}
