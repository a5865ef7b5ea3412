"""Running vector files on a core, and comparing the results."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ..hdl import catalog
from ..hdl.design import Command
from .cores import Core, core
from .errors import Refused
from .operation import INFINITY
from .progress import progress
from .simulation.bench import Bench, outputs_of
from .simulation.engine import open_engine
from .tables import Table
from .vectors import Case, Vectors


def core_for(vectors: Vectors, name: str | None = None) -> Core:
    """The core `name`, or the operation's default, built for the file's parameters."""
    name = name or catalog.default_core(vectors.operation.name)
    if vectors.operation.name not in (performed := catalog.entry(name).operations):
        raise ValueError(
            f"{name} does not perform {vectors.operation.name}: {', '.join(performed)}"
        )
    return core(name, vectors.parameters)


def run(subject: Core, vectors: Vectors, engine: str | None = None) -> Vectors:
    """The same cases, one at a time, with the hardware's results and cycles."""
    command = subject.command(vectors.operation.name)
    bench = Bench(open_engine(subject.netlist, engine))
    cases = []
    with progress(f"simulating {subject.name}", len(vectors.cases), "cases") as bar:
        for case in vectors.cases:
            cases.append(_run_case(subject, command, bench, Case(case.id, case.inputs)))
            bar.update()
    source = f"core {subject.name}, simulated with {bench.engine.name}"
    return replace(vectors, cases=cases, source=source)


def _run_case(subject: Core, command: Command, bench: Bench, case: Case) -> Case:
    if reason := subject.host_refusal(command.operation, case.inputs):
        return replace(case, reject=reason, refused_by="host")
    response = bench.transact(command.request(case.inputs))
    try:
        outputs = outputs_of(response, command, subject.operation(command.operation))
    except Refused as refusal:
        return replace(case, reject=refusal.reason, refused_by="core", cycles=response.cycles)
    return replace(case, outputs=outputs, cycles=response.cycles)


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
        summary = "; ".join(facts)
        return (
            summary if self else repr(Table(["case", "mismatch"], self.mismatches, caption=summary))
        )


def verify(subject: Core, vectors: Vectors, engine: str | None = None) -> Verdict:
    """Compare the hardware with the file. A core with fewer outputs is judged on those it has."""
    fields = subject.command(vectors.operation.name).outputs
    for case in vectors.cases:
        if case.outputs is None and case.reject is None:
            raise ValueError(f'case {case.id!r} has neither "out" nor "reject" to compare with')
        if (
            case.outputs
            and case.outputs != INFINITY
            and (lack := fields.keys() - case.outputs.keys())
        ):
            raise ValueError(f'case {case.id!r}: "out" lacks {", ".join(sorted(lack))}')
    results = run(subject, vectors, engine)
    pairs = zip(vectors.cases, results.cases, strict=True)
    differences = [(wanted.id, _difference(vectors, wanted, got)) for wanted, got in pairs]
    return Verdict(subject.name, results, [entry for entry in differences if entry[1]])


def _difference(vectors: Vectors, wanted: Case, got: Case) -> str:
    def outcome(case: Case) -> str:
        if case.outputs is None:
            return f"a refusal ({case.reject})" + (
                f" by the {case.refused_by}" * bool(case.refused_by)
            )
        return "the point at infinity" if case.outputs == INFINITY else "a result"

    if wanted.outputs is None and got.outputs is None:
        return ""
    if wanted.outputs is None or got.outputs is None or outcome(wanted) != outcome(got):
        return f"expected {outcome(wanted)}, got {outcome(got)}"
    expected = vectors.text(vectors.operation.normalise(wanted.outputs))
    for name, text in vectors.text(got.outputs).items():
        if expected[name] != text:
            return f"{name}: expected {expected[name]}, got {text}"
    return ""
