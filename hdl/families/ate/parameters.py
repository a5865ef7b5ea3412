"""A BN or BLS12 curve as plain ints, with its tower."""

from __future__ import annotations

from dataclasses import dataclass
from math import isqrt

from curvescope.hdl.base.design import Parameters
from curvescope.hdl.base.integers import brief, integer
from curvescope.hdl.base.parameter_checks import entries, prime, require_members
from curvescope.hdl.microcode import Extension

from .data import STORES

MOST_BITS = 1024
#: For each family, the sets that are cores of their own. The first is the standard one.
NAMED = {"bn": ("bn254", "bn-toy"), "bls12": ("bls12-381", "bls12-toy")}
TWISTS = ("D-type", "M-type")


@dataclass(frozen=True)
class AteParameters:
    """y^2 = x^3 + b over GF(p), and the tower u^2 = beta, v^3 = xi[0] + xi[1] u, w^2 = v."""

    family: str
    z: int
    p: int
    r: int
    b: int
    beta: int
    xi: tuple[int, int]
    twist: str

    @classmethod
    def load(
        cls, family: str, parameters: Parameters | None = None, name: str = ""
    ) -> AteParameters:
        """Check a parameter set. Without one, read the set `name`, or the family's standard one."""
        if parameters is None:
            named = NAMED[family]
            parameters = STORES[family].parameters(name if name in named else named[0])
        members = ("z", "p", "r", "b", "beta", "xi", "twist")
        require_members(parameters, members, f"the parameters of a {family.upper()} curve")
        p = prime("p", parameters["p"], 7, 2**MOST_BITS - 1)
        r = prime("r", parameters["r"], 5, p)
        z, b, beta = (integer(each, parameters[each], -p, p) for each in ("z", "b", "beta"))
        xi = [integer("xi", each, -p, p) for each in entries("xi", parameters["xi"], 2)]
        if (twist := parameters["twist"]) not in TWISTS:
            raise ValueError(f"the twist must be {' or '.join(TWISTS)}, not {brief(twist)}")
        curve = cls(family, z, p, r, b, beta, (xi[0], xi[1]), str(twist))
        curve._check()
        return curve

    def _check(self) -> None:
        z, p, r, t = self.z, self.p, self.r, self.trace
        if self.family == "bn":
            follows = r == 36 * z**4 + 36 * z**3 + 18 * z**2 + 6 * z + 1 == p + 1 - t
        else:
            follows = r == z**4 - z**2 + 1 and 3 * (p - z) == (z - 1) ** 2 * r
        if not follows:
            raise ValueError(
                f"p and r are not those of the {self.family.upper()} curve with this z"
            )
        if (p**12 - 1) // r % r == 0 or any(pow(p, k, r) == 1 for k in (4, 6)):
            raise ValueError("this seed is so small that its pairing is degenerate")
        if not self.Fp2.is_field(p):
            raise ValueError("beta is a square modulo p, so u^2 = beta makes no field")
        if not self.Fp12.is_field(p):
            raise ValueError("xi is a square or a cube in GF(p^2), so w^6 = xi makes no field")
        # A factor c in b multiplies the trace, modulo p, by c^((p - 1) / 6).
        y = isqrt((4 * p - t * t) // 3)
        traces = [s * each for each in (t, (t + 3 * y) // 2, (t - 3 * y) // 2) for s in (1, -1)]
        of_one = next(each for each in traces if (p + 1 - each) % 6 == 0)
        if (of_one * pow(self.b, (p - 1) // 6, p) - t) % p:
            raise ValueError("y^2 = x^3 + b has the wrong number of points for this b")
        root, _ = self.Fp2.power(self.twisting, (p * p - 1) // 6, p)
        twists = ((t * t - 2 * p + sign * 3 * t * y) // 2 for sign in (1, -1))
        if not any((p * p + 1 - each) % r == (t * t * root - each) % p == 0 for each in twists):
            raise ValueError(f"the {self.twist} twist has no subgroup of order r: take the other")

    @property
    def trace(self) -> int:
        return 6 * self.z**2 + 1 if self.family == "bn" else self.z + 1

    @property
    def loop(self) -> int:
        """The multiple of Q that Miller's loop computes."""
        return 6 * self.z + 2 if self.family == "bn" else self.z

    @property
    def Fp2(self) -> Extension:
        return Extension("u", 2, self.beta)

    @property
    def Fp6(self) -> Extension:
        return Extension("v", 3, self.xi, over=self.Fp2)

    @property
    def Fp12(self) -> Extension:
        return Extension("w", 2, "v", over=self.Fp6)

    @property
    def twisting(self) -> tuple[int, ...]:
        """The factor between b and the twist's own: xi, or its inverse."""
        return self.Fp2.power(self.xi, 1 if self.twist == "M-type" else self.p**2 - 2, self.p)

    def constants(self) -> dict[str, int]:
        """The elements of GF(p^2) that the formulas read."""
        p, field = self.p, self.Fp2
        gamma = field.power(self.xi, (p - 1) // 6, p)
        delta = field.power(self.twisting, -((p - 1) // 6) % (p * p - 1), p)
        values = {
            "b3": field.multiply((3 * self.b, 0), self.twisting, p),
            **{f"gamma{i}": field.power(gamma, i, p) for i in range(1, 6)},
            **{f"delta{i}": field.power(delta, i, p) for i in (2, 3)},
        }
        return {
            k: v for name, each in values.items() for k, v in field.constant(name, each).items()
        }
