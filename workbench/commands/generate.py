"""Regenerate a family's data files: parameter sets with Sage, and schedules with CP-SAT.

A stored schedule is replaced only by a shorter one, and dropped when no named core uses it.
"""

import json
from argparse import ArgumentParser, Namespace
from typing import Any

from ...hdl import catalog, generated
from ...hdl.microcode.problem import Problem
from ...hdl.microcode.solver import improve
from ..files import write_atomically
from ..operation import family_module


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("family", metavar="FAMILY", choices=catalog.FAMILIES)
    parser.add_argument(
        "--seconds", type=float, default=10, help="for each routine; 0 solves none (default: 10)"
    )
    parser.add_argument("--routine", action="append", help="solve only this one; may be repeated")


def main(options: Namespace) -> None:
    for name, parameters in family_module(options.family).parameter_sets().items():
        _write(options.family, name, generated.to_json(parameters))

    stored, records = generated.schedules(options.family), {}
    for entry in catalog.family_cores(options.family).values():
        for machine in entry.build(None).machines.values():
            for name, routine in machine.routines.items():
                problem, schedule = Problem(routine, machine.datapath), machine.schedule(name)
                if problem.digest in records:
                    continue
                wanted = options.seconds > 0 and name in (options.routine or [name])
                better = improve(schedule, options.seconds) if wanted else schedule
                if better is not schedule or problem.digest in stored:
                    records[problem.digest] = problem.record(better)
                    print(better, flush=True)
    if records or stored:
        _write(options.family, generated.SCHEDULES, records)


def _write(family: str, name: str, content: Any) -> None:
    print(write_atomically(generated.path(family, name), json.dumps(content, indent=1) + "\n"))
