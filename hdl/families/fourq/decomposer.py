"""From a scalar to four sub-scalars, and from those to signed columns: for FourQ, 65 of them."""

from collections.abc import Iterable

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, memory, wiring
from amaranth.lib.wiring import In, Out

from curvescope.hdl.base.integers import integer, split
from curvescope.hdl.base.pipeline import stage

from .parameters import FourQParameters
from .scalar_products import DIGIT_BITS, ByRows, Products, Step

#: A column is a table index, plus this bit for a positive sign.
POSITIVE = 8

#: What a step of the decomposer's fixed plan may do with the product that it completes.
_ACTIONS = {"set_t": 1, "subtract": 1, "set_parity": 1}


def _rows(parameters: FourQParameters) -> tuple[int, int]:
    """The digits of a product as long as a sub-scalar, and of one that is longer by a scalar."""
    short, long = parameters.subscalar_bits, parameters.subscalar_bits + parameters.scalar_bits
    return -(-short // DIGIT_BITS), -(-long // DIGIT_BITS)


def decompose(parameters: FourQParameters, k: int) -> list[int]:
    """The model of the sub-scalars. No more low bits of anything are needed than they have."""
    mask = 2**parameters.subscalar_bits - 1
    vector = [entry + k * (index == 0) for index, entry in enumerate(parameters.offset)]
    for rounding, row in zip(parameters.rounding, parameters.basis, strict=True):
        t = rounding * k >> parameters.scalar_bits
        vector = [entry - t * b for entry, b in zip(vector, row, strict=True)]
    even = 1 - vector[0] % 2
    return [entry + even * b & mask for entry, b in zip(vector, parameters.basis[3], strict=True)]


def recode(subscalars: list[int], bits: int) -> list[int]:
    """The model of the columns, lowest first. The first sub-scalar's bits give the signs."""
    signs, *rest = subscalars
    columns = []
    for position in range(bits + 1):
        positive = position == bits or signs >> position + 1 & 1
        columns.append(POSITIVE * positive + sum((a & 1) << bit for bit, a in enumerate(rest)))
        rest = [a >> 1 if positive else a + 1 >> 1 for a in rest]
    return columns


def _plan(parameters: FourQParameters, products: Products) -> list[Step]:
    """Every step has the form a -= operand * constant, or t = the top of scalar * constant."""
    steps: list[Step] = []
    # From a product's last step until the register that it sets can be read.
    drain: list[Step] = [{}] * (products.latency + 2)
    short_rows, long_rows = _rows(parameters)

    def multiply(constant: int, rows: int, action: str, use_t: bool = False) -> None:
        steps.extend(products.steps(split(constant, DIGIT_BITS, rows), use_t))
        steps[-1][action] = 1

    def subtract(vector: Iterable[int], use_t: bool) -> None:
        for entry in vector:
            multiply(entry % 2**parameters.subscalar_bits, short_rows, "subtract", use_t)

    subtract([-1, 0, 0, 0], use_t=False)
    for rounding, row in zip(parameters.rounding, parameters.basis, strict=True):
        multiply(integer("a rounding constant", rounding, 0), long_rows, "set_t")
        steps += drain
        subtract(row, use_t=True)
    steps += [{"set_parity": 1}, *drain]
    subtract([-entry for entry in parameters.basis[3]], use_t=True)
    return steps + drain


class Decomposer(wiring.Component):
    """Decomposes and recodes a scalar, in the same time for every scalar.

    After a pulse on `start`, `scalar` must hold still while `busy` is high. The columns come out
    lowest first on consecutive cycles with `push` high; the last is `latency` cycles after the
    pulse. A new pulse abandons the work in hand. `method` says how it multiplies.
    """

    def __init__(self, parameters: FourQParameters, method: type[Products] = ByRows) -> None:
        self.parameters, self.products = parameters, method(parameters)
        super().__init__(
            {
                "scalar": In(parameters.scalar_bits),
                "start": In(1),
                "busy": Out(1),
                "column": Out(4),
                "push": Out(1),
            }
        )

    @staticmethod
    def latency(parameters: FourQParameters, method: type[Products] = ByRows) -> int:
        return len(_plan(parameters, method(parameters))) + parameters.columns + 1

    def elaborate(self, platform: object) -> Module:
        m = Module()
        steps = _plan(self.parameters, self.products)
        layout = data.StructLayout(self.products.fields | _ACTIONS)
        scalar_bits, bits = self.parameters.scalar_bits, self.parameters.subscalar_bits
        words = [layout.const(step).as_bits() for step in steps]
        m.submodules.plan = plan = memory.Memory(shape=layout.size, depth=len(steps), init=words)
        port = plan.read_port()
        counter = Signal(range(len(steps) + 1), name="counter")
        multiplying = Signal(name="multiplying")
        recoding = Signal(name="recoding")
        live = stage(m, multiplying & ~self.start, "live", reset=True)
        step = layout(port.data)
        m.d.comb += [port.addr.eq(counter), self.busy.eq(multiplying | recoding)]

        def completed(action: str) -> Value:
            """The step's action, when its product has left the multiplier."""
            strobe = step[action] & live
            for cycle in range(self.products.latency + 1):
                strobe = stage(m, strobe & ~self.start, f"{action}_{cycle}", reset=True)
            return strobe

        t = Signal(bits, name="t", reset_less=True)
        short_rows, long_rows = _rows(self.parameters)
        # t may straddle one digit more than a short product has.
        kept_rows = long_rows - scalar_bits // DIGIT_BITS
        newest = Signal(DIGIT_BITS * kept_rows, name="product", reset_less=True)
        self.products.build(m, step, self.scalar, t, newest)

        a = [Signal(bits, name=f"a{index + 1}", reset_less=True) for index in range(4)]
        with m.If(completed("set_t")):
            m.d.sync += t.eq(newest[scalar_bits % DIGIT_BITS :])
        with m.If(completed("set_parity")):
            m.d.sync += t.eq(~a[0][0])
        with m.If(completed("subtract")):  # the four take turns at one subtractor
            lowest = DIGIT_BITS * (kept_rows - short_rows)
            m.d.sync += Cat(a).eq(Cat(a[1:], a[0] - newest[lowest : lowest + bits]))

        m.d.sync += [counter.eq(counter + self.busy), self.push.eq(recoding)]
        with m.If(multiplying & (counter == len(steps) - 1)):
            m.d.sync += [multiplying.eq(0), recoding.eq(1), counter.eq(0)]
        self._recode(m, a, recoding, top=counter == bits)
        with m.If(self.start):
            m.d.sync += [multiplying.eq(1), recoding.eq(0), counter.eq(0), self.push.eq(0)]
            m.d.sync += [x.eq(c % 2**bits) for x, c in zip(a, self.parameters.offset, strict=True)]
        return m

    def _recode(self, m: Module, a: list[Signal], recoding: Signal, top: Value) -> None:
        """One column a cycle. What a negative digit adds back waits in a carry bit."""
        carries = Signal(3, name="carries")
        bits = Cat(subscalar[0] for subscalar in a[1:])
        index = bits ^ carries
        positive = top | a[0][1]
        m.d.sync += [carries.eq(0), self.column.eq(Cat(index, positive))]
        with m.If(recoding):
            m.d.sync += carries.eq(bits & carries | Mux(positive, 0, index))
            m.d.sync += [subscalar.eq(subscalar >> 1) for subscalar in a]
            with m.If(top):
                m.d.sync += recoding.eq(0)
