"""Report a core's area, and its routed clock where there is a router."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from ..cores import core
from ..fpga.synthesis import TARGETS
from . import add_json, add_parameters, chosen_parameters


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("core", metavar="CORE")
    parser.add_argument("--target", choices=TARGETS, default="xc7")
    add_parameters(parser)
    add_json(parser)


def main(options: Namespace) -> None:
    report = core(options.core, chosen_parameters(options)).synthesize(options.target)
    print(json.dumps(asdict(report), indent=1) if options.json else report)
