"""From a seed z to the two primes, the curve y^2 = x^3 + b, the tower and the twist."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from itertools import count

from gmpy2 import is_prime, isqrt, legendre, powmod

MOST_BITS = 1024


@dataclass(frozen=True)
class CurveFamily:
    """Polynomials in z. p is `numerator(z) / denominator`, and the curve has p + 1 - t points."""

    name: str
    numerator: Callable[[int], int]
    denominator: int
    r: Callable[[int], int]
    t: Callable[[int], int]
    published: Mapping[int, str]

    def p(self, z: int) -> int:
        return self.numerator(z) // self.denominator


BN = CurveFamily(
    "bn",
    numerator=lambda z: (((36 * z + 36) * z + 24) * z + 6) * z + 1,
    denominator=1,
    r=lambda z: (((36 * z + 36) * z + 18) * z + 6) * z + 1,
    t=lambda z: 6 * z * z + 1,
    published={
        0x44E992B44A6909F1: "BN254",
        -(2**62 + 2**55 + 1): "Fp254BNb",
        2**114 + 2**101 - 2**14 - 1: "BN462",
    },
)
BLS12 = CurveFamily(
    "bls12",
    numerator=lambda z: (z - 1) ** 2 * (z**4 - z * z + 1) + 3 * z,
    denominator=3,
    r=lambda z: z**4 - z * z + 1,
    t=lambda z: z + 1,
    published={-0xD201000000010000: "BLS12-381", 0x8508C00000000001: "BLS12-377"},
)
FAMILIES = {family.name: family for family in (BN, BLS12)}


@dataclass(frozen=True)
class PairingCurve:
    """y^2 = x^3 + b over GF(p), with a subgroup of prime order r.

    The tower is u^2 = `beta`, v^3 = xi[0] + xi[1] u, and w^2 = v. The second group lies on the
    twist over GF(p^2), which has b / xi in place of b if it is "D-type", and b xi if "M-type".
    """

    z: int
    p: int
    r: int
    b: int
    beta: int
    xi: tuple[int, int]
    twist: str

    def parameters(self) -> dict[str, object]:
        return asdict(self) | {"xi": list(self.xi)}


def derive(family: str, z: int) -> PairingCurve:
    """The curve of the family "bn" or "bls12" with this seed, and the least b, -beta and xi.

    Args:
        family: "bn" or "bls12".
        z: The seed.

    Returns:
        The primes `p` and `r`, the curve's `b`, the tower's `beta` and `xi`, and the `twist`.

    Raises:
        ValueError: The seed gives no two primes, or p has more than 1,024 bits.

    Examples:
        >>> from curvescope.reference import ate
        >>> ate.derive("bn", 1)
        PairingCurve(z=1, p=103, r=97, b=5, beta=-1, xi=(2, 1), twist='D-type')
    """
    if family not in FAMILIES:
        raise ValueError(f"the families are {' and '.join(FAMILIES)}, not {family!r}")
    polynomials, z = FAMILIES[family], operator.index(z)
    p, r = polynomials.p(z), polynomials.r(z)
    if p.bit_length() > MOST_BITS:
        raise ValueError(f"p may have at most {MOST_BITS} bits, not {p.bit_length()}")
    if polynomials.numerator(z) % polynomials.denominator:
        raise ValueError(f"z = {z} gives no whole number p: z must be 1 modulo 3")
    for name, value in {"r": r, "p": p}.items():
        if not is_prime(value):
            raise ValueError(f"z = {z} gives no curve, since {name} is not prime")
    return from_primes(z, p, r, polynomials.t(z))


def from_primes(z: int, p: int, r: int, t: int) -> PairingCurve:
    """The rest of `derive`, for a seed that is known to be good."""

    # No points are counted. A factor c in b multiplies the trace, modulo p, by this root of unity.
    def character(c: int) -> int:
        return int(powmod(c, (p - 1) // 6, p))

    y = int(isqrt((4 * p - t * t) // 3))
    # Of the six traces, y^2 = x^3 + 1 has the one that leaves it a point of order 6.
    traces = [sign * each for each in (t, (t + 3 * y) // 2, (t - 3 * y) // 2) for sign in (1, -1)]
    first = next(each for each in traces if (p + 1 - each) % 6 == 0)
    b = next(c for c in count(1) if (first * character(c) - t) % p == 0)

    beta = next(c for c in count(-1, -1) if legendre(c, p) < 0)
    # a + u is a square or a cube in GF(p^2) just if its norm is one in GF(p).
    a = next(a for a in count() if _generates(a * a - beta, p))
    twists = [(t * t - 2 * p + sign * 3 * t * y) // 2 for sign in (1, -1)]
    wanted = next(each for each in twists if (p * p + 1 - each) % r == 0)
    multiplies = (t * t * character(a * a - beta) - wanted) % p == 0
    return PairingCurve(z, p, r, b, beta, (a, 1), "M-type" if multiplies else "D-type")


def _generates(norm: int, p: int) -> bool:
    return bool(legendre(norm, p) < 0 and powmod(norm, (p - 1) // 3, p) != 1)
