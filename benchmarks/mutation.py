"""The mutation run: how many planted faults a core's vectors catch, and what the others are."""

import argparse
import os

from curvescope.workbench import core, vectors
from curvescope.workbench.evidence import mutate
from curvescope.workbench.evidence.mutation.trials import BACK_TO_BACK
from curvescope.workbench.runtime.unit_operations import unit_operations
from curvescope.workbench.support.tables import Table

CORES = ["fourq", "kummer", "k163", "x25519", "tate-80", "p256"]
COLUMNS = ["core", "planted", "caught", "by a unit's vectors", "back to back", "harmless"]
COLUMNS += ["with other cycles", "unsettled", "share", "CPU seconds"]


def cpu_seconds() -> float:
    """With those of Yosys, Verilator and the compiler."""
    return sum(os.times()[:4])


def measured(name: str, count: int, seed: int) -> list[object]:
    began, subject = cpu_seconds(), core(name)
    operations = [*subject.operation_names, *unit_operations(name)]
    files = [vectors.make(operation, count=4) for operation in operations]
    outcome = mutate(subject, files, count, seed, settle=True)
    print(outcome, flush=True)
    return [
        name,
        len(outcome.mutants),
        len(outcome.mutants) - len(outcome.survivors),
        sum(mutant.caught_alone for mutant in outcome.mutants),
        sum(mutant.caught_by == BACK_TO_BACK for mutant in outcome.mutants),
        len(outcome.harmless),
        sum(mutant.retimed for mutant in outcome.harmless),
        len(outcome.unsettled),
        f"{outcome.settled_score:.1%}",
        round(cpu_seconds() - began),
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cores", nargs="*", default=CORES)
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print(Table(COLUMNS, [measured(name, options.count, options.seed) for name in options.cores]))
