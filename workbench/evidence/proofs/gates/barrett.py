"""The proof of a `BarrettMultiplier`, split into lemmas at its named signals.

Its sums wrap around on purpose, so each lemma holds modulo a power of two. The unit's names and
constants only say where to look: every step is proved on the netlist.
"""

from collections.abc import Mapping, Sequence

from curvescope.hdl.units.barrett import BarrettMultiplier

from ..report import NotProved
from .arithmetic import Question
from .circuit import FALSE, Bits, Circuit
from .lemmas import congruence_fails
from .rewriting import Rewriter, number, product, terms_of


class BarrettOutline:
    def __init__(self, unit: BarrettMultiplier) -> None:
        self._barrett = barrett = unit.barrett
        arrival, (first, second) = unit.latency - barrett.latency, barrett.stages
        vectors = 1 + -(-unit.tiling.digit // unit.tiling.limb)
        self._collected = [f"collected{index}" for index in range(1 + vectors)]
        #: The cycle in which each signal belongs to the operation.
        cycles = dict.fromkeys(self._collected, arrival - 2) | {
            "reducer.x": arrival,
            "reducer.times_mu_words": arrival + first,
            "reducer.times_mu_overflow": arrival + first,
            "reducer.quotient": arrival + first + 2,
            "reducer.rest_words": arrival + first + 2 + second,
            "reducer.rest_overflow": arrival + first + 2 + second,
        }
        self.signals = {name: (name, cycle) for name, cycle in cycles.items()}

    def prove(self, question: Question, seen: Mapping[str, Bits]) -> str:
        circuit, specification = question.circuit, question.specification
        p, guard = specification.field.modulus, self._barrett.guard
        x, quotient = seen["reducer.x"], seen["reducer.quotient"]
        estimate = [seen[f"reducer.times_mu_{part}"] for part in ("words", "overflow")]
        rest = [seen[f"reducer.rest_{part}"] for part in ("words", "overflow")]
        low, *high = (seen[name] for name in self._collected)
        largest = specification.operands[0] * specification.operands[-1]
        if specification.polynomial != (((1, 1), 1),) or largest >> len(x) or x[: len(low)] != low:
            raise NotProved("it is no plain product that fits Barrett's reducer")

        # x is the product.
        _require_sum(circuit, x[len(low) :], high, 0, "the product's high half")
        terms = [*number(low), *(term for row in high for term in number(row, 2 ** len(low)))]
        terms += product(number(question.operands[0], -1), number(question.operands[1]))
        Rewriter(circuit, 2 ** len(x)).require_zero(terms)

        # The quotient is floor(Q / 2^guard) modulo 2^width, for a linear form Q in the bits of x.
        width, weights, offset = len(quotient), self._weights(len(x)), self._barrett.rounding
        _require_sum(circuit, quotient, estimate, guard, "the quotient")
        terms = [*number(estimate[0], -1), *number(estimate[1], -1), ((), offset)]
        terms += [term for pair in zip(x, weights, strict=True) for term in terms_of(*pair)]
        Rewriter(circuit, 2 ** (width + guard)).require_zero(terms)

        # The rest is x - p floor(Q / 2^guard) modulo 2^width, and that number lies in [0, 3p).
        terms = [*number(rest[0]), *number(rest[1]), *number(x, -1), *number(quotient, p)]
        Rewriter(circuit, 2**width).require_zero(terms)
        scaled = [(1 << index + guard) - p * weight for index, weight in enumerate(weights)]
        least = -_greatest([-each for each in scaled], largest) - p * offset
        most = _greatest(scaled, largest) - p * offset + p * (2**guard - 1) >> guard
        if least < 0 or most >> width:
            raise NotProved("the estimate of the quotient was not shown to be near enough")

        remainder = circuit.arithmetic("sum", rest, width)
        places, limits = _places(rest), [(remainder, most)]
        bound = specification.largest
        if (
            congruence_fails(circuit, question.result, remainder, p, bound, places, limits)
            is not None
        ):
            raise NotProved("its last steps do not reduce every remainder that may arise")
        return "rewriting and decision diagrams, in seven lemmas"

    def _weights(self, bits: int) -> list[int]:
        barrett = self._barrett
        places = (index - (barrett.bits - 1) for index in range(bits))
        return [
            sum(sign << at + shift for sign, shift in barrett.copies if min(at, at + shift) >= 0)
            for at in places
        ]


def _places(rows: Sequence[Bits]) -> dict[int, int]:
    return {bit >> 1: index for row in rows for index, bit in enumerate(row) if bit > 1}


def _require_sum(circuit: Circuit, bits: Bits, rows: Sequence[Bits], low: int, what: str) -> None:
    """`bits` are those of the rows' sum, from bit `low` on."""
    value, size = circuit.arithmetic("sum", rows, low + len(bits))[low:], 2 ** len(bits)
    if congruence_fails(circuit, bits, value or [FALSE], size, size - 1, _places(rows)) is not None:
        raise NotProved(f"{what} is not always the sum of its two rows")


def _greatest(weights: Sequence[int], largest: int) -> int:
    """The greatest sum of the weights of a number's set bits, for numbers up to `largest`."""
    free = bounded = 0
    for index, weight in enumerate(weights):
        bounded = max(free, bounded + weight) if largest >> index & 1 else bounded
        free += max(0, weight)
    return bounded
