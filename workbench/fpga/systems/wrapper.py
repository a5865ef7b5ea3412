"""The Verilog of a core on a bus."""

from amaranth import Shape
from amaranth.lib.wiring import In

from curvescope.hdl.base.design import Design
from curvescope.hdl.base.pins import Netlist
from curvescope.hdl.buses.peripherals import peripheral_for

from .text import prefix


class Wrapper:
    """`netlist` has `clk` and `rst`, like all others. The top `module` only renames those two."""

    def __init__(self, design: Design, bus: str) -> None:
        self.bus = peripheral_for(bus)
        self.module = f"{prefix(design.name)}_{self.bus.SUFFIX}"
        self.netlist = Netlist(f"{self.module}_logic", lambda: self.bus(design))
        members = {self.bus.CLOCK: In(1), self.bus.RESET: In(1)} | self.bus.pins(design)
        #: Each pin's direction, "in" or "out", and its bits.
        self.pins = {
            name: ("in" if member.flow == In else "out", Shape.cast(member.shape).width)
            for name, member in members.items()
        }

    @property
    def verilog(self) -> str:
        ports = ",\n".join(
            f"  {direction}put wire {bit_range(bits)}{name}"
            for name, (direction, bits) in self.pins.items()
        )
        clock, reset, *others = self.pins
        joints = [f".clk({clock})", f".rst({'' if self.bus.RESET_LEVEL else '!'}{reset})"]
        joined = ",\n    ".join([*joints, *(f".{name}({name})" for name in others)])
        return (
            f"{self.netlist.verilog}\nmodule {self.module} (\n{ports}\n);\n"
            f"  {self.netlist.module} peripheral (\n    {joined}\n  );\nendmodule\n"
        )


def bit_range(bits: int) -> str:
    return f"[{bits - 1}:0] " if bits > 1 else ""
