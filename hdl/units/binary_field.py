"""Arithmetic in GF(2^m), in the polynomial basis: bit i is the coefficient of z^i."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from curvescope.hdl.base.design import Field
from curvescope.hdl.base.integers import integer
from curvescope.hdl.base.logic import wire

_ROWS_IN_A_LUT = 3


def product(field: Field, a: int, b: int) -> int:
    """a b, for elements given by their bits."""
    total = 0
    for index in reversed(range(field.bits)):
        total <<= 1
        total ^= (total >> field.bits) * field.modulus ^ (b >> index & 1) * a
    return total


def xor_sum(terms: Sequence[Value]) -> Value:
    """A balanced tree: a chain of 163 terms would be slow, and too deep for Python."""
    half = len(terms) // 2
    return xor_sum(terms[:half]) ^ xor_sum(terms[half:]) if half else terms[0]


def reduced(m: Module, field: Field, value: Value, name: str) -> Value:
    """Replace z^m by the polynomial's lower terms, until nothing is left above."""
    exponents = [i for i in range(field.bits) if field.modulus >> i & 1]
    while len(value) > field.bits:
        value = wire(m, value, f"{name}_{len(value)}_bits")
        high = value[field.bits :]
        value = value[: field.bits] ^ xor_sum([high.shift_left(i) for i in exponents])
    return value


@dataclass(frozen=True, eq=False)
class Wires:
    """An element on wires. A formula's sums and squares become XOR gates in `m`."""

    m: Module
    field: Field
    bits: Value

    def __add__(self, other: Wires) -> Wires:
        return replace(self, bits=self.bits ^ other.bits)

    def __pow__(self, exponent: int) -> Wires:
        if exponent != 2:
            raise ValueError("only a square is linear: another power needs a multiplier")
        plain = wire(self.m, self.bits, "squared")
        spread = Cat(Cat(bit, Const(0, 1)) for bit in plain)[:-1]
        square = wire(self.m, reduced(self.m, self.field, spread, "square"), "square")
        return replace(self, bits=square)


def multiplication_cycles(degree: int, digit_size: int) -> int:
    """One cycle to load the operands, and one for each digit."""
    return 1 + -(-degree // integer("a digit size", digit_size, 1, degree))


class DigitSerial(wiring.Component):
    """a b by Horner's rule, on `digit_size` bits of b in each cycle, highest first.

    `start` takes `a` and `b` into `held_a` and `held_b`. `product` is ready `cycles` cycles later,
    when the next start may come. It stays until then, or until `clear` sets it to 0.
    """

    def __init__(self, field: Field, digit_size: int) -> None:
        self.field, self.cycles = field, multiplication_cycles(field.bits, digit_size)
        self.digit_size = integer("a digit size", digit_size)
        operands = {name: In(field.bits) for name in ("a", "b")}
        results = {name: Out(field.bits) for name in ("held_a", "held_b", "product")}
        super().__init__({"start": In(1), "clear": In(1), **operands, **results})
        for name in results:
            setattr(self, name, Signal(field.bits, name=name, reset_less=True))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        size, steps = self.digit_size, self.cycles - 1
        digit = Signal(size, name="digit", reset_less=True)
        following = Signal(range(-1, steps), name="following", init=-1)
        running = Signal(name="running")

        terms = [*self._rows(m, digit), self.product.shift_left(size)]
        step = reduced(m, self.field, xor_sum(terms), "step")
        with m.If(self.start | self.clear):
            m.d.sync += self.product.eq(0)
        with m.Elif(running):
            m.d.sync += self.product.eq(step)

        # Selecting each digit takes a quarter of the LUTs that shifting b would.
        with m.If(self.start):
            m.d.sync += [self.held_a.eq(self.a), self.held_b.eq(self.b), running.eq(1)]
            m.d.sync += [digit.eq(self.b[(steps - 1) * size :]), following.eq(steps - 2)]
        with m.Elif(running):
            m.d.sync += [following.eq(following - 1), running.eq(following >= 0)]
            with m.Switch(following.as_unsigned()[:-1]):
                for index in range(steps - 1):
                    with m.Case(index):
                        m.d.sync += digit.eq(self.held_b.word_select(index, size))
        return m

    def _rows(self, m: Module, digit: Signal) -> list[Value]:
        """The partial products of one digit, summed in threes.

        Three rows fill a 6-input LUT exactly. Without `keep`, Yosys finds a quarter more LUTs.
        """
        rows = [Mux(bit, self.held_a, 0).shift_left(i) for i, bit in enumerate(digit)]
        grouped = len(rows) - len(rows) % _ROWS_IN_A_LUT
        sums = []
        for first in range(0, grouped, _ROWS_IN_A_LUT):
            total = xor_sum(rows[first : first + _ROWS_IN_A_LUT])[first:]
            kept = Signal(len(total), name=f"rows_from_{first}", attrs={"keep": 1})
            m.d.comb += kept.eq(total)
            sums.append(kept.shift_left(first))
        return sums + rows[grouped:]
