"""Running vector files on a core, and comparing the results."""

from __future__ import annotations

from curvescope.workbench.runtime import subjects
from curvescope.workbench.runtime.core import Core
from curvescope.workbench.runtime.cores import CoreLike, given
from curvescope.workbench.runtime.operation import INFINITY
from curvescope.workbench.support.tables import shortened
from curvescope.workbench.vectors import Vectors
from curvescope.workbench.vectors.case import Record

from .finding import Finding
from .judging import Judge
from .links import FieldLink, Link
from .runner import Runner, named
from .spreading import spread
from .spreading.team import Team
from .step_checking import StepChecker
from .verdict import Verdict


def core_for(vectors: Vectors, name: CoreLike | None = None) -> Core:
    """Build the core that some vectors are for, with their parameters.

    Args:
        vectors: The vectors.
        name: A named core, or your own as a `Core`, a design or "FILE.py:NAME". By default it is
            the core of yours that they were made or read for, or else the operation's first.

    Returns:
        The core. For a unit's operation, it is that core's unit behind the usual pins.

    Raises:
        ValueError: The core does not perform the operation, or is built for other parameters.

    Examples:
        >>> from curvescope.workbench import vectors, verification
        >>> cases = vectors.make("weierstrass", 1, constructed=False)
        >>> verification.core_for(cases).name
        'lecture'
    """
    chosen = given(name) if name else vectors.own
    return subjects.core_for(vectors.operation.name, vectors.parameters, chosen)


def run(
    subject: CoreLike,
    vectors: Vectors,
    engine: str | None = None,
    *,
    link: Link | FieldLink | None = None,
    workers: int | None = 1,
    scheduler: str | None = None,
) -> Vectors:
    """Run cases on the hardware one at a time, and give its results without judging them.

    Your own Verilog gets and gives values in the file's layout. If that changes its words, the
    results keep it.

    Args:
        subject: The core, or whatever `core_for` takes. With a `link` it only says how requests
            are packed, and which ones the host refuses.
        vectors: The cases.
        engine: The simulator: "verilator" or "amaranth".
        link: A board or your own Verilog, to run in place of the simulated core.
        workers: How many local processes simulate, as for `verify`.
        scheduler: The address of a Dask cluster to use instead.

    Returns:
        The same cases, with the hardware's `outputs` and `cycles`, or who refused them.

    Raises:
        ValueError: The link cannot be spread over workers, as a board cannot.
        BuildError: A tool fails, a worker dies, or the core hangs or gives a malformed response.

    Examples:
        >>> from curvescope.workbench import vectors, verification
        >>> cases = vectors.make("weierstrass", 1, constructed=False)
        >>> (result,) = verification.run("lecture", cases, "amaranth").cases
        >>> result.outputs == cases.cases[0].outputs
        True
    """
    subject = subject if isinstance(subject, Core) else core_for(vectors, subject)

    def results(team: Team | None) -> Vectors:
        runner = Runner(subject, vectors, engine, link, team)
        return runner.results([runner.run(case) for case in runner.cases()])

    return spread(results, vectors, link, workers, scheduler)


def _advice(vectors: Vectors) -> str:
    if vectors.unread or vectors.passed_over:
        unread = ", ".join(map(shortened, vectors.unread[:20])) or f"line {vectors.passed_over[0]}"
        advice = f". If {unread} holds a result, give --map THEIRS=OURS"
    else:
        advice = ""
    is_like_a_list = vectors.operation.elliptic_curve is not None and not vectors.curve
    return advice + ". If x and y are k times a standard's generator, give --curve" * is_like_a_list


def require_results(subject: Core, vectors: Vectors) -> None:
    """Raise `ValueError` unless every case says what to expect, under names that exist."""
    if not vectors.cases:
        raise ValueError("there is no case to verify")
    if vectors.respond:
        raise ValueError(
            "it is a prompt with no results: give the file of expected results after it, "
            "or let `curvescope run` write the response"
        )
    fields = subject.command(vectors.operation.name).outputs
    for case in vectors.cases:
        if not case.outputs and case.reject is None:
            cause = f'{named(case)} has neither "out" nor "reject" to compare with'
            raise ValueError(cause + _advice(vectors))
        if case.outputs is not None and case.reject:
            raise ValueError(f'{named(case)} has both "out" and "reject"')
        if not case.outputs or case.outputs == INFINITY:
            continue
        given = case.outputs.keys()
        if (lack := fields.keys() - given) and not (
            isinstance(case, Record) and given & fields.keys()
        ):
            raise ValueError(f'{named(case)}: "out" lacks {", ".join(sorted(lack))}')
        if (more := given - fields.keys()) and (more := more - {*vectors.notation.command.outputs}):
            raise ValueError(
                f"{named(case)}: {vectors.operation.name} has no output {shortened(min(more))!r}"
            )
    if any(case.steps for case in vectors.cases):
        StepChecker.of(subject, vectors)


def verify(
    subject: CoreLike,
    vectors: Vectors,
    engine: str | None = None,
    *,
    link: Link | FieldLink | None = None,
    stop_early: bool = False,
    patience: int | None = None,
    workers: int | None = 1,
    scheduler: str | None = None,
) -> Verdict:
    """Compare the hardware with the results that the vectors expect.

    Args:
        subject: The core, or whatever `core_for` takes. With a `link` it only says how requests
            are packed, and which ones the host refuses.
        vectors: The cases.
        engine: The simulator: "verilator" or "amaranth".
        link: A board or your own Verilog, to run in place of the simulated core.
        stop_early: Whether to end at the first mismatch.
        patience: After how many cycles with no word moving a simulated core counts as hung.
        workers: How many local processes simulate, or `None` for one on each processor. Each
            starts a share of the cases from a reset, and first repeats the two cases before it.
        scheduler: The address of a Dask cluster to use instead.

    Returns:
        A verdict, which is true if every case passes. It has the `mismatches`, the `results`,
        and `counts` of whatever could not be compared. Its `findings` give each mismatch's
        `inputs`, `expected`, `got`, the `bits` that differ, and a `diagnosis`.

    Raises:
        ValueError: A case says nothing to compare with, or names an unknown value. Or the link
            cannot be spread over workers, as a board cannot.
        BuildError: A tool fails, a worker dies, or the core hangs or gives a malformed response.

    Examples:
        >>> from curvescope.workbench import vectors, verification
        >>> cases = vectors.make("weierstrass", 1, constructed=False)
        >>> verification.verify(verification.core_for(cases), cases, "amaranth")
        1 of 1 cases pass on lecture...
    """
    subject = subject if isinstance(subject, Core) else core_for(vectors, subject)
    require_results(subject, vectors)

    def verdict(team: Team | None) -> Verdict:
        runner = Runner(subject, vectors, engine, link, team, patience)
        judge, notation = Judge(vectors, runner.observations()), vectors.notation
        results, mismatches, findings = [], [], []
        for wanted in runner.cases():
            results.append(got := runner.run(wanted))
            if differences := judge.differences(wanted, got):
                mismatches.append((wanted.id, differences))
                before = vectors.cases[len(results) - 2] if len(results) > 1 else None
                findings.append(Finding(notation, wanted, got, before))
                if stop_early:
                    break
        if isinstance(link, FieldLink):
            judge.counts.update(link.counts)
        return Verdict(runner.name, runner.results(results), mismatches, +judge.counts, findings)

    return spread(verdict, vectors, link, workers, scheduler)
