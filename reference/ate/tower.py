"""A finite field as an extension of another, which keeps its coefficients in that other."""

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


def extension(field: Ring, generator: str, degree: int, non_residue: Element) -> Ring:
    """`field`[g] / (g^degree - non_residue). Sage's `quotient` would factor the modulus first."""
    ring = field[generator]
    return _Extension(ring, ring.gen() ** degree - non_residue, (generator,))
