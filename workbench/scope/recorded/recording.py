"""What the kernel would answer to each step and each click, within a stretch of cycles."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, SupportsIndex

from curvescope.hdl.base.integers import integer

from .. import breakpoints, moves
from ..actions import LEAST_ZOOM, MOST_ZOOM
from ..frame import PANES, Frames, View
from ..inspector import inspect
from ..probes import probes
from ..run import Run, Selection
from ..wave_pane import at_cursor
from .pool import Entry, Pool

if TYPE_CHECKING:
    from ..widget import Scope

MOST_CYCLES = 2048
USUAL_CYCLES = 200
#: Zooming in ends at about this many cycles.
_CLOSEST_ZOOM = 12


def around_cursor(scope: Scope, cycles: int = USUAL_CYCLES) -> range:
    """The cursor, then the visible window, then the running routine, as far as they fit."""
    wanted = [(scope.start, scope.start + scope.zoom)]
    wanted += [(call.start, call.stop + 1) for call in scope.run.calls(scope.cycle)[-1:]]
    start = scope.cycle - cycles // 4
    for first, stop in reversed(wanted):
        if first <= scope.cycle < stop <= first + cycles:
            start = min(first, max(start, stop - cycles))
        elif first <= scope.cycle < stop:
            start = max(first, min(start, stop - cycles))
    start = max(0, min(start, scope.run.length + 1 - cycles))
    return range(start, min(start + cycles, scope.run.length + 1))


def chosen(scope: Scope, start: SupportsIndex | None, stop: SupportsIndex | None) -> range:
    """The stretch that a user asks for. An end that is missing lies as far off as usual."""
    end = scope.run.length + 1
    if start is None and stop is None:
        return around_cursor(scope)
    if start is None:
        start = max(0, integer("stop", stop, 1, end) - USUAL_CYCLES)
    first = integer("start", start, 0, end - 1)
    last = min(end, first + USUAL_CYCLES) if stop is None else integer("stop", stop, first + 1, end)
    if last - first > MOST_CYCLES:
        raise ValueError(f"a recording holds at most {MOST_CYCLES:,} cycles, not {last - first:,}")
    return range(first, last)


def record(scope: Scope, cycles: range) -> str:
    """The recording as `standin.js` reads it. The scope and its simulation stay where they are."""
    scope._draw()
    run, pool = scope.run, Pool()
    frames = Frames(run)
    cursor = scope.cycle if scope.cycle in cycles else cycles[0]
    left = scope.start if cursor == scope.cycle else cursor
    shown_as = scope.signals, PANES, None, scope.all_registers, scope.unfolded
    view = View(cursor, left, scope.zoom, *shown_as)

    windows = [
        pool.add(frames.frame(view._replace(start=start, zoom=zoom))["window"])
        for zoom in _zooms(scope.zoom, cycles, run)
        for start in _starts(left, zoom, cycles)
    ]
    shown = [frames.frame(_covering(view, cycle)) for cycle in cycles]
    names = _selections(scope, cycles)
    for frame in shown:
        rows = frame["moment"].get("datapath", {}).get("registers", [])
        names |= {Selection("register", str(row["index"])): None for row in rows}

    picks: dict[Selection, list[Entry]] = {selection: [] for selection in names}
    arrivals: dict[str, list[int | None]] = {name: [] for kind, name in names if kind == "term"}
    for cycle, frame in zip(cycles, shown, strict=True):
        waves = frame["window"]["waves"]
        segments = {Selection("signal", wave["name"]): at_cursor(wave, cycle) for wave in waves}
        for selection, track in picks.items():
            track.append(pool.add(inspect(run, selection, cycle, segments.get(selection, {}))))
        for name, arrival in arrivals.items():
            arrival.append(moves.arrival(run, name, cycle))

    opening = {"cycle": cursor, "start": left, "zoom": scope.zoom}
    return pool.packed(
        {
            "first": cycles[0],
            "last": cycles[-1],
            "opening": opening | {"selection": scope.selection and ":".join(scope.selection)},
            "sent": scope._moment,
            "run": shown[0]["run"],
            "routines": _shared(pool, [frame["routine"] for frame in shown]),
            "moments": [frame["moment"] for frame in shown],
            "windows": windows,
            "picks": {":".join(selection): track for selection, track in picks.items()},
            "arrivals": arrivals,
            "stops": _stops(scope, cycles),
        }
    )


def _shared(pool: Pool, parts: Sequence[object]) -> list[Entry]:
    """Many frames hold the very same part, which need not be read again."""
    places = {key: pool.add(part) for key, part in {id(part): part for part in parts}.items()}
    return [places[id(part)] for part in parts]


def _covering(view: View, cycle: int) -> View:
    """`view` at `cycle`, moved by whole windows until it shows that cycle."""
    start = cycle - (cycle - view.start) % view.zoom
    return view._replace(cycle=cycle, start=max(0, start))


def _zooms(zoom: int, cycles: range, run: Run) -> list[int]:
    """The scope's own zoom, and its halves and doubles from a close look to the whole stretch."""
    widest = min(max(zoom, 2 * len(cycles)), run.length + 1, MOST_ZOOM)
    scaled = (round(zoom * 2.0**power) for power in range(-16, 16))
    closest = max(LEAST_ZOOM, min(_CLOSEST_ZOOM, zoom // 2))
    return sorted({zoom, *(each for each in scaled if closest <= each <= widest)})


def _starts(left: int, zoom: int, cycles: range) -> list[int]:
    """Windows a quarter of their width apart, of which one starts at `left`."""
    step, lowest = max(1, zoom // 4), cycles[0] - zoom // 2
    grid = range(lowest - (lowest - left) % step, cycles[-1] + 1, step)
    return sorted({left, *(max(0, start) for start in grid)})


def _selections(scope: Scope, cycles: range) -> dict[Selection, None]:
    """The terms and the signals that a reader can click."""
    run = scope.run
    routines = dict.fromkeys(call.name for cycle in cycles for call in run.calls(cycle))
    working = {
        term.label
        for call in dict.fromkeys(call for cycle in cycles for call in run.calls(cycle))
        for term in call.schedule.slots
        if call.started(term) <= cycles[-1] and cycles[0] < call.ready(term)
    }
    found = [
        Selection("term", label)
        for sheet in map(run.sheet, routines)
        for label, term in sheet.terms.items()
        # A tower's terms are too many: only the rows on show, and the operations in the stretch.
        if all(each.label in scope.unfolded for each in sheet.above(term)) or label in working
    ]
    found += [Selection("signal", name) for name in (*scope.signals, *run.labels)]
    return dict.fromkeys([*found, *filter(None, [scope.selection])])


def _stops(scope: Scope, cycles: range) -> dict[str, list[tuple[int, str | None]]]:
    """Where each kind of step ends, with what it selects; and where each breakpoint stops."""
    run, rows = scope.run, probes(scope.run, scope.signals)

    def operation(cycle: int) -> tuple[int, str | None]:
        target, result = moves.next_operation(run, rows, cycle, True)
        return target, result and ":".join(result)

    def breakpoint(cycle: int) -> tuple[int, str | None]:
        target, hit = breakpoints.first_hit(run, scope.breakpoints, cycle, cycles[-1])
        return (cycle, None) if hit is None else (target, breakpoints.describe(hit))

    def hops(step: Callable[[int], tuple[int, str | None]]) -> list[tuple[int, str | None]]:
        found, cycle = [], max(0, cycles[0] - 1)
        while cycle < cycles[-1] and cycle < (stop := step(cycle))[0] <= cycles[-1]:
            found.append(stop)
            cycle = stop[0]
        return found

    stops = {
        "round": hops(lambda cycle: (moves.next_round(run, [], cycle, True), None)),
        "breakpoint": hops(breakpoint),
    }
    if run.microcoded:
        return stops | {"operation": hops(operation)}
    # One trace gives every change, where each hop would scan thousands of cycles.
    trace = run.trace([row.path for row in rows], max(0, cycles[0] - 1), cycles[-1] + 1)
    changes = {int(cycle) for row in rows for cycle in trace.edges(row.path)}
    changes |= {run.length} & {cycles[-1]}
    return stops | {"operation": [(cycle, None) for cycle in sorted(changes)]}
