"""Addition modulo p = 2^n - c for a small c, where a carry out of the top is worth c.

A carry cannot cross 255 bits in one cycle. So a sum is cut into limbs with a register on each
carry, and its operands are held until the carries have settled.
"""

from itertools import pairwise

from amaranth import Cat, Const, Module, Mux, Signal, Value, signed

from curvescope.hdl.base.design import Field
from curvescope.hdl.base.integers import integer, readable
from curvescope.hdl.base.logic import carried_sum
from curvescope.hdl.base.pipeline import stage
from curvescope.hdl.microcode.scheduling.unit import Contract, Unit, UnitPorts

LIMB_BITS = 128
MOST_BITS = 1024


def limb_count(bits: int) -> int:
    """At least two, so that a toy has the same carries to settle as the real size."""
    return max(2, -(-bits // LIMB_BITS))


def settling_sum(m: Module, left: Value, right: Value, name: str, carry: Value | int = 0) -> Signal:
    """left + right + carry, one bit wider than `left`, once they are held `limb_count` cycles."""
    bits, limbs = len(left), limb_count(len(left))
    total = Signal(bits + 1, name=name, reset_less=True)
    for index, (low, high) in enumerate(pairwise(bits * i // limbs for i in range(limbs + 1))):
        limb = carried_sum(left[low:high], right[low:high], carry)
        carry = (
            total[bits] if high == bits else Signal(name=f"{name}_carry{index}", reset_less=True)
        )
        m.d.sync += Cat(total[low:high], carry).eq(limb)
    return total


class PseudoMersenne:
    """A modulus p = 2^bits - c, and the last steps of reducing a sum of two words modulo it."""

    def __init__(self, p: int) -> None:
        self.p = integer("p", p, 5, 2**MOST_BITS - 1)
        self.bits = self.p.bit_length()
        self.c = 2**self.bits - self.p
        #: Cycles for which the words must be held, and from their arrival to the reduced sum.
        self.hold = 2 * limb_count(self.bits)
        self.latency = self.hold + 1

    def require_room(self, most_high: int, user: str) -> None:
        """One subtraction of p must do, after folding up to `most_high` and a carry."""
        if self.c * (most_high + 3) > 2**self.bits:
            raise ValueError(f"p = {readable(self.p)} is too far below 2^{self.bits} for {user}")

    def correction(self, m: Module, total: Value, fold: Value, most_fold: int) -> Value:
        """What to add to the low bits of `total`, modulo 2^bits, to get (total + fold) mod p.

        That is `fold`, c for a carry, and c more if the outcome would reach p. It can reach p only
        when all upper bits are ones, so the test needs no long carry chain.
        """
        c, short = self.c, min(self.bits, (most_fold + 2 * self.c).bit_length())
        carried, low = total[self.bits], total[:short] + fold
        near = Cat(low >= 2**short - c, low >= 2**short - 2 * c)
        if short <= self.bits // limb_count(self.bits):
            # The lowest limb settles first, which gives this comparison a cycle of its own.
            near = stage(m, near, "near")
        reaches_p = total[short : self.bits].all() & Mux(carried, near[1], near[0])
        return Mux(reaches_p & carried, fold + 2 * c, Mux(reaches_p | carried, fold + c, fold))

    def corrected(self, m: Module, total: Value, correction: Value) -> Value:
        """The low bits of total + correction. A signed correction may be negative."""
        addend = Signal(self.bits, name="addend")
        m.d.comb += addend.eq(stage(m, correction, "correction"))
        return settling_sum(m, total[: self.bits], addend, "reduced")[: self.bits]


class PseudoMersenneAdder(Unit):
    """Latency 6 and interval 4, for p of up to 256 bits. Every result is below p.

    add, sub  a + b and a - b, for operands below p
    cswap     b if the scalar's digit is odd, else a
    mask      the low n bits of a, modulo p
    reduce    a modulo p, for a of up to n + 1 bits
    """

    def __init__(self, p: int) -> None:
        self.modulus = modulus = PseudoMersenne(p)
        self.contract = Contract(Field(modulus.p))
        modulus.require_room(1, "this adder")
        operations = ["add", "sub", "cswap", "mask", "reduce"]
        super().__init__("adder", operations, latency=1 + modulus.latency, interval=modulus.hold)

    def model(self, operation: str, a: int, b: int, digit: int) -> int:
        results = {
            "add": a + b,
            "sub": a - b,
            "cswap": b if digit % 2 else a,
            "mask": a % 2**self.modulus.bits,
            "reduce": a,
        }
        return results[operation] % self.modulus.p

    def build(self, m: Module, io: UnitPorts) -> None:
        modulus, bits, c = self.modulus, self.modulus.bits, self.modulus.c
        left = Signal(bits, name="left", reset_less=True)
        right = Signal(bits, name="right", reset_less=True)
        subtracting = Signal(name="subtracting", reset_less=True)
        high = Signal(name="high", reset_less=True)
        picks_b = io.doing("cswap") & io.digit[0]
        with m.If(io.start):
            m.d.sync += [
                left.eq(Mux(picks_b, 0, io.a)),
                right.eq(Mux(io.doing("sub"), ~io.b, Mux(io.doing("add") | picks_b, io.b, 0))),
                subtracting.eq(io.doing("sub")),
                high.eq(io.doing("reduce") & io.a[bits:].any()),
            ]

        total = settling_sum(m, left, right, "total", carry=subtracting)
        # A difference that borrows has gained 2^n, which is c too much.
        repayment = Mux(total[bits], 0, Const(-c, signed(c.bit_length() + 1)))
        reduction = modulus.correction(m, total, Mux(high, c, 0), c)
        correction = Mux(subtracting, repayment, reduction)
        m.d.comb += io.result.eq(modulus.corrected(m, total, correction))


class BoundedPseudoMersenneAdder(PseudoMersenneAdder):
    """The same gateware, for a machine that follows bounds: it says what each operation takes."""

    def largest_result(self, operation: str, a: int, b: int) -> int | None:
        p, wide = self.modulus.p, 2 ** (self.modulus.bits + 1)
        return p - 1 if max(a, b) < (wide if operation in ("mask", "reduce") else p) else None
