"""Why a core can be trusted, and where it cannot: proofs, mutation, timing and power."""

from .claims import claims, unit_claim
from .constant_time import constant_time
from .mutation import mutate

__all__ = ["claims", "constant_time", "mutate", "unit_claim"]
