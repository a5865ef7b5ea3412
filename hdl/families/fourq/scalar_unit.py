"""FourQ's scalar unit: the decomposer, and a LIFO that turns its columns highest first."""

from amaranth import Module, Signal, Value
from amaranth.lib import memory

from curvescope.hdl.base.pipeline import stage
from curvescope.hdl.microcode.backend.recoder import Recoder, RecoderPorts

from .decomposer import Decomposer, decompose, recode
from .parameters import FourQParameters
from .scalar_products import ByRows, Products


class ScalarUnit(Recoder):
    """Gives the columns, highest first: a table index, plus 8 for a positive sign."""

    digit_bits = 4

    def __init__(self, parameters: FourQParameters, method: type[Products] = ByRows) -> None:
        self.parameters, self.scalar_bits = parameters, parameters.scalar_bits
        self.method = method
        self.latency = Decomposer.latency(parameters, method) + 2

    def model(self, scalar: int) -> list[int]:
        return recode(decompose(self.parameters, scalar), self.parameters.subscalar_bits)[::-1]

    def build(self, m: Module, io: RecoderPorts) -> None:
        m.submodules.decomposer = decomposer = Decomposer(self.parameters, self.method)
        m.d.comb += [decomposer.scalar.eq(io.gather(m)), decomposer.start.eq(io.start)]
        add_lifo(m, io, decomposer.column, decomposer.push, self.parameters.columns)


def add_lifo(m: Module, io: RecoderPorts, column: Value, push: Value, columns: int) -> None:
    """Stack the columns, and hand them to `io`. It is valid two cycles after the last push."""
    m.submodules.lifo = lifo = memory.Memory(
        shape=len(column), depth=columns, init=[], attrs={"ram_style": "distributed"}
    )
    writer, reader = lifo.write_port(), lifo.read_port(domain="comb")
    stacked = Signal(range(columns + 1), name="stacked")
    m.d.comb += [writer.addr.eq(stacked), writer.data.eq(column), writer.en.eq(push)]
    m.d.comb += [reader.addr.eq(stacked - 1), io.digit.eq(stage(m, reader.data, "top"))]
    with m.If(io.start):
        m.d.sync += [stacked.eq(0), io.valid.eq(0)]
    with m.Else():
        # The last column stays, so that the read address never leaves the memory.
        m.d.sync += stacked.eq(stacked + push - (io.next & (stacked != 1)))
        with m.If(stacked == columns):
            m.d.sync += io.valid.eq(1)
