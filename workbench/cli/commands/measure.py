"""Synthesize designs and store the reports that the lessons and the docs read.

Without a NAME, every stored report that is stale is measured again.
"""

from argparse import ArgumentParser, Namespace

from curvescope.workbench.fpga import measured
from curvescope.workbench.fpga.targets import TARGETS


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("names", metavar="NAME", nargs="*", help="a core, or a family's variant")
    parser.add_argument("--target", choices=TARGETS, default="xc7")
    parser.add_argument("--units", action="store_true", help="also count the cells of each unit")
    parser.add_argument("--seeds", type=int, metavar="N", help="route N times; keep the worst")
    parser.add_argument("--check", action="store_true", help="only list the stale reports")


def main(options: Namespace) -> int:
    jobs = [(name, options.target) for name in options.names]
    known = {name for name, _ in measured.stored()}
    if options.check and (missing := [name for name in options.names if name not in known]):
        raise ValueError(f"there is no stored report of {', '.join(missing)}")
    if options.check or not jobs:
        chosen = [job for job in measured.stored() if job[0] in (options.names or job)]
        stale = {job: changed for job in chosen if (changed := measured.changes(*job))}
        jobs = list(stale)
    for name, target in jobs:
        if options.check:
            print(f"{name} on {target} is stale; changed: {', '.join(stale[name, target])}")
        else:
            report = measured.measure(name, target, units=options.units, seeds=options.seeds)
            print(report, flush=True)
    return bool(options.check and jobs)
