"""Mutation: plant faults in a core, count those that vectors catch, and settle the others."""

from .campaign import MOST_FAULTS, mutate
from .outcome import Mutant, Mutation

__all__ = ["MOST_FAULTS", "Mutant", "Mutation", "mutate"]
