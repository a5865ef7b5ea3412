"""A core on a bus in a simulator, with a master that works its pins."""

from __future__ import annotations

from collections.abc import Sequence
from typing import SupportsIndex

import numpy as np

from curvescope.hdl.base.design import WORD_BITS
from curvescope.hdl.base.integers import integer
from curvescope.hdl.buses.peripherals import Wishbone
from curvescope.hdl.buses.register_map import ADDRESS_BITS, Register
from curvescope.workbench.runtime.core import Core
from curvescope.workbench.simulation.bench import PATIENCE
from curvescope.workbench.simulation.engine import open_engine
from curvescope.workbench.simulation.trace import Trace
from curvescope.workbench.support.errors import CoreFailure

from .wrapper import Wrapper

_MOST_WAIT_CYCLES = 16
_MOST_RECORDED_CYCLES = 1_000_000


class SimulatedBus:
    """The Verilog that `export` writes for a bus, in a simulator, with `read` and `write`.

    The clock runs only during these calls, and `cycle` counts it. While STATE is polled and does
    not change, ever more cycles pass between the polls.

    Args:
        core: The core.
        bus: "axi-lite" or "wishbone".
        record: Whether to keep the pins' first million cycles, for `trace`.
        engine: The simulator: "verilator" or "amaranth".

    Raises:
        ValueError: There is no such bus.
        BuildError: The simulator cannot be built.

    Examples:
        >>> from curvescope.workbench import core
        >>> from curvescope.workbench.fpga.systems import SimulatedBus
        >>> bus = SimulatedBus(core("lecture"), "wishbone", record=True)
        >>> hex(bus.read(0)), bus.trace(["wb_ack"])["wb_ack"].tolist()
        ('0x43534201', [0, 1, 0])
    """

    def __init__(
        self, core: Core, bus: str, *, record: bool = False, engine: str | None = None
    ) -> None:
        wrapper = Wrapper(core.design, bus)
        self.name = f"a simulated {wrapper.bus.TITLE} bus"
        self.cycle = 0
        self._transfer = self._wishbone if wrapper.bus is Wishbone else self._axi_lite
        self._widths = {pin: wrapper.pins[pin][1] for pin in wrapper.bus.pins(core.design)}
        self._recording: list[np.ndarray] | None = [] if record else None
        self._polled: int | None = None
        self._pause = 0
        self._engine = open_engine(wrapper.netlist, engine)
        self._drive(rst=1)
        self._engine.advance(1)
        self._drive(rst=0)

    def read(self, address: SupportsIndex) -> int:
        """The word at an address, which counts bytes."""
        value = self._access(address, None)
        polled = value if address == Register.STATE else None
        is_same = polled is not None and polled == self._polled
        self._polled = polled
        self._pause = min(2 * self._pause + 1, self._engine.stride) if is_same else 0
        self._advance(self._pause)
        return value

    def write(self, address: SupportsIndex, value: SupportsIndex) -> None:
        self._access(address, integer("value", value, 0, 2**WORD_BITS - 1))

    def wait_for_interrupt(self, patience: SupportsIndex = PATIENCE) -> int:
        """Run until `irq` is high, and give that cycle."""
        end = self.cycle + (most := integer("patience", patience, 0))
        while not self._engine.peek("irq"):
            if self.cycle == end:
                raise CoreFailure(f"no interrupt came in {most:,} cycles: is it enabled?")
            self._advance(min(self._engine.stride, end - self.cycle), ["irq"])
        return self.cycle

    def trace(
        self, pins: Sequence[str], start: SupportsIndex = 0, stop: SupportsIndex | None = None
    ) -> Trace:
        """What these pins did from the cycle `start` up to `stop`, for `draw_waveform`."""
        if not self._recording:
            raise ValueError("nothing is recorded: give record=True, and then read or write")
        if unknown := [pin for pin in pins if pin not in self._widths]:
            raise ValueError(f"there is no pin {unknown[0]!r}, only {', '.join(self._widths)}")
        whole = Trace(self._widths, 0, np.concatenate(self._recording))
        first = integer("start", start, 0, len(whole))
        end = len(whole) if stop is None else integer("stop", stop, first, len(whole))
        widths = {pin: self._widths[pin] for pin in pins}
        return Trace(widths, first, np.hstack([whole.columns(pin)[first:end] for pin in widths]))

    def _access(self, address: SupportsIndex, value: int | None) -> int:
        offset = integer("address", address, 0, 2**ADDRESS_BITS - 1)
        if offset % 4:
            raise ValueError(f"address must be a multiple of 4, not {offset}")
        found = self._transfer(offset, value)
        self._advance(1)  # an idle cycle, as between a processor's instructions
        return found

    def _wishbone(self, offset: int, value: int | None) -> int:
        self._drive(wb_adr=offset // 4, wb_we=int(value is not None), wb_dat_w=value or 0)
        self._drive(wb_sel=0b1111)
        return self._handshake("wb_ack", "wb_dat_r", "wb_cyc", "wb_stb")

    def _axi_lite(self, offset: int, value: int | None) -> int:
        if value is None:
            self._drive(s_axi_araddr=offset)
            self._handshake("s_axi_arready", "s_axi_rdata", "s_axi_arvalid")
            return self._handshake("s_axi_rvalid", "s_axi_rdata", "s_axi_rready")
        self._drive(s_axi_awaddr=offset, s_axi_wdata=value, s_axi_wstrb=0b1111)
        self._handshake("s_axi_awready", "s_axi_bresp", "s_axi_awvalid")
        self._handshake("s_axi_wready", "s_axi_bresp", "s_axi_wvalid")
        return self._handshake("s_axi_bvalid", "s_axi_bresp", "s_axi_bready")

    def _handshake(self, theirs: str, sampled: str, *ours: str) -> int:
        """Hold `ours` high through a cycle in which `theirs` is, and give `sampled` from it."""
        self._drive(**dict.fromkeys(ours, 1))
        self._advance(_MOST_WAIT_CYCLES, [theirs])
        if not self._engine.peek(theirs):
            raise CoreFailure(f"{theirs} has stayed low for {_MOST_WAIT_CYCLES} cycles")
        value = self._engine.peek(sampled)
        self._advance(1)
        self._drive(**dict.fromkeys(ours, 0))
        return value

    def _drive(self, **levels: int) -> None:
        for pin, level in levels.items():
            self._engine.poke(pin, level)

    def _advance(self, cycles: int, stop: Sequence[str] = ()) -> None:
        recording = self._recording if self.cycle < _MOST_RECORDED_CYCLES else None
        rows = self._engine.advance(cycles, stop, [] if recording is None else [*self._widths])
        if recording is not None:
            recording.append(rows)
        self.cycle += len(rows)

    def __repr__(self) -> str:
        return f"{self.name}, in cycle {self.cycle:,}"
