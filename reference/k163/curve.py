"""A Koblitz curve from its definition: the degree m and the coefficient a."""

from __future__ import annotations

import operator
from functools import cache, cached_property
from itertools import count
from random import Random

from sage.all import GF, ZZ, EllipticCurve

from curvescope.reference.binary.standards import STANDARDS
from curvescope.reference.values import Element, Integer, Point

from . import exceptional
from .ring import TauRing

DEGREES = range(5, 572)
REDUCTIONS = ("none", "delta", "tau^m - 1", "lazy")


class KoblitzCurve:
    """y^2 + x y = x^3 + a x^2 + 1 over GF(2^m), of order `cofactor` times the prime `n`.

    The field's polynomial is the first of least weight, as in the standards.
    """

    def __init__(self, m: int, a: int) -> None:
        self.m, self.a, self.mu = ZZ(m), ZZ(a), ZZ(2 * a - 1)
        self.ring = _ring(2 * a - 1)
        self.tau = self.ring.tau
        self.order, self.cofactor = order(m, a), order(1, a)
        self.n = self.order // self.cofactor
        self.field = GF(2**m, "z", modulus=GF(2)["x"].irreducible_element(m, "minimal_weight"))
        self.polynomial = ZZ([ZZ(bit) for bit in self.field.modulus()], 2)
        self.E = EllipticCurve(self.field, [1, a, 0, 0, 1])
        #: It has norm n, and sends the whole subgroup to infinity.
        self.delta = (self.tau**m - 1) / (self.tau - 1)
        delta0, delta1 = self.ring.pair(self.delta)
        #: On the subgroup, tau is multiplication by this: the value that makes delta 0 modulo n.
        self.eigenvalue = ZZ(-delta0) / delta1 % self.n

    @cached_property
    def G(self) -> Point:
        """NIST's generator on its five curves; elsewhere, one from the least x that gives one."""
        if (standard := STANDARDS.get(f"K-{self.m}")) and standard.a == self.a:
            return self.point(int(standard.x, 16), int(standard.y, 16))
        return next(filter(None, map(self._in_subgroup_from, count(2))))

    def _in_subgroup_from(self, bits: int) -> Point:
        points = self.E.lift_x(self.field.from_integer(bits), all=True)
        return points and self.cofactor * min(points, key=lambda P: P.y().to_integer())

    def random_point(self, random: Random) -> Point:
        """A point of order n that depends on the state of `random` alone."""
        attempts = (self._in_subgroup_from(random.getrandbits(self.m)) for _ in count())
        return next(filter(None, attempts))

    def point(self, x: int, y: int) -> Point:
        """The point whose coordinates have these bits."""
        return self.E(self.field.from_integer(x), self.field.from_integer(y))

    def frobenius(self, P: Point, times: int = 1) -> Point:
        return self.E([coordinate ** (2**times) for coordinate in P])

    def in_subgroup(self, P: Point) -> bool:
        if self.cofactor == 2 and P:
            # The subgroup is then the doubles, and a point is a double just if Tr(x) = Tr(a).
            return bool((P.x() + self.a).trace() == 0)
        return bool((self.n * P).is_zero())

    def scalar(self, r: Element) -> Integer:
        """The integer below n that acts on the subgroup as the element `r` of Z[tau] does."""
        r0, r1 = self.ring.pair(r)
        return (r0 + r1 * self.eigenvalue) % self.n

    def reduce(self, k: Integer, method: str = "lazy") -> Element:
        """An element of Z[tau] that acts as k. "delta" holds in the subgroup only."""
        if method not in REDUCTIONS:
            raise ValueError(f"the reductions are {', '.join(REDUCTIONS)}, not {method!r}")
        if method == "none":
            return self.ring.field(k)
        if method == "lazy":
            return self.ring.fold(k, self.m)
        return self.ring.remainder(k, self.delta if method == "delta" else self.tau**self.m - 1)

    def digits(self, k: Integer) -> list[int]:
        """The width-4 digits that the processor uses for k, lowest first."""
        return exceptional.digits(self, k, self.detour)

    def exceptions(self, *, left_to_right: bool = False) -> list[exceptional.ExceptionalAddition]:
        """Every exceptional addition of any k below 2^m, after the lazy reduction alone."""
        return list(exceptional.search(self, left_to_right))

    @cached_property
    def detour(self) -> exceptional.Detour:
        """How the processor avoids those exceptional additions that would spoil a result."""
        return exceptional.find_detour(self)

    def parameters(self) -> dict[str, object]:
        return {
            "polynomial": int(self.polynomial),
            "a": int(self.a),
            "detour": self.detour.multiple,
            "detour_words": list(self.detour.words),
        }

    def __repr__(self) -> str:
        equation = f"y^2 + xy = x^3{' + x^2' * self.a} + 1"
        return f"K-{self.m}: {equation} over GF(2^{self.m}), of order {self.cofactor} * {self.n}"


_ring = cache(TauRing)
_curve = cache(KoblitzCurve)


def order(m: int, a: int) -> Integer:
    """The number of points over GF(2^m), by the Lucas sequence of the Frobenius map."""
    ring = _ring(2 * a - 1)
    return 2**m + 1 - ring.lucas(2, ring.mu, m)


def _has_prime_subgroup(m: int, a: int) -> bool:
    return bool(ZZ(m).is_prime() and (order(m, a) // order(1, a)).is_pseudoprime())


def derive(m: int = 163, a: int | None = None) -> KoblitzCurve:
    """The Koblitz curve y^2 + xy = x^3 + a x^2 + 1 over GF(2^m).

    `derive(163)`, 233, 283, 409 and 571 are NIST's curves, with NIST's generators.

    Args:
        m: The field's degree.
        a: 0 or 1. By default it is the first for which the subgroup's order n is prime.

    Returns:
        The curve, with its generator `G` of order `n`. `core` takes it, and `parameters()` gives
        its constants as plain ints.

    Raises:
        ValueError: If the degree is out of range or gives no prime n. The message lists those that
            do.
        TypeError: If an argument is no integer.

    Examples:
        >>> from curvescope.reference.k163 import derive
        >>> curve = derive(13)
        >>> curve.cofactor, curve.n
        (4, 2003)
    """
    m, choices = operator.index(m), (0, 1) if a is None else (operator.index(a),)
    if m not in DEGREES:
        raise ValueError(f"the degree must be from {DEGREES[0]} to {DEGREES[-1]}, not {m}")
    if not set(choices) <= {0, 1}:
        raise ValueError(f"a Koblitz curve has a = 0 or 1, not {a}")
    for choice in choices:
        if _has_prime_subgroup(m, choice):
            return _curve(m, choice)
    usable = [str(d) for d in DEGREES if any(_has_prime_subgroup(d, each) for each in choices)]
    raise ValueError(
        f"the order over GF(2^{m}) is not {' or '.join(str(order(1, c)) for c in choices)} "
        f"times a prime; the degrees where it is are {', '.join(usable)}"
    )
