"""What the browser can ask of a scope. A message names its action under "do"."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from curvescope.hdl.base.integers import integer
from curvescope.workbench.support.errors import BuildError
from curvescope.workbench.support.numbers import parse_integer

from . import inspector, moves
from .probes import probes
from .run import Selection
from .shapes import Notice

if TYPE_CHECKING:
    from curvescope.workbench.simulation.lockstep_report import Report

    from .widget import Scope

LEAST_ZOOM, MOST_ZOOM = 4, 2**16
_ACTIONS: dict[str, Callable[..., None]] = {}


def perform(scope: Scope, message: Mapping[str, object]) -> None:
    """What the scope refuses is explained above its panes, as is a warning."""
    arguments = {name: value for name, value in message.items() if name not in ("do", "id")}
    withdraw_notice(scope)
    try:
        with warnings.catch_warnings(record=True) as warned:
            _ACTIONS[str(message["do"])](scope, **arguments)
        if warned and not scope.notice:
            scope.notice = {"kind": "warning", "text": str(warned[-1].message)}
    except KeyboardInterrupt:
        scope.notice = {"kind": "stop", "text": "Interrupted."}
    except (ValueError, TypeError, LookupError, ArithmeticError, BuildError) as error:
        scope.notice = {"kind": "error", "text": str(error.args[0] if error.args else error)}


def withdraw_notice(scope: Scope) -> None:
    """A message is about the last action. Only a difference stays, while its cause is sought."""
    if scope.notice.get("kind") != "differs":
        scope.notice = {}


def verdict(report: Report) -> Notice:
    if not (difference := report.difference):
        return {"kind": "agrees", "text": repr(report)}
    facts = dict(difference.facts())
    where = "".join(
        f" {word} {facts[name]}"
        for word, name in (("on", "unit"), ("in", "routine"), ("of", "machine"), ("for", "formula"))
        if name in facts
    )
    return {
        "kind": "differs",
        "text": f"{difference.headline}{where}: {difference.cause}.",
        "expected": facts["expected"],
        "actual": facts["actual"],
    }


def _action(function: Callable[..., None]) -> Callable[..., None]:
    _ACTIONS[function.__name__.lstrip("_")] = function
    return function


@_action
def _goto(scope: Scope, cycle: int | str) -> None:
    scope.cycle = parse_integer(cycle.replace(",", "")) if isinstance(cycle, str) else max(0, cycle)


@_action
def _step(scope: Scope, by: str, forwards: bool) -> None:
    run, cycle, chosen = scope.run, scope.cycle, scope.selection
    if by == "cycle":
        scope.cycle = max(0, cycle + (1 if forwards else -1))
    elif by == "operation":
        scope.cycle, result = moves.next_operation(run, probes(run, scope.signals), cycle, forwards)
        scope.selection = result or chosen
    else:
        selected = probes(run, [chosen.name]) if chosen and chosen.kind == "signal" else []
        scope.cycle = moves.next_round(run, selected, cycle, forwards)


@_action
def _call(scope: Scope, way: str) -> None:
    scope.step_call(way)


@_action
def _resume(scope: Scope, cycles: int | None = None) -> None:
    if not scope.resume(cycles) and scope.cycle == scope.run.length:
        scope.notice = {"kind": "stop", "text": "The run has ended."}


@_action
def _pick(scope: Scope, kind: str, name: str, cycle: int | None = None) -> None:
    """A line of the math pane has no cycle of its own, and leads to where its value arrives."""
    run = scope.run
    if kind == "term" and cycle is None:
        cycle = moves.arrival(run, name, scope.cycle)
        if cycle is not None and not scope.start <= cycle < scope.start + scope.zoom:
            scope.start = max(0, cycle - 3 * scope.zoom // 4)
    if kind == "register":
        name = str(integer("register", name, 0, run.readout.machine.register_count - 1))
    if kind == "signal":
        name = probes(run, [name])[0].name
    if cycle is not None:
        scope.cycle = cycle
    scope.selection = Selection(kind, name)


@_action
def _pan(scope: Scope, start: int) -> None:
    scope.start = max(0, min(start, scope.run.length - scope.zoom // 2))


@_action
def _zoom(scope: Scope, factor: float, around: float | None = None) -> None:
    """The cycle `around`, by default the cursor, keeps its place on the screen."""
    around = scope.cycle + 0.5 if around is None else around
    place = min(1, max(0, (around - scope.start) / scope.zoom))
    most = max(LEAST_ZOOM, min(MOST_ZOOM, scope.run.length + 1))
    scope.zoom = min(most, max(LEAST_ZOOM, round(scope.zoom * factor)))
    _pan(scope, round(around - place * scope.zoom))


@_action
def _fit(scope: Scope) -> None:
    """Show the whole routine, or else the whole run."""
    calls = scope.run.calls(scope.cycle)
    start, stop = (calls[-1].start, calls[-1].stop) if calls else (0, scope.run.length)
    scope.zoom = min(MOST_ZOOM, max(LEAST_ZOOM, stop - start + 1))
    if start <= scope.cycle < start + scope.zoom:
        scope.start = start


@_action
def _add(scope: Scope, setting: str, value: str) -> None:
    setattr(scope, _listed(setting), (*getattr(scope, setting), value))


@_action
def _remove(scope: Scope, setting: str, value: str | int) -> None:
    """`value` is the entry, or its index."""
    entries = enumerate(getattr(scope, _listed(setting)))
    setattr(scope, setting, [entry for index, entry in entries if value not in (index, entry)])


def _listed(setting: str) -> str:
    if setting not in ("signals", "breakpoints", "panes", "unfolded"):
        raise ValueError(f"{setting} is no list")
    return setting


@_action
def _machine(scope: Scope, path: str | bool) -> None:
    scope.machine = path


@_action
def _registers(scope: Scope, everything: bool) -> None:
    scope.all_registers = everything


@_action
def _flip(scope: Scope, bit: str) -> None:
    inspector.flip(scope.run, scope.selection, parse_integer(bit), scope.cycle)


@_action
def _heal(scope: Scope) -> None:
    scope.simulation.heal()


@_action
def _check(scope: Scope) -> None:
    scope.show(scope.simulation.lockstep())


@_action
def _redraw(scope: Scope) -> None:
    """Every answer is a new frame, whose view names the simulation as the notebook does by now."""


@_action
def _dismiss(scope: Scope) -> None:
    scope.notice = {}
