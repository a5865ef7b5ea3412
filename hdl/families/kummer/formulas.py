"""Arithmetic on a Kummer surface in squared theta coordinates (Gaudry 2007).

Each function runs on Sage's field elements as it stands, and is traced into microcode. Every
4-tuple is projective, so a Montgomery factor that all four coordinates share does no harm.

Examples:
    >>> from curvescope.hdl.families.kummer import formulas
    >>> formulas.hadamard((1, 0, 0, 0))
    Point(x=1, y=1, z=1, t=1)
"""

from collections.abc import Sequence
from typing import NamedTuple

from curvescope.hdl.base.values import Element
from curvescope.hdl.units.primitives import cswap, reduce


class Point(NamedTuple):
    x: Element
    y: Element
    z: Element
    t: Element


def hadamard(point: Sequence[Element]) -> Point:
    x, y, z, t = point
    s, d = x + y, x - y
    u, v = z + t, z - t
    return Point(s + u, s - u, d + v, d - v)


def times(left: Sequence[Element], right: Sequence[Element]) -> Point:
    return Point(*(a * b for a, b in zip(left, right, strict=True)))


def reciprocal(point: Sequence[Element]) -> Point:
    """(1/x : 1/y : 1/z : 1/t), in six products and no inversion."""
    x, y, z, t = point
    xy, zt = x * y, z * t
    return Point(y * zt, x * zt, xy * t, xy * z)


def swap(bit: Element, P: Sequence[Element], Q: Sequence[Element]) -> tuple[Point, Point]:
    first = Point(*(cswap(bit, a, b) for a, b in zip(P, Q, strict=True)))
    second = Point(*(cswap(bit, b, a) for a, b in zip(P, Q, strict=True)))
    return first, second


def xdbladd(
    P: Sequence[Element],
    Q: Sequence[Element],
    over_difference: Sequence[Element],
    over_dual: Sequence[Element],
    over_theta: Sequence[Element],
) -> tuple[Point, Point]:
    """(2P, P + Q) in 20M + 12S, from the reciprocals of P - Q and of the surface's constants."""
    U = hadamard(P)
    V = hadamard(Q)
    UU = times(U, U)
    UV = times(U, V)
    UUk = times(UU, over_dual)
    UVk = times(UV, over_dual)
    D = hadamard(UUk)
    S = hadamard(UVk)
    DD = times(D, D)
    SS = times(S, S)
    doubled = times(DD, over_theta)
    added = times(SS, over_difference)
    return doubled, added


def start(
    x: Element, y: Element, z: Element, t: Element, a: Element, b: Element, c: Element, d: Element
) -> tuple[Element, ...]:
    """The ladder's first pair, (identity, P), and the reciprocal of their difference."""
    return a, b, c, d, x, y, z, t, *reciprocal((x, y, z, t))


# fmt: off
def step(
    bit: Element,
    x1: Element, y1: Element, z1: Element, t1: Element,
    x2: Element, y2: Element, z2: Element, t2: Element,
    over_x: Element, over_y: Element, over_z: Element, over_t: Element,
    over_A: Element, over_B: Element, over_C: Element, over_D: Element,
    over_a: Element, over_b: Element, over_c: Element, over_d: Element,
) -> tuple[Element, ...]:
    """One rung. Its swap also stands for the one that would end the rung before."""
    P, Q = swap(bit, (x1, y1, z1, t1), (x2, y2, z2, t2))
    doubled, added = xdbladd(
        P, Q,
        (over_x, over_y, over_z, over_t),
        (over_A, over_B, over_C, over_D),
        (over_a, over_b, over_c, over_d),
    )
    return *doubled, *added


def finish(
    bit: Element,
    x1: Element, y1: Element, z1: Element, t1: Element,
    x2: Element, y2: Element, z2: Element, t2: Element,
) -> Point:
    """The last swap, and the reduction from below 2p to below p."""
    P, _ = swap(bit, (x1, y1, z1, t1), (x2, y2, z2, t2))
    return Point(*map(reduce, P))


def sharing_step(
    bit: Element,
    x1: Element, y1: Element, z1: Element, t1: Element,
    x2: Element, y2: Element, z2: Element, t2: Element,
    over_x: Element, over_y: Element, over_z: Element, over_t: Element,
    over_A: Element, over_B: Element, over_C: Element, over_D: Element,
    over_a: Element, over_b: Element, over_c: Element, over_d: Element,
) -> tuple[Element, ...]:
    """The same rung in 20M + 8S: doubling and addition share U times the dual constants.

    It swaps after the first transforms, so that one of them need not wait for the other point.
    """
    U, V = swap(bit, hadamard((x1, y1, z1, t1)), hadamard((x2, y2, z2, t2)))
    Uk = times(U, (over_A, over_B, over_C, over_D))
    UUk = times(Uk, U)
    UVk = times(Uk, V)
    D = hadamard(UUk)
    S = hadamard(UVk)
    DD = times(D, D)
    SS = times(S, S)
    doubled = times(DD, (over_a, over_b, over_c, over_d))
    added = times(SS, (over_x, over_y, over_z, over_t))
    return *doubled, *added
# fmt: on


def reducing_start(
    x: Element, y: Element, z: Element, t: Element, a: Element, b: Element, c: Element, d: Element
) -> tuple[Element, ...]:
    """`start`, for units that take no word of p or more, whatever the request holds."""
    return start(reduce(x), reduce(y), reduce(z), reduce(t), a, b, c, d)
