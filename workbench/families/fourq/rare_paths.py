"""The rare paths of the FourQ cores."""

from collections.abc import Callable, Iterator

from curvescope.hdl.base.design import Status
from curvescope.hdl.units.mersenne_array import MersenneArray
from curvescope.reference import fourq
from curvescope.workbench.runtime.rare_path import Built, Part, RarePath, Strobe, Tap
from curvescope.workbench.verification.rare_paths.units import unit_paths

from .cases import rare_scalars, run_bits
from .curves import curve_of

#: A sub-scalar is extreme within this fraction of its range from one end.
_EXTREME = 128


def paths(core: Built, operation: str) -> Iterator[RarePath]:
    part, curve = Part.of(core), curve_of(core.parameters)
    if "a1" in core.design.labels:
        yield from _decomposer(curve, core.design.labels["a1"].signal.removesuffix("a1"))
    else:
        yield from part.edge_scalars()
    one = part.machine.datapath.factor % curve.p
    yield part.writes("y becomes 1, as for the neutral point", "Y.re", lambda word: word == one)
    if operation == "fourq-cofactor":
        yield part.answers("a point off the curve is refused", Status.REFUSED)
    if curve.is_standard:
        yield from _units(part, operation)


def _units(part: Part, operation: str) -> Iterator[RarePath]:
    """The cases reach these through the form of 2^127 - 1, and through points found for it."""
    # The cases strain y0 + y1, which the fast core forms inside its multiplier.
    is_fast = isinstance(part.machine.datapath.units[0], MersenneArray)
    sums = "square_difference" if is_fast else "add"
    yield from unit_paths(part, sums, "a long carry", "the sum is exactly p")
    yield from unit_paths(part, "add", "all ones become 0")
    yield from unit_paths(part, "mul", "the result is 1")
    if operation == "fourq-cofactor":
        # Points of small order reach these, and only this command takes them.
        yield from unit_paths(part, "sub", "a long borrow", "the result is p - 1")
        last_step = "is corrected" if is_fast else "the last end-around carry ripples"
        yield from unit_paths(part, "mul", last_step)


def _decomposer(curve: fourq.FourQ, prefix: str) -> Iterator[RarePath]:
    def recodes(name: str, holds: Callable[..., object], **taps: Tap | str) -> RarePath:
        """A condition on the first cycle of recoding, in which the sub-scalars are whole."""
        return RarePath(name, Strobe(f"{prefix}recoding", f"{prefix}counter", (0,)), holds, **taps)

    def within(name: str, signal: str, low: int, high: int) -> RarePath:
        return recodes(name, lambda value: low <= value <= high, value=prefix + signal)

    lattice = curve.decomposition
    yield within("k is 0", "scalar", 0, 0)
    yield within("k is all ones", "scalar", 2**lattice.scalar_bits - 1, 2**lattice.scalar_bits)
    for index, (low, high) in enumerate(lattice.bounds()):
        name, low, high, near = f"a{index + 1}", int(low), int(high), int((high - low) / _EXTREME)
        lowest, highest = low + near, high - near
        if not curve.is_standard:  # a small lattice has no point that near to its bounds
            reached = [int(lattice(k)[index]) for k in rare_scalars(curve).values()]
            lowest, highest = max(lowest, min(reached)), min(highest, max(reached))
        yield within(f"{name} is near its least", name, low, lowest)
        yield within(f"{name} is near its greatest", name, highest, high)
    yield within("a1 was even, and is corrected", "t", 1, 1)
    yield within("a1 was odd already", "t", 0, 0)
    if (run := run_bits(lattice) - 2) > 0:
        yield recodes(
            f"all three recoding carries last for {run} columns",
            lambda carries: carries == 8**run - 1,
            carries=Tap(f"{prefix}carries", 1, run),
        )
