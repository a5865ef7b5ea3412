"""A finite field as an extension of another, which keeps its coefficients in that other."""

from collections.abc import Sequence
from functools import cache
from typing import SupportsIndex

from sage.all import GF
from sage.rings.finite_rings.integer_mod import IntegerMod_abstract
from sage.rings.polynomial.polynomial_quotient_ring import PolynomialQuotientRing_generic
from sage.rings.polynomial.polynomial_quotient_ring_element import PolynomialQuotientRingElement

from curvescope.reference.values import Element, Ring


class _Element(PolynomialQuotientRingElement):
    def __invert__(self) -> Element:
        """Sage 10.9 asks Singular, which fails over GF(p^2) for a small p."""
        if not self:
            raise ZeroDivisionError("0 has no inverse")
        return self if self.is_one() else self ** (self.parent().cardinality() - 2)


class _Extension(PolynomialQuotientRing_generic):
    Element = _Element

    def is_field(self, proof: bool = True) -> bool:
        """The modulus is known to be irreducible, and Sage would take minutes to see that."""
        return True

    is_integral_domain = is_field

    def fraction_field(self) -> Ring:
        return self


@cache
def extension(field: Ring, generator: str, degree: int, non_residue: Element) -> Ring:
    """`field`[g] / (g^degree - non_residue). Sage's `quotient` would factor the modulus first."""
    ring = field[generator]
    modulus = ring.gen() ** degree - non_residue
    if isinstance(non_residue, IntegerMod_abstract) and non_residue.parent() == field:
        return GF((field.order(), degree), generator, modulus=modulus, proof=False)
    return _Extension(ring, modulus, (generator,))


def numbers(value: Element) -> list[int]:
    """An element's coefficients in GF(p), in the tower's order."""
    if isinstance(value, IntegerMod_abstract):
        return [int(value)]
    return [number for coefficient in value.list() for number in numbers(coefficient)]


def element(field: Ring, flat: Sequence[SupportsIndex]) -> Element:
    """The inverse of `numbers`."""
    if len(flat) == 1:
        return field(flat[0])
    size = len(flat) // field.degree()
    parts = (flat[low : low + size] for low in range(0, len(flat), size))
    return field([element(field.base_ring(), part) for part in parts])
