"""An array of DSP tiles that multiplies a whole number by one digit of another in each cycle."""

from collections.abc import Iterator
from typing import NamedTuple

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from curvescope.hdl.base.logic import padded
from curvescope.hdl.base.pipeline import stage

from .barrett import signed_terms
from .columns import Addend, column_total, columns, cut, spread

#: Cycles from a digit to its digit of the product: the tiles, their sums, and the accumulator.
DEPTH = 3
#: A digit is also the length of a carry chain, and its pieces are summed in one cycle.
_WIDEST_DIGIT, _MOST_ROWS = 72, 4
#: A corner in LUTs is summed in one cycle, and may be only one tile in ten.
_WIDEST_CORNER, _TILES_FOR_A_CORNER = 8, 10


class Grid(NamedTuple):
    """The tiles multiply each `limb` bits of one factor by each `piece` bits of a `digit`."""

    limb: int
    piece: int
    digit: int
    #: How many digits the other factor has.
    digits: int
    #: The last limb is so narrow that one tile lies along the digit. LUTs fill the corner left.
    turned: bool = False

    def tiles(self, bits: int) -> int:
        """How many take a DSP block."""
        rows = -(-self.digit // self.piece)
        return bits // self.limb * rows + 1 if self.turned else -(-bits // self.limb) * rows


def grids(bits: int, tile: tuple[int, int], *, lut_corner: bool = False) -> Iterator[Grid]:
    """The ways to lay out tiles of these sides, for factors of `bits` bits."""
    for limb, side in (tile, tile[::-1]):
        for rows in range(1, min(_MOST_ROWS, _WIDEST_DIGIT // side) + 1):
            digits = -(-bits // (rows * side))
            digit = -(-bits // digits)
            yield (grid := Grid(limb, -(-digit // rows), digit, digits))
            turned, corner = grid._replace(turned=True), (bits % limb, digit - limb)
            is_small = min(corner) > 0 and max(corner) <= min(side, _WIDEST_CORNER)
            if lut_corner and is_small and turned.tiles(bits) + 1 >= _TILES_FOR_A_CORNER:
                yield turned


class TileArray(wiring.Component):
    """Multiplies `left` by a number that arrives in `digit`, lowest digit first.

    `first` is high with the lowest digit, and a product may follow another with no gap. Each digit
    of the product is in `low` `DEPTH` cycles after the same digit of the factor. With the last of
    them, `high()` is the rest of the product, in carry-save form. Drive the inputs from registers.

    Args:
        grid: The layout of the tiles.
        bits: The width of `left`.
        constant: A fixed factor to use in place of `left`.
        truncated: Only the digits in `low` are wanted, and the factor is a constant. Its top limb
            then takes no DSP, since so few bits of that product count.
        adds: Add the number whose digits arrive in `extra`, one cycle after those in `digit`.
    """

    def __init__(
        self,
        grid: Grid,
        bits: int,
        *,
        constant: int | None = None,
        truncated: bool = False,
        adds: bool = False,
    ) -> None:
        self.grid, self.bits, self.constant = grid, bits, constant
        self.truncated, self.adds = truncated, adds
        word = grid.digit
        super().__init__(
            {
                "left": In(bits),
                "digit": In(word),
                "first": In(1),
                "extra": In(word),
                "low": Out(word),
            }
        )
        self._products = list(self._tile_products())
        self._tiles = [
            Addend(Signal(len(each.value), name=f"tile{index}", reset_less=True), each.shift)
            for index, each in enumerate(self._products)
        ]
        addends = self._tiles + [Addend(self.extra, 0)] * adds
        self._columns = columns(addends, word, -(-max(each.end for each in addends) // word))
        self.totals = [
            Signal(_total_bits(column, word), name=f"total{index}", reset_less=True)
            for index, column in enumerate(self._columns)
        ]

    def _tile_products(self) -> Iterator[Addend]:
        limb, piece = self.grid.limb, self.grid.piece
        for low in range(0, self.bits, limb):
            width = min(limb, self.bits - low)
            factor = self.left[low : low + width]
            if self.constant is not None:
                factor = Const((self.constant >> low) % 2**width, width)
                if self.truncated and low + limb >= self.bits:
                    copies = (sign * 2**e for sign, e in signed_terms(factor.value) if e < width)
                    yield Addend(_sum_of_copies(self.digit, list(copies), width), low)
                    continue
            if self.grid.turned and width < limb:
                yield Addend(factor * self.digit[:limb], low)
                yield Addend(_product_in_luts(factor, self.digit[limb:]), low + limb)
                continue
            for at in range(0, len(self.digit), piece):
                product = Addend(factor * self.digit[at : at + piece], low + at)
                yield from cut([product], 0, self.bits if self.truncated else None)

    def high(self) -> list[Addend]:
        return cut(
            spread(self.totals, self.grid.digit), self.grid.digit, self.grid.digit + self.bits
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        word = self.grid.digit
        for tile, product in zip(self._tiles, self._products, strict=True):
            m.d.sync += tile.value.eq(product.value)
        fresh = stage(m, stage(m, self.first, "multiplied"), "fresh")
        # The sum moves down by a column in each cycle, so a column's carry stays where it is.
        for index, (column, total) in enumerate(zip(self._columns, self.totals, strict=True)):
            kept = [total[word:], *(above[:word] for above in self.totals[index + 1 :][:1])]
            summed = column_total(m, column, f"column{index}")
            m.d.sync += total.eq(sum((Mux(fresh, 0, part) for part in kept), summed))
        m.d.comb += self.low.eq(self.totals[0])
        return m


def _total_bits(column: list[Addend], word: int) -> int:
    """Enough for the column's addends, a word from the column above, and its own carry."""
    bits, incoming = word + 1, sum(each.largest for each in column) + 2**word - 1
    while incoming + 2 ** (bits - word) > 2**bits:
        bits += 1
    return bits


def _product_in_luts(a: Value, b: Value) -> Value:
    """a b as a sum of rows, since synthesis would give a `*` a DSP block."""
    rows = (Cat(Const(0, index), Mux(a[index], b, 0)) for index in range(1, len(a)))
    return padded(sum(rows, Mux(a[0], b, 0)), len(a) + len(b))


def _sum_of_copies(value: Value, powers: list[int], bits: int) -> Value:
    """value * sum(powers) modulo 2^bits, for signed powers of two, with no multiplier."""
    total: Value = Const(0, bits)
    for power in powers:
        copy = padded(Cat(Const(0, abs(power).bit_length() - 1), value), bits)
        total = (total + copy if power > 0 else total - copy)[:bits]
    return total
