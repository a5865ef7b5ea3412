"""A Kummer surface as plain ints."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import lcm, prod

from curvescope.hdl.base.design import Parameters
from curvescope.hdl.base.integers import integer
from curvescope.hdl.base.parameter_checks import entries, prime, require_members

from .data import STORE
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
        values = STORE.parameters(STANDARD) if parameters is None else parameters
        require_members(values, ("p", "theta"), "the Kummer parameters")
        p = prime("p", values["p"], 5, 2**MOST_BITS - 1)
        given = entries("theta", values["theta"], 4)
        theta = a, b, c, d = tuple(integer("a theta constant", value) % p for value in given)
        if prod(theta) * prod(hadamard(theta)) % p == 0:
            raise ValueError("the theta constants and their duals must be invertible modulo p")
        if (a * d - b * c) * (a * c - b * d) * (a * b - c * d) % p == 0:
            raise ValueError("the surface degenerates: ad = bc, ac = bd or ab = cd modulo p")
        return cls(p, theta)

    def constants(self) -> dict[str, int]:
        """The formulas' constants, by the names of their parameters."""
        named = dict(zip("abcdABCD", [*self.theta, *hadamard(self.theta)], strict=True))
        inverses = {f"over_{name}": pow(value, -1, self.p) for name, value in named.items()}
        return dict(zip("abcd", self.theta, strict=True)) | inverses

    def short_constants(self) -> dict[str, int]:
        """The same projective points, with the reciprocals as short as whole numbers allow."""
        reciprocals = [*self._whole(self.theta), *self._whole(hadamard(self.theta))]
        names = [*"abcd", *(f"over_{name}" for name in "abcdABCD")]
        return dict(zip(names, [*self.theta, *reciprocals], strict=True))

    def _whole(self, point: Sequence[int]) -> list[int]:
        """(1/x : 1/y : 1/z : 1/t) with its denominators cleared, and at most two minus signs."""
        p = self.p
        nearest = [min(value % p, value % p - p, key=abs) for value in point]
        sign = -1 if sum(value < 0 for value in nearest) > 2 else 1
        return [sign * lcm(*nearest) // value % p for value in nearest]
