"""From Verilog, through Yosys, to the circuit of one clock cycle. Only dead logic is removed."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import reduce
from graphlib import CycleError, TopologicalSorter
from operator import or_
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypedDict

from curvescope.hdl.base.integers import join
from curvescope.hdl.base.pins import Netlist
from curvescope.workbench.support import tools
from curvescope.workbench.support.errors import BuildError

from ..report import NotProved
from .cells import Cell
from .circuit import UNKNOWN, Bits, Circuit
from .logic import Evaluation, Lanes, transposed

_SCRIPT = (
    "setattr -unset keep_hierarchy; setattr -mod -unset keep_hierarchy",
    # Nested branches leave an x in each arm that cannot be taken. Equal tests show which those are.
    "proc -norom; opt_merge c:$procmux*_CMP*; opt_muxtree",
    # Yosys itself makes a memory's address x while nothing is written.
    "opt_expr -mux_undef w:*$memwr$*_ADDR* %a %ci1 c:$procmux* %i",
    "flatten; delete t:$print t:$check; memory_collect; json -o memories.json t:$mem_v2",
    "memory_map; async2sync; dffunmap; write_json top.json",
)
_MOST_CASE_BITS = 12
_MODULE = re.compile(r"^module \\?([^\s(]+).*?^endmodule\n", re.MULTILINE | re.DOTALL)


#: A net's number, or a constant: "0", "1", "x" or "z".
Net = int | str


class _Port(TypedDict):
    direction: str
    bits: list[Net]


class _Wire(TypedDict):
    attributes: dict[str, str]
    bits: list[Net]


class _Cell(TypedDict):
    type: str
    attributes: dict[str, str]
    parameters: dict[str, str]
    connections: dict[str, list[Net]]


class _Module(TypedDict):
    ports: dict[str, _Port]
    netnames: dict[str, _Wire]
    cells: dict[str, _Cell]


class Hardware:
    """Ports and registers are the inputs of `circuit`, and `next` says what each register takes."""

    def __init__(self, module: _Module, clock: str | None) -> None:
        self.circuit = Circuit()
        self.next: dict[int, int] = {}
        #: What each register holds at power-up.
        self.initial: dict[int, int] = {}
        self._nets: dict[Net, int] = {}
        self._wires, ports = module["netnames"], module["ports"]
        self.input_nodes: set[int] = set()
        #: Each port's direction.
        self.ports = {name: port["direction"] for name, port in ports.items()}
        inputs = [name for name, port in ports.items() if port["direction"] != "output"]
        for name in inputs:
            nets = ports[name]["bits"]
            self._drive(nets, bits := self.circuit.input(2 ** len(nets) - 1, name))
            self.input_nodes |= {bit >> 1 for bit in bits}
        #: The module of each instance that has been flattened.
        self.instances = {
            name: cell["attributes"]["module"].removeprefix("\\")
            for name, cell in module["cells"].items()
            if cell["type"] == "$scopeinfo"
        }
        cells = [cell for cell in module["cells"].values() if cell["type"] != "$scopeinfo"]
        registers = [cell for cell in cells if cell["type"] == "$dff"]
        for cell in registers:
            pins = cell["connections"]
            rising = int(cell["parameters"]["CLK_POLARITY"], 2)
            if not rising or clock not in ports or pins["CLK"] != ports[clock]["bits"]:
                raise NotProved("a register does not take the rising edge of the one clock")
            self._drive(pins["Q"], self.circuit.input(2 ** len(pins["Q"]) - 1))
        self._add_logic([cell for cell in cells if cell["type"] != "$dff"])
        first_values = {
            net: int(value)
            for wire in self._wires.values()
            for net, value in zip(
                wire["bits"], wire["attributes"].get("init", "")[::-1], strict=False
            )
            if value in "01"
        }
        for pins in (cell["connections"] for cell in registers):
            for net, taken in zip(pins["Q"], self._literals(pins["D"]), strict=True):
                self.next[self._nets[net] >> 1] = taken
                self.initial[self._nets[net] >> 1] = first_values.get(net, UNKNOWN)
        self._read: dict[str, list[int]] = {}
        self.output_bits = {bit for name in ports.keys() - {*inputs} for bit in self.wire(name)}

    def has(self, name: str) -> bool:
        return name in self._wires

    def wire(self, name: str) -> list[int]:
        if not self.has(name):
            raise NotProved(f"the netlist has no signal {name!r}")
        if name not in self._read:
            self._read[name] = self._literals(self._wires[name]["bits"])
        return self._read[name]

    def _undefined(self) -> int:
        return self.circuit.input(1)[0]

    def _literals(self, nets: Sequence[Net]) -> list[int]:
        known = self._nets
        return [
            known[net] if net in known else int(net) if net in ("0", "1") else self._undefined()
            for net in nets
        ]

    def _drive(self, nets: Sequence[Net], bits: Sequence[int]) -> None:
        for net, bit in zip(nets, bits, strict=True):
            if net in self._nets or isinstance(net, str):
                raise NotProved("a signal has two drivers")
            self._nets[net] = bit

    def _one_always_holds(self, cases: Bits, tested: Bits) -> bool:
        """A `case` that lists every value has an x as its default, which is never taken."""
        order, starts = self.circuit.cone(cases, {bit >> 1 for bit in tested})
        if len(starts) > _MOST_CASE_BITS:
            return False
        lanes = Lanes(2 ** len(starts))
        given = dict(zip(starts, transposed(range(lanes.count), len(starts)), strict=True))
        return reduce(or_, Evaluation(self.circuit, lanes, order, given).of(cases)) == lanes.true

    def _add_logic(self, cells: list[_Cell]) -> None:
        if boxes := [cell["type"] for cell in cells if not cell["type"].startswith("$")]:
            raise NotProved(f"the module {boxes[0]} is a black box")
        if odd := [cell["type"] for cell in cells if "Y" not in cell["connections"]]:
            raise NotProved(f"the cell {odd[0]} is not covered")
        if any("parallel_case" in cell["attributes"] for cell in cells):
            raise NotProved("a unique or parallel case is not covered, since its items may overlap")
        inputs = [{p: nets for p, nets in c["connections"].items() if p != "Y"} for c in cells]
        drivers = {net: i for i, cell in enumerate(cells) for net in cell["connections"]["Y"]}
        needs = {
            index: {drivers[net] for nets in ports.values() for net in nets if net in drivers}
            for index, ports in enumerate(inputs)
        }
        try:
            order = list(TopologicalSorter(needs).static_order())
        except CycleError:
            raise NotProved("a signal depends on itself, or on its own other bits") from None
        for index in order:
            cell = cells[index]
            sizes = {n: int(v, 2) for n, v in cell["parameters"].items() if v and not v.strip("01")}
            ports = {port: self._literals(nets) for port, nets in inputs[index].items()}
            if cell["type"] == "$pmux" and "x" in inputs[index]["A"]:
                compared = (inputs[drivers[net]] for net in inputs[index]["S"] if net in drivers)
                tested = [net for each in compared for nets in each.values() for net in nets]
                if self._one_always_holds(ports["S"], self._literals(tested)):
                    ports["A"] = ports["B"][: len(ports["A"])]
            lines = re.findall(r"([^/|:]+):(\d+)\.", cell["attributes"].get("src", ""))
            origin = "{}, line {}".format(*lines[0]) if lines else "no line"
            bits = Cell(self.circuit, sizes, ports, origin, self._undefined).output(cell["type"])
            self._drive(cell["connections"]["Y"], bits)


def read(commands: Sequence[str], files: Mapping[str, str | Path], clock: str | None) -> Hardware:
    """`commands` read the design and choose its top module, in a folder that holds `files`."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        for file, content in files.items():
            (folder / file).parent.mkdir(exist_ok=True)
            if isinstance(content, Path):
                (folder / file).symlink_to(content.absolute())
            else:
                (folder / file).write_text(content)
        (folder / "script.ys").write_text("\n".join([*commands, *_SCRIPT]))
        tools.run("yosys", ["-q", "-s", "script.ys"], folder)
        modules, with_memories = (
            json.loads((folder / file).read_text())["modules"].values()
            for file in ("top.json", "memories.json")
        )
    for module in with_memories:
        for memory, cell in module["cells"].items():
            _check_addresses(memory, cell)
    if not (tops := [each for each in modules if "top" in each["attributes"]]):
        raise NotProved("its top module is empty, or a black box")
    return Hardware(tops[0], clock)


def _check_addresses(name: str, memory: _Cell) -> None:
    """Yosys drops an address's high bits, and so finds a word where Verilog has none."""
    size, offset, width = (int(memory["parameters"][key], 2) for key in ("SIZE", "OFFSET", "ABITS"))
    decoded = 2 ** (size - 1).bit_length()
    nets = [*memory["connections"]["RD_ADDR"], *memory["connections"]["WR_ADDR"]]
    for first in range(0, len(nets), width or 1):
        address = nets[first : first + width]
        least, most = join([n == "1" for n in address], 1), join([n != "0" for n in address], 1)
        is_inside = offset <= least and most < offset + size
        if not is_inside and max(most + 1, offset + size) > decoded:
            raise NotProved(f"an address of the memory {name} may lie beyond it")


def read_component(netlist: Netlist, path: str) -> Hardware:
    """The component at `path`, read from the very text that is exported."""
    module, file = netlist.component(path)[0], f"{netlist.module}.v"
    if not module:
        raise NotProved(f"the Verilog has no component {path!r}")
    commands = [f"read_verilog {file}", f"hierarchy -check -top \\{module}"]
    tools.find("yosys")
    try:
        return read(commands, {file: modules_below(netlist.verilog, module)}, "clk")
    except BuildError as error:  # such as for a vendor's primitive, which the text does not define
        raise NotProved(str(error)) from None


def modules_below(verilog: str, name: str) -> str:
    """The text of a module and of all inside it. The rest is blank, so lines keep their numbers."""
    parts, end = [], 0
    for found in _MODULE.finditer(verilog):
        if found[1] == name or found[1].startswith(f"{name}."):
            parts += ["\n" * verilog.count("\n", end, found.start()), found[0]]
            end = found.end()
    if not parts:
        raise NotProved(f"the Verilog has no module {name}")
    return "".join(parts)
