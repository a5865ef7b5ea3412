"""Bits as sums of symbols over GF(2), and elements of a binary field as vectors of such bits.

A bit is an int: its bit 0 is the constant term, and each other bit is a symbol. Sums and squares
are exact. Whatever is not linear becomes a new symbol, so equal ints are always equal bits.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cache

from curvescope.hdl.base.design import Field
from curvescope.hdl.base.integers import join
from curvescope.workbench.support.fields import bits_of, element

from ..gates.circuit import constant
from ..report import NotProved

Vector = tuple[int, ...]


class Forms:
    """A `Logic`, in which the first `symbols` symbols are taken."""

    true = 1

    def __init__(self, field: Field, symbols: int = 0) -> None:
        self.field, self._symbols = field, symbols
        self._products: dict[frozenset[Vector], Vector] = {}

    def fresh(self) -> int:
        self._symbols += 1
        return 1 << self._symbols

    def choose(self, select: int, high: int, low: int) -> int:
        if select <= 1:
            return high if select else low
        return low ^ select * (high ^ low) if high ^ low <= 1 else self.fresh()

    def number(self, value: int) -> Value:
        if not 0 <= value < self.field.size:
            raise NotProved(f"the constant {value} is no element of the field")
        return Value(self, tuple(constant(value, self.field.bits)))

    def product(self, a: Vector, b: Vector) -> Vector:
        """Of symbols it is an atom, of which only its two factors are known."""
        if a == b:
            square = [0] * len(a)
            for bit, places in zip(a, _squares(self.field), strict=True):
                for place in places:
                    square[place] ^= bit
            return tuple(square)
        if max(a + b) <= 1:
            x, y = (element(self.field, join(each, 1)) for each in (a, b))
            return self.number(bits_of(x * y)).bits
        for one, other in ((a, b), (b, a)):
            if one[0] <= 1 and not any(one[1:]):
                return other if one[0] else one
        if (factors := frozenset((a, b))) not in self._products:
            self._products[factors] = tuple(self.fresh() for _ in a)
        return self._products[factors]


@cache
def _squares(field: Field) -> list[list[int]]:
    """The set bits of z^(2i) for each i. They come from Sage, and not from the gateware's code."""
    squares = (bits_of(element(field, 1 << index) ** 2) for index in range(field.bits))
    return [[place for place, bit in enumerate(constant(each)) if bit] for each in squares]


@dataclass(frozen=True, eq=False)
class Value:
    """What a formula runs on."""

    forms: Forms
    bits: Vector

    def __add__(self, other: Value) -> Value:
        return Value(self.forms, tuple(x ^ y for x, y in zip(self.bits, other.bits, strict=True)))

    __sub__ = __add__

    def __mul__(self, other: Value) -> Value:
        return Value(self.forms, self.forms.product(self.bits, other.bits))

    def __pow__(self, exponent: int) -> Value:
        if exponent < 1 or exponent.bit_count() > 1:
            raise NotProved(f"the power {exponent} is not linear")
        result = self
        for _ in range(exponent.bit_length() - 1):
            result *= result
        return result

    def __bool__(self) -> bool:
        raise NotProved("a formula or a primitive looks at a value, so it is no polynomial")

    def __eq__(self, other: object) -> bool:
        return bool(self)


def classes(bits: Iterable[Hashable], zero: Hashable = 0, one: Hashable = 1) -> tuple[int, ...]:
    """Forget all but which bits are 0, which are 1, and which are equal. Classes count from 2."""
    numbers = {zero: 0, one: 1}
    return tuple(numbers.setdefault(bit, len(numbers)) for bit in bits)
