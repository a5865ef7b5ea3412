"""Running Sage from a worker's thread, by handing the call to the main thread of a child process.

Sage crashes in other threads. Dask runs its jobs in such threads, and in processes that may have
no `multiprocessing` children.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar, TypeVarTuple

from .errors import BuildError

Job = TypeVar("Job")
Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")


class _Own(threading.local):
    """Each thread keeps its child, which ends when its input closes."""

    child: subprocess.Popen[bytes] | None = None
    owner: object = None


_own = _Own()
#: Whose call each child is working on.
_busy: dict[subprocess.Popen[bytes], object] = {}


def in_main_thread(function: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    """`function(*arguments)`. It must be importable, and its arguments and result must pickle."""
    if threading.current_thread() is threading.main_thread():
        return function(*arguments)
    child = _own.child
    if child is None or child.poll() is not None:
        command = [sys.executable, "-m", __name__]
        child = _own.child = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
    assert child.stdin and child.stdout
    _busy[child] = _own.owner
    try:
        pickle.dump((function, arguments), child.stdin)
        child.stdin.flush()
        error, result = pickle.load(child.stdout)
    except (EOFError, BrokenPipeError, pickle.UnpicklingError):
        child.kill()
        raise BuildError(f"a worker process died, with status {child.wait()}") from None
    finally:
        del _busy[child]
    if error:
        raise error
    return result


def on_behalf(owner: object, function: Callable[[Job], Result], job: Job) -> Result:
    """`function(job)`, whose calls of `in_main_thread` end if `owner` abandons them."""
    _own.owner = owner
    try:
        return function(job)
    finally:
        _own.owner = None


def abandon(owner: object, seconds: float) -> None:
    """Interrupt the children that still work for `owner` so much later. It returns at once."""

    def interrupt() -> None:
        for child, whose in _busy.copy().items():
            if whose == owner:
                child.send_signal(signal.SIGINT)

    timer = threading.Timer(seconds, interrupt)
    timer.daemon = True
    timer.start()


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a job prints must stay out of the answers
    questions = os.fdopen(0, "rb")
    answer: tuple[Exception | None, object]
    while questions.peek(1):
        function, arguments = pickle.load(questions)
        try:
            answer = None, function(*arguments)
        except Exception as error:
            answer = error, None
        pickle.dump(answer, answers)
        answers.flush()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        _serve()
