"""A multiplier for GF(2^m) that takes a whole product in each cycle."""

from amaranth import Cat, Module, Mux, Signal, Value

from curvescope.hdl.base.design import Field
from curvescope.hdl.base.integers import integer
from curvescope.hdl.base.logic import padded, wire
from curvescope.hdl.base.pipeline import stage
from curvescope.hdl.microcode import Unit
from curvescope.hdl.microcode.scheduling.unit import UnitPorts

from .binary_field import product, reduced, xor_sum
from .binary_units import binary_contract

LATENCY = 3
#: Halving shorter operands saves about as many LUTs as its sums take, and adds a level of logic.
LONGEST_PIECE = 24


class KaratsubaMultiplier(Unit):
    """Multiplies in GF(2^m), with a latency of 3 and an interval of 1.

    Karatsuba's method makes a product from three of half the length, until the pieces have at most
    `longest_piece` bits. Registers hold the operands, the pieces' products and the reduced product.
    The logic before the first and after the last is left to whoever uses it.

    Gateware beside the machine may borrow it. It drives `guest_a` and `guest_b`, which must be 0
    whenever the machine starts a product, and reads `product` three cycles later. If nobody gives
    operands, the product is 0.
    """

    def __init__(self, field: Field, longest_piece: int = LONGEST_PIECE) -> None:
        self.contract = binary_contract(field)
        super().__init__("multiplier", ["mul"], latency=LATENCY)
        self.field, self.longest_piece = field, integer("the longest piece", longest_piece, 2)
        self.guest_a = Signal(field.bits, name="guest_a")
        self.guest_b = Signal(field.bits, name="guest_b")
        self.product = Signal(field.bits, name="product", reset_less=True)

    def model(self, operation: str, a: int, b: int, digit: int) -> int:
        return product(self.field, a, b)

    def build(self, m: Module, io: UnitPorts) -> None:
        a = stage(m, Mux(io.start, io.a, 0) | self.guest_a, "held_a")
        b = stage(m, Mux(io.start, io.b, 0) | self.guest_b, "held_b")
        whole = self._polynomial_product(m, a, b, "part")
        m.d.sync += self.product.eq(reduced(m, self.field, whole, "whole"))
        m.d.comb += io.result.eq(self.product)

    def _polynomial_product(self, m: Module, a: Value, b: Value, name: str) -> Value:
        """a b in GF(2)[z], one cycle later, for operands of equal length."""
        if len(a) <= self.longest_piece:
            rows = [Mux(bit, a, 0).shift_left(index) for index, bit in enumerate(b)]
            return stage(m, xor_sum(rows), name)
        half = -(-len(a) // 2)
        a_sum = wire(m, a[:half] ^ a[half:], f"{name}_a")
        b_sum = wire(m, b[:half] ^ b[half:], f"{name}_b")
        low = self._polynomial_product(m, a[:half], b[:half], f"{name}_low")
        high = self._polynomial_product(m, a[half:], b[half:], f"{name}_high")
        both = self._polynomial_product(m, a_sum, b_sum, f"{name}_both")
        outer = Cat(padded(low, 2 * half), high)
        return wire(m, (outer ^ (low ^ high ^ both).shift_left(half))[: len(outer)], name)
