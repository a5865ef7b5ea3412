"""The math and datapath panes of a loop without microcode. Each value is read from its register."""

from __future__ import annotations

from collections.abc import Iterator

from curvescope.hdl.base.wired import Held, Loop, Step
from curvescope.hdl.microcode.language.graph import Term
from curvescope.workbench.plots.block_diagram import LitBus
from curvescope.workbench.simulation.wired import condition_of, field_of, lines_of

from . import typeset
from .math_pane import texts
from .run import Run
from .shapes import Activity, Formula, Line, Work
from .text import number


def _rows(loop: Loop) -> Iterator[tuple[Step, str, Term | None, Held | None]]:
    """A line that its step only passes through is left to the step that stores it."""
    stored = {name for step in loop.steps for name in step.holds if name in lines_of(step)}
    for step in loop.steps:
        for name, term in lines_of(step).items():
            if name in step.holds or name not in stored or not step.holds:
                yield step, name, term, step.holds.get(name)
        for name, held in step.takes.items():
            yield step, name, None, held


def formulas(loop: Loop) -> list[Formula]:
    rows, before = [], None
    for step, name, term, held in _rows(loop):
        rows.append(
            Formula(
                name=name,
                left=typeset.name(name),
                right=typeset.definition(term) if term else None,
                source=f"read from {loop.signal(held.signal)}" if held else "",
                kind="signal" if held else "none",
                caption="" if step is before else step.name,
            )
        )
        before = step
    return rows


def usual_rows(loop: Loop) -> int:
    """The rows and headings that are always on show."""
    steps = [step for step, *_ in _rows(loop) if step.holds or step.takes]
    return len(steps) + len(set(steps))


def _latest(run: Run, loop: Loop, step: Step, cycle: int) -> int:
    """The last cycle up to `cycle` in which a step has happened, or -1."""
    strobe = run.simulation.wired.latest(condition_of(loop, step), min(cycle + 1, run.length))
    return -1 if strobe is None else strobe


def progress(run: Run, loop: Loop, cycle: int) -> list[Line]:
    """A step that stores nothing is a special case, which is on show only around its round."""
    opening, field = next(s for s in loop.steps if s.name == loop.opening), field_of(loop)
    began = _latest(run, loop, opening, cycle)
    earlier = _latest(run, loop, opening, began - 1)
    rows, before = [], None
    for step, _, term, held in _rows(loop):
        strobe, row = _latest(run, loop, step, cycle), texts([])
        if not step.holds and not step.takes:
            row["state"] = "done" if strobe > earlier else "absent"
        elif strobe < 0:
            row["state"] = "waiting"
        elif held is None:
            row |= {"state": "done", "note": "in no register"}
        elif cycle < strobe + held.after:
            row |= {"state": "flying", "note": held.unit}
        else:
            value = run.simulation.wired.peek(loop.signal(held.signal), strobe + held.after)
            row = texts([number(value, field.bits, binary=field.binary)])
            row |= {"state": "done", "note": "" if term else "taken in"}
            if strobe < began:
                row |= {"state": "waiting", "note": "round before" * (step is not before)}
        rows.append(row)
        before = step
    return rows


def position(run: Run, loop: Loop, cycle: int) -> str:
    """The latest step whose products are under way, and its round."""
    under_way = {}
    for step in loop.steps:
        span = max((held.after for held in step.holds.values() if held.unit), default=0)
        if cycle - span < (strobe := _latest(run, loop, step, cycle)) and strobe >= 0:
            under_way[strobe] = step.name
    if not under_way:
        return ""
    count = loop.counter and f"round {run.peek(loop.signal(loop.counter), cycle)}, "
    return count + under_way[max(under_way)]


def activity(run: Run, loop: Loop, cycle: int) -> Activity:
    names = list(loop.units)
    units: list[list[Work]] = [[] for _ in names]
    moving: dict[str, dict[str, int]] = {"read:operands": {}, "write:results": {}}
    taken: list[str] = []
    stored: list[str] = []
    for step, name, term, held in _rows(loop):
        if held is None or (strobe := _latest(run, loop, step, cycle)) < 0:
            continue
        if term is None or not held.unit:
            (stored if term else taken).extend([name] * (cycle == strobe))
            continue
        unit, age = names.index(held.unit), cycle - strobe
        if age < held.after:
            meaning, done = term.expression(), age / held.after
            work = Work(
                key=name, kind="signal", name=name, label=name, meaning=meaning, progress=done
            )
            units[unit].append(work)
        if age in (0, held.after):
            moving["write:results" if age else "read:operands"][name] = unit
    buses = {
        key: LitBus(label=("for " if "read" in key else "") + ", ".join(on), routes=[*on.values()])
        for key, on in moving.items()
        if on
    }
    if starting := moving["read:operands"]:
        buses["control"] = LitBus(label="", routes=[0, *(1 + unit for unit in starting.values())])
    if taken:
        buses["load"] = LitBus(label=", ".join(taken), routes=[0])
    blocks = {"control": position(run, loop, cycle), "input": ", ".join(taken)}
    blocks["registers"] = ", ".join([*taken, *stored])
    blocks = {key: text for key, text in blocks.items() if text}
    return Activity(units=units, buses=buses, blocks=blocks, registers=[])
