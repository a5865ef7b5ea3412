"""The host's checks of the inputs, on workers. One of a subgroup can cost as much as simulating."""

from __future__ import annotations

import time
from collections.abc import Generator, Iterator
from functools import lru_cache, partial
from itertools import repeat

from curvescope.workbench.runtime import registry
from curvescope.workbench.runtime.core import Core
from curvescope.workbench.runtime.operation import Operation, Values
from curvescope.workbench.vectors import Vectors

from .parameters import from_text, to_text
from .team import Team

#: Each worker must import Sage first. That pays once it saves the others so long a wait in all.
_WORTH_SECONDS = 30
_TIMED_CASES = 5


def known_valid(team: Team | None, subject: Core, vectors: Vectors) -> Iterator[bool]:
    """For each run, whether a worker has found its inputs valid. The host checks all the others."""
    name = vectors.operation.name
    if not (team and name in registry.operations() and registry.is_installed(name)):
        return repeat(False)
    operation, parameters = subject.operation(name), to_text(subject.parameters)
    inputs = [run.inputs for case in vectors.cases for run in case.runs]
    if _seconds(operation, inputs) * (team.size - 1) < _WORTH_SECONDS:
        return repeat(False)
    usual = _operation(name, parameters)
    if not usual or (type(usual), usual.limits) != (type(operation), operation.limits):
        return repeat(False)  # the user has said what is valid, in code that only we have
    return team.replies(partial(_screen, name, parameters), inputs, len(inputs), reach=0)


def _seconds(operation: Operation, inputs: list[Values]) -> float:
    """About how long checking all of them takes. The first check may set things up."""
    times = []
    for values in inputs[:: max(1, len(inputs) // _TIMED_CASES)]:
        start = time.process_time()
        operation.refusal(values)
        times.append(time.process_time() - start)
    return sorted(times)[len(times) // 2] * len(inputs) if times else 0


@lru_cache(maxsize=4)
def _operation(name: str, parameters: str) -> Operation | None:
    return registry.registered_operation(name, from_text(parameters))


def _screen(name: str, parameters: str, inputs: list[Values]) -> Generator[bool, None, None]:
    operation = _operation(name, parameters)
    for values in inputs:
        yield operation is not None and not operation.refusal(values)
