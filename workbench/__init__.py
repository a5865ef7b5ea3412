"""The workbench: simulate a core, compare it with Sage, draw it, make vectors and synthesize."""

from .cores import Core, core, cores
from .errors import BuildError, Refused

__all__ = ["BuildError", "Core", "Refused", "core", "cores"]
