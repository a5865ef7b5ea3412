"""Genus-2 Kummer surfaces in squared theta coordinates, with Sage's Jacobians as the oracle."""

from .jacobian import Jacobian
from .montgomery import Montgomery, montgomery
from .named import GENERIC_PRIME, derive, toy
from .surface import KummerPoint, KummerSurface

__all__ = [
    "GENERIC_PRIME",
    "Jacobian",
    "KummerPoint",
    "KummerSurface",
    "Montgomery",
    "derive",
    "montgomery",
    "toy",
]
