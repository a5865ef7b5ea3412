"""The constants of FourQ, or of its curve over another field, as plain ints."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import cast

from curvescope.hdl.base.design import Parameters
from curvescope.hdl.base.integers import integer
from curvescope.hdl.base.parameter_checks import entries, prime, require_members

from . import soundness
from .data import STORE

FIELD_BITS = 127
P = 2**FIELD_BITS - 1
MOST_BITS = 256
MEMBERS = ("coefficients", "basis", "rounding", "offset")
#: What a set for another field has too. They come together or not at all.
OTHER_FIELD = ("p", "n", "h", "generator", "subscalar_bits")


@dataclass(frozen=True)
class FourQParameters:
    #: d, d2 = 2d, the ladder's a24 and the endomorphisms' coefficients, as (real, imaginary).
    coefficients: Mapping[str, tuple[int, int]]
    #: Four short vectors that represent the scalar 0. The last starts with an odd entry.
    basis: tuple[tuple[int, ...], ...]
    #: 2^scalar_bits times the first row of the inverse basis, rounded.
    rounding: tuple[int, ...]
    #: A lattice vector that makes all four sub-scalars positive.
    offset: tuple[int, ...]
    p: int = P
    cofactor: int = 392
    subscalar_bits: int = 64

    @property
    def field_bits(self) -> int:
        return self.p.bit_length()

    @property
    def scalar_bits(self) -> int:
        return 2 * self.field_bits + 2

    @property
    def columns(self) -> int:
        """The digits of a recoded scalar."""
        return self.subscalar_bits + 1

    @property
    def twist(self) -> bool:
        """8 divides the curve's order, and never its twist's."""
        return self.cofactor % 8 != 0

    @property
    def shape(self) -> tuple[int, int, int, bool]:
        """All that the program depends on."""
        return self.p, self.cofactor, self.subscalar_bits, self.twist

    @classmethod
    def load(cls, parameters: Parameters | None = None) -> FourQParameters:
        """Read a parameter set, or without one the generated standard set."""
        standard = STORE.parameters("fourq")
        values = standard if parameters is None else parameters
        require_members(values, MEMBERS, "the FourQ parameters", optional=OTHER_FIELD)
        missing = [name for name in OTHER_FIELD if name not in values]
        if 0 < len(missing) < len(OTHER_FIELD):
            raise ValueError(
                f"a FourQ set for another field lacks {', '.join(missing)}: "
                "derive(p) and `curvescope search --family fourq` give whole sets"
            )
        p = P if missing else prime("p", values["p"], 7, 2**MOST_BITS)
        known = cast("Mapping[str, object]", standard["coefficients"])
        coefficients = require_members(values["coefficients"], known, "FourQ's coefficients")
        loaded = cls(
            coefficients={name: _pair(name, pair, p) for name, pair in coefficients.items()},
            basis=tuple(_vector("basis", row) for row in entries("basis", values["basis"], 4)),
            rounding=_vector("rounding", values["rounding"]),
            offset=_vector("offset", values["offset"]),
            p=p,
        )
        if loaded.basis[3][0] % 2 == 0:
            raise ValueError("the last vector of the basis must start odd")
        if not missing:
            return loaded._over_another_field(values)
        for name in ("d", "d2", "a24"):
            if loaded.coefficients[name] != _pair(name, known[name], p):
                raise ValueError(
                    f"a set without p is for FourQ itself, so {name} must be as derive() gives it"
                )
        return loaded

    def _over_another_field(self, values: Parameters) -> FourQParameters:
        whole = replace(
            self,
            cofactor=integer("h", values["h"], 4, self.p**2),
            subscalar_bits=integer("subscalar_bits", values["subscalar_bits"], 2, self.scalar_bits),
        )
        x, y = (_pair("generator", c, self.p) for c in entries("generator", values["generator"], 2))
        soundness.require(whole, prime("n", values["n"], 3, self.p**2), x, y)
        return whole


def _pair(name: str, halves: object, p: int) -> tuple[int, int]:
    real, imaginary = (integer(name, half, 0, p - 1) for half in entries(name, halves, 2))
    return real, imaginary


def _vector(name: str, vector: object) -> tuple[int, ...]:
    return tuple(integer(name, entry) for entry in entries(f"a vector of {name}", vector, 4))
