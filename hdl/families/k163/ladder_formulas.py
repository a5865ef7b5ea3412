"""The formulas of `k163-fast`, on y^2 + x y = x^3 + a x^2 + 1. Each also runs on Sage's elements.

Montgomery's ladder keeps x = X/Z of two points whose difference is the input (x, y). Z = 0 is
infinity. A round replaces (X1 : Z1) by their sum, and (X2 : Z2) by the double of one, (Xd : Zd):

    sum:    (X1 X2 + Z1 Z2)^2 : x (X1 Z2 + X2 Z1)^2
    double: (Xd + Zd)^4 : (Xd Zd)^2

That is five products, since X1 X2 + Z1 Z2 = (X1 + Z1)(X2 + Z2) + X1 Z2 + X2 Z1. A round is cut into
six slots of one cycle, and a product can be used three slots after its own. The chain from Z1
through B and E to the next Z1 takes all six.

Examples:
    >>> from sage.all import GF
    >>> from curvescope.hdl.families.k163 import ladder_formulas
    >>> z = GF(2**7, "z").gen()
    >>> ladder_formulas.slot1(V=z, T=1, Z2=z)
    (z^2 + 1, z^3 + z)
"""

from curvescope.hdl.base.values import Element
from curvescope.hdl.units.binary_units import frobenius, square

from .formulas import itoh_tsujii

Elements = tuple[Element, ...]


def start(x: Element) -> Elements:
    """V, T and E, which the first two slots make into infinity, and the input as (X2 : Z2)."""
    return 0, 1, 0, x, 1


def slot1(V: Element, T: Element, Z2: Element) -> Elements:
    X1 = square(V + T)
    A = X1 * Z2
    return X1, A


def slot2(E: Element, X1: Element, X2: Element, Z2: Element, swap: Element) -> Elements:
    """The point to double is the last sum if `swap` is 1, and the last double if it is 0."""
    Z1 = E
    Xd = X2 + swap * (X1 + X2)
    Zd = Z2 + swap * (Z1 + Z2)
    B = Z1 * X2
    return Z1, Xd, Zd, B


def slot3(Xd: Element, Zd: Element) -> Elements:
    C = Xd * Zd
    return (C,)


def slot4(
    A: Element, X1: Element, Z1: Element, X2: Element, Z2: Element, Xd: Element, Zd: Element
) -> Elements:
    V = (X1 + Z1) * (X2 + Z2)
    return A, square(square(Xd + Zd)), V


def slot5(B: Element, T: Element, x: Element) -> Elements:
    T = B + T
    E = square(T) * x
    return T, E


def slot6(C: Element) -> Elements:
    Z2 = square(C)
    return (Z2,)


def _squared(x: Element, count: int) -> Element:
    return frobenius(count)(x)


def recover(
    X: Element, Z: Element, X_next: Element, Z_next: Element, x: Element, y: Element, degree: int
) -> Elements:
    """Both coordinates of a finite [k]P, from (X : Z) and from [k + 1]P, with no branch.

    This is López and Dahab's formula, arranged so that each coordinate is one product away
    from the inverse.

    If [k + 1]P is infinite, then D and its "inverse" are 0. That rightly leaves
    -P = (x, x + y).
    """
    xZ_next = x * Z_next
    D = xZ_next * Z
    inverse = itoh_tsujii(D, degree, _squared)
    gap = X + x * Z
    N = gap * xZ_next
    bracket = gap * (X_next + xZ_next) + (x * x + y) * (Z * Z_next)
    W = N * bracket + x * (D * D)
    return inverse * N + x, _squared(inverse, 1) * W + (x + y)
