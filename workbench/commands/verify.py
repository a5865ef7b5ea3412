"""Compare the simulated hardware, a board or your own Verilog with the results in vector files."""

import json
from argparse import ArgumentParser, Namespace
from typing import Any

from .. import vector_options, verification
from ..cores import Core
from ..errors import BuildError
from ..vectors import Vectors
from . import add_json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+", help="JSON, CSV or .rsp")
    parser.add_argument("--core", help="the core (default: the first for the file's operation)")
    parser.add_argument("--paths", action="store_true", help="count the rare paths that they hit")
    vector_options.add_options(parser)
    add_json(parser)


def main(options: Namespace) -> int:
    if options.paths and (options.port or options.verilog):
        raise ValueError("--paths counts signals inside our own simulated cores only")
    # Read everything first, so that a bad last file does not wait for the simulations before it.
    files = [_prepare(path, options) for path in options.files]
    reports = [_verify(*file, options) for file in files]
    if options.json:
        print(json.dumps(reports, indent=1))
    return any(report["mismatches"] for report in reports)


def _prepare(path: str, options: Namespace) -> tuple[str, Vectors, Core]:
    cases = vector_options.read(path, options)
    try:
        subject = verification.core_for(cases, options.core)
        verification.require_results(subject, cases)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    return path, cases, subject


def _verify(path: str, cases: Vectors, subject: Core, options: Namespace) -> dict[str, Any]:
    with vector_options.open_link(options, subject) as link:
        try:
            verdict = verification.verify(subject, cases, options.engine, link=link)
        except BuildError as error:
            raise BuildError(f"{path}: {error}") from None
    refusals = [case for case in verdict.results.cases if case.refused_by]
    report = {
        "file": path,
        "core": verdict.core,
        "cases": len(cases.cases),
        "skipped": sum(cases.skipped.values()),
        "refused": [{"id": case.id, "by": case.refused_by} for case in refusals],
        "mismatches": [{"id": id_, "detail": text} for id_, text in verdict.mismatches],
    }
    if not options.json:
        print(f"{path}: {verdict}")
    if options.paths:
        from ..rare_paths import count

        coverage = count(subject, cases, options.engine)
        report["paths"] = coverage.hits
        if not options.json:
            print(coverage)
    return report
