"""Heavy jobs as plain maps, in this process, on local processes or on a Dask cluster."""

import multiprocessing
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

from ..hdl.integers import integer
from .progress import progress

Item = TypeVar("Item")
Result = TypeVar("Result")


def map_jobs(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    workers: int | None = 1,
    scheduler: str | None = None,
    description: str = "working",
) -> Iterator[Result]:
    """Yield `function(item)` for each item, in order, wherever it ran.

    `workers=None` uses every processor. `scheduler` is the address of a Dask cluster. Away from
    this process, `function` must be importable and the items must pickle.
    """
    jobs = list(items)
    count = integer("workers", os.cpu_count() if workers is None else workers, 1, 1024)
    if scheduler:
        results = _on_cluster(function, jobs, scheduler)
    elif count > 1 and len(jobs) > 1:
        results = _on_processes(function, jobs, min(count, len(jobs)))
    else:
        results = map(function, jobs)
    with progress(description, len(jobs), "jobs") as bar:
        for result in results:
            bar.update()
            yield result


def _on_processes(function: Callable[..., Any], jobs: list[Any], count: int) -> Iterator[Any]:
    # A forked copy of a kernel would inherit its threads' locks.
    pool = ProcessPoolExecutor(count, mp_context=multiprocessing.get_context("spawn"))
    try:
        yield from pool.map(function, jobs)
    finally:
        pool.shutdown(cancel_futures=True)


def _on_cluster(function: Callable[..., Any], jobs: list[Any], address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise ImportError("a scheduler needs Dask: pip install 'curvescope[cluster]'") from None
    with Client(address, timeout=10, set_as_default=False) as client:
        for future in client.map(function, jobs, pure=False):
            yield future.result()
