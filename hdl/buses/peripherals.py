"""A core as a slave on a processor's bus."""

from typing import ClassVar

from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from curvescope.hdl.base.design import WORD_BITS, Design

from .register_map import ADDRESS_BITS
from .registers import INDEX_BITS, STROBES, Registers


class Peripheral(wiring.Component):
    """The bus's `PINS`, the interrupt `irq`, and `trigger` if the core has one.

    Every access succeeds, as far as the bus can tell. A bus error would halt many systems, and
    hang a master that has no pin for it. So a wrong access shows in the register STATE.
    """

    #: The bus as people write it, and as part of a module's name.
    TITLE: ClassVar[str]
    SUFFIX: ClassVar[str]
    #: What the bus calls `clk` and `rst`, and the level of its reset.
    CLOCK: ClassVar[str]
    RESET: ClassVar[str]
    RESET_LEVEL: ClassVar[int]
    PINS: ClassVar[dict[str, wiring.Member]]

    def __init__(self, design: Design) -> None:
        super().__init__(self.pins(design))
        self.registers = Registers(design)

    @classmethod
    def pins(cls, design: Design) -> dict[str, wiring.Member]:
        return cls.PINS | {"irq": Out(1)} | ({"trigger": Out(1)} if design.trigger else {})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.registers = self.registers
        m.d.comb += self.irq.eq(self.registers.irq)
        if "trigger" in self.signature.members:
            m.d.comb += self.trigger.eq(self.registers.trigger)
        self.serve(m, self.registers.access)
        return m

    def serve(self, m: Module, access: wiring.PureInterface) -> None:
        raise NotImplementedError


class AxiLite(Peripheral):
    """An AXI4-Lite slave of 32 bits, with one read and one write in hand at a time.

    A write's address and data may come in either order. The answer is valid two cycles after the
    later of them, or after a read's address. No output depends on an input of the same cycle.
    """

    TITLE, SUFFIX = "AXI4-Lite", "axi_lite"
    CLOCK, RESET, RESET_LEVEL = "s_axi_aclk", "s_axi_aresetn", 0
    PINS: ClassVar = {
        "s_axi_awaddr": In(ADDRESS_BITS),
        "s_axi_awprot": In(3),
        "s_axi_awvalid": In(1),
        "s_axi_awready": Out(1),
        "s_axi_wdata": In(WORD_BITS),
        "s_axi_wstrb": In(STROBES),
        "s_axi_wvalid": In(1),
        "s_axi_wready": Out(1),
        "s_axi_bresp": Out(2),
        "s_axi_bvalid": Out(1),
        "s_axi_bready": In(1),
        "s_axi_araddr": In(ADDRESS_BITS),
        "s_axi_arprot": In(3),
        "s_axi_arvalid": In(1),
        "s_axi_arready": Out(1),
        "s_axi_rdata": Out(WORD_BITS),
        "s_axi_rresp": Out(2),
        "s_axi_rvalid": Out(1),
        "s_axi_rready": In(1),
    }

    def serve(self, m: Module, access: wiring.PureInterface) -> None:
        def hold(channel: str, used: Signal, *copies: object) -> Signal:
            """Take one transfer from a channel, and keep it until it is `used`."""
            held = Signal(name=f"{channel}_held")
            m.d.comb += getattr(self, f"s_axi_{channel}ready").eq(~held)
            with m.If(~held):
                m.d.sync += [held.eq(getattr(self, f"s_axi_{channel}valid")), *copies]
            with m.Elif(used):
                m.d.sync += held.eq(0)
            return held

        address = hold("aw", access.write, access.write_index.eq(self.s_axi_awaddr[2:]))
        data = hold(
            "w",
            access.write,
            access.write_data.eq(self.s_axi_wdata),
            access.write_strobes.eq(self.s_axi_wstrb),
        )
        asked = hold("ar", access.read, access.read_index.eq(self.s_axi_araddr[2:]))
        m.d.comb += [
            access.write.eq(address & data & ~self.s_axi_bvalid),
            access.read.eq(asked & ~self.s_axi_rvalid),
            self.s_axi_bresp.eq(0),
            self.s_axi_rresp.eq(0),
        ]
        m.d.sync += [
            self.s_axi_bvalid.eq(access.write | (self.s_axi_bvalid & ~self.s_axi_bready)),
            self.s_axi_rvalid.eq(access.read | (self.s_axi_rvalid & ~self.s_axi_rready)),
        ]
        with m.If(access.read):
            m.d.sync += self.s_axi_rdata.eq(access.read_data)


class Wishbone(Peripheral):
    """A classic Wishbone slave of 32 bits, with all the pins of LiteX's `wishbone.Interface`.

    `wb_adr` counts words, and only its low ten bits are decoded. `wb_ack` comes in the second cycle
    of each access, a burst's too. The access takes effect in that cycle, so one that is dropped
    earlier does nothing.
    """

    TITLE, SUFFIX = "Wishbone", "wishbone"
    CLOCK, RESET, RESET_LEVEL = "clk", "rst", 1
    PINS: ClassVar = {
        "wb_adr": In(30),
        "wb_dat_w": In(WORD_BITS),
        "wb_dat_r": Out(WORD_BITS),
        "wb_sel": In(STROBES),
        "wb_cyc": In(1),
        "wb_stb": In(1),
        "wb_ack": Out(1),
        "wb_we": In(1),
        "wb_cti": In(3),
        "wb_bte": In(2),
        "wb_err": Out(1),
    }

    def serve(self, m: Module, access: wiring.PureInterface) -> None:
        asking = self.wb_cyc & self.wb_stb
        waited = Signal(name="waited")
        m.d.sync += [
            waited.eq(asking & ~waited),
            access.write_index.eq(self.wb_adr[:INDEX_BITS]),
            access.write_data.eq(self.wb_dat_w),
            access.write_strobes.eq(self.wb_sel),
        ]
        m.d.comb += [
            self.wb_ack.eq(asking & waited),
            self.wb_err.eq(0),
            access.write.eq(self.wb_ack & self.wb_we),
            access.read.eq(self.wb_ack & ~self.wb_we),
            access.read_index.eq(access.write_index),
            self.wb_dat_r.eq(access.read_data),
        ]


BUSES: dict[str, type[Peripheral]] = {"axi-lite": AxiLite, "wishbone": Wishbone}


def peripheral_for(bus: str) -> type[Peripheral]:
    if bus not in BUSES:
        raise ValueError(f"there is no bus {bus!r}; the buses are {', '.join(BUSES)}")
    return BUSES[bus]
