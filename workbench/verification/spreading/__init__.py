"""One file on many workers, with the verdict of one process. docs/verification.md describes it.

Workers are sent requests and give replies. The judging stays in the caller's process, in the file's
order, so that a worker seldom needs the core's Python or Sage.
"""

from __future__ import annotations

import logging
from collections.abc import Callable
from typing import TypeVar

from curvescope.workbench.support.jobs import worker_count, working
from curvescope.workbench.support.main_thread import in_main_thread
from curvescope.workbench.vectors import Vectors

from ..links import FieldLink, Link
from .team import NotSpread, Team
from .users_rtl import require_spreadable

Outcome = TypeVar("Outcome")


def spread(
    work: Callable[[Team | None], Outcome],
    vectors: Vectors,
    link: Link | FieldLink | None,
    workers: int | None,
    scheduler: str | None,
) -> Outcome:
    """`work(team)`, or `work(None)` if no team is wanted or one would not give the same result."""
    runs = sum(len(case.runs) for case in vectors.cases)
    count = min(worker_count(workers), runs)
    if link is not None and (workers != 1 or scheduler):
        require_spreadable(link)
    if scheduler or count > 1:
        # A child for each of Dask's threads shares no interpreter lock, and can run Sage.
        call: Callable[[Callable[[], object]], object] = in_main_thread
        try:
            with working(call, count, scheduler, sample=Team) as started:
                with Team(started, runs) as team:
                    return work(team)
        except NotSpread as cause:
            logging.getLogger("curvescope").warning("all cases run in this process: %s", cause)
    return work(None)
