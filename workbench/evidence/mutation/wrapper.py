"""The top module of a model that holds many faults. All that an engine reads of it is made here."""

import copy
from collections.abc import Mapping
from typing import TypedDict

from amaranth import Signal

from curvescope.hdl.base.pins import Netlist

SELECT, SELECT_BITS = "mutation", 10


class _Wire(TypedDict):
    direction: str
    bits: list[int | str]


class _Module(TypedDict):
    ports: dict[str, _Wire]
    netnames: dict[str, _Wire]


def wrapped(
    original: Netlist, text: str, name: str, module: _Module, pins: Mapping[str, str]
) -> Netlist:
    """The module `name` of `text`, with a pin for each of its wires that `pins` names.

    The selection gets a register. Else a simulator would evaluate all logic whenever a pin changes.
    """
    ports, wires = module["ports"], module["netnames"]
    nets = {pin: wires[wire]["bits"] for pin, wire in pins.items() if wire in wires}
    leaving = {port for port, wire in ports.items() if wire["direction"] == "output"}
    outputs = {pin for pin in nets if pins[pin] in leaving}
    widths = {"clk": 1, "rst": 1} | {pin: len(bits) for pin, bits in nets.items()}
    drivers = {
        net: f"{'selected' if pin == SELECT else pin}[{index}]"
        for pin, bits in nets.items()
        if pin not in outputs
        for index, net in enumerate(bits)
    }
    joined = [f".\\{pins[pin]} ({pin})" for pin in sorted(outputs)]
    for port, wire in ports.items():
        if wire["direction"] == "input":
            bits = (drivers.get(net, "1'b0") for net in reversed(wire["bits"]))
            joined.append(f".\\{port} ({{{', '.join(bits)}}})")
    declared = (
        f"{'output' if pin in outputs else 'input'} [{bits - 1}:0] {pin}"
        for pin, bits in widths.items()
    )
    netlist = copy.copy(original)
    netlist.module = "mutants"
    netlist.verilog = (
        f"{text}module mutants({', '.join(declared)});\n"
        f"  reg [{SELECT_BITS - 1}:0] selected = 0;\n"
        f"  always @(posedge clk) selected <= {SELECT};\n"
        f"  \\{name} faulty({', '.join(joined)});\n"
        "endmodule\n"
    )
    netlist.signals = {pin: Signal(bits) for pin, bits in widths.items()}
    netlist.verilog_paths, netlist.memories = {pin: pin for pin in widths}, {}
    netlist.input_paths = widths.keys() - outputs
    return netlist
