"""The keywords that a simulation and a lock-step report pass on to a scope."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, TypeAlias, TypedDict

if TYPE_CHECKING:
    from .simulation import Simulation

Breakpoint: TypeAlias = "str | Callable[[Simulation], object]"


class Presentation(TypedDict, total=False):
    start: int | None
    select: str | None
    panes: Iterable[str]
    breakpoints: Iterable[Breakpoint] | Breakpoint
    machine: str | bool | None
    unfolded: Iterable[str]


class ScopeSettings(Presentation, total=False):
    cycle: int | None
    signals: Iterable[str] | None
    zoom: int | None
