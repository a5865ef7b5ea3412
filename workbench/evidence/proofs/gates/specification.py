"""What a unit's result must be: a polynomial in its operands, and a bound."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product as pairs
from math import prod
from operator import xor

from curvescope.hdl.base.design import Field

from ..report import NotProved
from .circuit import Bits
from .rewriting import Monomial, joined, number, product


@dataclass(frozen=True)
class Specification:
    field: Field
    #: The largest word of each operand, and that of the result.
    operands: tuple[int, ...]
    largest: int
    #: The result is the sum of these, in the field: (an exponent for each operand, a coefficient).
    polynomial: tuple[tuple[tuple[int, ...], int], ...]

    @property
    def is_linear(self) -> bool:
        return all(sum(exponents) <= 1 for exponents, _ in self.polynomial)

    def _times(self, x: int, y: int) -> int:
        modulus, bits = self.field.modulus, self.field.bits
        if not self.field.binary:
            return x * y % modulus
        x, y = sorted((x, y), key=int.bit_count)
        total = 0
        while x:
            total, x = total ^ y * (x & -x), x & x - 1
        while (excess := total.bit_length() - 1 - bits) >= 0:
            total ^= modulus << excess
        return total

    def _power(self, x: int, exponent: int) -> int:
        result = x if exponent else 1
        for bit in f"{exponent:b}"[1:]:
            result = self._times(result, result)
            result = self._times(result, x) if bit == "1" else result
        return result

    def value(self, operands: Sequence[int]) -> int:
        terms = [
            reduce(self._times, map(self._power, operands, exponents), coefficient)
            for exponents, coefficient in self.polynomial
        ]
        return reduce(xor, terms, 0) if self.field.binary else sum(terms) % self.field.modulus

    def allows(self, operands: Sequence[int], result: int) -> bool:
        element = result if self.field.binary else result % self.field.modulus
        return result <= self.largest and element == self.value(operands)

    def terms(self, operands: Sequence[Bits]) -> Iterator[tuple[Monomial, int]]:
        """The polynomial in the operands' bits."""
        for exponents, coefficient in self.polynomial:
            powers = list(zip(operands, exponents, strict=True))
            if sum(map(int.bit_count if self.field.binary else int, exponents)) > 2:
                raise NotProved("a product of more than two factors is not covered")
            if not self.field.binary:
                factors = (number(bits) for bits, exponent in powers for _ in range(exponent))
                alone: list[tuple[Monomial, int]] = [((), coefficient)]
                yield from reduce(product, factors, alone)
                continue
            # Squaring is linear, so x^(2^k) is the sum of x's bits times the powers of z^(2^k).
            linear = [
                [((bit >> 1,), self._power(1 << i, 2**k)) for i, bit in enumerate(bits)]
                for bits, exponent in powers
                for k in range(exponent.bit_length())
                if exponent >> k & 1
            ]
            for chosen in pairs(*linear):
                monomial: Monomial = reduce(joined, (each for each, _ in chosen), ())
                yield monomial, reduce(self._times, (weight for _, weight in chosen), coefficient)

    @property
    def cases(self) -> int:
        return prod(largest + 1 for largest in self.operands)
