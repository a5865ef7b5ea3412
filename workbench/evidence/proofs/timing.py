"""When a unit may start: what the ROM's proof checks, and the unit's proof may rely on."""

from typing import NamedTuple

from curvescope.hdl.microcode import Unit


class Occupancy(NamedTuple):
    """Bit i says that the unit's inside, or its result, is taken i cycles from now."""

    inside: int = 0
    result: int = 0

    @classmethod
    def of(cls, unit: Unit, operation: str, words: int) -> "Occupancy":
        inside = 2**words - 1
        for offset, cycles in unit.reservations_of(operation):
            inside |= 2**cycles - 1 << offset
        return cls(inside, 2**words - 1 << unit.latency_of(operation))

    def meets(self, other: "Occupancy") -> bool:
        return bool(self.inside & other.inside or self.result & other.result)

    def joined(self, other: "Occupancy") -> "Occupancy":
        return Occupancy(self.inside | other.inside, self.result | other.result)

    def later(self, cycles: int) -> "Occupancy":
        return Occupancy(self.inside >> cycles, self.result >> cycles)
