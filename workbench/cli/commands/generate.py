"""Regenerate a family's data files: parameter sets with Sage, and schedules by a search.

A stored schedule is replaced only by a shorter one, and dropped when no named core uses it.
"""

import json
from argparse import ArgumentParser, Namespace

from curvescope.hdl.base import generated
from curvescope.hdl.microcode.scheduling.annealer import anneal
from curvescope.hdl.microcode.scheduling.problem import Problem
from curvescope.hdl.microcode.scheduling.schedule import Schedule
from curvescope.hdl.microcode.scheduling.solver import improve
from curvescope.workbench.runtime import registry
from curvescope.workbench.support.files import write_atomically


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("family", metavar="FAMILY", choices=registry.families())
    parser.add_argument(
        "--seconds", type=float, default=10, help="for each routine; 0 solves none (default: 10)"
    )
    parser.add_argument(
        "--anneal", type=int, default=0, metavar="MOVES", help="first anneal each routine's order"
    )
    parser.add_argument("--core", action="append", help="solve only this one's; may be repeated")
    parser.add_argument("--routine", action="append", help="solve only this one; may be repeated")


def main(options: Namespace) -> None:
    family = registry.family(options.family)
    if (store := family.store) is None:
        raise ValueError(f"the family {family.name} has no store to write to")
    if unknown := set(options.core or ()) - family.cores.keys():
        raise ValueError(f"the family {family.name} has no core {', '.join(sorted(unknown))}")
    for name, parameters in family.parameter_sets().items():
        _write(store, name, generated.to_json(dict(parameters)))

    stored, records = store.schedules(), {}
    for core, entry in family.cores.items():
        for machine in entry.build(None).machines.values():
            for name, routine in machine.routines.items():
                problem, schedule = Problem(routine, machine.datapath), machine.schedule(name)
                if problem.digest in records:
                    continue
                wanted = core in (options.core or [core]) and name in (options.routine or [name])
                better = _searched(schedule, options) if wanted else schedule
                if better is not schedule or problem.digest in stored:
                    records[problem.digest] = problem.record(better)
                    print(better, flush=True)
    if records or stored:
        _write(store, generated.SCHEDULES, records)


def _searched(schedule: Schedule, options: Namespace) -> Schedule:
    annealed = anneal(schedule, options.anneal) if options.anneal > 0 else schedule
    return improve(annealed, options.seconds) if options.seconds > 0 else annealed


def _write(store: generated.Store, name: str, content: object) -> None:
    print(write_atomically(store.path(name), json.dumps(content, indent=1) + "\n"))
