"""A circuit of gates and of whole sums and products, in which equal parts are made once.

A literal is twice a node's number, plus one if it is inverted. A number is a list of literals,
lowest first. A sum or a product is exact: it has a bit for all that it can reach, so a carry is
lost only where nothing reads such a bit.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import prod
from typing import Literal, NamedTuple

#: The literals 2 and 3 stand for a bit of which nothing is known.
FALSE, TRUE, UNKNOWN = 0, 1, 2
Bits = Sequence[int]
#: A sum of so few bits is looked at value by value.
SMALL_BITS = 8


class Gate(NamedTuple):
    """A "mux" gives its second input if the first is set, and else its third."""

    kind: Literal["and", "xor", "mux"]
    inputs: tuple[int, ...]


@dataclass(eq=False)
class Word:
    """It owns a node for each of its bits, from `first` on."""

    kind: Literal["input", "sum", "product"]
    rows: tuple[tuple[int, ...], ...]
    largest: int
    first: int
    #: Where it comes from, for messages.
    origin: str

    @property
    def width(self) -> int:
        return self.largest.bit_length()

    @property
    def bits(self) -> list[int]:
        return list(range(2 * self.first, 2 * (self.first + self.width), 2))

    @property
    def inputs(self) -> Iterator[int]:
        return (literal for row in self.rows for literal in row)


def constant(value: int, width: int | None = None) -> list[int]:
    return [value >> i & 1 for i in range(value.bit_length() if width is None else width)]


def resized(bits: Bits, width: int, fill: int = FALSE) -> list[int]:
    return [*bits[:width], *[fill] * (width - len(bits))]


def is_unknown(literal: int) -> bool:
    return literal >> 1 == 1


class Circuit:
    def __init__(self) -> None:
        self.nodes: list[Gate | Word] = [Word("input", (), 1, node, "") for node in range(2)]
        #: For each node, its own number, or for a word's bit that of the word's first.
        self.owners = [0, 1]
        #: In an unrolled circuit, the first node of each cycle.
        self.cycles: list[int] = []
        #: The nodes that depend on one small sum alone: that sum, and a bit for each of its values.
        self.tables: dict[int, tuple[Word, int]] = {}
        self._made: dict[tuple[object, ...], int] = {}

    def input(self, largest: int, origin: str = "") -> list[int]:
        return self._word("input", (), largest, origin).bits

    def both(self, x: int, y: int) -> int:
        x, y = min(x, y), max(x, y)
        if x <= TRUE:
            return y if x else FALSE
        if is_unknown(x):
            return UNKNOWN
        return self._gate(Gate("and", (x, y))) if x ^ y > 1 else x * (x == y)

    def either(self, x: int, y: int) -> int:
        return self.both(x ^ 1, y ^ 1) ^ 1

    def differ(self, x: int, y: int) -> int:
        inverted = (x ^ y) & 1
        x, y = min(x, y) & ~1, max(x, y) & ~1
        if x == FALSE:
            return y ^ inverted
        if is_unknown(x):
            return UNKNOWN
        return (FALSE if x == y else self._gate(Gate("xor", (x, y)))) ^ inverted

    def choose(self, select: int, high: int, low: int) -> int:
        if select <= TRUE or high == low:
            return high if select else low
        if high <= TRUE:
            return self.either(select, low) if high else self.both(select ^ 1, low)
        if low <= TRUE:
            return self.either(select ^ 1, high) if low else self.both(select, high)
        if is_unknown(min(select, high, low)):
            return UNKNOWN
        return self._gate(Gate("mux", (select, high, low)))

    def arithmetic(
        self, kind: Literal["sum", "product"], rows: Iterable[Bits], width: int, origin: str = ""
    ) -> list[int]:
        """The low `width` bits of the rows' sum or product."""
        trimmed = [_trimmed(row) for row in rows]
        if kind == "product" and not all(trimmed):
            return [FALSE] * width
        kept = tuple(row for row in trimmed if row)
        if any(is_unknown(literal) for row in kept for literal in row):
            return [UNKNOWN] * width
        largest = (sum if kind == "sum" else prod)(map(self.largest, kept))
        if all(max(row) <= TRUE for row in kept):
            return constant(largest, width)
        if len(kept) == 1:
            return resized(kept[0], width)
        if (kind, kept) not in self._made:
            self._made[kind, kept] = self._word(kind, kept, largest, origin).first
        first = self._made[kind, kept]
        return resized(range(2 * first, 2 * (first + largest.bit_length()), 2), width)

    def at_least(self, x: Bits, y: Bits, origin: str = "") -> int:
        width = max(len(x), len(y))
        rows = [x, [bit ^ 1 for bit in resized(y, width)], [TRUE]]
        return self.arithmetic("sum", rows, width + 1, origin)[width]

    def largest(self, bits: Bits) -> int:
        """A bound on a number. A run of one word's bits is no more than that word allows."""
        total = start = 0
        while start < len(bits):
            literal, end = bits[start], start + 1
            most, word = int(literal != FALSE), self.nodes[literal >> 1]
            if literal > UNKNOWN and not literal & 1 and isinstance(word, Word):
                low = (literal >> 1) - word.first
                stop = min(len(bits), start + word.width - low)
                while end < stop and bits[end] == bits[end - 1] + 2:
                    end += 1
                most = min(2 ** (end - start) - 1, word.largest >> low)
            total, start = total + (most << start), end
        return total

    def cone(
        self, literals: Iterable[int], leaves: Container[int] = ()
    ) -> tuple[list[int], list[int]]:
        """The gates and words that the literals need, in order, and the nodes that they read."""
        inside: set[int] = set()
        starts: dict[int, None] = {}
        pending = list(literals)
        while pending:
            node = pending.pop() >> 1
            if node in leaves or self.nodes[node].kind == "input":
                starts[node] = None
            elif self.owners[node] not in inside:
                inside.add(self.owners[node])
                pending.extend(self.nodes[node].inputs)
        return sorted(inside), [node for node in starts if node]

    def _gate(self, gate: Gate) -> int:
        if (node := self._made.get(gate)) is None:
            node = self._made[gate] = len(self.nodes)
            self.nodes.append(gate)
            self.owners.append(node)
            if gate.inputs[0] >> 1 in self.tables:
                self._tabulate(node, gate)
        return 2 * node

    def _tabulate(self, node: int, gate: Gate) -> None:
        word, columns = self.tables[gate.inputs[0] >> 1][0], []
        for bit in gate.inputs:
            owner, column = self.tables.get(bit >> 1, (None, 0))
            if owner is not word:
                return
            columns.append(~column if bit & 1 else column)
        x, y, z = [*columns, 0][:3]
        self.tables[node] = word, x ^ y if gate.kind == "xor" else x & y | ~x & z

    def _word(
        self,
        kind: Literal["input", "sum", "product"],
        rows: tuple[tuple[int, ...], ...],
        largest: int,
        origin: str,
    ) -> Word:
        word = Word(kind, rows, largest, len(self.nodes), origin)
        self.nodes += [word] * word.width
        self.owners += [word.first] * word.width
        for bit in range(word.width) if kind == "sum" and word.width <= SMALL_BITS else ():
            column = sum((value >> bit & 1) << value for value in range(2**word.width))
            self.tables[word.first + bit] = word, column
        return word


def _trimmed(row: Bits) -> tuple[int, ...]:
    end = len(row)
    while end and row[end - 1] == FALSE:
        end -= 1
    return tuple(row[:end])
