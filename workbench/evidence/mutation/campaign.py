"""Planting the faults, running the vectors on each, and settling those that survive."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

from curvescope.hdl.base.integers import flag, integer
from curvescope.workbench.runtime import cores
from curvescope.workbench.runtime.cores import CoreLike
from curvescope.workbench.support.progress import progress
from curvescope.workbench.vectors import Vectors

from .outcome import Mutant, Mutation
from .rom import RomFault, some_rom_faults

if TYPE_CHECKING:
    from .gates import GateFault

    Fault = GateFault | RomFault

MOST_FAULTS = 1000


def mutate(
    core: CoreLike,
    files: Sequence[Vectors],
    count: int = 200,
    seed: int = 0,
    *,
    settle: bool = False,
) -> Mutation:
    """Measure how good vectors are, by planting faults one at a time and counting those caught.

    Half of the faults are in the gates, and half in the ROMs if there are any. One is caught when a
    case gives another result, or none in twice the longest healthy run.

    Args:
        core: A core, or whatever `core` takes, such as "FILE.py:NAME".
        files: The vectors, as a list. Those of a unit, such as "fourq.mul", run on that unit alone,
            with each of its faults that the others have missed.
        count: How many faults to plant, from 2 to 1,000.
        seed: The same seed plants the same faults.
        settle: Try to prove of each survivor that it changes no result. One may take minutes.
            A fault that only makes the core very slow then counts as harmless, and not as caught.

    Returns:
        The outcome, with its `score` from 0 to 1 and its `survivors`. It shows as a table. With
        `settle`, each survivor is `harmless` by its `proof` or stays `unsettled`, `assumptions`
        explains the proofs, and `settled_score` leaves the harmless faults out.

    Raises:
        ValueError: A case fails without any fault, or a file is for another core.
        BuildError: Yosys or Verilator is missing or fails.

    Examples:
        >>> from curvescope.workbench import vectors
        >>> from curvescope.workbench.evidence import mutate
        >>> cases = vectors.make("weierstrass", 2, constructed=False)
        >>> len(mutate("lecture", [cases], count=2).mutants)
        2
    """
    # These need Sage, without which the families that import this package must still load.
    from .gates import Gates
    from .settling import Settler
    from .trials import CoreTrials, UnitTrials, is_of_a_unit

    count, seed = integer("count", count, 2, MOST_FAULTS), integer("seed", seed, 0, 2**31 - 2)
    settle, core = flag("settle", settle), cores.core(core)
    of_units = [file for file in files if is_of_a_unit(core, file)]
    trials = CoreTrials(core, [file for file in files if not is_of_a_unit(core, file)])
    gates, in_roms = Gates(core), some_rom_faults(core.design, count - count // 2, seed)
    in_gates = gates.faults(count - len(in_roms), seed)
    faults: list[Fault] = [*in_gates, *in_roms]
    if not faults:
        raise ValueError(f"{core.name} has no gates and no ROM to plant a fault in")
    if in_gates:
        trials.load(gates.selectable(in_gates))

    mutants: dict[Fault, Mutant] = {}
    settled = cache(Settler(core, gates, in_gates).settle)

    def is_spared(fault: Fault) -> object:
        """A ROM's proof is quicker than the cases are."""
        return settle and isinstance(fault, RomFault) and settled(fault).proof

    for fault in _shown("mutating", faults):
        caught_by, retimed = trials.run(fault, partial(is_spared, fault))
        mutants[fault] = Mutant(fault.place, str(fault), caught_by, retimed=retimed)

    def surviving(among: Sequence[Fault]) -> list[Fault]:
        return [fault for fault in among if mutants[fault].caught_by is None]

    for part in dict.fromkeys(fault.part for fault in in_gates if fault.unit(core)):
        if left := [fault for fault in in_gates if fault.part == part and surviving([fault])]:
            alone = UnitTrials(core, gates, left, of_units)
            for fault in left:
                if case := alone.run(fault):
                    mutants[fault] = Mutant(fault.place, str(fault), case, caught_alone=True)
    if settle:
        for fault in _shown("settling", surviving(faults)):
            proof, doubt = settled(fault)
            mutants[fault] = replace(mutants[fault], proof=proof, doubt=doubt)
    return Mutation(core.name, list(mutants.values()))


def _shown(doing: str, faults: Sequence[Fault]) -> Iterator[Fault]:
    with progress(doing, len(faults), "faults") as bar:
        for fault in faults:
            yield fault
            bar.update()
