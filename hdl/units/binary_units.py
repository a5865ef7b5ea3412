"""Units over GF(2^m) for a microcoded machine, and the primitives that they perform."""

from collections.abc import Callable, Iterable
from functools import cache

from amaranth import Array, Module, Mux, Signal

from curvescope.hdl.base.design import Field
from curvescope.hdl.base.integers import integer
from curvescope.hdl.base.parameter_checks import irreducible
from curvescope.hdl.base.values import Element
from curvescope.hdl.microcode import Unit, primitive
from curvescope.hdl.microcode.scheduling.unit import Contract, Timing, UnitPorts

from .binary_field import DigitSerial, Wires, multiplication_cycles, product


@primitive
def square(x: Element) -> Element:
    """Square in a binary field, on the `BinaryAdder`. Writing x * x would take the multiplier.

    Args:
        x: A field element.

    Returns:
        Its square.

    Examples:
        >>> from curvescope.hdl.microcode import Routine
        >>> from curvescope.hdl.units.binary_units import square
        >>> Routine(lambda x: square(x), "y", name="frobenius")
        frobenius: 1 operations
          y = square(x)
    """
    return x**2


def squarings(count: int) -> Callable[..., Element]:
    """Make the primitive that squares several times in a row, which a `RepeatedSquarer` performs.

    Args:
        count: How often to square, from 1 to 64.

    Returns:
        The function x -> x^(2^count), to call in a formula.

    Raises:
        ValueError: If `count` is out of range.

    Examples:
        >>> from curvescope.hdl.units.binary_units import squarings
        >>> squarings(3)(2)
        256
    """
    return frobenius(integer("the count of squarings", count, 1, 64))


@cache
def frobenius(count: int) -> Callable[..., Element]:
    """The primitive x -> x^(2^count) for any count, which a `StridingSquarer` performs."""

    def meaning(x: Element) -> Element:
        return x ** (2**count)

    meaning.__name__ = f"square{count}"
    return primitive(meaning)


def binary_contract(field: Field) -> Contract:
    if not (isinstance(field, Field) and field.binary):
        raise ValueError("a unit for GF(2^m) needs Field(polynomial, binary=True)")
    irreducible("polynomial", field.modulus, 0b111, 2**2049 - 1)
    return Contract(field)


class BinaryMultiplier(Unit):
    """Multiplies in GF(2^m) by Horner's rule, one digit of b in each cycle.

    A wider digit takes fewer cycles and more LUTs. The latency and the interval are both 1 + ceil(m
    / digit_size).

    Args:
        field: A `Field` with `binary=True`, of degree m from 2 to 2048.
        digit_size: The bits of a digit, from 1 to m.

    Raises:
        ValueError: If the field is not binary, or its polynomial is reducible, or the digit size is
            out of range.

    Examples:
        >>> from curvescope.hdl.base.design import Field
        >>> from curvescope.hdl.units.binary_units import BinaryMultiplier
        >>> multiplier = BinaryMultiplier(Field(0x11B, binary=True), 4)
        >>> multiplier.latency, hex(multiplier.model("mul", 0x57, 0x83, 0))
        (3, '0xc1')
    """

    def __init__(self, field: Field, digit_size: int) -> None:
        self.contract = binary_contract(field)
        cycles = multiplication_cycles(field.bits, digit_size)
        super().__init__("multiplier", ["mul"], latency=cycles, interval=cycles)
        self.field, self.digit_size = field, digit_size

    def model(self, operation: str, a: int, b: int, digit: int) -> int:
        return product(self.field, a, b)

    def build(self, m: Module, io: UnitPorts) -> None:
        m.submodules.serial = serial = DigitSerial(self.field, self.digit_size)
        m.d.comb += [serial.start.eq(io.start), serial.a.eq(io.a), serial.b.eq(io.b)]
        m.d.comb += io.result.eq(serial.product)


class BinaryAdder(Unit):
    """Adds, or performs `square`, in GF(2^m) in one cycle: both are a few XOR gates for each bit.

    In such a field a difference is a sum, so write `+` for `-` in formulas.

    Args:
        field: A `Field` with `binary=True`, of degree m from 2 to 2048.

    Raises:
        ValueError: If the field is not binary, or its polynomial is reducible.

    Examples:
        >>> from curvescope.hdl.base.design import Field
        >>> from curvescope.hdl.units.binary_units import BinaryAdder
        >>> adder = BinaryAdder(Field(0b1011, binary=True))
        >>> bin(adder.model("add", 0b110, 0b011, 0)), bin(adder.model("square", 0b100, 0, 0))
        ('0b101', '0b110')
    """

    def __init__(self, field: Field) -> None:
        super().__init__("adder", ["add", "square"], latency=1)
        self.field = field
        self.contract = binary_contract(field)

    def model(self, operation: str, a: int, b: int, digit: int) -> int:
        return a ^ b if operation == "add" else product(self.field, a, a)

    def build(self, m: Module, io: UnitPorts) -> None:
        total = Signal(self.field.bits, name="total", reset_less=True)
        squared = Wires(m, self.field, io.a) ** 2
        m.d.sync += total.eq(Mux(io.doing("add"), io.a ^ io.b, squared.bits))
        m.d.comb += io.result.eq(total)


class RepeatedSquarer(Unit):
    """Performs `squarings(count)` in GF(2^m), one squaring in each cycle.

    An inversion is mostly long runs of squarings, and this unit does a run without a trip to the
    RAM. Its latency and its interval are `most` + 1.

    Args:
        field: A `Field` with `binary=True`, of degree m from 2 to 2048.
        most: The largest count, from 1 to 64.

    Raises:
        ValueError: If the field is not binary, or its polynomial is reducible, or `most` is out of
            range.

    Examples:
        >>> from curvescope.hdl.base.design import Field
        >>> from curvescope.hdl.units.binary_units import RepeatedSquarer
        >>> RepeatedSquarer(Field(0x11B, binary=True), 3)
        squarer (square1, square2, square3): latency 4, interval 4
    """

    def __init__(self, field: Field, most: int) -> None:
        most = integer("the most squarings", most, 1, 64)
        names = [squarings(count).__name__ for count in range(1, most + 1)]
        super().__init__("squarer", names, latency=most + 1, interval=most + 1)
        self.field = field
        self.contract = binary_contract(field)

    def model(self, operation: str, a: int, b: int, digit: int) -> int:
        for _ in range(self.operations.index(operation) + 1):
            a = product(self.field, a, a)
        return a

    def build(self, m: Module, io: UnitPorts) -> None:
        power = Signal(self.field.bits, name="power", reset_less=True)
        left = Signal.like(io.operation, name="left")
        running = Signal(name="running")
        squared = Wires(m, self.field, power) ** 2
        with m.If(io.start):
            m.d.sync += [power.eq(io.a), left.eq(io.operation), running.eq(1)]
        with m.Elif(running):
            m.d.sync += [power.eq(squared.bits), left.eq(left - 1), running.eq(left != 0)]
        m.d.comb += io.result.eq(power)


class StridingSquarer(Unit):
    """Performs `frobenius(count)` for each of the `counts`, up to `stride` squarings in a cycle.

    A run begins with 1 to `stride` single squarings, and goes on in whole strides. Its latency and
    its interval are the number of those steps. A stride is one XOR network, whose size nearly
    doubles with each squaring in it.
    """

    def __init__(self, field: Field, counts: Iterable[int], stride: int) -> None:
        self.contract = binary_contract(field)
        self.field, self.stride = field, integer("the stride", stride, 1, 8)
        self.counts = sorted({integer("a count of squarings", count, 1) for count in counts})
        cycles = {frobenius(count).__name__: 1 + sum(self._steps(count)) for count in self.counts}
        longest = max(cycles.values())
        super().__init__("squarer", list(cycles), latency=longest, interval=longest)
        self.timings = {name: Timing(each, each) for name, each in cycles.items() if each < longest}

    def _steps(self, count: int) -> tuple[int, int]:
        """The strides and the single squarings that follow a run's first squaring."""
        return divmod(count - 1, self.stride)

    def model(self, operation: str, a: int, b: int, digit: int) -> int:
        for _ in range(self.counts[self.operations.index(operation)]):
            a = product(self.field, a, a)
        return a

    def build(self, m: Module, io: UnitPorts) -> None:
        power = Signal(self.field.bits, name="power", reset_less=True)
        # Nothing counts the strides: the result is taken in its cycle, and then they just go on.
        singles = Signal(self.stride - 1, name="singles")
        plans = Array(2 ** self._steps(count)[1] - 1 for count in self.counts)
        m.d.sync += singles.eq(Mux(io.start, plans[io.operation], singles >> 1))

        once = Wires(m, self.field, Mux(io.start, io.a, power)) ** 2
        far = Wires(m, self.field, power)
        for _ in range(self.stride):
            far **= 2
        m.d.sync += power.eq(Mux(io.start | singles[:1].any(), once.bits, far.bits))
        m.d.comb += io.result.eq(power)
