"""Showing that a polynomial in a circuit's bits is zero, by rewriting it back to the inputs.

A gate is replaced by its polynomial. The bits of a sum or a product are replaced all at once, which
needs each to weigh twice the one below. A bit that does not has been lost or misplaced, unless it
can be shown to be always 0. Over GF(2^m) the weights are field elements, after Lv and Kalla.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from heapq import heappop, heappush
from math import gcd

from ..report import NotProved
from .circuit import SMALL_BITS, Bits, Circuit, Gate, Word
from .lemmas import largest_reached

#: Nodes, the latest first. A bit is its own square.
Monomial = tuple[int, ...]
Terms = Iterable[tuple[Monomial, int]]
MOST_TERMS, MOST_STEPS = 2_000_000, 20_000_000


class Remainder(NotProved):
    """It is not zero where exactly these input nodes are set, which may be out of range."""

    def __init__(self, nodes: Monomial) -> None:
        super().__init__("the netlist computes another polynomial")
        self.nodes = nodes


def terms_of(literal: int, weight: int = 1) -> list[tuple[Monomial, int]]:
    if literal < 2:
        return [((), weight)] * literal
    return (
        [((), weight), ((literal >> 1,), -weight)] if literal & 1 else [((literal >> 1,), weight)]
    )


def number(bits: Bits, weight: int = 1) -> list[tuple[Monomial, int]]:
    return [term for index, bit in enumerate(bits) for term in terms_of(bit, weight << index)]


def joined(left: Monomial, right: Monomial) -> Monomial:
    if not left or not right or left[-1] > right[0]:
        return left + right
    return tuple(sorted({*left, *right}, reverse=True))


def product(left: Terms, right: Terms) -> list[tuple[Monomial, int]]:
    factors = list(right)
    return [(joined(m, n), c * d) for m, c in left for n, d in factors]


def _interpolated(word: Word, column: int) -> list[tuple[Monomial, int]]:
    """A table's polynomial, all at once: gate by gate, it would swell before it cancels."""
    weights = [column >> value & 1 for value in range(2**word.width)]
    for bit in range(word.width):
        for value in range(len(weights)):
            if value >> bit & 1:
                weights[value] -= weights[value ^ 1 << bit]
    nodes = list(enumerate(range(word.first, word.first + word.width)))[::-1]
    return [
        (tuple(node for bit, node in nodes if value >> bit & 1), weight)
        for value, weight in enumerate(weights)
        if weight
    ]


class Rewriter:
    """Weights are taken modulo `modulus`, or without one are elements of a binary field."""

    def __init__(self, circuit: Circuit, modulus: int | None) -> None:
        self._circuit, self._modulus = circuit, modulus
        #: The terms, under the owner of their latest node.
        self._terms: dict[int, dict[Monomial, int]] = {}
        self._queue: list[int] = []
        self._count = self._steps = 0

    def require_zero(self, terms: Terms) -> None:
        """Raise `NotProved` unless the terms' sum is 0 for all inputs."""
        self._add(terms, (), 1)
        left: list[Monomial] = []
        while self._queue:
            owner = -heappop(self._queue)
            part, found = self._circuit.nodes[owner], self._terms.pop(owner)
            self._count -= len(found)
            if modulus := self._modulus:
                found = {monomial: weight % modulus for monomial, weight in found.items()}
            found = {monomial: weight for monomial, weight in found.items() if weight}
            if isinstance(part, Gate):
                self._replace_gate(owner, part, found)
            elif part.kind == "input":
                left += found
            else:
                self._replace_word(part, found)
        if left:
            raise Remainder(min(left, key=len))

    def _add(self, terms: Terms, rest: Monomial, weight: int) -> None:
        owners, binary = self._circuit.owners, self._modulus is None
        for own, times in terms:
            monomial = joined(own, rest) if rest else own
            owner = owners[monomial[0]] if monomial else 0
            if (bucket := self._terms.get(owner)) is None:
                bucket = self._terms[owner] = {}
                heappush(self._queue, -owner)
            before = bucket.pop(monomial, 0)
            if total := before ^ abs(times) * weight if binary else before + times * weight:
                bucket[monomial] = total
            self._count += bool(total) - bool(before)
        self._steps += 1
        if self._count > MOST_TERMS or self._steps > MOST_STEPS:
            raise NotProved(f"rewriting takes over {MOST_TERMS:,} terms or {MOST_STEPS:,} steps")

    def _replace_gate(self, node: int, gate: Gate, found: Mapping[Monomial, int]) -> None:
        if not found:
            return
        x, y, *more = map(terms_of, gate.inputs)
        if self._modulus and node in self._circuit.tables:
            terms = _interpolated(*self._circuit.tables[node])
        elif gate.kind == "and":
            terms = product(x, y)
        elif gate.kind == "mux":
            terms = product(x, y) + product(terms_of(gate.inputs[0] ^ 1), more[0])
        else:
            terms = x + y + [(m, -2 * c) for m, c in product(x, y) if self._modulus]
        for monomial, weight in found.items():
            self._add(terms, monomial[1:], weight)

    def _replace_word(self, word: Word, found: Mapping[Monomial, int]) -> None:
        if not found:
            return
        if self._modulus is None:
            raise NotProved(f"the {word.kind} of integers at {word.origin} is not covered")
        groups: dict[Monomial, dict[int, int]] = defaultdict(dict)
        for monomial, weight in found.items():
            own = [node - word.first for node in monomial if node >= word.first]
            groups[monomial[len(own) :]][sum(1 << bit for bit in own)] = weight
        definition, zeros = list(self._definition(word)), 0
        for rest, weights in groups.items():
            slope, low = self._slope(word, weights, self._modulus)
            zeros = max(zeros, low)
            self._add(definition, rest, slope)
        if zeros:  # as in Montgomery's reduction
            try:
                Rewriter(self._circuit, 2**zeros).require_zero(definition)
            except NotProved:
                raise NotProved(
                    f"the low {zeros} bits of the {word.kind} at {word.origin} are dropped, "
                    "and were not shown to be 0"
                ) from None

    def _definition(self, word: Word) -> Iterator[tuple[Monomial, int]]:
        if word.kind == "product":
            yield from product(*map(number, word.rows))
        else:
            yield from (term for row in word.rows for term in number(row))

    def _slope(self, word: Word, weights: Mapping[int, int], modulus: int) -> tuple[int, int]:
        """(c, k) such that the terms are c times the word, if its low k bits are 0."""
        lowest = min(weights)
        low, shared = lowest.bit_length() - 1, gcd(lowest, modulus)
        slope = weights[lowest] // shared * pow(lowest // shared, -1, modulus // shared)
        wanted = {1 << bit: (slope << bit) % modulus for bit in range(low, word.width)}
        misfits = [m for m in wanted | dict(weights) if wanted.get(m, 0) != weights.get(m, 0)]
        if not misfits:
            return slope, low
        if word.width <= SMALL_BITS:  # such as the index of a table, which has unused entries
            slope, values = weights.get(1, 0), range(largest_reached(self._circuit, word) + 1)
            sums = (sum(w for mask, w in weights.items() if mask & v == mask) for v in values)
            if all((total - slope * v) % modulus == 0 for v, total in enumerate(sums)):
                return slope, 0
        bit = min(misfits).bit_length() - 1
        fate = "has the wrong weight" if min(misfits) in weights else "is dropped"
        raise NotProved(f"bit {bit} of the {word.kind} at {word.origin} {fate}, and may be set")
