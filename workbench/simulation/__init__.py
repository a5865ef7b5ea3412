"""Simulation: two engines, one test bench, and a cursor that moves both ways."""

from .profile import Profile
from .simulation import Simulation
from .timeline import Call
from .trace import Trace

__all__ = ["Call", "Profile", "Simulation", "Trace"]
