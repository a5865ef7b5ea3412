"""Koblitz curves: Frobenius, the group order, scalar reduction and tau-adic expansions."""

from .curve import KoblitzCurve, derive
from .exceptional import ExceptionalAddition
from .ring import TauRing

__all__ = ["ExceptionalAddition", "KoblitzCurve", "TauRing", "derive"]
