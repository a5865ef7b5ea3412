"""Compare the simulated hardware with the results in vector files."""

import json
from argparse import ArgumentParser, Namespace

from .. import vectors, verification
from . import add_engine, add_json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+")
    parser.add_argument("--core", help="the core (default: the first for the file's operation)")
    add_engine(parser)
    add_json(parser)


def main(options: Namespace) -> int:
    # Read everything first, so that a bad last file does not wait for the simulations before it.
    files = [(path, vectors.read(path)) for path in options.files]
    reports = []
    for path, cases in files:
        try:
            subject = verification.core_for(cases, options.core)
            verdict = verification.verify(subject, cases, options.engine)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
        refusals = [case for case in verdict.results.cases if case.refused_by]
        reports.append(
            {
                "file": path,
                "core": verdict.core,
                "cases": len(cases.cases),
                "refused": [{"id": case.id, "by": case.refused_by} for case in refusals],
                "mismatches": [{"id": id_, "detail": text} for id_, text in verdict.mismatches],
            }
        )
        if not options.json:
            print(f"{path}: {verdict}")
    if options.json:
        print(json.dumps(reports, indent=1))
    return any(report["mismatches"] for report in reports)
