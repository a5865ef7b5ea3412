"""Cutting requests into shares for workers, and joining their replies again."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Generic, TypeAlias, TypeVar

from curvescope.workbench.support.errors import CoreFailure
from curvescope.workbench.support.jobs import Workers

from ..links import BadDriver

Request = TypeVar("Request")
Reply = TypeVar("Reply")
#: Replies to requests one by one, on hardware of its own that starts from a reset. It must pickle.
Server: TypeAlias = Callable[[list[Request]], Generator[Reply, None, None]]

#: A larger share would keep progress, and a first mismatch, waiting.
_MOST_REQUESTS = 256
#: A share is so many times as long as what it repeats, if there is enough for every worker.
_LEAST_RATIO = 8
_REMEMBERS = (
    "the core's answer to a case depends on more than the cases just before it, so workers might "
    "give another verdict"
)


class NotSpread(Exception):
    """Workers cannot give what one process would. The message says why."""


@dataclass(frozen=True)
class _Share(Generic[Request]):
    """A worker's own requests, between those of its neighbours that it sends too."""

    before: list[Request]
    own: list[Request]
    after: list[Request]


@dataclass(frozen=True)
class _Served(Generic[Reply]):
    """The replies to `repeated` earlier requests and then to a share's own, up to any `error`."""

    repeated: int
    replies: list[Reply]
    error: Exception | None


class Team(ExitStack):
    """Workers for a file that makes at most `runs` requests. Leaving it cancels their jobs."""

    def __init__(self, workers: Workers, runs: int) -> None:
        super().__init__()
        self._workers, self.size, self.runs = workers, workers.count, runs

    def replies(
        self, server: Server[Request, Reply], requests: Iterable[Request], total: int, reach: int
    ) -> Iterator[Reply]:
        """What `server` replies to about `total` requests, and its error in its turn.

        A reply may depend on the `reach` requests on either side of its own. A worker goes back one
        further, and must agree with its neighbour on the last that it repeats: else the core has
        a longer memory.
        """
        shares = _shares(iter(requests), total, self.size, reach)
        jobs = (partial(_serve, server, share) for share in shares)
        last: list[Reply] = []
        for served in self.enter_context(closing(self._workers(jobs))):
            if served.repeated and served.replies[served.repeated - 1 : served.repeated] != last:
                raise NotSpread(_REMEMBERS)
            yield from served.replies[served.repeated :]
            if served.error:
                raise served.error
            last = served.replies[-1:]


def _shares(
    requests: Iterator[Request], left: int, workers: int, reach: int
) -> Iterator[_Share[Request]]:
    """They shrink towards the end, so that the workers finish together."""
    repeated = reach and reach + 1
    least = max(1, min(_LEAST_RATIO * repeated, -(-left // workers)))
    before: list[Request] = []
    waiting: list[Request] = []
    while True:
        size = max(least, min(left // (2 * workers), _MOST_REQUESTS))
        waiting += islice(requests, size + reach - len(waiting))
        own, waiting, left = waiting[:size], waiting[size:], left - size
        if not own:
            return
        yield _Share(before, own, waiting[:])
        before = [*before, *own][-repeated:] if repeated else []


def _serve(server: Server[Request, Reply], share: _Share[Request]) -> _Served[Reply]:
    replies, repeated = [], len(share.before)
    try:
        with closing(server([*share.before, *share.own, *share.after])) as given:
            for reply in islice(given, repeated + len(share.own)):
                replies.append(reply)
    except (CoreFailure, BadDriver) as error:
        return _Served(repeated, replies, error)
    return _Served(repeated, replies, None)
