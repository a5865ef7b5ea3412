"""Heavy jobs as plain maps, in this process, on local processes or on a Dask cluster."""

import gc
import multiprocessing
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Future
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Generic, TypeVar
from uuid import uuid4

from curvescope.hdl.base.integers import integer

from . import main_thread
from .errors import BuildError
from .progress import progress

Item = TypeVar("Item")
Result = TypeVar("Result")

#: How long to wait for a scheduler to answer, and then for its first worker.
CONNECT_SECONDS = 10
WORKER_SECONDS = 60
#: How many jobs of a stream wait for each worker, so that one slow job idles no others.
_AHEAD = 4
#: How often to ask a scheduler whether it still has workers.
_POLL_SECONDS = 5
#: For how long a job may go on once nobody wants its result.
_GRACE_SECONDS = 2
#: Tells a local worker to drop its job. Sage takes SIGINT for itself.
_STOP = signal.SIGUSR2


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
    count = min(worker_count(workers), max(1, len(jobs)))
    with (
        progress(description, len(jobs), "jobs") as bar,
        working(function, count, scheduler, sample=jobs[:1], ahead=len(jobs)) as stream,
    ):
        for result in stream(jobs):
            bar.update()
            yield result


def worker_count(workers: int | None) -> int:
    return integer("workers", os.cpu_count() if workers is None else workers, 1, 1024)


@dataclass(frozen=True)
class Workers(Generic[Item, Result]):
    """Calling it gives a lazy `map` of the workers' function. `count` jobs run at a time."""

    _map: Callable[[Iterable[Item]], Generator[Result, None, None]]
    count: int

    def __call__(self, jobs: Iterable[Item]) -> Generator[Result, None, None]:
        return self._map(jobs)


@dataclass(frozen=True)
class _Place(Generic[Item, Result]):
    submit: Callable[[Item], Future[Result]]
    result: Callable[[Future[Result]], Result]
    count: int


@contextmanager
def working(
    function: Callable[[Item], Result],
    workers: int,
    scheduler: str | None,
    *,
    sample: object = None,
    ahead: int | None = None,
) -> Iterator[Workers[Item, Result]]:
    """Start the workers once, for any number of streams of jobs, which may be endless.

    Each stream runs `ahead` jobs in advance. The workers unpickle `sample` at once, and so import
    what the jobs need. Jobs that are still running at the end are stopped.
    """
    if not scheduler and workers == 1:
        yield Workers(lambda jobs: (function(job) for job in jobs), 1)
        return
    with (
        _cluster(function, sample, scheduler)
        if scheduler
        else _processes(function, sample, workers)
    ) as place:
        yield Workers(partial(_in_order, place, ahead or _AHEAD * place.count), place.count)


def _in_order(
    place: _Place[Item, Result], ahead: int, items: Iterable[Item]
) -> Generator[Result, None, None]:
    started = map(place.submit, items)
    waiting = deque(islice(started, ahead))
    try:
        while waiting:
            yield place.result(waiting.popleft())
            waiting.extend(islice(started, 1))
    finally:
        for future in waiting:
            future.cancel()


@contextmanager
def _processes(
    function: Callable[[Item], Result], sample: object, count: int
) -> Iterator[_Place[Item, Result]]:
    # A forked copy of a kernel would inherit its threads' locks.
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _LocalWorker.begin)

    def submit(job: Item) -> Future[Result]:
        with _interrupts_held():
            return pool.submit(_LocalWorker.run, function, job)

    try:
        with _interrupts_held():
            for _ in range(count * (sample is not None)):
                pool.submit(id, sample)
        yield _Place(submit, Future.result, count)
    except BrokenProcessPool:
        raise BuildError(
            "a worker process died: it may have run out of memory, or a script may lack its "
            '`if __name__ == "__main__":` guard'
        ) from None
    finally:
        _shut_down(pool)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker that starts meanwhile never sees Ctrl-C, so this process alone reports it."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _shut_down(pool: ProcessPoolExecutor) -> None:
    processes = list(pool._processes.values())  # only Python 3.14 has a public way to stop them

    def tell(number: signal.Signals) -> None:
        for process in processes:
            if process.pid and process.is_alive():
                with suppress(ProcessLookupError):
                    os.kill(process.pid, number)

    tell(_STOP)
    # A long call into C, such as PARI's, notices no handler.
    last_resort = threading.Timer(_GRACE_SECONDS, tell, [signal.SIGKILL])
    last_resort.start()
    pool.shutdown(cancel_futures=True)
    last_resort.cancel()


class _LocalWorker:
    """A worker's side of the pool. It leaves a job by an exception, which stops the job's tools."""

    is_busy = is_stopped = False

    @classmethod
    def begin(cls) -> None:
        signal.signal(_STOP, cls._stop)
        threading.Thread(target=cls._end_with_parent, daemon=True).start()

    @classmethod
    def run(cls, function: Callable[[Item], Result], job: Item) -> Result:
        try:
            cls.is_busy = True
            if cls.is_stopped:
                raise KeyboardInterrupt
            return function(job)
        finally:
            cls.is_busy = False

    @classmethod
    def _stop(cls, *_: object) -> None:
        cls.is_stopped = True
        if cls.is_busy:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # a library may report being cut short
            raise KeyboardInterrupt

    @staticmethod
    def _end_with_parent() -> None:
        """A parent that is killed cannot stop its workers, so each watches for that itself."""
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)


@contextmanager
def _cluster(
    function: Callable[[Item], Result], sample: object, address: str
) -> Iterator[_Place[Item, Result]]:
    try:
        import cloudpickle
        from distributed import Client, KilledWorker
    except ImportError:
        raise ImportError("a scheduler needs Dask: pip install 'curvescope[cluster]'") from None
    gc.collect()  # a failed client that is freed during the next one's start would deadlock it
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError:
        raise ConnectionError(f"no Dask scheduler answers at {address}") from None
    except ValueError:
        raise ValueError(
            f"a scheduler's address is like tcp://HOST:8786, not {address!r}"
        ) from None

    def has_workers() -> bool:
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError:
            return False
        return True

    def result(future: Future[Result]) -> Result:
        """Dask gives a lost worker's jobs to another, and would wait for ever if none is left."""
        while not future.done():
            with suppress(TimeoutError):
                future.exception(_POLL_SECONDS)
            if not (future.done() or has_workers()):
                raise BuildError(f"the Dask scheduler at {address} has lost all its workers")
        try:
            return future.result()
        except ModuleNotFoundError as error:
            raise _lacking(address, error) from None

    owner = uuid4()
    submit = partial(client.submit, partial(main_thread.on_behalf, owner, function), pure=False)
    with client:
        # An adaptive cluster starts its workers only when there is work.
        waking = client.submit(abs, 0)
        if not has_workers():
            raise ConnectionError(f"the Dask scheduler at {address} has no workers")
        waking.release()
        try:
            # A job that cannot be unpickled ends its worker, and the rest wait for ever.
            pickled = cloudpickle.dumps((main_thread.on_behalf, function, sample))
            client.run_on_scheduler(pickle.loads, pickled)
            client.run(pickle.loads, pickled)
        except ModuleNotFoundError as error:
            raise _lacking(address, error) from None
        try:
            yield _Place(submit, result, sum(client.nthreads().values()))
        except KilledWorker:
            raise BuildError("a job killed every Dask worker that tried it") from None
        except CancelledError:
            raise BuildError(f"the Dask scheduler at {address} has gone away") from None
        finally:
            if client.status == "running":  # Dask itself never stops a job that has begun
                with suppress(OSError):
                    client.run(main_thread.abandon, owner, _GRACE_SECONDS, on_error="ignore")


def _lacking(address: str, error: ModuleNotFoundError) -> BuildError:
    return BuildError(
        f"the Dask cluster at {address} lacks a package ({error}): "
        "install curvescope[cluster] and SageMath for its scheduler and every worker"
    )
