"""A core beside a processor: its bus, its drivers and its FuseSoC file. See docs/systems.md."""

from .python_driver import driver
from .sheet import register_map, state_bits
from .simulated_bus import SimulatedBus

__all__ = ["SimulatedBus", "driver", "register_map", "state_bits"]
