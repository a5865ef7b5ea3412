"""Cases on our pins, which carry words: from a file's values to its requests, and back."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import tee

from curvescope.hdl.base.design import Command
from curvescope.workbench.runtime.core import Core
from curvescope.workbench.simulation.bench import Bench, Response, outputs_of
from curvescope.workbench.support.errors import BuildError, CoreFailure, Refused
from curvescope.workbench.vectors import Case

from .links import Link

#: Gives the response to each request, in order. It may take requests ahead of its responses.
Responder = Callable[[Iterable[Sequence[int]]], Iterator[Response]]


def responses(pins: Link | Bench, requests: Iterable[Sequence[int]]) -> Iterator[Response]:
    """Each response counts its cycles from its own request."""
    for request in requests:
        try:
            response = pins.transact(request)
        except (BuildError, ValueError) as error:
            raise CoreFailure(str(error)) from None
        yield Response(response.words, 0, response.cycles)


class WordRun:
    """`run` must be given the cases in their order, with all the runs of a record.

    `valid` says for each run whether its inputs have passed the host's checks already.
    """

    def __init__(
        self,
        respond: Responder,
        subject: Core,
        command: Command,
        cases: Iterable[Case],
        valid: Iterable[bool],
    ) -> None:
        self._subject, self._command = subject, command
        self._operation = subject.operation(command.operation)
        runs = (run for case in cases for run in case.runs)
        self._plan, ahead = tee(map(self._planned, runs, valid))
        self._responses = respond(each for each in ahead if isinstance(each, list))

    def _planned(self, case: Case, is_valid: bool) -> list[int] | str | Exception:
        """The request, or why the host refuses it. An error waits until it is the case's turn."""
        name = self._command.operation
        try:
            refusal = not is_valid and self._subject.host_refusal(name, case.inputs)
            return refusal or self._command.request(case.inputs)
        except Exception as error:
            return error

    def run(self, given: Case) -> Case:
        case, planned = Case(given.id, given.inputs), next(self._plan)
        if isinstance(planned, Exception):
            raise planned
        if not isinstance(planned, list):
            return replace(case, reject=planned, refused_by="host")
        response = next(self._responses)
        if response.words[0] and len(response.words) > 1:
            raise CoreFailure(f"{len(response.words) - 1} words follow status {response.words[0]}")
        try:
            outputs = outputs_of(response, self._command, self._operation)
        except Refused as refusal:
            # The status gives no reason, and a core may check for several.
            reason = self._operation.refusal(case.inputs) or refusal.reason
            return replace(case, reject=reason, refused_by="core", cycles=response.cycles)
        except (BuildError, ValueError) as error:
            raise CoreFailure(str(error)) from None
        return replace(case, outputs=outputs, cycles=response.cycles)
