"""Cases on a link that takes whole fields: from a file's values to its requests, and back."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from curvescope.workbench.runtime.core import Core
from curvescope.workbench.runtime.operation import INFINITY, Values
from curvescope.workbench.support.errors import CoreFailure
from curvescope.workbench.vectors import Case, Vectors

from .links import FieldLink


class FieldRun:
    """Its `run` and `valid` are as those of `WordRun`."""

    def __init__(
        self, link: FieldLink, subject: Core, vectors: Vectors, valid: Iterable[bool]
    ) -> None:
        name = vectors.operation.name
        self._link, self._subject, self._notation = link, subject, vectors.notation
        self._operation, command = subject.operation(name), subject.command(name)
        cases = [run for case in vectors.cases for run in case.runs]
        refusals = [
            None if is_valid else self._host_refusal(case.inputs)
            for case, is_valid in zip(cases, valid, strict=False)
        ]
        requests = [
            {field: self._notation.stored(field, value) for field, value in case.inputs.items()}
            for case, refusal in zip(cases, refusals, strict=True)
            if not refusal
        ]
        limits = self._operation.limits
        inputs = {
            field: min(bits, (limits.get(field, 1 << bits) - 1).bit_length())
            for field, bits in command.inputs.items()
        }
        # The user's core need not give as few outputs as one of ours does.
        outputs = {**self._notation.command.outputs, **command.outputs}
        with suppress(ValueError):  # a core may declare no field, and its words are then the rule
            outputs = {name: min(bits, self._notation.field.bits) for name, bits in outputs.items()}
        self._answers = link.answers(inputs, outputs, requests)
        self._plan = zip(cases, refusals, strict=True)

    def _host_refusal(self, inputs: Values) -> str | None:
        if self._link.can_refuse:
            return self._subject.host_refusal(self._operation.name, inputs)
        return self._operation.refusal(inputs)

    def run(self, given: Case) -> Case:
        planned, refusal = next(self._plan)
        assert planned is given
        if refusal:
            return Case(given.id, given.inputs, reject=refusal, refused_by="host")
        values, cycles = next(self._answers)
        if "refused" in values:
            operation = self._operation
            reason = operation.refusal(given.inputs) or operation.core_refusal or "refused"
            return Case(given.id, given.inputs, None, reason, "core", cycles)
        if values == INFINITY:
            return Case(given.id, given.inputs, dict(INFINITY), cycles=cycles)
        plain = {name: self._notation.plain(name, value) for name, value in values.items()}
        try:
            return Case(given.id, given.inputs, self._operation.normalise(plain), cycles=cycles)
        except KeyError as lacking:
            raise ValueError(f"{self._link.name} must give the output {lacking} too") from None
        except ValueError as error:
            raise CoreFailure(str(error)) from None
