"""Simulate the inputs of a vector file, and print the hardware's results and cycles."""

from argparse import ArgumentParser, Namespace

from .. import vectors, verification
from ..tables import Table
from . import add_engine, add_json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("core", metavar="CORE")
    parser.add_argument("file", metavar="FILE")
    add_engine(parser)
    add_json(parser)


def main(options: Namespace) -> None:
    cases = vectors.read(options.file)
    results = verification.run(verification.core_for(cases, options.core), cases, options.engine)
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
