"""A Kummer surface as plain ints."""

from __future__ import annotations

from dataclasses import dataclass
from math import gcd, prod

from .. import generated
from ..design import Parameters
from ..integers import integer
from .formulas import hadamard

MOST_BITS = 128
STANDARD = "gaudry-schost"
#: The same constants over a prime of no special form. The standard prime, 2^127 - 1, makes the
#: Montgomery constant 1, and synthesis then removes the multiplier's second stage.
GENERIC = "generic"


@dataclass(frozen=True)
class KummerParameters:
    p: int
    #: The squared theta constants (a, b, c, d), which are also the identity.
    theta: tuple[int, ...]

    @classmethod
    def load(cls, parameters: Parameters | None = None) -> KummerParameters:
        """Read a parameter set, or without one the generated standard set."""
        values = generated.parameters("kummer", STANDARD) if parameters is None else parameters
        if set(values) != {"p", "theta"}:
            found = ", ".join(map(str, values))[:80] or "nothing"
            raise ValueError(f"Kummer parameters are p and theta, not {found}")
        p = integer("p", values["p"], 5, 2**MOST_BITS - 1)
        if not isinstance(values["theta"], list | tuple) or len(values["theta"]) != 4:
            raise ValueError("theta must be a list of four constants")
        theta = tuple(integer("a theta constant", value) % p for value in values["theta"])
        if gcd(2 * prod(theta) * prod(hadamard(theta)), p) != 1:
            raise ValueError("2, the theta constants and their duals must be invertible modulo p")
        return cls(p, theta)

    def constants(self) -> dict[str, int]:
        """The formulas' constants, by the names of their parameters."""
        named = dict(zip("abcdABCD", [*self.theta, *hadamard(self.theta)], strict=True))
        inverses = {f"over_{name}": pow(value, -1, self.p) for name, value in named.items()}
        return dict(zip("abcd", self.theta, strict=True)) | inverses
