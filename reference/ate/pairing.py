"""The optimal ate pairing, from PARI's Tate pairing. No line function is written here."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import count
from typing import SupportsIndex

from sage.all import GF, ZZ, EllipticCurve, matrix, pari, vector

from curvescope.reference import towers
from curvescope.reference.values import Curve, Element, Point, Ring

from .curves import BN, PairingCurve

DEGREE = 12


class Pairing:
    """The fields and the two groups of a BN or BLS12 curve, and its pairing.

    `Fp2`, `Fp6` and `Fp12` are the tower, with the generators `u`, `v` and `w`. `P` generates the
    first group, on `E`, and `Q` the second, on `twist`. A call gives the reduced optimal ate
    pairing to the power `power`, as the usual fast final exponentiations do. `numbers`
    and `element` go between the tower's elements and their coefficients, and `flat` takes those to
    Sage's own GF(p^12). `lift` gives a point from its x.

    Args:
        curve: What `derive` gives.

    Examples:
        >>> from curvescope.reference.ate import derive
        >>> from curvescope.reference.ate.pairing import Pairing
        >>> e = Pairing(derive("bn", 1))
        >>> e(2 * e.P, 3 * e.Q) == e(e.P, e.Q) ** 6 != 1
        True
    """

    def __init__(self, curve: PairingCurve) -> None:
        self.curve, z, p = curve, curve.z, curve.p
        self.is_bn = p == BN.p(z)
        self.power = 2 * z * (6 * z * z + 3 * z + 1) if self.is_bn else 3
        self.Fp = GF(p, proof=False)
        self.Fp2 = towers.extension(self.Fp, "u", 2, self.Fp(curve.beta))
        self.xi = self.Fp2(list(curve.xi))
        self.Fp6 = towers.extension(self.Fp2, "v", 3, self.xi)
        self.Fp12 = towers.extension(self.Fp6, "w", 2, self.Fp6.gen())
        self.u, self.v, self.w = self.Fp2.gen(), self.Fp6.gen(), self.Fp12.gen()
        # PARI needs GF(p^12) in one step. w^6 = xi is a root of its own minimal polynomial.
        modulus = self.xi.minpoly()(self.Fp["x"].gen() ** 6)
        self._flat = GF((p, DEGREE), "w", modulus=modulus, proof=False, check_irreducible=False)
        self._u = (self._flat.gen() ** 6 - curve.xi[0]) / curve.xi[1]
        self._direction = 1 if curve.twist == "D-type" else -1
        self.E = EllipticCurve(self.Fp, [0, curve.b])
        self.twist = EllipticCurve(self.Fp2, [0, curve.b / self.xi**self._direction])
        self._trace = 6 * z * z + 1 if self.is_bn else z + 1
        #: The multiple of r whose digits in base p make the loop short.
        self._digits = (6 * z + 2, 1, -1, 1) if self.is_bn else (z, -1)
        self._cofactor = (p**DEGREE - 1) // curve.r

    @cached_property
    def P(self) -> Point:
        return self._generator(self.E, self.curve.p + 1 - self._trace, self.Fp(0))

    @cached_property
    def Q(self) -> Point:
        p, r, t = self.curve.p, self.curve.r, self._trace
        y = ZZ((4 * p - t * t) // 3).isqrt()
        orders = (p * p + 1 - (t * t - 2 * p + sign * 3 * t * y) // 2 for sign in (1, -1))
        return self._generator(self.twist, next(n for n in orders if n % r == 0), self.u)

    def _generator(self, curve: Curve, order: int, offset: Element) -> Point:
        points = (self.lift(curve, x + offset) for x in count())
        return next(filter(None, (order // self.curve.r * point for point in points)))

    def lift(self, curve: Curve, x: Element) -> Point:
        """The point with this x and the lesser y, or the neutral point if there is none."""
        both = curve.lift_x(x, all=True)
        return min(both, key=lambda point: self.numbers(point[1]), default=curve(0))

    def field(self, degree: int) -> Ring:
        return {1: self.Fp, 2: self.Fp2, 6: self.Fp6, 12: self.Fp12}[degree]

    def numbers(self, value: Element) -> list[int]:
        """An element's coefficients in GF(p), in the tower's order."""
        return towers.numbers(value)

    def element(self, numbers: Iterable[SupportsIndex]) -> Element:
        """The element with these 1, 2, 6 or 12 coefficients: the inverse of `numbers`."""
        flat = list(numbers)
        return towers.element(self.field(len(flat)), flat)

    def flat(self, numbers: Sequence[int]) -> Element:
        """The element with these coefficients, in Sage's own GF(p^12), which knows no tower."""
        return self._flat(list(vector(self.Fp, [*numbers, *[0] * DEGREE][:DEGREE]) * self._basis))

    def unflat(self, value: Element) -> list[int]:
        """The inverse of `flat`."""
        return list(map(int, vector(self.Fp, list(value)) * self._inverse_basis))

    @cached_property
    def _basis(self) -> Element:
        w = self._flat.gen()
        basis = [
            w**i * w ** (2 * j) * self._u**k for i in (0, 1) for j in (0, 1, 2) for k in (0, 1)
        ]
        return matrix(self.Fp, [list(each) for each in basis])

    @cached_property
    def _inverse_basis(self) -> Element:
        return self._basis.inverse()

    def __call__(self, P: Point, Q: Point) -> Element:
        return self.element(self.unflat(self.reduced(P, Q) ** (self.power % self.curve.r)))

    def tate(self, P: Point, Q: Point, *, swapped: bool = False) -> Element:
        """The reduced Tate pairing whose loop runs over P, or if `swapped` over Q. It is `flat`."""
        if not (P and Q):
            return self._flat(1)
        scale = self._flat.gen() ** self._direction
        untwisted = [self.flat(self.numbers(c)) * scale**k for c, k in zip(Q, (2, 3), strict=False)]
        points = [[self._flat(c) for c in P.xy()], untwisted][:: -1 if swapped else 1]
        curve = pari.ellinit([0, self._flat(self.curve.b)], self._flat.gen())
        return self._flat(curve.elltatepairing(*points, self.curve.r)) ** self._cofactor

    def reduced(self, P: Point, Q: Point) -> Element:
        """The reduced optimal ate pairing itself, which is a fixed power of Tate's. It is `flat`.

        With m r = sum c_i p^i, Miller's function for m r splits into those for each c_i, which
        make the optimal pairing, and those for p^i, which are powers of Tate's again.
        """
        p, r = self.curve.p, self.curve.r
        m = sum(c * p**i for i, c in enumerate(self._digits)) // r
        slope = sum(i * c * p ** (i - 1) for i, c in enumerate(self._digits) if i)
        exponent = (m - self._cofactor * slope * pow(DEGREE * p ** (DEGREE - 1), -1, r)) % r
        return self.tate(P, Q, swapped=True) ** exponent

    def miller_class(self, value: Element) -> Element:
        """The one r-th root of unity that the final exponentiation cannot tell from `value`."""
        return value ** (self._cofactor * pow(self._cofactor, -1, self.curve.r))

    def miller(self, P: Point, Q: Point) -> Element:
        """The `miller_class` of the optimal Miller loop's value."""
        return self.reduced(P, Q) ** pow(self._cofactor, -1, self.curve.r)
