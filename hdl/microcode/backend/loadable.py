"""A processor with room for other programs, so that a simulator is built once for a datapath.

Exported gateware is cut to its program: a control field that no row uses has no wires, and the
look-ups, the digit tests and the fields' addresses are constants. Here every field is present, and
all that the program decides lies in blank memories. `Room.contents` says what to load into them.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING

from amaranth import Array, Module, Signal, Value
from amaranth.hdl import MemoryData
from amaranth.lib import data, memory

from curvescope.hdl.base.pipeline import stage
from curvescope.hdl.microcode.language.program import CommandIs, Condition, DigitIn, Nonzero
from curvescope.hdl.microcode.scheduling.schedule import Bypass
from curvescope.hdl.microcode.scheduling.unit import UnitPorts

from .assembler import DELAY_SLOTS, WAIT, Flow, Rom, Row, bypass_code, bypass_field
from .bypasses import Bypasses
from .processor import FITTING, Fitting
from .sequencer import Sequencer

if TYPE_CHECKING:
    from .machine import Machine

#: The memory of one row that holds the fields' registers and the program's length.
SETTINGS = "loaded_settings"
_LEAST_ROWS = 1024
_LEAST_REGISTERS = 256
_LEAST_LOOKUPS = 16
_LEAST_DIGITS = 256
#: Of loops within loops, of calls within calls, and of different tests of the digit.
_LEAST_COUNT = 4
_LEAST_ARGUMENT_BITS = 32
_PORT_SIGNALS = ("address", "read", "out", "write", "in")
_SEQUENCER_SIGNALS = "go running done row fresh advance waiting argument status command digit"
#: The signals of the pins and the control whose values do not depend on the ROM's encoding.
_ALIKE = {
    "clk",
    "rst",
    "trigger",
    *(f"{bus}_axis_t{pin}" for bus in "sm" for pin in ("data", "valid", "ready", "last")),
    *(f"{way}__{pin}" for way in ("request", "response") for pin in ("payload", "valid", "ready")),
    *(f"sequencer.{name}" for name in _SEQUENCER_SIGNALS.split()),
}


@contextmanager
def with_room() -> Iterator[list[Room]]:
    """Processors that are elaborated within it are loadable. It gives the room of each."""
    rooms: list[Room] = []

    def open_room(machine: Machine) -> Room:
        rooms.append(Room(machine))
        return rooms[-1]

    token = FITTING.set(open_room)
    try:
        yield rooms
    finally:
        FITTING.reset(token)


def _capacity(needed: int, least: int) -> int:
    """It grows in large steps, so that an edit seldom outgrows it."""
    return least if needed <= least else _capacity(needed, 4 * least)


def _blank(shape: data.Layout | int, depth: int) -> MemoryData:
    return MemoryData(shape=shape, depth=depth, init=[])


class Room(Fitting):
    """Its gateware depends on the datapath, the commands and the recoder, and on rough sizes."""

    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        own = machine.rom
        self.ram = [0] * (
            _capacity(machine.register_count, _LEAST_REGISTERS) * machine.datapath.words
        )
        self._lookups = _capacity(len(own.lookups), _LEAST_LOOKUPS) if machine.recoder else 0
        conditions = dict.fromkeys(flow.condition for flow in own.flows)
        self._digit_tests = [each for each in conditions if isinstance(each, DigitIn)]
        self._slots = _capacity(len(self._digit_tests), _LEAST_COUNT) if machine.recoder else 0
        rows = (Row(),) * (_capacity(len(own.rows) + DELAY_SLOTS, _LEAST_ROWS) - DELAY_SLOTS)
        flows = self._flows()
        self.rom = Rom(rows, flows, (), self._layout(len(flows)))
        self._parts = {*machine.datapath.names, "recoder"}
        ports = product(machine.datapath.port_names, _PORT_SIGNALS)
        self._alike = {*_ALIKE, *(f"{port}_{end}" for port, end in ports)}

        fields = {f"{name}_register": self.address_bits for name in machine.field_registers()}
        self.settings = _blank(data.StructLayout({"end": range(len(rows) + 1), **fields}), 1)
        entry = data.StructLayout({"address": self.address_bits, "is_given": 1})
        by_digit = {"lookups": data.ArrayLayout(entry, self._lookups), "passes": self._slots}
        tested = [digit + 1 for test in self._digit_tests for digit in test.values]
        digits = _capacity(max([0, *map(len, own.lookups), *tested]), _LEAST_DIGITS)
        self._digits = _blank(data.StructLayout(by_digit), min(2**self.digit_bits, digits))

    def _flows(self) -> tuple[Flow, ...]:
        machine = self.machine
        depth = _capacity(1 + max(flow.counter for flow in machine.rom.flows), _LEAST_COUNT)
        codes = {command.code for command in machine.commands}
        codes |= {f.condition.code for f in machine.rom.flows if isinstance(f.condition, CommandIs)}
        conditions: list[Condition] = [Nonzero("any"), *map(CommandIs, sorted(codes))]
        conditions += map(DigitIn, range(self._slots))
        return (
            WAIT,
            *(Flow(kind) for kind in ("stop", "await", "jump")),
            *(Flow(k, n) for k in ("count", "loop", "call", "return") for n in range(depth)),
            *(Flow(k, condition=each) for k in ("unless", "stop") for each in conditions),
        )

    def _flow_for(self, flow: Flow) -> Flow:
        """A test of the digit goes by the number of its slot, and any zero test is like another."""
        if isinstance(flow.condition, DigitIn):
            return flow._replace(condition=DigitIn(self._digit_tests.index(flow.condition)))
        return (
            flow._replace(condition=Nonzero("any")) if isinstance(flow.condition, Nonzero) else flow
        )

    def _layout(self, flows: int) -> data.StructLayout:
        datapath, argument = self.machine.datapath, self.machine.rom.layout["argument"].width
        widths = {"flow": flows.bit_length(), "argument": _capacity(argument, _LEAST_ARGUMENT_BITS)}
        widths |= {"test": 1, "next_digit": 1}
        for name, unit in zip(datapath.names, datapath.units, strict=True):
            widths[f"{name}_start"] = 1
            widths[f"{name}_operation"] = (len(unit.operations) - 1).bit_length()
            widths[f"{name}_pair"] = (datapath.read_pairs - 1).bit_length()
        for _, target in datapath.bypasses:
            for operand in range(2):
                code = bypass_code(Bypass(len(datapath.units) - 1, held=True))
                widths[bypass_field(datapath.names[target], operand)] = code.bit_length()
        for index, port in enumerate(datapath.port_names):
            widths[f"{port}_address"] = max(self.address_bits, self._lookups.bit_length())
            if index < datapath.read_ports:
                widths |= {f"{port}_read": 1, f"{port}_indirect": int(self._lookups > 0)}
            if port in datapath.writer_names:
                widths[f"{port}_write"] = 1
                widths[f"{port}_source"] = (len(datapath.units) - 1).bit_length()
        return data.StructLayout({name: width for name, width in widths.items() if width})

    def field_registers(self, m: Module) -> Mapping[str, Value]:
        m.submodules[SETTINGS] = settings = memory.Memory(self.settings)
        self._set = settings.read_port().data
        return {name: self._set[f"{name}_register"] for name in self.machine.field_registers()}

    def sequencer(self) -> Sequencer:
        return _Sequencer(self, self._digits, self._set.end)

    def bypasses(self, m: Module, sequencer: Sequencer, units: Mapping[str, UnitPorts]) -> Bypasses:
        return _Bypasses(m, sequencer, units, self.machine.datapath.bypasses)

    def computes(self, path: str) -> bool:
        """Whether `path` lies in a part that is the same with and without room."""
        return path == "ram" or (path.partition(".")[0] in self._parts and "." in path)

    def shows(self, path: str) -> bool:
        """Whether a signal has the exported one's value in its low bits, in every cycle."""
        return self.computes(path) or path.startswith("frontend.") or path in self._alike

    def contents(self) -> dict[str, list[int]]:
        """The rows of each memory, by its path in the processor."""
        machine, own = self.machine, self.machine.rom
        flows = {flow: self._flow_for(flow) for flow in own.flows}
        rows = tuple(Row(row.controls, flows[row.flow], row.argument) for row in own.rows)
        settings = {f"{name}_register": at for name, at in machine.field_registers().items()}
        loads = {
            "ram": machine.initial_ram(),
            "sequencer.rom": replace(self.rom, rows=rows).words(),
            SETTINGS: [self.settings.shape.const({"end": len(rows), **settings}).as_bits()],
        }
        if machine.recoder:
            loads["sequencer.digits"] = [*map(self._digit_row, range(self._digits.depth))]
        return loads

    def _digit_row(self, digit: int) -> int:
        lookups = {
            index: {"address": addresses[digit], "is_given": 1}
            for index, addresses in enumerate(self.machine.rom.lookups)
            if digit < len(addresses)
        }
        passes = sum((digit in test.values) << slot for slot, test in enumerate(self._digit_tests))
        return int(self._digits.shape.const({"lookups": lookups, "passes": passes}).as_bits())


class _Sequencer(Sequencer):
    """It reads what a digit stands for from the memory `digits`."""

    def __init__(self, room: Room, digits: MemoryData, end: Value) -> None:
        super().__init__(
            room.rom, address_bits=room.address_bits, digit_bits=room.digit_bits, block_ram=True
        )
        self.end, self._digits = end, digits
        self._meaning = Signal(digits.shape, name="meaning")

    def _fails(self, condition: Condition) -> Value:
        if isinstance(condition, DigitIn):
            return ~self._meaning.passes[condition.values[0]]
        return super()._fails(condition)

    def _look_up(self, m: Module) -> list[Signal]:
        if not len(self._meaning.lookups):
            return []
        m.submodules.digits = digits = memory.Memory(self._digits)
        port = digits.read_port(domain="comb")
        m.d.comb += port.addr.eq(self.digit)
        with m.If(self.digit < self._digits.depth):
            m.d.comb += self._meaning.eq(port.data)
        addresses = []
        for index, entry in enumerate(self._meaning.lookups):
            addresses.append(Signal(len(entry.address), name=f"lookup{index}"))
            with m.If(entry.is_given):
                m.d.sync += addresses[-1].eq(entry.address)
        return addresses


class _Bypasses(Bypasses):
    """Every path that the datapath allows."""

    def __init__(
        self,
        m: Module,
        sequencer: Sequencer,
        units: Mapping[str, UnitPorts],
        paths: list[tuple[int, int]],
    ) -> None:
        super().__init__(m, sequencer, units)
        self._paths = paths

    def operand(self, unit: str, index: int, from_ram: Value) -> Value:
        sources = [source for source, target in self._paths if self._units[target][0] == unit]
        if not sources:
            return from_ram
        name = bypass_field(unit, index)
        ways = [Bypass(source, held) for source in sources for held in (False, True)]
        values = {bypass_code(way): self._value(way) for way in ways}
        code = stage(self._m, self._sequencer.field(name), name)
        return Array(values.get(each, from_ram) for each in range(max(values) + 1))[code]
