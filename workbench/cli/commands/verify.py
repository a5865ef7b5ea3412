"""Compare the simulated hardware, a board or your own RTL with the results in vector files."""

import json
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from curvescope.workbench import verification
from curvescope.workbench.cli import vector_options
from curvescope.workbench.runtime import subjects
from curvescope.workbench.runtime.core import Core
from curvescope.workbench.runtime.options import FAILED, add_json, load_core
from curvescope.workbench.support.errors import BuildError, CoreFailure
from curvescope.workbench.support.tables import printable, shortened
from curvescope.workbench.vectors import Vectors
from curvescope.workbench.vectors.reading import paired
from curvescope.workbench.verification.first_failure import save_vcd
from curvescope.workbench.verification.links import CaseFailure, FieldLink, Link
from curvescope.workbench.verification.rtl.link import Simulated
from curvescope.workbench.verification.step_checking import core_named
from curvescope.workbench.verification.verdict import COUNTS, Verdict

AnyLink = Link | FieldLink | None


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+", help="JSON, CSV or .rsp")
    parser.add_argument("--core", help="a core, or FILE.py:NAME (default: the operation's first)")
    parser.add_argument("--paths", action="store_true", help="count the rare paths that they hit")
    parser.add_argument("--vcd", metavar="FILE", help="save the first failing case's waveform")
    vector_options.add_options(parser)
    add_json(parser)


def main(options: Namespace) -> int:
    if options.paths and (options.port or options.verilog):
        raise ValueError("--paths counts signals inside our own simulated cores only")
    if options.vcd and (options.port or not options.vcd.lower().endswith(".vcd")):
        raise ValueError("--vcd needs a simulated core, and a name that ends in .vcd")
    load_core(options)
    # Read everything first, so that a bad last file does not wait for the simulations before it.
    files = [(path, _prepare(path, expected, options)) for path, expected in paired(options.files)]
    reports = [_verify_file(path, parts, options) for path, parts in files]
    if options.json:
        print(json.dumps(reports, indent=1))
    return FAILED if any(report["mismatches"] for report in reports) else 0


def _prepare(path: str, expected: str | None, options: Namespace) -> list[tuple[Vectors, Core]]:
    parts = []
    for cases in vector_options.read(path, options, expected):
        try:
            chosen = options.core or core_named(cases)
            subject = subjects.core_for(cases.operation.name, cases.parameters, chosen)
            verification.require_results(subject, cases)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
        parts.append((cases, subject))
    return parts


def _verify_file(
    path: str, parts: list[tuple[Vectors, Core]], options: Namespace
) -> dict[str, object]:
    """For several curves, the counts are summed, the lists joined, and each report kept too."""
    reports = [_verify(path, *part, options) for part in parts]
    if len(reports) == 1:
        return reports[0]
    total = dict(reports[-1])
    for name, value in total.items():
        values = [report[name] for report in reports]
        if isinstance(value, int):
            total[name] = sum(each for each in values if isinstance(each, int))
        elif isinstance(value, list):
            total[name] = [item for each in values if isinstance(each, list) for item in each]
    cores = ", ".join(dict.fromkeys(str(report["core"]) for report in reports))
    total |= {"core": cores, "curve": None, "curves": reports}
    total.pop("paths", None)
    if not options.json:
        count, wrong = sum(len(cases.cases) for cases, _ in parts), total["mismatches"]
        passing = count - len(wrong) if isinstance(wrong, list) else 0
        print(f"{printable(path)}: {passing} of {count} cases pass on {len(parts)} curves")
    return total


def _verify(path: str, cases: Vectors, subject: Core, options: Namespace) -> dict[str, object]:
    with vector_options.open_link(options, subject) as link:
        try:
            verdict = verification.verify(
                subject,
                cases,
                options.engine,
                link=link,
                workers=options.workers,
                scheduler=options.scheduler,
            )
        except CoreFailure as error:
            _save_vcd(subject, cases, error, options, link)
            curve = f" ({cases.curve}; --curve chooses another)" * bool(link and cases.skipped)
            raise CoreFailure(f"{path}{curve}: {error}") from None
        if not verdict:
            _save_vcd(subject, cases, verdict, options, link)
        suggestion = (
            None if verdict or cases.curve else _passing_radix(path, subject, options, link)
        )
    refusals = [case for case in verdict.results.cases if case.refused_by]
    report: dict[str, object] = {
        "file": path,
        "core": verdict.core,
        "curve": cases.curve,
        "cases": len(cases.cases),
        "skipped": sum(cases.skipped.values()),
        "skipped_for": dict(cases.skipped),
        "unread": list(cases.unread),
        "passed_over": len(cases.passed_over),
        "passed_over_lines": cases.passed_over,
        **{name: verdict.counts[name] for name in COUNTS},
        "refused": [{"id": case.id, "by": case.refused_by} for case in refusals],
        "mismatches": [
            {"id": id_, "detail": text, **finding.json()}
            for (id_, text), finding in zip(verdict.mismatches, verdict.findings, strict=True)
        ],
        "suggestion": suggestion,
    }
    if not options.json:
        print(f"{printable(path)}: {verdict}", flush=True)
        if not verdict and link and cases.skipped and not options.curve:
            print(f"If your core is not for {cases.curve}, choose its curve with --curve.")
        if suggestion:
            print(f"Every case passes with {printable(suggestion)}: is that how the file is meant?")
    if options.paths:
        from curvescope.workbench.verification.rare_paths import count

        coverage = count(subject, cases, options.engine)
        report["paths"] = coverage.hits
        if not options.json:
            print(coverage)
    return report


def _save_vcd(
    subject: Core, cases: Vectors, failure: object, options: Namespace, link: AnyLink
) -> None:
    """Of several files, only the first to fail has its waveform saved."""
    if not options.vcd or not isinstance(failure, Verdict | CaseFailure):
        return
    assert link is None or isinstance(link, Simulated)
    path, options.vcd = options.vcd, None
    try:
        *before, last = save_vcd(path, subject, cases, failure, options.engine, link=link)
        company = f", after {len(before):,} before it, since it passes alone" * bool(before)
        note = f"{path} has the waveform of case {shortened(last)!r}{company}"
    except (BuildError, OSError, ValueError) as error:  # this must not hide the verdict
        note = f"{path} is not written: {error}"
    print(f"curvescope: {printable(note)}", file=sys.stderr)


def _passing_radix(path: str, subject: Core, options: Namespace, link: AnyLink) -> str | None:
    """The flag for another way to read the file's numbers, under which every case passes."""
    with suppress(CoreFailure, ValueError):  # a failed guess must not hide the verdict
        for flag, cases in vector_options.other_radixes(path, options):
            if verification.verify(subject, cases, options.engine, link=link, stop_early=True):
                return flag
    return None
