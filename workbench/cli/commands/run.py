"""Simulate the inputs of a vector file, and print the hardware's results and cycles.

For an ACVP prompt it prints the response. With "all" for CORE, each curve has its usual core.
"""

import sys
from argparse import ArgumentParser, Namespace

from curvescope.workbench import verification
from curvescope.workbench.cli import vector_options
from curvescope.workbench.runtime.operation import INFINITY
from curvescope.workbench.runtime.options import CORE_HELP, add_json, load_core
from curvescope.workbench.support.tables import Table, printable, shortened
from curvescope.workbench.vectors import Case, Vectors
from curvescope.workbench.vectors.document import answer_texts
from curvescope.workbench.verification.verdict import left_out

_ALL = "all"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("core", metavar="CORE", help=CORE_HELP)
    parser.add_argument("file", metavar="FILE", help="JSON, CSV or .rsp")
    vector_options.add_options(parser)
    add_json(parser)


def main(options: Namespace) -> None:
    options.core = None if options.core == _ALL else options.core
    load_core(options)
    parts = vector_options.read(options.file, options)
    respond = parts[0].respond
    if options.json and len(parts) > 1 and not respond:
        curves = ", ".join(str(part.curve) for part in parts)
        raise ValueError(f"--json writes a file for one curve: give --curve with one of {curves}")
    results = [_run(part, options) for part in parts]
    if respond or options.json:
        print(respond(results) if respond else results[0].to_json(), end="")
        for fact in left_out(results[-1]) if respond else ():
            print(f"curvescope: {printable(fact)}", file=sys.stderr)
        return
    for each in results:
        rows = [(shortened(printable(c.id)), c.cycles, _outcome(each, c)) for c in each.cases]
        table = Table(["case", "cycles", "result"], rows, caption=each.curve or "")
        print(table, *map(printable, left_out(each)), sep="\n")


def _run(cases: Vectors, options: Namespace) -> Vectors:
    try:
        subject = verification.core_for(cases, options.core)
    except ValueError as error:
        raise ValueError(f"{options.file}: {error}") from None
    with vector_options.open_link(options, subject) as link:
        return verification.run(
            subject,
            cases,
            options.engine,
            link=link,
            workers=options.workers,
            scheduler=options.scheduler,
        )


def _outcome(results: Vectors, case: Case) -> str:
    if not (values := case.outputs):
        return f"refused by the {case.refused_by}: {case.reject}"
    if values != INFINITY:
        values = {name: results.notation.stored(name, value) for name, value in values.items()}
    # A key or a secret is the product itself, but a signature or a verdict is the host's work.
    answer = {name: text for name, text in answer_texts(case).items() if name.islower()}
    return " ".join(f"{name}={text}" for name, text in {**results.text(values), **answer}.items())
