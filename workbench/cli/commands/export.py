"""Write a core as one self-contained Verilog file, DIR/CORE.v, with files for vendor tools.

Beside it go a page on the pins and words, a clock constraint, a FuseSoC core file, and untried
scripts for Vivado and Quartus. With --bus the file is DIR/CORE_BUS.v, and comes with drivers in C
and Python. A file that you have edited is kept.
"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from pathlib import Path

from curvescope.hdl.buses.peripherals import BUSES
from curvescope.workbench.fpga import handoff
from curvescope.workbench.runtime.core import Core
from curvescope.workbench.runtime.options import CORE_HELP, add_parameters, chosen_core


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("core", metavar="CORE", help=CORE_HELP)
    parser.add_argument("-o", "--output", metavar="DIR", required=True)
    parser.add_argument(
        "--clock",
        metavar="MHZ",
        type=float,
        default=handoff.DEFAULT_MHZ,
        help="the clock to constrain (default: %(default)s)",
    )
    parser.add_argument("--bus", choices=BUSES, help="put the core behind registers on this bus")
    add_trigger(parser)
    add_parameters(parser)


def main(options: Namespace) -> None:
    subject = triggered_core(options)
    files = handoff.export(subject, options.output, clock_mhz=options.clock, bus=options.bus)
    mention_edits(files)
    print(next(iter(files)))


def add_trigger(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--trigger",
        metavar="PHASE",
        help='add a pin that is high during this phase, routine or stage, or the whole "request"',
    )


def triggered_core(options: Namespace) -> Core:
    subject = chosen_core(options)
    return subject if options.trigger is None else subject.with_trigger(options.trigger)


def mention_edits(written: Mapping[Path, bool]) -> None:
    for path in (path for path, fresh in written.items() if not fresh):
        print(
            f"curvescope: kept your edited {path}; changes go to {path.name}.new", file=sys.stderr
        )
