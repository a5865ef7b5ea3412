"""Synthesize designs and store the reports that the lessons and the docs read.

Without a NAME, every stored report that is stale is measured again.
"""

from argparse import ArgumentParser, Namespace

from ..fpga import measured
from ..fpga.synthesis import TARGETS


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("names", metavar="NAME", nargs="*", help="a core, or a family's variant")
    parser.add_argument("--target", choices=TARGETS, default="xc7")
    parser.add_argument("--check", action="store_true", help="only list the stale reports")


def main(options: Namespace) -> int:
    jobs = [(name, options.target) for name in options.names]
    if options.check or not jobs:
        chosen = [job for job in measured.stored() if job[0] in (options.names or job)]
        jobs = [job for job in chosen if measured.is_stale(*job)]
    for name, target in jobs:
        stale = f"{name} on {target} is stale"
        print(stale if options.check else measured.measure(name, target), flush=True)
    return bool(options.check and jobs)
