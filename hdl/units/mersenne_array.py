"""A multiplier modulo 2^n - 1 that starts a product every second cycle, and suits GF(p^2)."""

from collections.abc import Iterable, Iterator

from amaranth import Module, Mux, Signal, Value

from curvescope.hdl.base.design import Field
from curvescope.hdl.base.integers import integer
from curvescope.hdl.base.logic import padded, wire
from curvescope.hdl.base.pipeline import delay, stage
from curvescope.hdl.base.values import Element
from curvescope.hdl.microcode import primitive
from curvescope.hdl.microcode.language.graph import Formula
from curvescope.hdl.microcode.scheduling.unit import Contract, Unit, UnitPorts

from .columns import Addend, column_total, columns, cut, even_word, layers, spread
from .mersenne import mersenne_sum
from .tiled_multiplier import WIDE_TILE

#: The width of a column, and how many addends one of its stages sums.
_WORD, _FAN_IN = 32, 4


@primitive
def square_difference(a: Element, b: Element) -> Element:
    return (a + b) * (a - b)


@primitive
def twice_product(a: Element, b: Element) -> Element:
    return 2 * a * b


def _square(a0: Element, a1: Element) -> tuple[Element, Element]:
    return square_difference(a0, a1), twice_product(a0, a1)


def _schoolbook(a0: Element, a1: Element, b0: Element, b1: Element) -> tuple[Element, Element]:
    t0 = a0 * b0
    t1 = a1 * b1
    t2 = a0 * b1
    t3 = a1 * b0
    return t0 - t1, t2 + t3


#: GF(p^2) in few operations, for a multiplier so quick that the RAM's ports set the pace. A square
#: takes two operations where the usual steps take five, and a product six where they take eight.
QUADRATIC_STEPS: dict[str, Formula] = {"square": _square, "mul": _schoolbook}


class MersenneArray(Unit):
    """Multiplies with interval 2 and latency 8. Operands and result are below p = 2^n - 1.

    Adders before the array give the two halves of a square in GF(p^2) as one operation each:
    `square_difference` is a^2 - b^2, and `twice_product` is 2ab. Their sums stay unreduced, so the
    factors have n + 1 bits. The tiles multiply one factor by each half of the other in turn. Since
    2^n is 1, whatever lies above bit n wraps around, and the product is never 2n bits wide.

    The attribute `dsps` counts the tiles, each of which fits one DSP48.

    Args:
        bits: The n of p = 2^n - 1, from 5 to 127. Some carry chains are as long.

    Raises:
        ValueError: If `bits` is out of range.

    Examples:
        >>> from curvescope.hdl.units.mersenne_array import MersenneArray
        >>> MersenneArray(127).dsps
        24
        >>> MersenneArray(5).model("square_difference", 2, 3, 0)
        26
    """

    BITS = range(5, 128)

    def __init__(self, bits: int) -> None:
        operations = ["mul", "square_difference", "twice_product"]
        super().__init__("multiplier", operations, latency=8, interval=2)
        self.bits = integer("bits", bits, self.BITS[0], self.BITS[-1])
        self.contract = Contract(Field(2**self.bits - 1), bits=range(self.bits, self.bits + 1))
        self._half = self.bits // 2 + 1
        self._limb, side = WIDE_TILE
        self._piece, pieces = even_word(self.bits + 1, side)
        self.dsps = pieces * -(-self._half // self._limb)

    def model(self, operation: str, a: int, b: int, digit: int) -> int:
        exact = {"mul": a * b, "square_difference": a * a - b * b, "twice_product": 2 * a * b}
        return exact[operation] % (2**self.bits - 1)

    def build(self, m: Module, io: UnitPorts) -> None:
        word, count = even_word(self.bits, _WORD)
        tiles = list(self._tiles(m, *self._factors(m, io)))
        groups = [
            Addend(column_total(m, group, f"group{index}_{number}"), index * word)
            for index, column in enumerate(columns(self._wrapped(tiles), word, count))
            for number, group in enumerate(_grouped(column))
        ]

        def totals(name: str, more: list[Addend]) -> list[Addend]:
            """A column's groups stay whole, so that no carry has to leave it yet."""
            return spread(
                [
                    column_total(m, [*_at(groups, index * word), *column], f"{name}{index}")
                    for index, column in enumerate(columns(more, word, count))
                ],
                word,
            )

        # The upper half goes first. Its product waits for a cycle, and joins that of the lower.
        upper = [Addend(value, shift + self._half) for value, shift in totals("upper", [])]
        whole = self._wrapped(totals("whole", self._wrapped(upper)))
        words, carries = (padded(layer, self.bits) for layer in layers(whole))
        m.d.comb += io.result.eq(
            mersenne_sum(m, wire(m, words, "words"), wire(m, carries, "carries"))
        )

    def _factors(self, m: Module, io: UnitPorts) -> tuple[Value, Value]:
        """The left factor in cycles 3 and 4, beside the upper and the lower half of the right."""
        subtracts, doubles = io.doing("square_difference"), io.doing("twice_product")
        a, b = stage(m, io.a, "left_own"), stage(m, Mux(subtracts, ~io.b, io.b), "right_own")
        more = stage(m, Mux(subtracts, io.b, Mux(doubles, io.a, 0)), "left_more")
        left_sum = stage(m, a + more, "left_sum")
        # -b is b with its bits inverted.
        right_sum = stage(m, b + stage(m, Mux(subtracts, io.a, 0), "right_more"), "right_sum")

        summed = delay(m, io.start, 2, "summed", reset=True)
        left = Signal(self.bits + 1, name="left", reset_less=True)
        with m.If(summed):
            m.d.sync += left.eq(left_sum)
        lower = stage(m, right_sum[: self._half], "lower")
        return left, stage(m, Mux(summed, right_sum[self._half :], lower), "half")

    def _tiles(self, m: Module, left: Value, half: Value) -> Iterator[Addend]:
        for low in range(0, len(left), self._piece):
            for at in range(0, len(half), self._limb):
                product = left[low : low + self._piece] * half[at : at + self._limb]
                yield Addend(stage(m, product, f"tile_{low}_{at}"), low + at)

    def _wrapped(self, addends: list[Addend]) -> list[Addend]:
        """Addends below 2^n with the same sum modulo p."""
        laps = range(0, max(each.end for each in addends), self.bits)
        return [part for low in laps for part in cut(addends, low, low + self.bits)]


def _grouped(column: list[Addend]) -> Iterator[list[Addend]]:
    values = layers(column)
    for first in range(0, len(values), _FAN_IN):
        yield [Addend(value, 0) for value in values[first : first + _FAN_IN]]


def _at(addends: Iterable[Addend], shift: int) -> list[Addend]:
    return [Addend(each.value, 0) for each in addends if each.shift == shift]
