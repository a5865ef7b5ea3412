"""The sequencer: it plays the ROM, with waits, loops, branches and calls."""

from __future__ import annotations

from functools import reduce
from operator import or_
from typing import assert_never

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, memory, wiring
from amaranth.lib.wiring import In, Out

from curvescope.hdl.base.design import Status
from curvescope.hdl.microcode.language.program import CommandIs, Condition, DigitIn, Nonzero

from .assembler import DELAY_SLOTS, Flow, Rom


class Sequencer(wiring.Component):
    """Three cycles after a pulse on `go`, `control` holds row 0.

    `control` is zero while a row waits, and its indirect addresses are already resolved. `done`
    pulses with `status` in the cycle of a stop row. For the scope, `row` is the current ROM address
    and `fresh` marks its first cycle; synthesis drops both.
    """

    def __init__(self, rom: Rom, *, address_bits: int, digit_bits: int, block_ram: bool) -> None:
        self.rom, self.block_ram = rom, block_ram
        #: What `row` shows before the first row.
        self.end: Value | int = len(rom.rows)
        widths = {
            name: address_bits if name.endswith("_address") else member.width
            for name, member in rom.layout
            if name not in ("flow", "argument") and not name.endswith("_indirect")
        }
        super().__init__(
            {
                "go": In(1),
                "command": In(8),
                "digit": In(digit_bits),
                "digit_valid": In(1),
                "nonzero": In(1),
                "tested": Out(1),
                "control": Out(data.StructLayout(widths)),
                "done": Out(1),
                "status": Out(2),
                "row": Out(range(len(rom.rows) + DELAY_SLOTS)),
                "fresh": Out(1),
            }
        )

    def field(self, name: str) -> Value:
        """A field of `control`. One that is zero in every row is not stored."""
        return self.control[name] if name in self.control.shape().members else Const(0, 1)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        rom = self.rom
        m.submodules.rom = store = memory.Memory(
            shape=rom.layout.size,
            depth=len(rom.rows) + DELAY_SLOTS,  # these are fetched past the last row
            init=rom.words(),
            attrs={} if self.block_ram else {"rom_style": "logic"},
        )
        port = store.read_port()
        # Block RAM is slow to answer, so its word is registered before anything is made of it.
        word = Signal(rom.layout.size, name="fetched", reset_less=True)
        fetched = rom.layout(word)
        fetched_row = Signal.like(self.row, name="fetched_row")
        reading_row = Signal.like(self.row, name="reading_row")
        running = Signal(name="running")
        argument = Signal(len(fetched.argument), name="argument")
        waiting = Signal(name="waiting")
        flow = Signal(len(rom.flows), name="flow")  # one-hot

        jump, hold = self._decide(m, dict(zip(rom.flows, flow, strict=True)), argument)
        target = self._target(m, dict(zip(rom.flows, flow, strict=True)), argument, reading_row)
        lookups = self._look_up(m)
        advance = Signal(name="advance")
        m.d.comb += [
            advance.eq(running & ~waiting & ~hold & ~self.done),
            self.status.eq(argument),
            port.en.eq(advance | ~running),
            port.addr.eq(Mux(running, Mux(jump, target, reading_row + 1), 0)),
        ]
        for kind, active in zip(rom.flows, flow, strict=True):
            if kind.kind == "stop" and kind.condition:
                with m.If(active & ~self._fails(kind.condition)):
                    m.d.comb += self.status.eq(Status.OK)
        with m.If(port.en):
            m.d.sync += [
                reading_row.eq(port.addr),
                word.eq(Mux(running, port.data, 0)),
                fetched_row.eq(Mux(running, reading_row, self.end)),
            ]

        m.d.sync += [self.control.eq(0), self.fresh.eq(advance)]
        with m.If(advance):
            m.d.sync += [
                self.row.eq(fetched_row),
                argument.eq(fetched.argument),
                flow.eq(Cat(fetched.flow == index for index in range(len(flow)))),
                waiting.eq((fetched.flow == 0) & fetched.argument.any()),
            ]
            for name in self.control.shape().members:
                m.d.sync += self.control[name].eq(self._resolve(fetched, name, lookups))
        with m.Elif(waiting):
            m.d.sync += [argument.eq(argument - 1), waiting.eq(argument != 1)]

        with m.If(self.go):
            m.d.sync += running.eq(1)
        with m.If(self.done):
            m.d.sync += [running.eq(0), flow.eq(0)]
        return m

    def _decide(self, m: Module, flows: dict[Flow, Value], argument: Value) -> tuple[Value, Value]:
        """Whether the current row jumps, and whether it holds."""
        jumps, holds, tests, stops = [], [], [], []
        counters = {
            flow.counter: Signal(len(argument), name=f"rounds_left{flow.counter}")
            for flow in flows
            if flow.kind == "count"
        }
        for flow, active in flows.items():
            match flow.kind:
                case "wait":
                    pass
                case "stop":
                    stops.append(active)
                    m.d.comb += self.done.eq(reduce(or_, stops))
                case "await":
                    holds.append(active & ~self.digit_valid)
                case "jump" | "call" | "return":
                    jumps.append(active)
                case "count":
                    with m.If(active):
                        m.d.sync += counters[flow.counter].eq(argument)
                case "loop":
                    jumps.append(active & counters[flow.counter].any())
                    with m.If(active):
                        m.d.sync += counters[flow.counter].eq(counters[flow.counter] - 1)
                case "unless":
                    assert flow.condition is not None
                    jumps.append(active & self._fails(flow.condition))
                case _:
                    assert_never(flow.kind)
            if isinstance(flow.condition, Nonzero):
                tests.append(active)
        m.d.comb += self.tested.eq(Cat(tests).any())
        return Cat(jumps).any(), Cat(holds).any()

    def _target(self, m: Module, flows: dict[Flow, Value], argument: Value, last: Value) -> Value:
        """Where the current row jumps to. A call comes back to the row after the `last` fetched."""
        target = argument
        for flow, active in flows.items():
            if flow.kind == "call":
                back = Signal(len(last), name=f"return_row{flow.counter}")
                with m.If(active):
                    m.d.sync += back.eq(last + 1)
                target = Mux(flows[Flow("return", flow.counter)], back, target)
        return target

    def _fails(self, condition: Condition) -> Value:
        match condition:
            case CommandIs():
                return self.command != condition.code
            case DigitIn():
                return ~self.digit.matches(*condition.values)
            case Nonzero():
                return ~self.nonzero
            case _:
                assert_never(condition)

    def _look_up(self, m: Module) -> list[Signal]:
        """Each look-up's address for the current digit, registered to keep the decoding short."""
        addresses = []
        for index, choices in enumerate(self.rom.lookups):
            addresses.append(Signal(range(max(choices) + 1), name=f"lookup{index}"))
            with m.Switch(self.digit):
                for digit, address in enumerate(choices):
                    with m.Case(digit):
                        m.d.sync += addresses[-1].eq(address)
        return addresses

    def _resolve(self, fetched: data.View, name: str, lookups: list[Signal]) -> Value:
        """A control field, with the digit's address in place of a look-up's number."""
        indirect = name.removesuffix("_address") + "_indirect"
        if indirect not in self.rom.layout.members:
            return fetched[name]
        number = fetched[name][: (len(lookups) - 1).bit_length()]
        return Mux(fetched[indirect], Array(lookups)[number], fetched[name])
