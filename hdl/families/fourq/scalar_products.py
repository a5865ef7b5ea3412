"""Two ways for the decomposer to multiply by its constants: on a row of DSPs, or on one."""

from collections.abc import Iterator, Sequence

from amaranth import Array, Cat, Module, Mux, Signal, Value
from amaranth.lib import data

from curvescope.hdl.base.logic import wire
from curvescope.hdl.base.pipeline import delay, stage

from .parameters import FourQParameters
from .row_multiplier import DIGIT_BITS, RowMultiplier

__all__ = ["DIGIT_BITS", "ByColumns", "ByRows", "Products", "Step"]

#: One cycle of the decomposer's fixed plan. The fields that it leaves out are zero.
Step = dict[str, int]


class Products:
    """Multiplies the scalar, or the rounded quotient t, by a constant that the plan spells out."""

    #: The width of each field that a step needs.
    fields: dict[str, int]
    #: Cycles from a product's last step until its last digit is about to enter `newest`.
    latency: int

    def __init__(self, parameters: FourQParameters) -> None:
        self.parameters = parameters

    def steps(self, digits: Sequence[int], use_t: bool) -> Iterator[Step]:
        """The steps for as many of the product's lowest digits as the constant has `digits`."""
        raise NotImplementedError

    def build(self, m: Module, step: data.View, scalar: Value, t: Value, newest: Signal) -> None:
        """Shift the digits of each product into the top of `newest`, lowest first."""
        raise NotImplementedError


class ByRows(Products):
    """The paper's way: a step multiplies the whole operand by one digit of the constant."""

    latency = RowMultiplier.LATENCY

    def __init__(self, parameters: FourQParameters) -> None:
        super().__init__(parameters)
        self.fields = {"digit": DIGIT_BITS, "first": 1, "use_t": 1}

    def steps(self, digits: Sequence[int], use_t: bool) -> Iterator[Step]:
        for row, digit in enumerate(digits):
            yield {"digit": digit, "first": row == 0, "use_t": use_t}

    def build(self, m: Module, step: data.View, scalar: Value, t: Value, newest: Signal) -> None:
        m.submodules.multiplier = multiplier = RowMultiplier(len(scalar))
        # Higher bits of the operand cannot reach the low bits of a product, so they can stay.
        low = Mux(step.use_t, t, scalar[: len(t)])
        m.d.comb += [
            multiplier.operand.eq(Cat(low, scalar[len(t) :])),
            multiplier.digit.eq(step.digit),
            multiplier.first.eq(step.first),
        ]
        m.d.sync += newest.eq(Cat(newest[DIGIT_BITS:], multiplier.product))


class ByColumns(Products):
    """On one DSP: a step multiplies one piece of the operand by one digit of the constant.

    The pairs of equal weight are summed, and then the sum gives up its lowest digit. The constant's
    zero digits take no steps.
    """

    latency = 4

    def __init__(self, parameters: FourQParameters) -> None:
        super().__init__(parameters)
        count = -(-parameters.scalar_bits // DIGIT_BITS)
        self._of_scalar = range(count)
        self._of_t = range(count, count + -(-parameters.subscalar_bits // DIGIT_BITS))
        self.fields = {
            "digit": DIGIT_BITS,
            "piece": self._of_t[-1].bit_length(),
            "first": 1,
            "ends_column": 1,
        }

    def steps(self, digits: Sequence[int], use_t: bool) -> Iterator[Step]:
        for column in range(len(digits)):
            pairs = zip(self._of_t if use_t else self._of_scalar, digits[column::-1], strict=False)
            steps = [{"piece": piece, "digit": digit} for piece, digit in pairs if digit] or [{}]
            steps[0]["first"], steps[-1]["ends_column"] = column == 0, 1
            yield from steps

    def build(self, m: Module, step: data.View, scalar: Value, t: Value, newest: Signal) -> None:
        pieces = Array(
            operand[low : low + DIGIT_BITS]
            for operand in (scalar, t)
            for low in range(0, len(operand), DIGIT_BITS)
        )
        # The plan's block RAM answers too late to drive so wide a multiplexer.
        piece = stage(m, Value.cast(pieces[stage(m, step.piece, "chosen")]), "piece")
        tile = stage(m, piece * delay(m, step.digit, 2, "digit"), "tile")
        restarts = delay(m, step.first, self.latency - 1, "restarts")
        ended = delay(m, step.ends_column, self.latency, "ended")

        carry_bits = len(self._of_scalar).bit_length()
        total = Signal(2 * DIGIT_BITS + carry_bits, name="total", reset_less=True)
        kept = wire(m, Mux(restarts, 0, Mux(ended, total[DIGIT_BITS:], total)), "kept")
        m.d.sync += total.eq(kept + tile)
        with m.If(ended):
            m.d.sync += newest.eq(Cat(newest[DIGIT_BITS:], total[:DIGIT_BITS]))
