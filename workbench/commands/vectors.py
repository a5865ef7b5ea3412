"""Make a vector file with Sage: the operation's constructed cases, and random ones."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from .. import vectors
from ..files import write_atomically
from . import add_parameters, chosen_parameters


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("operation", metavar="OPERATION")
    parser.add_argument("--count", type=int, default=20, help="random cases (default: 20)")
    parser.add_argument("--seed", type=int, default=0, help="the same seed gives the same file")
    parser.add_argument("--format", choices=["json"], default="json")
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, required=True)
    add_parameters(parser)


def main(options: Namespace) -> None:
    made = vectors.make(options.operation, options.count, options.seed, chosen_parameters(options))
    print(f"{write_atomically(options.output, made.to_json())}: {len(made.cases)} cases")
