"""An interleaved multiplier modulo p = 2^n - c that adds on carry chains. It needs no DSP.

A carry-save adder costs two LUTs for each bit. A carry chain costs one, which on a chip with LUTs
of six inputs can also choose what to add. Short limbs and a pipeline make up for its delay.
"""

from itertools import pairwise
from typing import NamedTuple

from amaranth import Cat, Const, Module, Mux, Signal, Value

from curvescope.hdl.base.design import Field
from curvescope.hdl.base.integers import integer, readable
from curvescope.hdl.base.logic import padded, wire
from curvescope.hdl.base.pipeline import delay, stage
from curvescope.hdl.microcode.scheduling.unit import Contract, Timing, Unit, UnitPorts

from .pseudo_mersenne import PseudoMersenne, settling_sum

#: Two chains of about this length, one behind the other, fit in a cycle.
LIMB_BITS = 64
USUAL_DIGIT_BITS, MOST_DIGIT_BITS = 16, 32
#: A row of the product is 0, 1, 2 or 3 times the limb.
ROW_BITS = 2


class _Partial(NamedTuple):
    """A limb times `bits` bits of the digit."""

    value: Value
    bits: int


def _tree_depth(digit_bits: int) -> int:
    return max(1, ((digit_bits - 1) // ROW_BITS).bit_length())


def _digit_product(m: Module, digit: Value, limb: Value, triple: Value, name: str) -> Value:
    """digit * limb, `_tree_depth` cycles later."""
    partials = []
    for low in range(0, len(digit), ROW_BITS):
        odd, twice = padded(part := digit[low : low + ROW_BITS], ROW_BITS)
        row = Mux(twice, Mux(odd, triple, limb << 1), Mux(odd, limb, 0))
        partials.append(_Partial(wire(m, row, f"{name}_row{low // ROW_BITS}"), len(part)))
    for level in range(_tree_depth(len(digit))):
        pairs, partials = [partials[i : i + 2] for i in range(0, len(partials), 2)], []
        for index, ((value, bits), *uppers) in enumerate(pairs):
            for upper in uppers:
                value, bits = Cat(value[:bits], value[bits:] + upper.value), bits + upper.bits
            held = stage(m, value[: len(limb) + bits], f"{name}_level{level}_{index}")
            partials.append(_Partial(held, bits))
    return partials[0].value


def _times(value: Value, constant: int) -> Value:
    """By shifts and sums, since synthesis would give a `*` to a DSP block."""
    first, *rest = (value << i for i in range(constant.bit_length()) if constant >> i & 1)
    return sum(rest, first)


class CarryChainMultiplier(Unit):
    """Takes one digit of b each cycle, highest first. Operands are below 2^n, the result below p.

    mul    a b modulo p, with an interval of `digits`
    scale  the same for b of up to `short_bits` bits, where that is quicker

    a is cut into limbs. Each has a pipeline that multiplies it by the digit, and a running sum
    that is wider than the limb. In each cycle the sums move up by a digit, and what leaves a limb
    spills into the next. The top limb's spill times c is `fold`, which enters the lowest a cycle
    later. After the last digit the sums move on to be reduced, so the next product need not wait.

    For p of up to 256 bits and digits of 16, the latency is the interval + 10.

    Args:
        p: A modulus 2^n - c with a small c.
        digit_bits: From 1 to 32. By default 16, or fewer for a small p or a large c.

    Raises:
        ValueError: If `digit_bits` is out of range, or the fold would not fit in a limb.

    Examples:
        >>> from curvescope.hdl.units.carry_chain import CarryChainMultiplier
        >>> CarryChainMultiplier(2**255 - 19)
        multiplier (mul, scale): latency 26, interval 16; scale: latency 14, interval 4
    """

    def __init__(self, p: int, *, digit_bits: int | None = None) -> None:
        self.modulus = modulus = PseudoMersenne(p)
        self.contract = Contract(Field(modulus.p))
        count = -(-modulus.bits // LIMB_BITS)
        #: The lowest bit of each limb, and that of the next.
        self.limbs = list(pairwise(modulus.bits * i // count for i in range(count + 1)))
        self._widths = [high - low for low, high in self.limbs]
        if digit_bits is None:
            fitting = (self._widths[0] - modulus.c.bit_length() - 1) // 2
            digit_bits = max(1, min(USUAL_DIGIT_BITS, modulus.bits // modulus.hold, fitting))
        self.digit_bits = integer("digit_bits", digit_bits, 1, MOST_DIGIT_BITS)
        #: The most that each running sum can reach, and the most that `fold` can.
        self.most_sums, self.most_fold = self._bounds()

        # The reduction holds each product for some cycles, so none may take fewer digits.
        self.digits = max(modulus.hold, -(-modulus.bits // self.digit_bits))
        self._lead = 1 + _tree_depth(self.digit_bits)
        beyond_digits = 1 + self._lead + modulus.latency
        if modulus.hold < self.digits:
            self.short_bits = modulus.hold * self.digit_bits
            self.timings = {"scale": Timing(modulus.hold + beyond_digits, modulus.hold)}
        super().__init__(
            "multiplier",
            ["mul", *self.timings],
            latency=self.digits + beyond_digits,
            interval=self.digits,
        )

    def _bounds(self) -> tuple[list[int], int]:
        """Step the largest values until they grow no more. Random operands stay below them."""
        modulus, shift, widths = self.modulus, self.digit_bits, self._widths
        user = f"digits of {shift} bits"
        sums, fold = [0] * len(widths), 0
        while True:
            *spills, top = (
                most << shift >> width for most, width in zip(sums, widths, strict=True)
            )
            reached = [
                2**width - 1 + incoming + (2**shift - 1) * (2**width - 1)
                for width, incoming in zip(widths, [fold << shift, *spills], strict=True)
            ]
            if (reached, modulus.c * top) == (sums, fold):
                modulus.require_room(sums[-1] >> widths[-1], user)
                return sums, fold
            sums, fold = reached, modulus.c * top
            if fold >> widths[0]:
                raise ValueError(
                    f"p = {readable(modulus.p)} is too small, or too far below "
                    f"2^{modulus.bits}, for {user}"
                )

    def largest_result(self, operation: str, a: int, b: int) -> int | None:
        b_bits = self.short_bits if operation == "scale" else self.modulus.bits
        return None if a >> self.modulus.bits or b >> b_bits else self.modulus.p - 1

    def model(self, operation: str, a: int, b: int, digit: int) -> int:
        return a * b % self.modulus.p

    def build(self, m: Module, io: UnitPorts) -> None:
        x = Signal(self.digits * self.digit_bits, name="x", reset_less=True)
        y = Signal(self.modulus.bits, name="y", reset_less=True)
        running = Signal(name="running")
        remaining = Signal(range(self.digits), name="remaining", reset_less=True)
        short = io.doing("scale") if self.short_bits else Const(0)
        with m.If(io.start):
            m.d.sync += [x.eq(io.b[: len(y)]), y.eq(io.a), running.eq(1)]
            m.d.sync += remaining.eq(Mux(short, self.modulus.hold - 1, self.digits - 1))
        with m.Elif(running):
            m.d.sync += [running.eq(remaining != 0), remaining.eq(remaining - 1)]

        x_digit = stage(m, x.word_select(remaining, self.digit_bits), "x_digit")
        products = []
        for index, (low, high) in enumerate(self.limbs):
            limb = stage(m, y[low:high], f"limb{index}")
            triple = stage(m, y[low:high] + (y[low:high] << 1), f"triple{index}")
            products.append(_digit_product(m, x_digit, limb, triple, f"product{index}"))

        last = delay(m, running & (remaining == 0), self._lead, "last", reset=True)
        continues = delay(m, running & (remaining != 0), self._lead - 1, "continues", reset=True)
        sums, fold = self._accumulate(m, products, stage(m, ~continues, "clears"), last)
        m.d.comb += io.result.eq(self._reduced(m, sums, fold))

    def _accumulate(
        self, m: Module, products: list[Value], clears: Value, last: Value
    ) -> tuple[list[Value], Value]:
        """The sums and the fold of the latest whole product."""
        shift = self.digit_bits
        sums = [
            Signal(most.bit_length(), name=f"sum{index}", reset_less=True)
            for index, most in enumerate(self.most_sums)
        ]
        fold = Signal(self.most_fold.bit_length(), name="fold", reset_less=True)

        def step(register: Signal, value: Value) -> Value:
            value = wire(m, padded(value, len(register)), f"next_{register.name}")
            final = Signal.like(register, name=f"final_{register.name}")
            m.d.sync += register.eq(Mux(clears, 0, value))
            with m.If(last):
                m.d.sync += final.eq(value)
            return final

        finals, incoming = [], Cat(Const(0, shift), fold)
        for running_sum, width, product in zip(sums, self._widths, products, strict=True):
            # Written as one sum of three, this would become a row of carry-save adders.
            shifted = Cat(incoming[:shift], running_sum[: width - shift] + incoming[shift:])
            finals.append(step(running_sum, shifted + product))
            incoming = running_sum[width - shift :]
        return finals, step(fold, _times(incoming, self.modulus.c))

    def _reduced(self, m: Module, sums: list[Value], fold: Value) -> Value:
        modulus, widths = self.modulus, self._widths
        lows = Cat(each[:width] for each, width in zip(sums, widths, strict=True))
        *excesses, top = (each[width:] for each, width in zip(sums, widths, strict=True))
        highs = Cat(map(padded, [fold, *excesses], widths))
        total = settling_sum(m, lows, highs, "total")
        most = modulus.c * (self.most_sums[-1] >> widths[-1])
        last_fold = stage(m, padded(_times(top, modulus.c), most.bit_length()), "last_fold")
        return modulus.corrected(m, total, modulus.correction(m, total, last_fold, most))
