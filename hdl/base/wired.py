"""Describing gateware that has no microcode, so that it can be drawn, followed and proved.

A description adds no gateware. It only says where and when the values of a formula can be seen.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from amaranth.lib.data import StructLayout

from .values import Element


class Held(NamedTuple):
    """The register `signal` holds a value `after` this many cycles. `unit` has computed it."""

    signal: str
    after: int = 1
    unit: str = ""


@dataclass(frozen=True, eq=False)
class Step:
    """What a loop does in each cycle in which the signals of `when` have the given values.

    `formula` reads the loop's variables by its parameters' names. Its results go to the variables
    in `writes`, and each line that it names becomes a variable too. `holds` says where the
    hardware keeps them. The variables of `takes` then come in from outside the loop.
    """

    name: str
    when: Mapping[str, int]
    formula: Callable[..., Element] | None = None
    writes: str = ""
    holds: Mapping[str, Held] = field(default_factory=dict)
    takes: Mapping[str, Held] = field(default_factory=dict)


class Stream(NamedTuple):
    """The loop's stream `name`, through which an item passes exactly when `step` happens.

    A field of one bit is a flag. Any other is the variable of its name. A flag that the loop gives
    is that of the latest item that it has taken.
    """

    name: str
    layout: StructLayout
    step: str


@dataclass(frozen=True)
class Turn:
    """`step` may happen if the latest item has these `flags`, and leads to the state `then`."""

    step: str
    then: str
    flags: Mapping[str, int] = field(default_factory=dict)


class Protocol(NamedTuple):
    """What a loop does as seen from its ports, which is what a proof holds its gates to.

    `order` gives the steps that may happen in each state, and begins in the first.
    """

    takes: Stream
    gives: Stream
    order: Mapping[str, Sequence[Turn]]


@dataclass(frozen=True)
class Loop:
    """A loop that a state machine runs, in the component at `path`, to which signals are relative.

    Its variables start at 0. Steps that fall in one cycle happen in the order of `steps`, and the
    step called `opening` begins a round. The signal `counter`, if there is one, counts the rounds.
    `modulus` and `binary` are those of the `Field` that it computes in. Without a `protocol`, its
    wiring cannot be proved.
    """

    path: str
    modulus: int
    binary: bool
    steps: tuple[Step, ...]
    opening: str
    counter: str = ""
    protocol: Protocol | None = None

    def signal(self, name: str) -> str:
        return f"{self.path}.{name}" if self.path else name

    @property
    def units(self) -> dict[str, dict[str, Held]]:
        """For each unit, the variables that it computes."""
        units: dict[str, dict[str, Held]] = {}
        for step in self.steps:
            for variable, held in step.holds.items():
                if held.unit:
                    units.setdefault(held.unit, {})[variable] = held
        return dict(sorted(units.items()))


class Link(NamedTuple):
    """A bus into a stage. `stream` is the path of the Amaranth stream that it is, if it is one."""

    carries: str
    bits: int
    stream: str = ""


@dataclass(frozen=True)
class Stage:
    """A block in the overview of a core that has several parts. The last gives the response.

    `takes` gives, for each earlier stage that feeds it, the bus between them. The
    core's own input is "request". The one-bit signal `busy` is high while the stage works.
    """

    name: str
    detail: str = ""
    takes: Mapping[str, Link] = field(default_factory=dict)
    busy: str = ""
