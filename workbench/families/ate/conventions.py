"""How another library's pairing differs from ours: by a power, a conjugate, or its order of words.

Each relation that is named does hold, for the case in hand.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from curvescope.reference.ate.pairing import DEGREE, Pairing
from curvescope.reference.values import Element, Point

#: Reads an element from its coefficients as some library lists them.
_Reader = Callable[[Sequence[int]], Element]
#: For each order, the power of w that each coefficient in GF(p^2) goes with.
_POWERS: dict[int, dict[str, tuple[int, ...]]] = {
    2: {"": (0,)},
    6: {"": (0, 2, 4)},
    12: {
        "": (0, 2, 4, 1, 3, 5),
        "in the order 1, w, w^2, ..., w^5": (0, 1, 2, 3, 4, 5),
        "in the order of the tower over GF(p^4)": (0, 3, 1, 4, 2, 5),
    },
}


def _readers(e: Pairing, degree: int) -> Iterator[tuple[str, _Reader]]:
    """Ours first, with no words."""
    u, w = e.flat([0, 1]), e.flat([0] * 6 + [1])

    def read(basis: list[Element], numbers: Sequence[int]) -> Element:
        return sum(number * each for number, each in zip(numbers, basis, strict=True))

    for order, powers in _POWERS.get(degree, {}).items():
        ways = {
            "": [w**i * u**k for i in powers for k in (0, 1)],
            "with that of u first in each pair": [w**i * u**k for i in powers for k in (1, 0)],
            "from the highest down": [w**i * u**k for i in powers[::-1] for k in (1, 0)],
            "from the highest pair down": [w**i * u**k for i in powers[::-1] for k in (0, 1)],
        }
        for way, basis in ways.items():
            words = ", ".join(filter(None, [order, way]))
            yield words and f"the coefficients are listed {words}", partial(read, basis)
    if degree == DEGREE:
        plain = "the coefficients are those of 1, w, ..., w^11 over GF(p), with no tower"
        yield plain, partial(read, [w**i for i in range(DEGREE)])


def _first(e: Pairing, got: Sequence[int], explain: Callable[[_Reader], str | None]) -> str:
    """`explain` gives None for no relation, and "" for the right value."""
    for order, read in _readers(e, len(got)) if max(got, default=0) < e.curve.p else ():
        if (relation := explain(read)) is not None and (relation or order):
            return "; ".join(filter(None, [relation, order]))
    return ""


def of_pairing(e: Pairing, P: Point, Q: Point, got: Sequence[int]) -> str:
    if len(got) != DEGREE:
        return ""
    z, reduced = e.curve.z, e.reduced(P, Q)
    ours = "2z(6z^2 + 3z + 1)" if e.is_bn else "3"
    powers = {"1": 1, "2": 2, "3": 3, "2z(6z^2 + 3z + 1)": 2 * z * (6 * z * z + 3 * z + 1)}
    known = {
        "": reduced**e.power,
        **{
            f"the reduced optimal ate pairing to the power {name}, and not {ours}": reduced**power
            for name, power in powers.items()
        },
        "the reduced Tate pairing of P and Q, a fixed power of the right value": e.tate(P, Q),
        "the reduced Tate pairing of Q and P, a fixed power of the right value": e.tate(
            P, Q, swapped=True
        ),
    }
    miller = e.miller(P, Q)

    def explain(read: _Reader) -> str | None:
        value = read(got)
        for name, each in known.items():
            if value == each:
                return name
            if value * each == 1:
                return f"the conjugate of {name}" if name else "the conjugate"
        if e.miller_class(value) == miller:
            return "a Miller value: the final exponentiation is missing"
        return None

    return _first(e, got, explain)


def of_miller_value(e: Pairing, expected: Sequence[int], got: Sequence[int]) -> str:
    right = e.flat(expected)

    def explain(read: _Reader) -> str | None:
        value = e.miller_class(read(got))
        return "" if value == right else "the conjugate" if value * right == 1 else None

    return _first(e, got, explain) if len(got) == DEGREE else ""


def of_arithmetic(
    e: Pairing, compute: Callable[..., Element], operands: list[list[int]], got: Sequence[int]
) -> str:
    right = compute(*map(e.flat, operands))

    def explain(read: _Reader) -> str | None:
        if read(got) == right:
            return ""
        is_right = read(got) == compute(*map(read, operands))
        return "the operands are read as the result is written" if is_right else None

    return _first(e, got, explain) if len(got) == len(operands[0]) else ""
