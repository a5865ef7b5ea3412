"""The processor's formulas, on y^2 + x y = x^3 + a x^2 + 1. Each also runs on Sage's elements.

The table and the affine conversion are traced into microcode. The two slots of the main loop are
run on wires, where a sum or a square costs no cycle.

Examples:
    >>> from sage.all import GF
    >>> from curvescope.hdl.families.k163 import formulas
    >>> z = GF(2**7, "z").gen()
    >>> formulas.itoh_tsujii(z, 7) * z
    1
"""

from collections.abc import Callable

from curvescope.hdl.base.values import Element
from curvescope.hdl.units.binary_units import square, squarings

#: The most squarings in one operation. Fewer than `_FEW` are quicker one by one.
MOST_SQUARINGS = 10
_FEW = 4
#: The coordinate that a slot completes, and the operands of its products.
_Slot = tuple[Element, dict[str, tuple[Element, Element]]]


def alphas(mu: int) -> dict[int, tuple[int, int]]:
    """The table's entry for digit u is (r0 + r1 tau) P."""
    return {1: (1, 0), 3: (-3, mu), 5: (-1, mu), 7: (1, mu)}


def square_repeatedly(x: Element, count: int) -> Element:
    while count:
        step = min(count, MOST_SQUARINGS) if count >= _FEW else 1
        x = squarings(step)(x) if step > 1 else square(x)
        count -= step
    return x


def itoh_tsujii(
    x: Element, degree: int, squared: Callable[[Element, int], Element] = square_repeatedly
) -> Element:
    """1 / x = x^(2^m - 2), which is 0 for 0. Throughout, b = x^(2^ones - 1)."""
    b, ones = x, 1
    for bit in f"{degree - 1:b}"[1:]:
        b = squared(b, ones) * b
        ones *= 2
        if bit == "1":
            b = squared(b, 1) * x
            ones += 1
    return squared(b, 1)


def denominator(x: Element) -> Element:
    """x + x^4 = t (1 + t), where t = x + x^2: one inversion serves all three additions."""
    t = x + square(x)
    return t + square(t)


def affine_sum(
    x1: Element, y1: Element, x2: Element, y2: Element, inverse: Element, a: int
) -> tuple[Element, Element]:
    """(x1, y1) + (x2, y2), given the inverse of x1 + x2."""
    slope = (y1 + y2) * inverse
    x3 = square(slope) + slope + (x1 + x2 + a)
    y3 = slope * (x1 + x3) + (x3 + y1)
    return x3, y3


def table(x: Element, y: Element, inverse: Element, a: int) -> tuple[Element, ...]:
    """(tau^2 - 1) P, (mu tau - 1) P and (mu tau + 1) P, given the inverse of x + x^4."""
    x_tau, y_tau, y_minus = square(x), square(y), x + y
    t = x + x_tau
    inverse_t = inverse + inverse * t
    y_mu_tau = y_tau if a else y_tau + x_tau
    x3, y3 = affine_sum(square(x_tau), square(y_tau), x, y_minus, inverse, a)
    x5, y5 = affine_sum(x_tau, y_mu_tau, x, y_minus, inverse_t, a)
    x7, y7 = affine_sum(x_tau, y_mu_tau, x, y, inverse_t, a)
    return x3, y3, x5, y5, x7, y7


def first_slot(
    m2: Element,
    m3: Element,
    m7: Element,
    m8: Element,
    B: Element,
    x: Element,
    x_before: Element,
    a: int,
) -> _Slot:
    """Start adding (x, y), while the addition of (x_before, y_before) is half done.

    Takes the last slot's products. Gives the Y that they complete, and four pairs to multiply.
    """
    Y = m7 + m8
    A, C = Y + m2, m3
    Z = C**2
    return Y, {
        "m1": (x, Z),
        "m4": (A + B**2 + C if a else A + B**2, C),
        "m5": (x_before, Z),
        "m6": (A, C),
    }


def second_slot(
    m1: Element,
    m4: Element,
    m5: Element,
    m6: Element,
    A: Element,
    Z: Element,
    y: Element,
    x_before: Element,
    y_before: Element,
) -> _Slot:
    """Takes the first slot's products. Gives the X that they complete, and four more pairs."""
    X = A**2 + m4
    B = X + m1
    ZZ = Z**2
    return X, {
        "m3": (B, Z),
        "m2": (y, ZZ),
        "m7": (m5 + X, m6 + Z),
        "m8": (x_before + y_before, ZZ),
    }


def to_affine(X: Element, Y: Element, inverse: Element) -> tuple[Element, Element]:
    """López-Dahab coordinates stand for (X / Z, Y / Z^2)."""
    x = X * inverse
    y = Y * square(inverse)
    return x, y
