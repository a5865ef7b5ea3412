"""Arithmetic modulo a Mersenne prime p = 2^n - 1, where a carry out of the top is worth 1."""

from amaranth import Module, Mux, Signal, Value

from curvescope.hdl.base.design import Field
from curvescope.hdl.base.integers import integer
from curvescope.hdl.base.logic import carried_sum
from curvescope.hdl.base.pipeline import delay, follow, stage
from curvescope.hdl.microcode.scheduling.unit import Contract, Retimed, Unit, UnitPorts

from .tiles import tiled_product


def fully_reduced(low: Value, carry: Value) -> Value:
    """low + carry modulo p. The sum reaches p only where all upper bits are ones."""
    reaches_p = low[1:].all() & (low[0] | carry)
    return Mux(reaches_p, low[0] & carry, (low + carry)[: len(low)])


def mersenne_sum(m: Module, left: Value, right: Value) -> Value:
    """left + right modulo p after one cycle, for two values of n bits that are not both p."""
    bits = len(left)
    total = stage(m, (left + right)[:bits], "total")
    wrapped = stage(m, carried_sum(left, right, 1), "wrapped")
    return Mux(wrapped[bits], wrapped, total)


class MersenneAdder(Unit):
    """Adds or subtracts every cycle, with latency 2. Operands and result are below p.

    Since -b is b with its bits inverted, one adder does both. A second forms the sum plus one: its
    carry says that the sum reached p, and its other bits are then the sum minus p.

    Args:
        bits: The n of p = 2^n - 1.

    Raises:
        ValueError: If `bits` is below 2.

    Examples:
        >>> from curvescope.hdl.units.mersenne import MersenneAdder
        >>> MersenneAdder(5).model("add", 30, 1, 0)
        0
    """

    def __init__(self, bits: int) -> None:
        super().__init__("adder", ["add", "sub"], latency=2)
        self.bits = integer("bits", bits, 2)
        self.contract = Contract(Field(2**self.bits - 1), bits=range(self.bits, self.bits + 1))

    def model(self, operation: str, a: int, b: int, digit: int) -> int:
        p = 2**self.bits - 1
        total = a + (b ^ p if operation == "sub" else b)
        return total - p if total >= p else total

    def build(self, m: Module, io: UnitPorts) -> None:
        left = stage(m, io.a, "left")
        right = stage(m, Mux(io.doing("sub"), ~io.b, io.b), "right")
        m.d.comb += io.result.eq(mersenne_sum(m, left, right))


class MersenneMultiplier(Unit):
    """Multiplies through one half-width multiplier. Operands and result are below p.

    The four partial products follow one another through `depth` pipeline stages, so a product can
    start every 4 cycles. Each is rotated into place, which reduces it, and accumulated with an
    end-around carry. A longer `interval` stands for cycles spent loading and shifting, which delay
    the result too: the latency is depth + interval + 2.
    """

    PARTIAL_PRODUCTS = 4

    def __init__(self, bits: int, *, interval: int = 4, depth: int = 5) -> None:
        self.bits = integer("bits", bits, 3)
        if self.bits % 2 == 0:
            raise ValueError(f"2^{self.bits} - 1 is no Mersenne prime")
        self.contract = Contract(Field(2**self.bits - 1))
        self.depth = integer("the multiplier's depth", depth, 3, 64)
        interval = integer("the multiplier's interval", interval, self.PARTIAL_PRODUCTS, 64)
        super().__init__(
            "multiplier", ["mul"], latency=self.depth + interval + 2, interval=interval
        )

    def retimed(self, *, latency: int | None = None, interval: int | None = None) -> Unit:
        """A real pipeline of that timing, where there is one."""
        latency = self.latency if latency is None else latency
        interval = self.interval if interval is None else interval
        if self.PARTIAL_PRODUCTS <= interval <= 64 and 3 <= latency - interval - 2 <= 64:
            return MersenneMultiplier(self.bits, interval=interval, depth=latency - interval - 2)
        return Retimed(MersenneMultiplier(self.bits, depth=3), latency=latency, interval=interval)

    def model(self, operation: str, a: int, b: int, digit: int) -> int:
        return a * b % (2**self.bits - 1)

    def build(self, m: Module, io: UnitPorts) -> None:
        bits, half = self.bits, (self.bits + 1) // 2
        age = follow(m, io.start, self.depth + 4, "age")
        left = Signal(2 * half, name="left", reset_less=True)
        right = Signal(2 * half, name="right", reset_less=True)
        with m.If(io.start):
            m.d.sync += [left.eq(io.a), right.eq(io.b)]

        # In order: low x low, low x high, high x low, high x high.
        left_half = stage(m, left.word_select(age[3] | age[4], half), "left_half")
        right_half = stage(m, right.word_select(age[2] | age[4], half), "right_half")
        partial = Signal(2 * half, name="partial")
        m.d.comb += partial.eq(tiled_product(m, left_half, right_half, stages=self.depth - 1))

        first, last = age[self.depth + 1], age[self.depth + 4]
        rotated = Mux(last, partial[:bits].rotate_left(1), partial[:bits].rotate_left(half))
        accumulator = Signal(bits + 1, name="accumulator", reset_less=True)
        low, carry = accumulator[:bits], accumulator[bits]
        m.d.sync += accumulator.eq(Mux(first, partial, carried_sum(low, rotated, carry)))

        reduced = stage(m, fully_reduced(low, carry), "reduced")
        m.d.comb += io.result.eq(delay(m, reduced, self.interval - self.PARTIAL_PRODUCTS, "late"))
