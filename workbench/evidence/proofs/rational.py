"""Rational functions over a finite field, kept as products of powers of polynomials.

Sage's own have no factoring over large fields, and no exponent as large as an inversion's. Keeping
the factors that a formula multiplies also keeps sums small, and shows where a result vanishes.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from math import prod
from operator import index
from typing import NoReturn, SupportsIndex

from curvescope.hdl.base.values import Element

from .report import NotProved

#: Pairs (variable, exponent), sorted.
Monomial = tuple[tuple[str, int], ...]
Polynomial = dict[Monomial, Element]
#: A polynomial whose first coefficient is 1, and which is a variable or has none as a factor.
Factor = frozenset[tuple[Monomial, Element]]
MOST_PRODUCTS = 2_000_000


def _monomial_product(left: Monomial, right: Monomial) -> Monomial:
    powers = dict(left)
    for name, exponent in right:
        powers[name] = powers.get(name, 0) + exponent
    return tuple(sorted(power for power in powers.items() if power[1]))


def collected(terms: Iterable[tuple[Monomial, Element]]) -> Polynomial:
    total: Polynomial = {}
    for monomial, coefficient in terms:
        total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def times(left: Polynomial, right: Polynomial) -> Polynomial:
    if len(left) * len(right) > MOST_PRODUCTS:
        raise NotProved(f"a product has more than the limit of {MOST_PRODUCTS:,} terms")
    return collected(
        (_monomial_product(m, n), c * d) for m, c in left.items() for n, d in right.items()
    )


def _power(base: Polynomial, exponent: int) -> Polynomial:
    result = base
    for bit in f"{exponent:b}"[1:]:
        result = times(result, result)
        result = times(result, base) if bit == "1" else result
    return result


def remainder(polynomial: Polynomial, relation: Polynomial, variable: str) -> Polynomial:
    """Pseudo-division: a power of the relation's leading coefficient multiplies the dividend."""

    def degree(terms: Polynomial) -> int:
        return max((dict(monomial).get(variable, 0) for monomial in terms), default=0)

    def leading(terms: Polynomial, lowered: int) -> Polynomial:
        top = degree(terms)
        highest = (term for term in terms.items() if dict(term[0]).get(variable, 0) == top)
        return {_monomial_product(m, ((variable, -lowered),)): c for m, c in highest}

    least = degree(relation)
    while polynomial and degree(polynomial) >= least:
        kept = times(polynomial, leading(relation, least))
        taken = times(relation, leading(polynomial, least))
        polynomial = collected([*kept.items(), *((m, -c) for m, c in taken.items())])
    return polynomial


class Rational:
    """`scale` times the factors' powers. It cannot be compared, so no formula can branch on it."""

    def __init__(self, scale: Element, factors: Mapping[Factor, int] | None = None) -> None:
        self.scale = scale
        self.factors = {f: e for f, e in (factors or {}).items() if e and scale}

    @classmethod
    def variable(cls, field: Element, name: str) -> Rational:
        return cls.of(field, {((name, 1),): field(1)})

    @classmethod
    def of(cls, field: Element, polynomial: Polynomial) -> Rational:
        if not polynomial:
            return cls(field(0))
        powers = [dict(monomial) for monomial in polynomial]
        common = {name: min(each.get(name, 0) for each in powers) for name in powers[0]}
        out = tuple((name, -exponent) for name, exponent in common.items())
        terms = {_monomial_product(m, out): c for m, c in polynomial.items()}
        factors: dict[Factor, int]
        factors = {frozenset([(((name, 1),), field(1))]): e for name, e in common.items()}
        scale = terms[min(terms)]
        if len(terms) > 1:
            inverse = 1 / scale
            factors[frozenset((m, c * inverse) for m, c in terms.items())] = 1
        return cls(scale, factors)

    def _like(self, other: Element) -> Rational:
        if isinstance(other, Rational):
            return other
        field = self.scale.parent()
        if getattr(other, "parent", lambda: None)() is field:
            return Rational(other)
        return Rational(field(index(other)))

    def expanded(self, without: Mapping[Factor, int] | None = None) -> Polynomial:
        """It must be a polynomial, once it is divided by `without`."""
        powers = Counter(self.factors)
        powers.subtract(without or {})
        if min(powers.values(), default=0) < 0:
            raise NotProved("a division stands where a polynomial is needed")
        parts = sorted((_power(dict(f), e) for f, e in powers.items() if e), key=len)
        return reduce(times, parts, collected([((), self.scale)]))

    def __add__(self, given: Element) -> Rational:
        other = self._like(given)
        if not self.scale or not other.scale:
            return self if self.scale else other
        both = self.factors | other.factors
        common = {f: min(self.factors.get(f, 0), other.factors.get(f, 0)) for f in both}
        total = collected([*self.expanded(common).items(), *other.expanded(common).items()])
        return Rational.of(self.scale.parent(), total) * Rational(self.scale**0, common)

    def __mul__(self, given: Element) -> Rational:
        other = self._like(given)
        powers = Counter(self.factors)
        powers.update(other.factors)
        return Rational(self.scale * other.scale, powers)

    __radd__, __rmul__ = __add__, __mul__

    def __pow__(self, exponent: SupportsIndex) -> Rational:
        times = index(exponent)
        if times < 0 and not self.scale:
            raise NotProved("it divides by something that is always 0")
        return Rational(self.scale**times, {f: e * times for f, e in self.factors.items()})

    def __neg__(self) -> Rational:
        return Rational(-self.scale, self.factors)

    def __sub__(self, other: Element) -> Rational:
        return self + -self._like(other)

    def __rsub__(self, other: Element) -> Rational:
        return -self + other

    def __truediv__(self, other: Element) -> Rational:
        return self * self._like(other) ** -1

    def __rtruediv__(self, other: Element) -> Rational:
        return self**-1 * other

    def conjugate(self) -> Rational:
        """In GF(p^2), the conjugate of a variable x is a variable of its own, x~."""
        field = self.scale.parent()
        if field.degree() == 1:
            return self

        def mirrored(monomial: Monomial) -> Monomial:
            return tuple(sorted((n[:-1] if n[-1] == "~" else f"{n}~", e) for n, e in monomial))

        images = (
            Rational.of(field, {mirrored(m): c.conjugate() for m, c in factor}) ** exponent
            for factor, exponent in self.factors.items()
        )
        return prod(images, start=Rational(self.scale.conjugate()))

    def at(self, value: Callable[[str], Element]) -> Element:
        powers = (evaluated(factor, value) ** e for factor, e in self.factors.items())
        return prod(powers, start=self.scale)

    def __bool__(self) -> NoReturn:
        raise NotProved("a formula or a primitive looks at a value, so it is no polynomial")

    def __eq__(self, other: object) -> bool:
        return bool(self)


def evaluated(
    terms: Iterable[tuple[Monomial, Element]], value: Callable[[str], Element]
) -> Element:
    return sum(prod((value(name) ** e for name, e in m), start=c) for m, c in terms)
