"""An adder and a multiplier for signed integers, which leave all reduction to a third unit."""

from collections.abc import Iterator
from typing import NamedTuple

from amaranth import Cat, Const, Module, Mux, Signal, Value

from curvescope.hdl.base.design import Field
from curvescope.hdl.base.logic import padded, wire
from curvescope.hdl.base.pipeline import follow, stage
from curvescope.hdl.microcode.backend.deferring import lazy_name
from curvescope.hdl.microcode.scheduling.unit import Contract, Unit, UnitPorts

from .columns import Addend, column_total, columns, layers, spread
from .hybrid_adder import carry_save, hybrid_sum

_FACTORS = (1, 2, 4, 8)


class Rows(NamedTuple):
    """In each of `steps` cycles, tiles multiply each `limb` by `rows` pieces of `piece` bits.

    `spare` more bits of the digit are multiplied in LUTs.
    """

    limb: int
    piece: int
    rows: int
    steps: int
    spare: int = 0

    @property
    def digit(self) -> int:
        return self.rows * self.piece + self.spare

    def tiles(self, bits: int) -> int:
        return -(-bits // self.limb) * self.rows


def signed_number(word: int, bits: int) -> int:
    return (word + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


def signed_contract(p: int, bits: int) -> Contract:
    return Contract(Field(p), bits=range(bits, bits + 1), signed=True)


class IntegerAdder(Unit):
    """Gives a + b or a - b on signed words of `bits` bits, with latency 2, in every cycle.

    It can first multiply a by 2, 4 or 8, so 9 a is one operation. Nothing is reduced, and the
    compiler sees to it that nothing overflows.
    """

    def __init__(self, p: int, bits: int) -> None:
        self.p, self.bits, self.contract = p, bits, signed_contract(p, bits)
        self._forms = {
            lazy_name(o, f): (f, s) for f in _FACTORS for o, s in (("add", 1), ("sub", -1))
        }
        super().__init__("adder", list(self._forms), latency=2)

    def largest_result(self, operation: str, a: int, b: int) -> int | None:
        factor, sign = self._forms[operation]
        size = max(factor * a + b, self.p * (sign < 0))
        return None if size >> self.bits - 1 else size

    def model(self, operation: str, a: int, b: int, digit: int) -> int:
        factor, sign = self._forms[operation]
        return (factor * a + sign * b) % 2**self.bits

    def build(self, m: Module, io: UnitPorts) -> None:
        subtracts, shift = io.operation[0], io.operation[1:]
        left = stage(m, (io.a << shift)[: self.bits], "left")
        right = stage(m, Mux(subtracts, ~io.b, io.b), "right")
        borrows = stage(m, subtracts, "subtracts")
        m.d.comb += io.result.eq(hybrid_sum(m, left, right, "sum", carry_in=borrows))


class IntegerMultiplier(Unit):
    """Gives the whole product of two signed words whose size is below 2^`factor_bits`.

    The tiles multiply all of a by one digit of b in each cycle, lowest digit first. The interval is
    the number of digits, and the latency 4 more. The result is a signed word of `bits` bits.
    """

    def __init__(self, p: int, bits: int, factor_bits: int, rows: Rows) -> None:
        self.p, self.bits, self.contract = p, bits, signed_contract(p, bits)
        self.factor_bits, self.rows = factor_bits, rows
        self.dsps = rows.tiles(factor_bits)
        super().__init__(
            "multiplier", [lazy_name("mul")], latency=rows.steps + 4, interval=rows.steps
        )

    def largest_result(self, operation: str, a: int, b: int) -> int | None:
        return None if max(a, b) >> self.factor_bits else a * b

    def model(self, operation: str, a: int, b: int, digit: int) -> int:
        left = signed_number(a, self.factor_bits + 1)
        return left * signed_number(b, self.rows.digit * self.rows.steps + 1) % 2**self.bits

    def _tiles(self, left: Value, digit: Value) -> Iterator[tuple[Value, int]]:
        """Both have a sign on top, which a DSP block takes beside its 24 and 17 bits."""
        limb, piece, spare = self.rows.limb, self.rows.piece, self.rows.spare

        def pieces(value: Value, first: int, size: int) -> Iterator[tuple[Value, int]]:
            for low in range(first, len(value) - 1, size):
                is_top = low + size >= len(value) - 1
                yield value[low:].as_signed() if is_top else value[low : low + size], low

        for index in range(spare):
            yield Mux(digit[index], left, 0).as_signed(), index
        for x, low in pieces(left, 0, limb):
            yield from ((x * y, low + at) for y, at in pieces(digit, spare, piece))

    def build(self, m: Module, io: UnitPorts) -> None:
        word, steps = self.rows.digit, self.rows.steps
        age = follow(m, io.start, 3, "age")
        left = Signal(self.factor_bits + 1, name="left", reset_less=True)
        right = Signal(word * steps + 1, name="right", reset_less=True)
        with m.If(io.start):
            m.d.sync += left.eq(io.a)
        m.d.sync += right.eq(Mux(io.start, io.b.as_signed(), right[word:]))
        # Only the last digit has a sign.
        last = follow(m, io.start, steps, "step")[steps]
        digit = wire(m, Cat(right[:word], right[word] & last), "digit")

        # With its top bit flipped, a signed tile is a number without a sign, too large by `bias`.
        addends, bias = [], 0
        for index, (product, shift) in enumerate(self._tiles(left, digit)):
            tile: Value = stage(m, product, f"tile{index}")
            if product.shape().signed:
                tile, bias = Cat(tile[:-1], ~tile[-1]), bias + 2 ** (shift + len(tile) - 1)
            addends.append(Addend(tile, shift))
        count = -(-max(each.end for each in addends) // word)
        sums = [
            column_total(m, c, f"column{i}") for i, c in enumerate(columns(addends, word, count))
        ]
        totals = [
            Signal(max(word, len(each)) + 2, name=f"total{index}", reset_less=True)
            for index, each in enumerate(sums)
        ]
        # The sum moves down by a column in each cycle, so a column's carry stays where it is.
        for index, total in enumerate(totals):
            kept = [total[word:], *(above[:word] for above in totals[index + 1 :][:1])]
            m.d.sync += total.eq(sum((Mux(age[3], 0, part) for part in kept), sums[index]))
        retired = Signal(word * (steps - 1), name="retired", reset_less=True)
        m.d.sync += retired.eq(Cat(retired, totals[0][:word])[word:])

        (words, _), *carries = spread(totals, word)
        high = self.bits - len(retired)
        offset = -bias * sum(2 ** (word * step) for step in range(steps)) % 2**self.bits
        carried = Cat(Const(0, len(retired)), padded((layers(carries) or [Const(0)])[0], high))
        whole = padded(Cat(retired, words), self.bits)
        saved = carry_save(m, whole, carried, Const(offset, self.bits), "product")
        m.d.comb += io.result.eq(hybrid_sum(m, *saved, "product"))
