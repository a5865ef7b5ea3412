"""The textbook's group laws on points whose coordinates are symbols, and ways to store a point."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from curvescope.hdl.base.values import Element


@dataclass(frozen=True, eq=False)
class Weierstrass:
    """The curve y^2 + a1 xy = x^3 + a2 x^2 + ax + b, with the law of chords and tangents.

    Args:
        a: The coefficient of x.
        b: The constant term.
        a1: The coefficient of xy, which is 1 for a binary curve.
        a2: The coefficient of x^2, which is A for a Montgomery curve.

    Examples:
        >>> from curvescope.workbench.evidence.proofs import Weierstrass
        >>> Weierstrass(a=1, b=1).equation(0, 1)
        0
    """

    a: Element
    b: Element
    a1: Element = 0
    a2: Element = 0

    def equation(self, x: Element, y: Element) -> Element:
        return y * (y + self.a1 * x) - (((x + self.a2) * x + self.a) * x + self.b)

    def negative(self, P: Point) -> Point:
        return Point(self, P.x, -P.y - self.a1 * P.x)

    def sum(self, P: Point, Q: Point) -> Point:
        if P is Q:
            rise = 3 * P.x**2 + 2 * self.a2 * P.x + self.a - self.a1 * P.y
            slope = rise / (2 * P.y + self.a1 * P.x)
        else:
            slope = (Q.y - P.y) / (Q.x - P.x)
        x = slope * (slope + self.a1) - self.a2 - P.x - Q.x
        return -Point(self, x, P.y + slope * (x - P.x))


@dataclass(frozen=True, eq=False)
class Edwards:
    """The twisted Edwards curve ax^2 + y^2 = 1 + dx^2 y^2, with Edwards's law.

    Args:
        a: The coefficient of x^2.
        d: The coefficient of x^2 y^2.

    Examples:
        >>> from curvescope.workbench.evidence.proofs import Edwards
        >>> Edwards(a=-1, d=2).equation(0, 1)
        0
    """

    a: Element
    d: Element

    def equation(self, x: Element, y: Element) -> Element:
        return self.a * x**2 + y**2 - 1 - self.d * (x * y) ** 2

    def negative(self, P: Point) -> Point:
        return Point(self, -P.x, P.y)

    def sum(self, P: Point, Q: Point) -> Point:
        t = self.d * P.x * Q.x * P.y * Q.y
        x, y = P.x * Q.y + P.y * Q.x, P.y * Q.y - self.a * P.x * Q.x
        return Point(self, x / (1 + t), y / (1 - t))


class Scaled(NamedTuple):
    """Coordinates that matter only up to a factor, which each takes to the power of its weight."""

    values: tuple[Element, ...]
    weights: tuple[int, ...]


def projective(*values: Element) -> Scaled:
    """Coordinates that matter only up to a common factor, for a law's `let` and `expect`.

    Args:
        *values: The coordinates.

    Examples:
        >>> from curvescope.workbench.evidence.proofs import projective
        >>> projective(5, 1).weights
        (1, 1)
    """
    return Scaled(values, (1,) * len(values))


@dataclass(frozen=True, eq=False)
class Point:
    """An affine point. `P + P` takes the tangent, and any other sum the chord."""

    curve: Weierstrass | Edwards
    x: Element
    y: Element

    def __add__(self, other: Point) -> Point:
        return self.curve.sum(self, other)

    def __neg__(self) -> Point:
        return self.curve.negative(self)

    def __sub__(self, other: Point) -> Point:
        return self + -other

    @property
    def affine(self) -> tuple[Element, ...]:
        return self.x, self.y

    @property
    def projective(self) -> Scaled:
        return projective(self.x, self.y, 1)

    @property
    def extended(self) -> Scaled:
        return projective(self.x, self.y, 1, self.x * self.y)

    @property
    def x_only(self) -> Scaled:
        return projective(self.x, 1)

    @property
    def jacobian(self) -> Scaled:
        return Scaled((self.x, self.y, 1), (2, 3, 1))

    @property
    def lopez_dahab(self) -> Scaled:
        return Scaled((self.x, self.y, 1), (1, 2, 1))
