"""The rare paths of the Kummer cores."""

from collections.abc import Iterator

from curvescope.workbench.runtime.rare_path import Built, Part, RarePath
from curvescope.workbench.verification.rare_paths.units import unit_paths


def paths(core: Built, operation: str) -> Iterator[RarePath]:
    part = Part.of(core)
    yield from part.edge_scalars()
    for axis in "xyzt":
        yield part.writes(f"the result has {axis} = 0", axis, lambda word: word == 0)
    yield from unit_paths(part, "add", "is corrected", "the result is 0", "a long carry")
    yield from unit_paths(part, "sub", "is corrected", "the result is 0")
    yield from unit_paths(part, "mul", "the result is left above p", "the result is 0")
    # Otherwise only a coordinate of p or more needs reducing, and the host refuses that.
    if part.machine.datapath.is_redundant:
        yield from unit_paths(part, "reduce", "is corrected", "needs no correction")
