"""Evaluating a circuit for many inputs at once: side by side, or all of them in a diagram."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Protocol

import numpy as np

from ..report import NotProved
from .circuit import Bits, Circuit, Gate


class Logic(Protocol):
    """Truth values as ints. False is 0, and XOR with `true` inverts."""

    true: int

    def choose(self, select: int, high: int, low: int) -> int: ...


class Lanes:
    """A truth value has one bit for each of `count` cases."""

    def __init__(self, count: int) -> None:
        self.count, self.true = count, 2**count - 1

    def choose(self, select: int, high: int, low: int) -> int:
        return low ^ select & (high ^ low)

    def numbers(self, bits: Sequence[int]) -> list[int]:
        """The number that these truth values spell in each case."""
        return transposed(bits, self.count)


def transposed(rows: Sequence[int], width: int) -> list[int]:
    if not rows or not width:
        return [0] * width
    size = -(-width // 8)
    packed = np.frombuffer(b"".join(row.to_bytes(size, "little") for row in rows), np.uint8)
    bits = np.unpackbits(packed.reshape(len(rows), size), axis=1, bitorder="little")[:, :width]
    columns = np.packbits(bits.T, axis=1, bitorder="little")
    return [int.from_bytes(column.tobytes(), "little") for column in columns]


class Diagram:
    """Binary decision diagrams with inverted edges. Equal functions are equal ints.

    A sum's diagram grows only as its width if the bits are ordered by weight, the heaviest first.
    """

    true = 1

    def __init__(self, most_steps: int) -> None:
        self._most_steps = most_steps
        #: (level, high, low). The low edge is never inverted.
        self._nodes = [(2**31, 0, 0)]
        self._numbers: dict[tuple[int, int, int], int] = {}
        self._known: dict[tuple[int, int, int], int] = {}

    def variable(self, level: int) -> int:
        return self._node(level, 1, 0)

    def _node(self, level: int, high: int, low: int) -> int:
        if high == low:
            return low
        inverted = low & 1
        key = level, high ^ inverted, low ^ inverted
        if (number := self._numbers.get(key)) is None:
            number = self._numbers[key] = 2 * len(self._nodes)
            self._nodes.append(key)
        return number ^ inverted

    def choose(self, select: int, high: int, low: int) -> int:
        if select < 2:
            return high if select else low
        if select & 1:
            select, high, low = select ^ 1, low, high
        if high ^ select < 2:
            high = high ^ select ^ 1
        if low ^ select < 2:
            low ^= select
        if high == low:
            return low
        inverted = low & 1
        high, low = high ^ inverted, low ^ inverted
        if high == 1 and low == 0:
            return select ^ inverted
        if (found := self._known.get((select, high, low))) is None:
            if len(self._known) > self._most_steps:
                raise NotProved(f"a decision diagram takes more than {self._most_steps:,} steps")
            nodes = self._nodes
            (s, s1, s0), (h, h1, h0), (o, o1, o0) = (
                nodes[select >> 1],
                nodes[high >> 1],
                nodes[low >> 1],
            )
            level = min(s, h, o)
            s1, s0 = (s1, s0) if s == level else (select, select)
            h1, h0 = (h1 ^ high & 1, h0 ^ high & 1) if h == level else (high, high)
            o1, o0 = (o1, o0) if o == level else (low, low)
            found = self._node(level, self.choose(s1, h1, o1), self.choose(s0, h0, o0))
            self._known[select, high, low] = found
        return found ^ inverted

    def example(self, function: int) -> set[int]:
        """The levels to set, so that a function that is not 0 holds."""
        chosen = set()
        while function > 1:
            level, high, low = self._nodes[function >> 1]
            if low ^ function & 1:
                function = low ^ function & 1
            else:
                chosen.add(level)
                function = high ^ function & 1
        return chosen

    def at(self, function: int, levels: set[int]) -> int:
        while function > 1:
            level, high, low = self._nodes[function >> 1]
            function = (high if level in levels else low) ^ function & 1
        return function


def total(logic: Logic, rows: Iterable[Sequence[int]], width: int) -> list[int]:
    """The rows' sum modulo 2^width."""
    choose, true, sums = logic.choose, logic.true, [0] * width
    for row in rows:
        carry = 0
        for index, bit in enumerate(row[:width]):
            if bit or carry:
                odd = choose(sums[index], bit ^ true, bit)
                sums[index], carry = choose(odd, carry ^ true, carry), choose(odd, carry, bit)
        for index in range(len(row), width):
            if not carry:
                break
            kept = sums[index]
            sums[index], carry = choose(kept, carry ^ true, carry), choose(kept, carry, 0)
    return sums


def at_most(logic: Logic, bits: Sequence[int], limit: int) -> int:
    holds = logic.true
    for index, (bit, _) in enumerate(zip_longest(bits, range(limit.bit_length()), fillvalue=0)):
        holds = logic.choose(bit, *((holds, logic.true) if limit >> index & 1 else (0, holds)))
    return holds


class Evaluation:
    """The value of each node in `order`, from those of the nodes that it starts from.

    `settle` may replace a node's value before anything reads it.
    """

    def __init__(
        self,
        circuit: Circuit,
        logic: Logic,
        order: Iterable[int],
        given: Mapping[int, int],
        settle: Callable[[int, int], int] = lambda node, value: value,
    ) -> None:
        self._true, choose = logic.true, logic.choose
        self._values = values = {0: 0} | {node: settle(node, v) for node, v in given.items()}
        for node in order:
            part = circuit.nodes[node]
            if isinstance(part, Gate):
                x, y, *rest = self.of(part.inputs)
                if part.kind == "xor":
                    y, rest = y ^ logic.true, [y]
                values[node] = settle(node, choose(x, y, rest[0] if rest else 0))
                continue
            rows = [self.of(row) for row in part.rows]
            if part.kind == "product":
                x_bits, y_bits = rows
                rows = [[0] * i + [choose(y, x, 0) for x in x_bits] for i, y in enumerate(y_bits)]
            for bit, value in enumerate(total(logic, rows, part.width), node):
                if bit not in given:
                    values[bit] = settle(bit, value)

    def of(self, bits: Bits) -> list[int]:
        values, true = self._values, self._true
        return [values[bit >> 1] ^ true if bit & 1 else values[bit >> 1] for bit in bits]
