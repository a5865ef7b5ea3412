"""Arithmetic units: timing for the scheduler, a bit-accurate model, and gateware."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from amaranth import Module, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from curvescope.hdl.base.design import Field
from curvescope.hdl.base.integers import integer
from curvescope.hdl.base.pipeline import delay


class Contract(NamedTuple):
    """What a unit needs of the machine around it. The compiler refuses one that differs.

    Attributes:
        field: The field that it computes in. A unit that only moves values has none.
        words: How many words a value must move as.
        bits: The widths that a stored value may have, where not any will do.
        takes_unreduced: The operands of a sum, difference or product may reach 2p - 1.
        gives_unreduced: Its result may.
        converts: A machine on it converts to and from Montgomery form, unless told otherwise.
        signed: Its words are in two's complement, and `largest_result` bounds their size. It must
            declare at least p for a word that may be negative.

    Examples:
        >>> from curvescope.hdl.base.design import Field
        >>> from curvescope.hdl.microcode import Contract, Datapath, Unit
        >>> unit = Unit("multiplier", ["mul"], latency=2)
        >>> unit.contract = Contract(Field(29))
        >>> Datapath(23, [unit])
        Traceback (most recent call last):
        ValueError: multiplier works modulo 29, but the datapath modulo 23
    """

    field: Field | None = None
    words: int = 1
    bits: range | None = None
    takes_unreduced: bool = False
    gives_unreduced: bool = False
    converts: bool = False
    signed: bool = False


class Timing(NamedTuple):
    """The timing of one operation that differs from its unit's, for the unit's `timings`.

    The schedulers keep two results of one unit apart. Any other collision inside the unit must be
    ruled out by the intervals.

    Attributes:
        latency: Cycles from its start to its result.
        interval: The fewest cycles from its start to the next start.

    Examples:
        >>> from curvescope.hdl.microcode import Timing, Unit
        >>> unit = Unit("multiplier", ["mul", "scale"], latency=9, interval=4)
        >>> unit.timings = {"scale": Timing(latency=5)}
        >>> unit
        multiplier (mul, scale): latency 9, interval 4; scale: latency 5, interval 1
    """

    latency: int
    interval: int = 1


class Unit:
    """Base class of units. A subclass passes its timing up, and writes `model` and `build`.

    In the cycle where `start` is high, `a` and `b` hold the operands, `operation` the index into
    `operations`, and `digit` the scalar's current digit. Exactly `latency` cycles later `result`
    must hold the result. The next start comes `interval` cycles later at the earliest. Where a
    value is several words, they arrive and leave on consecutive cycles, lowest first.

    A reset may come at any time: control registers need one, data registers do not.

    A Montgomery multiplier sets `factor` to its R. Set `contract` to have the compiler refuse a
    machine that the unit does not fit. An operation that is quicker than the rest has an entry in
    `timings`.

    The compiler chooses some operations by itself, where a unit lists them. "scale" gives a b
    modulo p for a plain constant `b` of at most `short_bits` bits, with no Montgomery factor.
    "lazy_add", "lazy_sub", "lazy_mul" and "lazy_scale" give the same element as the operation that
    they are named after, but less reduced: `largest_result` says by how much.

    Args:
        name: An identifier, which names it in schedules and in the Verilog.
        operations: What it performs: "add", "sub", "mul", or the names of primitives.
        latency: Cycles from a start to its result, from 1 to 2^16.
        interval: The fewest cycles from one start to the next.

    Raises:
        ValueError: If the name is no identifier, or the timing is out of range.

    Examples:
        >>> from curvescope.hdl.microcode import Unit
        >>> class Xor(Unit):
        ...     def model(self, operation, a, b, digit):
        ...         return a ^ b
        ...     def build(self, m, io):
        ...         m.d.sync += io.result.eq(io.a ^ io.b)
        >>> Xor("adder", ["add"], latency=1)
        adder (add): latency 1, interval 1
    """

    #: A stored word w stands for w / factor in the field. A Montgomery multiplier sets R here.
    factor = 1
    #: A unit that leaves this out is taken on trust.
    contract: Contract | None = None
    #: Paths of inner signals that describe `result`, and mean nothing in cycles without one.
    result_flags: tuple[str, ...] = ()
    #: The operations whose timing is not the unit's own.
    timings: Mapping[str, Timing] = {}
    #: The width of the constants that its operation "scale" takes.
    short_bits = 0

    def __init__(
        self, name: str, operations: tuple[str, ...] | list[str], *, latency: int, interval: int = 1
    ) -> None:
        if not name.isidentifier():
            raise ValueError(f"a unit's name must be an identifier, not {name!r}")
        self.name = name
        self.operations = tuple(operations)
        self.latency = integer(f"the latency of {name}", latency, 1, 2**16)
        self.interval = integer(f"the interval of {name}", interval, 1, 2**16)

    def reservations(self) -> tuple[tuple[int, int], ...]:
        """(offset, cycles) spans after a start that no other operation's spans may meet.

        A unit whose operations circle through its pipeline lists one span for each lap.
        """
        return ((0, self.interval),)

    def latency_of(self, operation: str) -> int:
        return self.timings[operation].latency if operation in self.timings else self.latency

    def reservations_of(self, operation: str) -> tuple[tuple[int, int], ...]:
        if operation in self.timings:
            return ((0, self.timings[operation].interval),)
        return self.reservations()

    def largest_result(self, operation: str, a: int, b: int) -> int | None:
        """The largest word that it may give for operands up to `a` and `b`; None if they overflow.

        Larger operands must never give a smaller answer. If a unit overrides this, its machine
        follows the bound of every value. Without an override the `contract` decides.
        """
        raise NotImplementedError

    @property
    def declares_bounds(self) -> bool:
        return type(self).largest_result is not Unit.largest_result

    def model(self, operation: str, a: int, b: int, digit: int) -> int:
        """The stored word that the gateware gives, bit for bit. An unused operand is 0."""
        raise NotImplementedError

    def build(self, m: Module, io: UnitPorts) -> None:
        """Add the gateware to `m`, driving `io.result`."""
        raise NotImplementedError

    def retimed(self, *, latency: int | None = None, interval: int | None = None) -> Unit:
        """This unit with other timing. Any unit can be slowed; an override may do better."""
        latency = self.latency if latency is None else latency
        interval = self.interval if interval is None else interval
        if (latency, interval) == (self.latency, self.interval):
            return self
        return Retimed(self, latency=latency, interval=interval)

    def __repr__(self) -> str:
        operations = ", ".join(self.operations)
        timings = {f"{self.name} ({operations})": (self.latency, self.interval), **self.timings}
        return "; ".join(
            f"{name}: latency {latency}, interval {interval}"
            for name, (latency, interval) in timings.items()
        )


class Wrapped(Unit):
    """A unit around `inner`, which it equals in all that a subclass does not change."""

    def __init__(self, inner: Unit, *, latency: int, interval: int) -> None:
        super().__init__(inner.name, inner.operations, latency=latency, interval=interval)
        self.inner = inner
        self.factor, self.contract, self.short_bits = inner.factor, inner.contract, inner.short_bits
        later, longer = latency - inner.latency, interval - inner.interval
        self.timings = {
            operation: Timing(max(1, own.latency + later), max(1, own.interval + longer))
            for operation, own in inner.timings.items()
        }

    def reservations(self) -> tuple[tuple[int, int], ...]:
        return self.inner.reservations()

    def largest_result(self, operation: str, a: int, b: int) -> int | None:
        return self.inner.largest_result(operation, a, b)

    @property
    def declares_bounds(self) -> bool:
        return self.inner.declares_bounds

    def model(self, operation: str, a: int, b: int, digit: int) -> int:
        return self.inner.model(operation, a, b, digit)


class Retimed(Wrapped):
    """A unit with other timing. It schedules with any, and builds when none is tighter."""

    def reservations(self) -> tuple[tuple[int, int], ...]:
        _, *later_laps = self.inner.reservations()
        longer = self.interval - self.inner.interval
        spans = [(0, self.interval), *((at, max(1, cycles + longer)) for at, cycles in later_laps)]
        # A stretched lap ends where the next begins, or an operation would collide with itself.
        clipped = [(at, min(cycles, after - at)) for (at, cycles), (after, _) in pairwise(spans)]
        return (*clipped, spans[-1])

    def retimed(self, *, latency: int | None = None, interval: int | None = None) -> Unit:
        return self.inner.retimed(
            latency=self.latency if latency is None else latency,
            interval=self.interval if interval is None else interval,
        )

    def build(self, m: Module, io: UnitPorts) -> None:
        if self.latency < self.inner.latency or self.interval < self.inner.interval:
            raise ValueError(
                f"{self.name} has no gateware faster than latency {self.inner.latency} "
                f"and interval {self.inner.interval}"
            )
        m.submodules.inner = inner = UnitPorts(self.inner, len(io.a), len(io.digit))
        for port in ("start", "operation", "a", "b", "digit"):
            m.d.comb += getattr(inner, port).eq(getattr(io, port))
        m.d.comb += io.result.eq(delay(m, inner.result, self.latency - self.inner.latency, "pad"))


class UnitPorts(wiring.Component):
    """A unit as a component with words of `width` bits. `Unit` describes the ports."""

    def __init__(self, unit: Unit, width: int, digit_bits: int = 1) -> None:
        self.unit = unit
        super().__init__(
            {
                "start": In(1),
                "operation": In(range(max(2, len(unit.operations)))),
                "a": In(width),
                "b": In(width),
                "digit": In(digit_bits),
                "result": Out(width),
            }
        )

    def doing(self, operation: str) -> Value:
        """High when the operation that starts now is `operation`."""
        return self.operation == self.unit.operations.index(operation)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        self.unit.build(m, self)
        return m
