"""Running vector files on a core, and comparing the results."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from ..hdl.integers import integer
from .cores import Core
from .errors import BuildError, Refused
from .operation import INFINITY
from .progress import progress
from .simulation.bench import Bench, Response, outputs_of
from .simulation.engine import open_engine
from .tables import Table
from .vectors import Case, Layout, Vectors, subjects
from .vectors.cases import Record


class Link(Protocol):
    """Something with a core's pins, in place of its simulation: a board, or a user's Verilog."""

    name: str

    def transact(self, request: Sequence[int]) -> Response: ...


def core_for(vectors: Vectors, name: str | None = None) -> Core:
    """The core `name`, or the operation's default, built for the file's parameters."""
    return subjects.core_for(vectors.operation.name, vectors.parameters, name)


class _Runner:
    def __init__(
        self, subject: Core, vectors: Vectors, engine: str | None, link: Link | None
    ) -> None:
        self.subject, self.vectors = subject, vectors
        self.command = subject.command(vectors.operation.name)
        self.pins: Link | Bench
        if link is None:
            self.pins = Bench(open_engine(subject.netlist, engine))
            self.name = subject.name
            self.source = f"core {subject.name}, simulated with {self.pins.engine.name}"
        else:
            self.pins, self.name, self.source = link, link.name, f"results from {link.name}"

    def cases(self) -> Iterator[Case]:
        with progress(f"running {self.name}", len(self.vectors.cases), "cases") as bar:
            for case in self.vectors.cases:
                yield case
                bar.update()

    def run(self, given: Case) -> Case:
        case, operation = Case(given.id, given.inputs), self.command.operation
        if reason := self.subject.host_refusal(operation, case.inputs):
            return replace(case, reject=reason, refused_by="host")
        request = self.command.request(case.inputs)
        try:
            response = self.pins.transact(request)
            if response.words[0] and len(response.words) > 1:
                raise BuildError(
                    f"{len(response.words) - 1} words follow status {response.words[0]}"
                )
            outputs = outputs_of(response, self.command, self.subject.operation(operation))
        except Refused as refusal:
            return replace(case, reject=refusal.reason, refused_by="core", cycles=response.cycles)
        except (BuildError, ValueError) as error:
            raise BuildError(f"case {case.id!r}: {error}") from None
        return replace(case, outputs=outputs, cycles=response.cycles)

    def results(self, cases: list[Case]) -> Vectors:
        return replace(self.vectors, cases=cases, source=self.source, layout=Layout())


def run(
    subject: Core, vectors: Vectors, engine: str | None = None, *, link: Link | None = None
) -> Vectors:
    """The same cases, one at a time, with the hardware's results and cycles.

    With a `link`, `subject` only says how requests are packed, and which ones the host refuses.
    """
    runner = _Runner(subject, vectors, engine, link)
    return runner.results([runner.run(case) for case in runner.cases()])


@dataclass(frozen=True, repr=False)
class Verdict:
    """`mismatches` says what differed, for each case that is wrong."""

    core: str
    results: Vectors
    mismatches: list[tuple[str, str]]

    def __bool__(self) -> bool:
        return not self.mismatches

    def __repr__(self) -> str:
        cases = self.results.cases
        facts = [f"{len(cases) - len(self.mismatches)} of {len(cases)} cases pass on {self.core}"]
        if cycles := sorted({case.cycles or 0 for case in cases if case.outputs}):
            facts.append(
                " to ".join(dict.fromkeys([f"{cycles[0]:,}", f"{cycles[-1]:,}"])) + " cycles"
            )
        for refuser in ("host", "core"):
            if count := sum(case.refused_by == refuser for case in cases):
                facts.append(f"{count} refused by the {refuser}")
        if skipped := sum(self.results.skipped.values()):
            facts.append(f"{skipped} skipped, for other curves")
        summary = "; ".join(facts)
        return (
            summary if self else repr(Table(["case", "mismatch"], self.mismatches, caption=summary))
        )


def require_results(subject: Core, vectors: Vectors) -> None:
    """Raise `ValueError` unless every case says what to expect."""
    fields = subject.command(vectors.operation.name).outputs
    for case in vectors.cases:
        if case.outputs is None and case.reject is None:
            raise ValueError(f'case {case.id!r} has neither "out" nor "reject" to compare with')
        if not case.outputs or case.outputs == INFINITY or isinstance(case, Record):
            continue
        if lack := fields.keys() - case.outputs.keys():
            raise ValueError(f'case {case.id!r}: "out" lacks {", ".join(sorted(lack))}')


def verify(
    subject: Core,
    vectors: Vectors,
    engine: str | None = None,
    *,
    link: Link | None = None,
    stop_early: bool = False,
    patience: int | None = None,
) -> Verdict:
    """Compare the hardware with the file. A core with fewer outputs is judged on those it has.

    `stop_early` ends at the first mismatch. A malformed response raises `BuildError`, and so does
    a simulated core that moves no word for `patience` cycles.
    """
    require_results(subject, vectors)
    runner, results, mismatches = _Runner(subject, vectors, engine, link), [], []
    if patience is not None and isinstance(runner.pins, Bench):
        runner.pins.patience = integer("patience", patience, 1)
    for wanted in runner.cases():
        results.append(runner.run(wanted))
        difference = _difference(vectors, wanted, results[-1])
        for further in wanted.also if isinstance(wanted, Record) else ():
            if not difference and (found := _difference(vectors, further, runner.run(further))):
                difference = f"{further.id}: {found}"
        if difference:
            mismatches.append((wanted.id, difference))
            if stop_early:
                break
    return Verdict(runner.name, runner.results(results), mismatches)


def _difference(vectors: Vectors, wanted: Case, got: Case) -> str:
    def outcome(case: Case) -> str:
        if case.outputs is None:
            return f"a refusal ({case.reject})" + (
                f" by the {case.refused_by}" * bool(case.refused_by)
            )
        return "the point at infinity" if case.outputs == INFINITY else "a result"

    both_refuse = wanted.outputs is None and got.outputs is None
    if both_refuse and (wanted.reject == got.reject or not isinstance(wanted, Record)):
        return ""
    if wanted.outputs is None or got.outputs is None or outcome(wanted) != outcome(got):
        return f"expected {outcome(wanted)}, got {outcome(got)}"
    expected = vectors.text(vectors.operation.normalise(wanted.outputs))
    for name, text in vectors.text(got.outputs).items():
        if expected.get(name, text) != text:
            return f"{name}: expected {expected[name]}, got {text}"
    return ""
