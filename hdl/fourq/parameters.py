"""FourQ's constants as plain ints."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from .. import generated
from ..design import Parameters, require_members
from ..integers import integer

FIELD_BITS = 127
P = 2**FIELD_BITS - 1
SCALAR_BITS = 256
SUBSCALAR_BITS = 64


@dataclass(frozen=True)
class FourQParameters:
    #: d, d2 = 2d, the ladder's a24 and the endomorphisms' coefficients, as (real, imaginary).
    coefficients: Mapping[str, tuple[int, int]]
    #: Four short vectors that represent the scalar 0. The last starts with an odd entry.
    basis: tuple[tuple[int, ...], ...]
    #: 2^256 times the first row of the inverse basis, rounded.
    rounding: tuple[int, ...]
    #: A lattice vector that makes all four sub-scalars positive.
    offset: tuple[int, ...]

    @classmethod
    def load(cls, parameters: Parameters | None = None) -> FourQParameters:
        """Read a parameter set, or without one the generated standard set."""
        values = generated.parameters("fourq", "fourq") if parameters is None else parameters
        require_members(values, (field.name for field in fields(cls)), "the FourQ")
        loaded = cls(
            coefficients={
                name: (integer(name, real, 0, P - 1), integer(name, imaginary, 0, P - 1))
                for name, (real, imaginary) in values["coefficients"].items()
            },
            basis=tuple(_vector("basis", row) for row in values["basis"]),
            rounding=_vector("rounding", values["rounding"]),
            offset=_vector("offset", values["offset"]),
        )
        if len(loaded.basis) != 4 or loaded.basis[3][0] % 2 == 0:
            raise ValueError("the basis needs four vectors, and the last must start odd")
        return loaded


def _vector(name: str, entries: Any) -> tuple[int, ...]:
    if len(entries) != 4:
        raise ValueError(f"{name} needs vectors of 4 entries, not {len(entries)}")
    return tuple(integer(name, entry) for entry in entries)
