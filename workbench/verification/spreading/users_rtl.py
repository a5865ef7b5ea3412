"""A user's RTL on workers. It is compiled here, and each share runs that same program."""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from curvescope.workbench.simulation.bench import Response

from ..links import Answer, FieldLink, Link
from ..rtl.handshakes import Requests
from ..rtl.link import Rtl, Simulated, Twin
from ..user_core import UserCore
from ..word_running import Responder, responses
from .team import NotSpread, Team

Kind = TypeVar("Kind", bound=Simulated)
Widths = Mapping[str, int]


def require_spreadable(link: Link | FieldLink) -> None:
    # A subclass may do anything, such as keep a count of its own.
    if not (isinstance(link, Simulated) and type(link) in (Rtl, UserCore)):
        raise ValueError(
            f"{link.name} cannot be spread over workers, since there is only one of it: "
            "of all links, only Rtl and UserCore can"
        )
    if link.stall:
        raise ValueError(
            "a stalled stream cannot be spread over workers, since its pauses depend on all "
            "earlier cases: leave out --stall, or --workers and --scheduler"
        )


@contextmanager
def _opened(twin: Twin[Kind]) -> Iterator[Kind]:
    if lacking := twin.lacking():
        raise NotSpread(
            f"a worker cannot see {lacking}: your RTL needs the current folder, TMPDIR and "
            "the cache to be the same folders on every machine"
        )
    with chdir(twin.folder), twin.open() as link:  # the design may read files, as with $readmemh
        yield link


def responder(team: Team, link: Link) -> Responder:
    assert isinstance(link, UserCore)
    server = partial(_respond, link.twin())

    def respond(requests: Iterable[Sequence[int]]) -> Iterator[Response]:
        for response in team.replies(server, requests, team.runs, reach=1):
            link.took(response.cycles)
            yield response

    return respond


def _respond(
    twin: Twin[UserCore], requests: list[Sequence[int]]
) -> Generator[Response, None, None]:
    with _opened(twin) as link:
        yield from responses(link, requests)


@dataclass(frozen=True)
class _Counted:
    """An answer, and what it adds to its link's counts. The first after a reset adds nothing."""

    answer: Answer
    counts: Counter[str] = field(compare=False)


class _SharedRtl:
    def __init__(self, team: Team, link: Rtl) -> None:
        self._team, self._link = team, link
        self.name, self.can_refuse, self.counts = link.name, link.can_refuse, link.counts

    def answers(self, inputs: Widths, outputs: Widths, requests: Requests) -> Iterator[Answer]:
        link = self._link
        link.check(inputs, outputs, requests)
        server = partial(_answer, link.twin(), inputs, outputs)
        self.counts.clear()
        return map(self._taken, self._team.replies(server, requests, len(requests), link.reach))

    def _taken(self, counted: _Counted) -> Answer:
        self.counts.update(counted.counts)
        self._link.took(counted.answer.cycles)
        return counted.answer


def shared(team: Team, link: FieldLink) -> FieldLink:
    assert isinstance(link, Rtl)
    return _SharedRtl(team, link)


def _answer(
    twin: Twin[Rtl], inputs: Widths, outputs: Widths, requests: Requests
) -> Generator[_Counted, None, None]:
    with _opened(twin) as link:
        for answer in link.answers(inputs, outputs, requests):
            yield _Counted(answer, link.counts.copy())
            link.counts.clear()
