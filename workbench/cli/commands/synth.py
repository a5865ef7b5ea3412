"""Report a core's area and clock on a chip family, or build its bitstream for a board.

For an Arty A7 it writes an untried Vivado build instead.
"""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from curvescope.hdl.boards.top import BOARDS
from curvescope.workbench.fpga import bitstream
from curvescope.workbench.fpga.report import Report
from curvescope.workbench.fpga.synthesis import synthesize
from curvescope.workbench.fpga.targets import TARGETS
from curvescope.workbench.runtime.core import Core
from curvescope.workbench.runtime.options import CORE_HELP, add_json, add_parameters
from curvescope.workbench.support import tools

from .export import add_trigger, mention_edits, triggered_core


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("core", metavar="CORE", help=CORE_HELP)
    parser.add_argument("--target", choices=[*TARGETS, *BOARDS], default="xc7")
    parser.add_argument("--units", action="store_true", help="also count the cells of each unit")
    parser.add_argument("--seeds", type=int, metavar="N", help="route N times; keep the worst")
    parser.add_argument("--path", action="store_true", help="also print the critical path")
    add_trigger(parser)
    add_parameters(parser)
    add_json(parser)
    board = parser.add_argument_group("for a board")
    board.add_argument("-o", "--output", metavar="DIR", help="where the bitstream goes")
    board.add_argument(
        "--clock", metavar="MHZ", type=float, help="meet this clock or fail (default: choose one)"
    )
    board.add_argument("--program", action="store_true", help="load it with openFPGALoader")


def main(options: Namespace) -> None:
    _check_flags(options)
    subject = triggered_core(options)
    if options.target in TARGETS:
        seeds = 1 if options.seeds is None else options.seeds
        report = synthesize(subject.netlist, options.target, units=options.units, seeds=seeds)
        _show(options, report, report)
    elif bitstream.has_open_tools(options.target):
        built = bitstream.build(subject, options.target, options.output, clock_mhz=options.clock)
        _show(options, built, built.report, bitstream=str(built.path))
        if options.program:
            built.program()
    else:
        _hand_over(subject, options)


def _check_flags(options: Namespace) -> None:
    """Before a build of minutes, not after it."""
    target = options.target
    if target in TARGETS:
        useless = ["output", "clock", "program"] + ["path"] * (target not in ("xc7", "ecp5"))
        useless += ["seeds"] * (target != "ecp5")
    elif options.output is None:
        raise ValueError(f"--target {target} needs a folder to write to: -o DIR")
    else:
        useless = ["units", "seeds"] + ["path", "program"] * (not bitstream.has_open_tools(target))
    for flag in useless:
        if getattr(options, flag) is not None and getattr(options, flag) is not False:
            raise ValueError(f"--{flag} does not apply to --target {target}")
    if options.program:
        tools.find("openFPGALoader")


def _show(options: Namespace, summary: object, report: Report, **more: str) -> None:
    if options.json:
        print(json.dumps(asdict(report) | more, indent=1))
        return
    tables = [report.unit_table()] if options.units else []
    tables += [report.path_table()] if options.path else []
    print(summary, *tables, sep="\n\n")


def _hand_over(subject: Core, options: Namespace) -> None:
    files = bitstream.write_vendor_build(
        subject, options.target, options.output, clock_mhz=options.clock
    )
    mention_edits(files)
    if options.json:
        print(json.dumps({"files": list(map(str, files)), "tried": False}, indent=1))
    else:
        script = next(path for path in files if path.suffix == ".sh")
        print(f"Wrote an untried Vivado build. To run it, in {script.parent}: bash {script.name}")
