"""The ladder of `k163-fast`. One table makes its gateware, and describes it to the scope."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import reduce
from operator import or_
from typing import NamedTuple

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from curvescope.hdl.base.design import WORD_BITS, Field, word_count
from curvescope.hdl.base.logic import wire
from curvescope.hdl.base.values import Element
from curvescope.hdl.base.wired import Held, Loop, Step
from curvescope.hdl.microcode import ScalarBits
from curvescope.hdl.microcode.backend.recoder import RecoderPorts
from curvescope.hdl.units.binary_field import Wires
from curvescope.hdl.units.karatsuba import LATENCY

from . import ladder_formulas as formulas

_PRODUCTS = ("A", "B", "C", "V", "E")
_REGISTERS = ("X1", "Z1", "X2", "Z2", "Xd", "Zd", "T")
#: Each slot's formula, and where its results go.
_SLOTS: tuple[tuple[Callable[..., Element], str], ...] = (
    (formulas.slot1, "X1 A"),
    (formulas.slot2, "Z1 Xd Zd B"),
    (formulas.slot3, "C"),
    (formulas.slot4, "T X2 V"),
    (formulas.slot5, "T E"),
    (formulas.slot6, "Z2"),
)
#: Its V and E need no register, since an idle multiplier gives 0.
_START = (formulas.start, "V T E X2 Z2")


def description(field: Field, path: str, product: str) -> Loop:
    """What the `Ladder` at `path` computes. `product` is the path of the multiplier's register."""
    held = {name: Held(f"{path}.{name}") for name in (*_REGISTERS, "x", "swap")}
    starting = {f"{path}.start": 1}
    steps = [
        Step("input", starting, takes={"x": held["x"]}),
        Step("start", starting, *_START, {name: held[name] for name in ("T", "X2", "Z2")}),
    ]
    held |= dict.fromkeys(_PRODUCTS, Held(product, LATENCY, "multiplier"))
    for number, (formula, writes) in enumerate(_SLOTS, 1):
        holds = {name: held[name] for name in writes.split()}
        takes = {"swap": held["swap"]} if number == 1 else {}
        when = {f"{path}.slot{number}": 1}
        steps.append(Step(f"slot {number}", when, formula, writes, holds, takes))
    return Loop("", field.modulus, True, tuple(steps), "slot 1", f"{path}.round")


class _Factors(NamedTuple):
    """The operands of a product that is left to the multiplier."""

    a: Value
    b: Value


class _Operand(Wires):
    """An element on wires that can be multiplied: by a single bit in gates, or else later."""

    def __mul__(self, other: Wires) -> Wires | _Factors:
        if len(self.bits) == 1:
            return _Operand(self.m, self.field, Mux(self.bits, other.bits, 0))
        return _Factors(self.bits, other.bits)


class Ladder(wiring.Component):
    """Finds X and Z of [k]P and of [k + 1]P in 6 m + 3 cycles, on a borrowed multiplier.

    k and x arrive in `word`, lowest word first, while `shift_k` or `shift_x` is high. A pulse on
    `start` follows, at least two cycles after k. `points` holds X and Z of two points from the
    cycle after `done` until the next start. The first is [k + 1]P, unless `swap` is high.

    `a` and `b` go to the multiplier, and are 0 between runs. `product` must be their product
    of three cycles before.
    """

    def __init__(self, field: Field) -> None:
        self.field = field
        strobes = dict.fromkeys(("shift_k", "shift_x", "start"), In(1))
        lent = {"a": Out(field.bits), "b": Out(field.bits), "product": In(field.bits)}
        results = {"done": Out(1), "swap": Out(1), "points": Out(field.bits).array(4)}
        super().__init__({"word": In(WORD_BITS), **strobes, **lent, **results})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bits = self.field.bits
        x = Signal(WORD_BITS * word_count(bits), name="x_words", reset_less=True)
        with m.If(self.shift_x):
            m.d.sync += x.eq(Cat(x[WORD_BITS:], self.word))
        registers = {name: Signal(bits, name=name, reset_less=True) for name in _REGISTERS}
        m.d.comb += Cat(self.points).eq(Cat(registers[name] for name in ("X2", "Z2", "X1", "Z1")))

        variables: dict[str, Value] = {"x": wire(m, x[:bits], "x"), "swap": self.swap}
        variables |= registers | dict.fromkeys(_PRODUCTS, self.product)
        factors = []
        strobes = (self.start, *self._slots(m))
        for (formula, writes), strobe in zip((_START, *_SLOTS), strobes, strict=True):
            names = inspect.signature(formula).parameters
            values = formula(*(_Operand(m, self.field, variables[name]) for name in names))
            for name, value in zip(writes.split(), values, strict=True):
                if isinstance(value, _Factors):
                    factors.append([Mux(strobe, factor, 0) for factor in value])
                elif name in registers:
                    with m.If(strobe):
                        bits_of = value.bits if isinstance(value, Wires) else value
                        m.d.sync += registers[name].eq(bits_of)
        for port, choices in zip((self.a, self.b), zip(*factors, strict=True), strict=True):
            m.d.comb += port.eq(reduce(or_, choices))
        return m

    def _slots(self, m: Module) -> list[Signal]:
        """A token walks through the slots. Two slots of a last round complete the last sum."""
        slots = [Signal(name=f"slot{number}") for number in range(1, len(_SLOTS) + 1)]
        round_ = Signal(range(self.field.bits + 2), name="round")
        busy, last = Signal(name="busy"), Signal(name="last")
        m.d.sync += Cat(slots).eq(
            Cat(self.start | slots[-1], slots[0], slots[1] & ~last, *slots[2:-1])
        )
        m.d.sync += last.eq(round_ == self.field.bits + 1)
        m.d.comb += self.done.eq(slots[1] & last)
        with m.If(self.start):
            m.d.sync += [round_.eq(1), busy.eq(1)]
        with m.If(slots[-1]):
            m.d.sync += round_.eq(round_ + 1)
        with m.If(self.done):
            m.d.sync += busy.eq(0)

        # After a bit of 1, the sum is the lesser multiple. The start is like that, with infinity as
        # the sum. The recoder assumes a 0 above the scalar, so it is given the complement.
        m.submodules.recoder = recoder = RecoderPorts(ScalarBits(self.field.bits, changes=True))
        m.d.comb += [recoder.word.eq(~self.word), recoder.shift.eq(self.shift_k)]
        m.d.comb += [recoder.start.eq(~busy), recoder.next.eq(slots[1])]
        with m.If(slots[0]):
            m.d.sync += self.swap.eq(recoder.digit)
        return slots
