"""The front end: requests into the RAM and the recoder, results out of the RAM."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from amaranth import Array, Cat, Const, Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from curvescope.hdl.base.design import CORE_PORTS, WORD_BITS, Command, Status, word_count
from curvescope.hdl.base.integers import split
from curvescope.hdl.microcode.scheduling.datapath import Datapath

#: A longer field is compared with the modulus one word at a time.
_ONE_CHAIN_BITS = 128


class _Transfer(NamedTuple):
    """One field of a request or a response."""

    words: int
    address: int | Value
    is_scalar: bool
    is_last: bool
    checked: bool


class Frontend(wiring.Component):
    """Serves one request at a time.

    A field takes a cycle for each bus word and each RAM word, and on the way out two more. The
    field "k" goes to the recoder, unless `registers` places it. Bits that the RAM cannot hold are
    dropped, but a command that validates refuses anything that is no element of the field.
    """

    def __init__(
        self,
        commands: tuple[Command, ...],
        datapath: Datapath,
        registers: Mapping[str, int | Value],
        address_bits: int,
    ) -> None:
        self.commands, self.datapath = commands, datapath
        self._transfers: list[_Transfer] = []
        self._first: dict[tuple[int, bool], int] = {}
        for command in commands:
            for incoming, fields in ((True, command.inputs), (False, command.outputs)):
                self._first[command.code, incoming] = len(self._transfers)
                self._transfers += [
                    _Transfer(
                        words=word_count(bits),
                        address=registers.get(name, 0) * datapath.words,
                        is_scalar=name not in registers,
                        is_last=name == list(fields)[-1],
                        checked=command.validates,
                    )
                    for name, bits in fields.items()
                ]
        if len(sizes := {item.words for item in self._transfers if not item.is_scalar}) != 1:
            raise ValueError("all fields but the scalar must take the same number of words")
        self._bus_bits = WORD_BITS * sizes.pop()
        super().__init__(
            {
                **CORE_PORTS,
                "launching": Out(1),
                "go": Out(1),
                "command": Out(8),
                "done": In(1),
                "status": In(2),
                "scalar_shift": Out(1),
                "address": Out(address_bits),
                "read": Out(1),
                "read_data": In(datapath.width),
                "write": Out(1),
                "write_data": Out(datapath.width),
            }
        )

    def _too_large(self, m: Module, value: Signal, bus_word: Signal) -> Value:
        """Whether the field that has just arrived in `value` is no element."""
        size = self.datapath.field.size
        validates = any(command.validates for command in self.commands)
        if not validates or len(value) <= _ONE_CHAIN_BITS or size >> len(value):
            return value >= size
        # Word by word as they arrive, since one carry chain would set the clock.
        limit = Array(split(size, WORD_BITS, word_count(len(value))))[bus_word]
        reaches = Signal(name="too_large", reset_less=True)
        with m.If(self.request.valid & self.request.ready):
            so_far = reaches | (bus_word == 0)
            m.d.sync += reaches.eq(Cat(so_far, self.request.payload.data) >= Cat(1, limit))
        return reaches

    def elaborate(self, platform: object) -> Module:
        m = Module()
        request, response, datapath = self.request, self.response, self.datapath
        value = Signal(self._bus_bits, name="value", reset_less=True)
        ram_words = Cat(value, Const(0, datapath.bits))[: datapath.bits]
        status = Signal(2, name="answer")
        ended = Signal(name="ended")
        index = Signal(range(len(self._transfers)), name="field")
        bus_word = Signal(range(max(item.words for item in self._transfers)), name="bus_word")
        ram_word = Signal(range(datapath.words), name="ram_word")
        words, address, is_scalar, is_last, checked = (
            Array(column)[index] for column in zip(*self._transfers, strict=True)
        )
        last_bus_word = bus_word == words - 1
        last_ram_word = ram_word == datapath.words - 1
        m.d.comb += [
            self.address.eq(address + ram_word),
            self.write_data.eq(ram_words.word_select(ram_word, datapath.width)),
        ]
        m.d.sync += self.go.eq(self.launching)

        too_large = self._too_large(m, value, bus_word)

        def shift() -> None:
            m.d.sync += value.eq(Cat(value[WORD_BITS:], request.payload.data))
            m.d.sync += bus_word.eq(bus_word + 1)
            with m.If(last_bus_word):
                m.d.sync += bus_word.eq(0)

        def count_ram_words() -> None:
            m.d.sync += ram_word.eq(ram_word + 1)
            with m.If(last_ram_word):
                m.d.sync += ram_word.eq(0)

        def refuse_request(ends_now: Value) -> None:
            m.d.sync += status.eq(Status.BAD_REQUEST)
            with m.If(ends_now):
                m.next = "status"
            with m.Else():
                m.next = "drain"

        with m.FSM():
            with m.State("command"):
                m.d.comb += request.ready.eq(1)
                m.d.sync += [self.command.eq(request.payload.data), bus_word.eq(0)]
                with m.If(request.valid):
                    refuse_request(request.payload.last)
                    for command in self.commands:
                        with m.If((request.payload.data == command.code) & ~request.payload.last):
                            m.d.sync += index.eq(self._first[command.code, True])
                            m.d.sync += status.eq(Status.OK)
                            m.next = "receive"

            with m.State("receive"):
                m.d.comb += [request.ready.eq(1), self.scalar_shift.eq(request.valid & is_scalar)]
                with m.If(request.valid):
                    shift()
                    m.d.sync += ended.eq(request.payload.last)
                    with m.If(request.payload.last != (last_bus_word & is_last)):
                        refuse_request(request.payload.last)
                    with m.Elif(last_bus_word):
                        m.next = "store"

            with m.State("store"):
                m.d.comb += self.write.eq(~is_scalar)
                count_ram_words()
                if any(command.validates for command in self.commands):
                    with m.If(checked & ~is_scalar & too_large):
                        m.d.sync += status.eq(Status.REFUSED)
                with m.If(last_ram_word & ended):
                    m.next = "launch"
                with m.Elif(last_ram_word):
                    m.d.sync += index.eq(index + 1)
                    m.next = "receive"

            with m.State("drain"):
                m.d.comb += request.ready.eq(1)
                with m.If(request.valid & request.payload.last):
                    m.next = "status"

            with m.State("launch"):
                m.d.sync += index.eq(index + 1)  # a command's outputs follow its inputs
                with m.If(status == Status.OK):
                    m.d.comb += self.launching.eq(1)
                    m.next = "run"
                with m.Else():
                    m.next = "status"

            with m.State("run"):
                m.d.sync += status.eq(self.status)
                with m.If(self.done):
                    m.next = "status"

            with m.State("status"):
                m.d.comb += [response.valid.eq(1), response.payload.data.eq(status)]
                m.d.comb += response.payload.last.eq(status != Status.OK)
                with m.If(response.ready & response.payload.last):
                    m.next = "command"
                with m.Elif(response.ready):
                    m.next = "fetch"

            with m.State("fetch"):
                m.d.comb += self.read.eq(1)
                m.next = "load"

            with m.State("load"):
                # The next word is fetched while this one arrives.
                m.d.comb += [self.read.eq(~last_ram_word), self.address.eq(address + ram_word + 1)]
                m.d.sync += value[datapath.bits :].eq(0)
                for word in range(datapath.words):
                    with m.If(ram_word == word):
                        low = word * datapath.width
                        m.d.sync += value[low : low + datapath.width].eq(self.read_data)
                count_ram_words()
                with m.If(last_ram_word):
                    m.next = "send"

            with m.State("send"):
                m.d.comb += [response.valid.eq(1), response.payload.data.eq(value)]
                m.d.comb += response.payload.last.eq(last_bus_word & is_last)
                with m.If(response.ready):
                    shift()
                    with m.If(response.payload.last):
                        m.next = "command"
                    with m.Elif(last_bus_word):
                        m.d.sync += index.eq(index + 1)
                        m.next = "fetch"
        return m
