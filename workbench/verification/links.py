"""What can run cases in place of our simulated core."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol, runtime_checkable

from curvescope.workbench.simulation.bench import Response
from curvescope.workbench.support.errors import CoreFailure


class Link(Protocol):
    """Something with a core's pins, in place of its simulation: a board, or a user's Verilog.

    It gets values as the file writes them, unless it has a true `runs_the_core`. It may have
    `word_bits`, if its words are the file's limbs and not 32 bits wide.
    """

    name: str

    def transact(self, request: Sequence[int]) -> Response: ...


class Answer(NamedTuple):
    """A core's output fields, or else "refused" or "infinity" alone."""

    values: dict[str, int]
    cycles: int


@runtime_checkable
class FieldLink(Protocol):
    """A core with pins of its own. It gets and gives whole fields, as the file writes them.

    It sees all requests at once, since a pipeline takes the next before it answers the last.
    """

    name: str
    #: Whether it can say that an input is invalid. If not, the host sends it none.
    can_refuse: bool
    #: What its last run adds to the verdict's counts.
    counts: Counter[str]

    def answers(
        self,
        inputs: Mapping[str, int],
        outputs: Mapping[str, int],
        requests: Sequence[Mapping[str, int]],
    ) -> Iterator[Answer]:
        """Run from a reset. `inputs` and `outputs` give the bits that each field needs."""


class CaseFailure(CoreFailure):
    """A core that hung or answered nonsense. `case` is the id of the case that it was on."""

    def __init__(self, cause: str, case: str = "") -> None:
        super().__init__(cause)
        self.case = case


class BadDriver(ValueError):
    """The user's coroutine is at fault, and not their core."""
