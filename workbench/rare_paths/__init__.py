"""Counters for the paths that random tests miss, as conditions on the simulated RTL's signals.

Each family's module has `paths(core)`. docs/vectors.md describes them.
"""

from .counting import Coverage, count, paths_of
from .path import RarePath, Strobe, Tap

__all__ = ["Coverage", "RarePath", "Strobe", "Tap", "count", "paths_of"]
