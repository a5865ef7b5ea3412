"""Write a core as one self-contained Verilog file, DIR/CORE.v."""

from argparse import ArgumentParser, Namespace

from ..cores import core
from . import add_parameters, chosen_parameters


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("core", metavar="CORE")
    parser.add_argument("-o", "--output", metavar="DIR", required=True)
    add_parameters(parser)


def main(options: Namespace) -> None:
    print(core(options.core, chosen_parameters(options)).export(options.output))
