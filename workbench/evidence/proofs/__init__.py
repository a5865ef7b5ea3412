"""Proofs for all inputs, from the group law down to the gates."""

from .chain import prove
from .curves import Edwards, Weierstrass, projective
from .rtl import prove_rtl

__all__ = ["Edwards", "Weierstrass", "projective", "prove", "prove_rtl"]
