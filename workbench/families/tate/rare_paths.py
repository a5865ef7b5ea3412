"""The rare paths of the pairing cores. Their program has no branch, so all lie in the values."""

from collections.abc import Iterator

from curvescope.workbench.runtime.rare_path import Built, Part, RarePath
from curvescope.workbench.verification.rare_paths.units import unit_paths


def paths(core: Built, operation: str) -> Iterator[RarePath]:
    part = Part.of(core)
    one = part.machine.datapath.encode(1)
    yield part.writes("the pairing is 1", "re", lambda word: word == one)
    yield part.writes("the running point is neutral", "X", lambda word: word == 0)
    # A point of so small a subgroup cannot be given chosen bits. The adder's own vectors have them.
    yield from unit_paths(part, "add", "the sum is exactly p")
    yield from unit_paths(part, "sub", "the result is 0")
    if one == 1:  # it comes from 0 - 1, which in Montgomery form has no long run of equal bits
        yield from unit_paths(part, "sub", "a long borrow")
    # Barrett's reducer counts its corrections, and Montgomery's makes one at most.
    corrections = ["p is subtracted never", "p is subtracted once"]
    corrections += ["is corrected", "needs no correction"]
    yield from unit_paths(part, "mul", "the result is 1", *corrections)
