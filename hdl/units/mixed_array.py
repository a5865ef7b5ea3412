"""A wide integer multiplier of a few cycles, on DSP tiles that lie in both directions."""

from collections.abc import Iterator
from typing import NamedTuple

from amaranth import Module, Mux, Signal, Value

from curvescope.hdl.base.logic import wire
from curvescope.hdl.base.pipeline import delay, follow, stage

from .columns import Addend, columns, cut, layers, spread
from .hybrid_adder import WORD

#: The sides of the largest unsigned product that one DSP48 forms.
LONG, SHORT = 24, 17


class TileRow(NamedTuple):
    """Tiles that multiply `piece` bits of the digit by each `limb` bits of the other factor."""

    piece: int
    limb: int


class MixedArray:
    """Multiplies two numbers of `bits` bits, taking one digit of the second in each cycle.

    A row of tiles covers 24 bits of the digit or 17. A mix of both wastes less than either alone:
    174 bits are three rows of 24 and six of 17, which for 521 bits makes 225 tiles and not 242.

    A product may start every `interval` cycles, and is ready after `latency`.
    """

    def __init__(self, bits: int, interval: int) -> None:
        self.bits, self.interval, self.latency = bits, interval, interval + 2
        self.digit = -(-bits // interval)
        self.rows = min(self._layouts(), key=self._tiles)
        self.dsps = self._tiles(self.rows)

    def _layouts(self) -> Iterator[list[TileRow]]:
        for upright in range(-(-self.digit // LONG) + 1):
            flat = -(-(self.digit - upright * LONG) // SHORT)
            yield [TileRow(LONG, SHORT)] * upright + [TileRow(SHORT, LONG)] * flat

    def _tiles(self, rows: list[TileRow]) -> int:
        return sum(-(-self.bits // row.limb) for row in rows)

    def build(self, m: Module, start: Value, a: Value, b: Value) -> list[Addend]:
        """The product, as words and as carries that do not overlap one another."""
        left = Signal(self.bits, name="left", reset_less=True)
        right = Signal(self.bits, name="right", reset_less=True)
        with m.If(start):
            m.d.sync += left.eq(a)
        m.d.sync += right.eq(Mux(start, b, right[self.digit :]))
        tiles = list(self._multiplied(m, left, right[: self.digit]))
        summed = self._accumulated(m, tiles, fresh=follow(m, start, 2, "age")[-1])

        product = [Addend(value, at + (self.interval - 1) * self.digit) for value, at in summed]
        for index, (value, at) in enumerate(cut(summed, 0, self.digit)):
            for digit in reversed(range(self.interval - 1)):
                value = delay(m, value, 1, f"retired{digit}_{index}")
                product.append(Addend(value, at + digit * self.digit))
        return product

    def _multiplied(self, m: Module, left: Value, digit: Value) -> Iterator[Addend]:
        at = 0
        for number, (piece, limb) in enumerate(self.rows):
            for low in range(0, self.bits, limb):
                tile = left[low : low + limb] * digit[at : at + piece]
                yield Addend(stage(m, tile, f"tile_{number}_{low // limb}"), low + at)
            at += piece

    def _accumulated(self, m: Module, tiles: list[Addend], fresh: Value) -> list[Addend]:
        """The tiles, and unless `fresh` the last sum moved down by a digit, summed in columns."""
        width = self.bits + self.digit
        count = -(-width // WORD)
        height = max(len(layers(column)) for column in columns(tiles, WORD, count))
        room = WORD + (height + 1).bit_length()  # the last sum adds two layers
        totals = [
            Signal(min(room, width - index * WORD), name=f"total{index}", reset_less=True)
            for index in range(count)
        ]
        (words, _), *carries = spread(totals, WORD)
        summed = [Addend(wire(m, words, "summed"), 0), *carries]
        kept = [
            Addend(wire(m, Mux(fresh, 0, value), f"kept{index}"), at)
            for index, (value, at) in enumerate(cut(summed, self.digit))
        ]
        for total, column in zip(totals, columns([*tiles, *kept], WORD, count), strict=True):
            first, *others = layers(column)
            m.d.sync += total.eq(sum(others, first))
        return summed
