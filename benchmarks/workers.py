"""The gain from spreading `verify` over two workers and over a local Dask cluster of two.

python benchmarks/workers.py [OPERATION] [--cases N] [--workers N]

Each time is that of one `verification.verify`, with the model compiled and the cluster running. It
includes the workers' start, or their imports on the cluster. Fails if the verdicts differ.
"""

import logging
import sys
import time
from argparse import ArgumentParser
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import psutil
from distributed import LocalCluster

from curvescope.workbench import vectors, verification
from curvescope.workbench.support.tables import Table
from curvescope.workbench.vectors import Vectors
from curvescope.workbench.verification.verdict import Verdict

#: Making a case takes Sage longer than verifying it, so the file repeats these.
DISTINCT_CASES = 100
#: One case in so many expects a wrong result, so that equal verdicts say something.
SPOILT = 499


class Run(NamedTuple):
    verdict: Verdict
    seconds: float
    #: Processor time, in this process and in all.
    host: float
    total: float


def large_file(operation: str, count: int) -> Vectors:
    made = vectors.make(operation, DISTINCT_CASES, constructed=False)
    cases = [replace(made.cases[at % DISTINCT_CASES], id=f"case-{at}") for at in range(count)]
    for at in range(0, count, SPOILT):
        cases[at] = replace(cases[at], outputs=cases[at - 1].outputs)
    return replace(made, cases=cases)


def processor_seconds() -> float:
    """Of this process and its descendants, whether they have ended or not."""
    seconds = 0.0
    for process in psutil.Process(), *psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            seconds += sum(process.cpu_times()[:4])
    return seconds


def timed(cases: Vectors, workers: int = 1, scheduler: str | None = None) -> Run:
    subject = verification.core_for(cases)
    total, host, start = processor_seconds(), time.process_time(), time.perf_counter()
    verdict = verification.verify(subject, cases, workers=workers, scheduler=scheduler)
    seconds, host = time.perf_counter() - start, time.process_time() - host
    return Run(verdict, seconds, host, processor_seconds() - total)


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("operation", nargs="?", default="fourq")
    parser.add_argument("--cases", type=int, default=5000)
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    cases, count = large_file(options.operation, options.cases), options.workers
    timed(replace(cases, cases=cases.cases[:1]))  # compiles the model
    runs = {"1 process": timed(cases), f"{count} workers": timed(cases, count)}
    local = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    local |= {"silence_logs": logging.CRITICAL}  # a heartbeat may find the scheduler closed
    with LocalCluster(n_workers=count, threads_per_worker=1, **local) as cluster:
        runs[f"a cluster of {count}"] = timed(cases, scheduler=cluster.scheduler_address)

    alone = runs["1 process"]
    rows = [
        (
            name,
            *(f"{x:.2f}" for x in (run.seconds, alone.seconds / run.seconds, run.host, run.total)),
        )
        for name, run in runs.items()
    ]
    headings = ["on", "seconds", "gain", "processor s, this process", "processor s, all"]
    print(Table(headings, rows, caption=repr(alone.verdict).splitlines()[0]))
    verdicts = [(run.verdict, repr(run.verdict)) for run in runs.values()]
    are_equal = all(each == verdicts[0] for each in verdicts)
    print("The verdicts are equal." if are_equal else "THE VERDICTS DIFFER.")
    return not are_equal


if __name__ == "__main__":
    sys.exit(main())
