"""The subcommands. Each module has `configure(parser)`, and `main(options)` gives the exit status.

All of them are imported on every run, so they import Sage and Jupyter inside `main`.
"""

from argparse import ArgumentParser

from ..simulation.engine import ENGINES


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON alone")


def add_engine(parser: ArgumentParser) -> None:
    parser.add_argument("--engine", choices=ENGINES, help="the simulator (default: verilator)")
