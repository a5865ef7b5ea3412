"""FourQ (Costello and Longa): the curve, its two endomorphisms and the scalar decomposition."""

from .curve import FourQ, derive
from .encoding import decode, encode
from .lattice import Decomposition, recode

__all__ = ["Decomposition", "FourQ", "decode", "derive", "encode", "recode"]
