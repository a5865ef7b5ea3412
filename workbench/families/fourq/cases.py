"""FourQ's scalars and points that strain the decomposer, the recoder and the carries."""

from functools import lru_cache
from itertools import product

from sage.all import QQ, ZZ, vector

from curvescope.reference import fourq
from curvescope.reference.values import Point

#: How far inside a corner to aim. Steps of N move the corner by a little less than this.
_MARGIN = QQ(1) / 512
#: Below all but this many of their bits, sub-scalars can be chosen and still decompose as chosen.
_FIXED_BITS = 8


def run_bits(lattice: fourq.Decomposition) -> int:
    """How long a run of equal bits the constructed scalars put into a sub-scalar. Toys get none."""
    return max(0, lattice.subscalar_bits - _FIXED_BITS)


@lru_cache
def rare_scalars(curve: fourq.FourQ) -> dict[str, int]:
    lattice = curve.decomposition
    corners = _near_corners(lattice)
    found = {k: lattice(k) for k in corners.values()}
    scalars: dict[str, int] = {}
    for index in range(4):
        ranked = sorted(found, key=lambda k: found[k][index])
        scalars |= {f"a{index + 1}-least": ranked[0], f"a{index + 1}-greatest": ranked[-1]}

    # A rounding that is one off still gives the right point, unless a sub-scalar then overflows.
    # Which corner shows that depends on the fault. Large scalars have the least room.
    for (*sides, size, parity), k in corners.items():
        if size and not parity:
            scalars[f"corner-{''.join(map(str, sides))}"] = k

    # The bits of a1 are the signs, and a negative digit carries into the next bit of the others.
    middle, ones = lattice.offset + sum(lattice.basis) / 2, 2 ** run_bits(lattice) - 1
    runs = {"recoding-carries": (1, ones, ones, ones), "recoding-zeros": (ones, 0, 0, 0)}
    for name, lows in runs.items() if ones else ():
        wanted = [a.floor() & ~ones | low for a, low in zip(middle, lows, strict=True)]
        scalars[name] = int(vector(wanted) * lattice.weights % lattice.N)

    # Here a carry through all the bits that are thrown away decides the rounding.
    constant = next(entry for entry in lattice.rounding if entry > 2)
    reaching = int((constant // 3 * 2**lattice.scalar_bits / constant).ceil())
    return scalars | {"rounding-reached": reaching, "rounding-missed": reaching - 1}


def _near_corners(lattice: fourq.Decomposition) -> dict[tuple[int, ...], int]:
    """Scalars whose sub-scalars lie near each corner that `Decomposition.spread` describes."""
    errors = 2**lattice.scalar_bits * lattice.alpha - lattice.rounding
    scalars = {}
    for *sides, size, parity in product((0, 1), repeat=6):
        fractions = vector([abs(side - _MARGIN) for side in sides])
        corner = (fractions + size * errors) * lattice.basis
        rounded = vector(ZZ, [entry.round() for entry in corner])
        k = (rounded * lattice.weights + parity) % lattice.N
        most = (2**lattice.scalar_bits - 1 - k) // lattice.N
        scalars[*sides, size, parity] = int(k + size * most * lattice.N)
    return scalars


def rare_points(curve: fourq.FourQ, *, anywhere: bool) -> dict[str, Point]:
    """Points whose y strains the first additions and products.

    FourQ's own lie in the subgroup. Another curve's cofactor may be too large for that search, so
    it has them only where a point from `anywhere` on the curve will do.
    """
    if not (curve.is_standard or anywhere):
        return {}
    bits = int(curve.p.nbits())
    half = (bits + 1) // 2
    # On FourQ about one y in 800 will do, and each search starts where one from 1 would end.
    searches = {
        "y0+y1-carries": (2633, lambda j: (2 ** (bits - 1) - 1, 2 * j + 1)),
        "y0+y1=p": (699, lambda j: (curve.p - j, j)),
        f"y1=2^{half}": (321, lambda j: (j, 2**half)),
    }
    points = {}
    for name, (start, y) in searches.items():
        tried = range(start if curve.is_standard else 1, curve.p)
        lifts = (point for j in tried for point in curve.E.lift_y(curve.element(*y(j))))
        usable = filter(curve.in_subgroup, lifts) if curve.is_standard else lifts
        if (point := next(usable, None)) is not None:
            points[name] = point
    return points
