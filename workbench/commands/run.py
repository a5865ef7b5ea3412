"""Simulate the inputs of a vector file, and print the hardware's results and cycles."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from .. import vectors, verification
from ..operation import operation
from ..tables import Table
from . import add_engine, add_json, add_parameters, chosen_parameters


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("core", metavar="CORE")
    parser.add_argument("file", metavar="FILE")
    add_parameters(parser)
    add_engine(parser)
    add_json(parser)


def main(options: Namespace) -> None:
    parameters = chosen_parameters(options)
    cases = vectors.read(options.file)
    if parameters is not None:
        if cases.parameters not in (None, parameters):
            raise ValueError(f"{options.file} holds other parameters than {options.parameters}")
        subject = operation(cases.operation.name, parameters)
        cases = replace(cases, operation=subject, parameters=parameters)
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
