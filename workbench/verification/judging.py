"""How what the hardware gave differs from what a file expects."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from curvescope.workbench.runtime.operation import INFINITY, Values
from curvescope.workbench.support.tables import shortened
from curvescope.workbench.vectors import Case, Vectors
from curvescope.workbench.vectors.case import Record
from curvescope.workbench.vectors.document import answer_texts


class Judge:
    """It must be given the cases in their order.

    `observations` has what `StepChecker.observations` gives for each case with intermediate values.
    It is `None` where only the pins can be seen.
    """

    def __init__(self, vectors: Vectors, observations: Iterator[Values | None] | None) -> None:
        self._vectors, self._observations = vectors, observations
        self.counts: Counter[str] = Counter()

    def differences(self, wanted: Case, got: Case) -> str:
        """How a case differs from the hardware, in the file's own form, or "" if it does not."""
        differences = [self._outcome(wanted, got), self._steps(wanted)]
        for further, its in zip(wanted.runs[1:], got.runs[1:], strict=True):
            if found := self._outcome(further, its):
                differences.append(f"{further.id}: {found}")
        differences.append(_unlike_answer(wanted, got))
        return "; ".join(filter(None, differences))

    def _outcome(self, wanted: Case, got: Case) -> str:
        self.counts["other_cycles"] += wanted.cycles not in (None, got.cycles)
        both_refuse = wanted.outputs is None and got.outputs is None
        if both_refuse:
            alike = wanted.reject == got.reject and wanted.refused_by in (None, got.refused_by)
            self.counts["other_refusals"] += not (alike or isinstance(got, Record))
            return ""
        if wanted.outputs is None or got.outputs is None or _kind(wanted) != _kind(got):
            return f"expected {_kind(wanted)}, got {_kind(got)}"
        if wanted.outputs == INFINITY:
            return ""
        expected = self._vectors.operation.normalise(wanted.outputs)
        self.counts["outputs_not_given"] += len(expected.keys() - got.outputs.keys())
        for name, value in got.outputs.items():
            if expected.get(name, value) != value:
                return self._unlike(name, expected[name], value)
        return ""

    def _steps(self, wanted: Case) -> str:
        if not wanted.steps:
            return ""
        observed = next(self._observations) if self._observations else None
        if observed is None:
            why = "steps_of_another_core" if self._observations else "steps_out_of_sight"
            self.counts[why] += len(wanted.steps)
            return ""
        self.counts["steps_checked"] += len(wanted.steps)
        wrong = [name for name, value in observed.items() if value != wanted.steps[name]]
        wrong += [name for name in wanted.steps if name not in observed]
        if not wrong:
            return ""
        first = self._unlike(wrong[0], wanted.steps[wrong[0]], observed.get(wrong[0]))
        return first + f" (the first of {len(wrong):,} intermediate values)" * (len(wrong) > 1)

    def _unlike(self, name: str, expected: int, got: int | None) -> str:
        def text(value: int) -> str:
            return str(vectors.text({name: vectors.notation.stored(name, value)})[name])

        vectors = self._vectors
        found = "but the core never gets there" if got is None else f"got {text(got)}"
        return f"{shortened(name)}: expected {text(expected)}, {found}"


def _unlike_answer(wanted: Case, got: Case) -> str:
    """How the host's conclusion from the core's products differs from a published one."""
    expected, found = answer_texts(wanted), answer_texts(got)
    name = next((name for name, text in expected.items() if found.get(name) != text), None)
    return f"{name}: expected {expected[name]}, got {found.get(name, 'none')}" if name else ""


def _kind(case: Case) -> str:
    if case.outputs is None:
        refuser = f" by the {shortened(case.refused_by)}" if case.refused_by else ""
        return f"a refusal ({shortened(str(case.reject))}){refuser}"
    return "the point at infinity" if case.outputs == INFINITY else "a result"
