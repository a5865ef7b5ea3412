"""Maps give the same results in this process, on local processes and on a real Dask cluster."""

import contextlib
import math
import operator
import os
import signal
import socket
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest

from curvescope.workbench import BuildError
from curvescope.workbench.cli import main
from curvescope.workbench.families.kummer import explorer
from curvescope.workbench.runtime import registry
from curvescope.workbench.runtime.search import journal
from curvescope.workbench.runtime.search.running import search
from curvescope.workbench.support import jobs, tools
from curvescope.workbench.support.cache import digest
from curvescope.workbench.support.jobs import map_jobs
from curvescope.workbench.support.main_thread import in_main_thread
from support.clusters import local_cluster


@pytest.fixture(params=["here", "processes", "cluster"])
def where(request):
    if request.param == "cluster":
        return {"scheduler": request.getfixturevalue("scheduler")}
    return {"workers": 2 if request.param == "processes" else 1}


def test_results_come_in_order_until_a_job_fails(where):
    results = map_jobs(math.isqrt, [10**80, 4, 4, 9, -1, 16], **where)
    assert [next(results) for _ in range(4)] == [10**40, 2, 2, 3]
    with pytest.raises(ValueError, match="nonnegative"):
        next(results)
    assert list(map_jobs(math.isqrt, [], **where)) == []


def test_jobs_run_where_they_are_sent(where):
    processes = set(map_jobs(operator.call, [os.getpid] * 2, **where))
    assert (os.getpid() in processes) == (where == {"workers": 1})


def test_a_sweep_is_the_same_anywhere(where):
    axes = {"multipliers": [1, 2], "adders": 1, "words": [4, 1]}
    assert explorer.sweep(**axes, **where) == explorer.sweep(**axes)


#: Small sizes at which each search finds something.
SEARCHES = {
    "bls12": {"p_bits": (40, 44)},
    "bn": {"p_bits": (40, 44)},
    "fourq": {"p_bits": (16, 20)},
    "koblitz": {"p_bits": (5, 60)},
    "kummer": {"p_bits": 8, "count": 1},
    "montgomery": {"p_bits": (20, 21), "count": 2},
    "prime": {"p_bits": (20, 22)},
    "tate": {"p_bits": (5, 40), "r_bits": (3, 14)},
}


@pytest.mark.parametrize(
    "name",
    [pytest.param(n, marks=[pytest.mark.slow] * (n == "kummer")) for n in registry.searches()],
)
def test_every_search_is_the_same_on_a_cluster(name, scheduler, monkeypatch, tmp_path):
    monkeypatch.setattr(journal, "cache_folder", lambda: tmp_path)
    here = search(name, **SEARCHES[name])
    with monkeypatch.context() as patched:
        patched.setattr(registry.searches()[name].searches[name].method().__class__, "scan", None)
        there = search(name, **SEARCHES[name], scheduler=scheduler)
    assert here and (there, there.fell, repr(there)) == (here, here.fell, repr(here))


def test_the_command_takes_a_scheduler(scheduler, capsys):
    arguments = ["explore", "--adders", "1", "--words", "2", "--json"]
    assert main([*arguments, "--scheduler", scheduler]) == 0
    remote = capsys.readouterr().out
    assert main([*arguments, "--workers", "1"]) == 0
    assert remote == capsys.readouterr().out


def test_a_scheduler_that_does_not_answer(monkeypatch):
    monkeypatch.setattr(jobs, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(ConnectionError, match=f"no Dask scheduler answers at {address}"):
            list(map_jobs(abs, [1], scheduler=address))


def test_a_malformed_address():
    with pytest.raises(ValueError, match="a scheduler's address is like"):
        list(map_jobs(abs, [1], scheduler="pigeon://127.0.0.1:0"))


def test_a_cluster_without_workers(monkeypatch):
    monkeypatch.setattr(jobs, "WORKER_SECONDS", 0.3)
    with local_cluster(0) as cluster, pytest.raises(ConnectionError, match="has no workers"):
        list(map_jobs(abs, [1], scheduler=cluster.scheduler_address))


def test_a_local_worker_that_dies():
    with pytest.raises(BuildError, match="a worker process died"):
        list(map_jobs(os._exit, [1, 1], workers=2))


@pytest.mark.slow
def test_a_cluster_outlives_one_worker_but_not_the_last(monkeypatch):
    monkeypatch.setattr(jobs, "WORKER_SECONDS", 0.3)
    monkeypatch.setattr(jobs, "_POLL_SECONDS", 0.3)
    with local_cluster(2) as cluster:
        for nanny in cluster.workers.values():
            nanny.process.on_exit = lambda status: None  # so that no other takes its place
        results = map_jobs(time.sleep, [0.2] * 6, scheduler=cluster.scheduler_address)
        next(results)
        os.kill(nanny.pid, signal.SIGKILL)
        assert len(list(results)) == 5
        with pytest.raises(BuildError, match="has lost all its workers"):
            list(map_jobs(os._exit, [1], scheduler=cluster.scheduler_address))


@pytest.mark.slow
def test_a_scheduler_that_goes_away():
    with local_cluster(1) as cluster:
        results = map_jobs(time.sleep, [0.5] * 20, scheduler=cluster.scheduler_address)
        next(results)
        cluster.sync(cluster.scheduler.close)
        with pytest.raises(BuildError, match="has gone away"):
            list(results)


@pytest.mark.parametrize("where", ["processes", "cluster"], indirect=True)
def test_a_job_that_nobody_waits_for_is_stopped_with_its_tool(where, tmp_path):
    note = tmp_path / "pid"
    tool = partial(tools.run, "sh", ["-c", 'echo $$ > "$0.new"; mv "$0.new" "$0"; sleep 900', note])
    results = map_jobs(in_main_thread, [os.getpid, tool], **where)
    next(results)
    while not note.exists():
        time.sleep(0.05)
    shell = psutil.Process(int(note.read_text()))
    try:
        results.close()
        shell.wait(timeout=60)
    finally:
        if shell.is_running():
            os.killpg(shell.pid, signal.SIGKILL)


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_workers_end_with_a_parent_that_is_killed(ending):
    script = """
import time
from curvescope.workbench.support.jobs import map_jobs
for _ in map_jobs(time.sleep, [0, 900, 900], workers=2):
    print("working", flush=True)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        children = psutil.Process(parent.pid).children()
        parent.send_signal(ending)
        try:
            assert len(children) >= 2
            parent.communicate(timeout=60)  # the pipe stays open while any of them lives
        finally:
            for child in children:
                with contextlib.suppress(psutil.NoSuchProcess):
                    child.kill()


@contextlib.contextmanager
def without_curvescope(role, *arguments):
    script = f"""
import sys
sys.modules["curvescope"] = None
from distributed.cli.dask_{role} import main
main()
"""
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    command = [sys.executable, "-c", script, *local, *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def assert_says_what_to_install(address):
    with pytest.raises(BuildError, match=r"\A.*lacks a package.*install curvescope.*\Z"):
        list(map_jobs(digest, ["text"], scheduler=address))


def test_a_scheduler_without_the_package():
    with without_curvescope("scheduler", "--port", "0") as process:
        address = next(line for line in process.stderr if "Scheduler at" in line).split()[-1]
        with without_curvescope("worker", "--no-nanny", address):
            assert_says_what_to_install(address)


def test_a_worker_without_the_package():
    with local_cluster(0) as cluster:
        with without_curvescope("worker", "--no-nanny", cluster.scheduler_address):
            assert_says_what_to_install(cluster.scheduler_address)


def test_a_client_without_dask(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert main(["search", "--level", "80", "--scheduler", "tcp://127.0.0.1:0"]) == 3
    (line,) = capsys.readouterr().err.splitlines()
    assert "pip install 'curvescope[cluster]'" in line
