"""Simulate the inputs of a vector file, and print the hardware's results and cycles."""

from argparse import ArgumentParser, Namespace

from .. import vector_options, verification
from ..tables import Table
from . import add_json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("core", metavar="CORE")
    parser.add_argument("file", metavar="FILE", help="JSON, CSV or .rsp")
    vector_options.add_options(parser)
    add_json(parser)


def main(options: Namespace) -> None:
    cases = vector_options.read(options.file, options)
    try:
        subject = verification.core_for(cases, options.core)
    except ValueError as error:
        raise ValueError(f"{options.file}: {error}") from None
    with vector_options.open_link(options, subject) as link:
        results = verification.run(subject, cases, options.engine, link=link)
    if options.json:
        print(results.to_json(), end="")
        return
    rows = [
        (
            case.id,
            case.cycles,
            " ".join(f"{name}={text}" for name, text in results.text(case.outputs).items())
            if case.outputs
            else f"refused by the {case.refused_by}: {case.reject}",
        )
        for case in results.cases
    ]
    print(Table(["case", "cycles", "result"], rows))
    if skipped := sum(results.skipped.values()):
        print(f"{skipped} skipped, for other curves")
