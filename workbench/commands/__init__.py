"""The subcommands. Each module has `configure(parser)`, and `main(options)` gives the exit status.

All of them are imported on every run, so they import Sage and Jupyter inside `main`.
"""

from argparse import ArgumentParser, Namespace

from ...hdl import catalog
from ...hdl.design import Parameters
from .. import parameter_files
from ..simulation.engine import ENGINES


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON alone")


def add_engine(parser: ArgumentParser) -> None:
    parser.add_argument("--engine", choices=ENGINES, help="the simulator (default: verilator)")


def add_parameters(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--parameters", metavar="FILE", help="a parameter-set file, in place of the standard set"
    )


def chosen_parameters(options: Namespace) -> Parameters | None:
    """The set that --parameters names, for the family of the options' core or operation."""
    if options.parameters is None:
        return None
    core = getattr(options, "core", None)
    operation = options.operation if core is None else catalog.entry(core).operations[0]
    return parameter_files.load(options.parameters, catalog.family_of(operation))
