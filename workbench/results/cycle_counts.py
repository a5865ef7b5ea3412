"""Stored cycle counts of variants and units, which have no row in the scoreboard.

A family's `Figures.cycles` names them, with a function that measures each.
"""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from random import Random

from curvescope.workbench.runtime import registry
from curvescope.workbench.runtime.core import Core
from curvescope.workbench.runtime.family import Family
from curvescope.workbench.simulation import Simulation
from curvescope.workbench.support.files import write_atomically

DATA = Path(__file__).with_name("data") / "cycles.json"
#: The count "CORE/paper-timing" is that of our program on units and ports timed as the paper's.
PAPER_TIMING = "paper-timing"


def latency(subject: Core, operation: str | None = None, **fields: int) -> int:
    """The simulated cycles of a seeded random request, in which `fields` replace their own."""
    inputs = subject.operation(operation).random(Random(0)) | fields
    return Simulation(subject, subject.command(operation), [inputs], "exported").latency


def counters(families: Iterable[Family] | None = None) -> dict[str, Callable[[], int]]:
    families = registry.built_in().values() if families is None else families
    return {name: count for each in families for name, count in each.figures().cycles.items()}


def counts() -> dict[str, int]:
    """The counts that `curvescope bench --save` stored."""
    return dict(json.loads(DATA.read_text()))


def renew(families: Iterable[Family]) -> None:
    known = counts() | {name: count() for name, count in counters(families).items()}
    kept = {name: known[name] for name in counters() if name in known}
    write_atomically(DATA, json.dumps(kept, indent=1) + "\n")
