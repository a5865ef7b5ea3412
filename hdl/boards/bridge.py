"""A core behind a serial line: all of a board's top level but its PLL and its pads."""

from amaranth import Array, Const, Elaboratable, Module, ResetInserter, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.fifo import SyncFIFOBuffered
from amaranth.lib.wiring import In, Out

from curvescope.hdl.base.design import WORD_BITS, Design

from . import protocol
from .framing import Deframer, Framer
from .uart import Receiver, Transmitter

#: The words of a frame that are not the request's: the tag and the checksum.
_OVERHEAD = 2


class Bridge(wiring.Component):
    """Takes a frame on `rx`, runs its request on the core, and answers on `tx`.

    Both the request and the response are buffered whole. So the core never sees a damaged request
    and never waits for the line, and the cycles in the answer are its latency, modulo 2^32.

    `running` is high while the core works, and `busy` until the answer has left too. `damaged`
    says that the last frame was. A flag that arrives while the core works resets the core. If the
    design has a trigger, so has the bridge.
    """

    def __init__(self, design: Design, clock_hz: float) -> None:
        flags = dict.fromkeys(("running", "busy", "damaged"), Out(1))
        flags |= {"trigger": Out(1)} if design.trigger else {}
        super().__init__({"rx": In(1, init=1), "tx": Out(1, init=1)} | flags)
        self.design = design
        self.identity = protocol.Identity.of(design, clock_hz)
        self.cycles_per_bit = round(clock_hz / protocol.BAUD)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        most = protocol.longest_request(self.design)
        abandon = Signal()
        flush = Signal()
        deaf = Signal()
        listening = Signal()

        def buffer(depth: int) -> Elaboratable:
            return ResetInserter(flush)(SyncFIFOBuffered(width=WORD_BITS, depth=depth))

        m.submodules.core = core = ResetInserter(abandon)(self.design.gateware())
        m.submodules.receiver = receiver = Receiver(self.cycles_per_bit)
        m.submodules.deframer = deframer = ResetInserter(deaf)(Deframer())
        m.submodules.requests = requests = buffer(most)
        m.submodules.responses = responses = buffer(protocol.longest_response(self.design))
        m.submodules.framer = framer = Framer()
        m.submodules.transmitter = transmitter = Transmitter(self.cycles_per_bit)
        m.d.comb += [receiver.line.eq(self.rx), self.tx.eq(transmitter.line)]
        wiring.connect(m, receiver.byte, deframer.byte)
        wiring.connect(m, framer.byte, transmitter.byte)
        if self.design.trigger:
            m.d.comb += self.trigger.eq(core.trigger)

        tag = Signal(WORD_BITS)
        too_many = most + _OVERHEAD + 1
        received = Signal(range(too_many + 1))
        m.d.sync += [abandon.eq(0), flush.eq(0)]
        with m.If(deframer.flag):
            m.d.sync += received.eq(0)
        with m.Elif(deframer.word.valid & listening & (received != too_many)):
            m.d.sync += received.eq(received + 1)
            with m.If(received == 0):
                m.d.sync += [tag.eq(deframer.word.payload), flush.eq(1)]

        unsent = Signal(range(most + 1))
        sending = Signal()
        started = Signal()
        cycles = Signal(WORD_BITS)
        m.d.comb += [
            requests.w_data.eq(deframer.word.payload),
            requests.w_en.eq(deframer.word.valid & (received != 0)),
            core.request.payload.data.eq(requests.r_data),
            core.request.payload.last.eq(unsent == 1),
            core.request.valid.eq(sending),
            requests.r_en.eq(sending & core.request.ready),
            responses.w_data.eq(core.response.payload.data),
            responses.w_en.eq(core.response.valid & self.running),
            core.response.ready.eq(self.running),
        ]
        with m.If(requests.r_en):
            m.d.sync += [unsent.eq(unsent - 1), sending.eq(unsent != 1), started.eq(1)]
        with m.If(started & self.running):
            m.d.sync += cycles.eq(cycles + 1)

        identity = Array(Const(word, WORD_BITS) for word in self.identity.words())
        index = Signal(range(len(identity)))
        greeted = Signal()
        out = framer.word

        def offer(word: Value | int, last: Value | int) -> None:
            m.d.comb += [out.payload.data.eq(word), out.payload.last.eq(last), out.valid.eq(1)]

        with m.FSM():
            with m.State("listen"):
                m.d.comb += listening.eq(1)
                m.d.sync += [cycles.eq(0), started.eq(0), index.eq(0)]
                with m.If(deframer.flag & ~deframer.empty):
                    sound = deframer.intact & (received >= _OVERHEAD) & (received != too_many)
                    m.d.sync += [self.damaged.eq(~sound), greeted.eq(received == _OVERHEAD)]
                    m.d.sync += unsent.eq(received - _OVERHEAD)
                    m.next = "decide"
            with m.State("decide"):
                with m.If(self.damaged | greeted):
                    m.next = "tag"
                with m.Else():
                    m.d.sync += [sending.eq(1), self.running.eq(1)]
                    m.next = "run"
            with m.State("run"):
                with m.If(deframer.flag):
                    m.d.sync += [abandon.eq(1), sending.eq(0), self.running.eq(0)]
                    m.next = "listen"
                with m.Elif(core.response.valid & core.response.payload.last):
                    m.d.sync += self.running.eq(0)
                    m.next = "tag"
            with m.State("tag"):
                offer(tag, last=self.damaged)
                with m.If(out.ready & self.damaged):
                    m.next = "finish"
                with m.Elif(out.ready & greeted):
                    m.next = "identity"
                with m.Elif(out.ready):
                    m.next = "response"
            with m.State("identity"):
                offer(identity[index], last=index == len(identity) - 1)
                with m.If(out.ready):
                    m.d.sync += index.eq(index + 1)
                    with m.If(out.payload.last):
                        m.next = "finish"
            with m.State("response"):
                with m.If(responses.r_rdy):
                    offer(responses.r_data, last=0)
                    m.d.comb += responses.r_en.eq(out.ready)
                with m.Else():
                    offer(cycles, last=1)
                    with m.If(out.ready):
                        m.next = "finish"
            with m.State("finish"):
                with m.If(framer.idle):
                    m.next = "listen"

        # What arrives during an answer is forgotten, or its tail would count as a damaged frame.
        m.d.sync += deaf.eq(~framer.idle)
        m.d.sync += self.busy.eq(~listening | ~transmitter.byte.ready)
        return m
