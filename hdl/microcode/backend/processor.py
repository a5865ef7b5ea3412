"""The gateware of a machine: front end, sequencer, RAM, units and recoder, wired together."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from typing import TYPE_CHECKING

from amaranth import Array, Cat, Module, Mux, Signal, Value
from amaranth.lib import memory, wiring

from curvescope.hdl.base.design import CORE_PORTS
from curvescope.hdl.base.pipeline import stage
from curvescope.hdl.microcode.scheduling.unit import UnitPorts

from .bypasses import Bypasses
from .frontend import Frontend
from .recoder import RecoderPorts
from .sequencer import Sequencer

if TYPE_CHECKING:
    from .machine import Machine


class Fitting:
    """The parts of a processor that depend on its program. These are cut to it exactly."""

    def __init__(self, machine: Machine) -> None:
        self.machine, self.rom, self.ram = machine, machine.rom, machine.initial_ram()
        self.digit_bits = machine.recoder.digit_bits if machine.recoder else 1

    @property
    def address_bits(self) -> int:
        return max(1, (len(self.ram) - 1).bit_length())

    def field_registers(self, m: Module) -> Mapping[str, int | Value]:
        return self.machine.field_registers()

    def sequencer(self) -> Sequencer:
        return Sequencer(
            self.rom,
            address_bits=self.address_bits,
            digit_bits=self.digit_bits,
            block_ram=self.machine.datapath.block_ram,
        )

    def bypasses(self, m: Module, sequencer: Sequencer, units: Mapping[str, UnitPorts]) -> Bypasses:
        return Bypasses(m, sequencer, units)


#: A simulator changes it. Amaranth's `platform` would do, but a user's gateware may read that.
FITTING: ContextVar[Callable[[Machine], Fitting]] = ContextVar("fitting", default=Fitting)


class Processor(wiring.Component):
    """A microcoded core, with `request` and `response` streams.

    The scope relies on these names: `ram`, `sequencer`, `recoder`, each unit's own, and for each
    RAM port `<port>_address`, `<port>_read` with `<port>_out`, and `<port>_write` with `<port>_in`.
    """

    def __init__(self, machine: Machine) -> None:
        super().__init__(CORE_PORTS)
        self.machine = machine
        self.recoder = RecoderPorts(machine.recoder) if machine.recoder else None

    def elaborate(self, platform: object) -> Module:
        m = Module()
        machine, datapath = self.machine, self.machine.datapath
        fitting = FITTING.get()(machine)

        m.submodules.frontend = frontend = Frontend(
            machine.commands, datapath, fitting.field_registers(m), fitting.address_bits
        )
        m.submodules.sequencer = sequencer = fitting.sequencer()
        wiring.connect(m, wiring.flipped(self.request), frontend.request)
        wiring.connect(m, wiring.flipped(self.response), frontend.response)
        m.d.comb += [
            sequencer.go.eq(frontend.go),
            sequencer.command.eq(frontend.command),
            frontend.done.eq(sequencer.done),
            frontend.status.eq(sequencer.status),
        ]
        if self.recoder is not None:
            m.submodules.recoder = self.recoder
            m.d.comb += [
                self.recoder.word.eq(self.request.payload.data),
                self.recoder.shift.eq(frontend.scalar_shift),
                # One cycle before `go`, so that the first digit of a quick recoder is in time.
                self.recoder.start.eq(frontend.launching),
                self.recoder.next.eq(sequencer.field("next_digit")),
                sequencer.digit.eq(self.recoder.digit),
                sequencer.digit_valid.eq(self.recoder.valid),
            ]

        units = [UnitPorts(unit, datapath.width, fitting.digit_bits) for unit in datapath.units]
        operands = self._add_ram(m, fitting.ram, frontend, sequencer, units)
        m.d.comb += frontend.read_data.eq(operands[0])
        bypasses = fitting.bypasses(m, sequencer, dict(zip(datapath.names, units, strict=True)))
        for name, unit in zip(datapath.names, units, strict=True):
            m.submodules[name] = unit
            pair = sequencer.field(f"{name}_pair")
            m.d.comb += [
                unit.start.eq(sequencer.field(f"{name}_start")),
                unit.operation.eq(sequencer.field(f"{name}_operation")),
                unit.a.eq(bypasses.operand(name, 0, _select(pair, operands[0::2]))),
                unit.b.eq(bypasses.operand(name, 1, _select(pair, operands[1::2]))),
                unit.digit.eq(sequencer.digit),
            ]

        # The zero test takes two cycles: block RAM leaves no time for a wide OR.
        pieces = (operands[0][low : low + 16] for low in range(0, datapath.width, 16))
        set_bits = stage(m, Cat(piece.any() for piece in pieces), "set_bits")
        with m.If(sequencer.tested):
            m.d.sync += sequencer.nonzero.eq(0)
        with m.Elif(sequencer.field("test") & set_bits.any()):
            m.d.sync += sequencer.nonzero.eq(1)
        return m

    def _add_ram(
        self,
        m: Module,
        contents: list[int],
        frontend: Frontend,
        sequencer: Sequencer,
        units: list[UnitPorts],
    ) -> list[Signal]:
        """Add the RAM and return its read data. The front end borrows the first port each way."""
        datapath = self.machine.datapath
        # The checker rules out reading a word while it is written, so no bypass logic is needed.
        attrs = {"no_rw_check": 1} | ({} if datapath.block_ram else {"ram_style": "distributed"})
        m.submodules.ram = ram = memory.Memory(
            shape=datapath.width, depth=len(contents), init=contents, attrs=attrs
        )
        writers = [datapath.write_port(index) for index in range(datapath.write_ports)]
        operands = []
        for index, name in enumerate(datapath.port_names):
            host_reads = frontend.read if index == 0 else 0
            host_writes = frontend.write if index == writers[0] else 0
            address = Signal.like(frontend.address, name=f"{name}_address")
            scheduled = sequencer.field(f"{name}_address")
            m.d.comb += address.eq(Mux(host_reads | host_writes, frontend.address, scheduled))
            if index < datapath.read_ports:
                reader = ram.read_port()
                read = Signal(name=f"{name}_read")
                operands.append(Signal(datapath.width, name=f"{name}_out"))
                m.d.comb += [
                    read.eq(sequencer.field(f"{name}_read") | host_reads),
                    reader.addr.eq(address),
                    reader.en.eq(read),
                    operands[-1].eq(reader.data),
                ]
            if index in writers:
                writer = ram.write_port()
                write = Signal(name=f"{name}_write")
                word = Signal(datapath.width, name=f"{name}_in")
                result = _select(sequencer.field(f"{name}_source"), [unit.result for unit in units])
                m.d.comb += [
                    write.eq(sequencer.field(f"{name}_write") | host_writes),
                    word.eq(Mux(host_writes, frontend.write_data, result)),
                    writer.addr.eq(address),
                    writer.en.eq(write),
                    writer.data.eq(word),
                ]
        return operands


def _select(index: Value, values: list[Signal]) -> Value:
    reachable = values[: 2 ** len(index)]
    return Array(reachable)[index] if len(reachable) > 1 else reachable[0]
