"""A core behind the register map, whichever bus leads to it."""

from amaranth import Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.fifo import SyncFIFOBuffered
from amaranth.lib.wiring import In, Out

from curvescope.hdl.base.design import WORD_BITS, Beat, Design

from .register_map import ADDRESS_BITS, MAGIC, WORDS_SHIFT, Register, State, identity, queue_depths

INDEX_BITS = ADDRESS_BITS - 2
STROBES = WORD_BITS // 8
#: A read and a write of registers, by their word addresses. Each happens in the one cycle in which
#: `read` or `write` is high, and neither can be made to wait.
ACCESS = wiring.Signature(
    {
        "read": Out(1),
        "read_index": Out(INDEX_BITS),
        "read_data": In(WORD_BITS),
        "write": Out(1),
        "write_index": Out(INDEX_BITS),
        "write_data": Out(WORD_BITS),
        "write_strobes": Out(STROBES),
    }
)
_MOST_IN_HAND = 255


class Mailbox(wiring.Component):
    """A queue for one message of up to `depth` words, which leaves only once it is whole.

    It then gives a word in every cycle, starting at most two cycles after the last came in. It
    takes the next message when this one has left. `words` counts what it holds.
    """

    def __init__(self, depth: int) -> None:
        beats = stream.Signature(Beat)
        super().__init__({"i": In(beats), "o": Out(beats), "words": Out(range(depth + 1))})
        self.depth = depth

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.queue = queue = SyncFIFOBuffered(width=WORD_BITS, depth=self.depth)
        whole = Signal(name="whole")
        m.d.comb += [
            self.i.ready.eq(~whole & (self.words != self.depth)),
            queue.w_data.eq(self.i.payload.data),
            queue.w_en.eq(self.i.valid & self.i.ready),
            self.o.payload.data.eq(queue.r_data),
            self.o.payload.last.eq(self.words == 1),
            self.o.valid.eq(whole & queue.r_rdy),
            queue.r_en.eq(self.o.valid & self.o.ready),
        ]
        with m.If(queue.w_en):
            m.d.sync += [self.words.eq(self.words + 1), whole.eq(self.i.payload.last)]
        with m.Elif(queue.r_en):
            m.d.sync += [self.words.eq(self.words - 1), whole.eq(~self.o.payload.last)]
        return m


class Registers(wiring.Component):
    """The registers of `register_map` on the port `access`, with the core and a queue each way.

    The core sees only whole requests, at full speed. It waits only while an earlier response is
    unread, so for a single request CYCLES is its latency, modulo 2^32. `irq` follows STATE one
    cycle late, and `trigger` is the core's own, or 0.
    """

    def __init__(self, design: Design) -> None:
        super().__init__({"access": In(ACCESS), "irq": Out(1), "trigger": Out(1)})
        self.design = design
        self.depths = queue_depths(design)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        access = self.access
        clear = Signal(name="clear")
        cleared = ResetInserter(clear)
        m.submodules.requests = requests = cleared(Mailbox(self.depths[0]))
        m.submodules.wrapped = core = cleared(self.design.gateware())
        m.submodules.responses = responses = cleared(Mailbox(self.depths[1]))
        if self.design.trigger:
            m.d.comb += self.trigger.eq(core.trigger)

        # Requests that the core has begun, and has not yet answered to the end.
        in_hand = Signal(range(_MOST_IN_HAND + 1), name="in_hand")
        within = Signal(name="within")
        cycles = Signal(WORD_BITS, name="cycles")
        may_send = within | (in_hand != _MOST_IN_HAND)
        m.d.comb += [
            core.request.payload.eq(requests.o.payload),
            core.request.valid.eq(requests.o.valid & may_send),
            requests.o.ready.eq(core.request.ready & may_send),
            responses.i.payload.eq(core.response.payload),
            responses.i.valid.eq(core.response.valid),
            core.response.ready.eq(responses.i.ready),
        ]
        sent = core.request.valid & core.request.ready
        begun = sent & ~within
        answered = core.response.valid & core.response.ready & core.response.payload.last
        m.d.sync += in_hand.eq(in_hand + begun - answered)
        with m.If(sent):
            m.d.sync += within.eq(~core.request.payload.last)
        with m.If(in_hand.any()):
            m.d.sync += cycles.eq(cycles + 1)
        with m.Elif(begun):
            m.d.sync += cycles.eq(0)

        def written(register: Register) -> Value:
            return access.write & (access.write_index == register // 4) & access.write_strobes.any()

        error = Signal(name="error")
        enabled = Signal(name="enabled")
        offered = written(Register.REQUEST) | written(Register.REQUEST_LAST)
        # After a lost word, those that follow could pass for another request.
        ready = requests.i.ready & ~error
        fits = ready & access.write_strobes.all()
        done = responses.o.valid
        m.d.comb += [
            requests.i.payload.data.eq(access.write_data),
            requests.i.payload.last.eq(access.write_index == Register.REQUEST_LAST // 4),
            requests.i.valid.eq(offered & fits),
            responses.o.ready.eq(access.read & (access.read_index == Register.RESPONSE // 4)),
        ]
        with m.If((offered & ~fits) | (responses.o.ready & ~done)):
            m.d.sync += error.eq(1)
        with m.If(written(Register.INTERRUPT) & access.write_strobes[0]):
            m.d.sync += enabled.eq(access.write_data[0])
        m.d.sync += [
            clear.eq(written(Register.RESET) & access.write_strobes[0] & access.write_data[0]),
            self.irq.eq(enabled & (done | error)),
        ]
        with m.If(clear):
            m.d.sync += [each.eq(0) for each in (in_hand, within, cycles, error, self.irq)]

        state = Signal(WORD_BITS, name="state")
        flags = {
            State.READY: ready,
            State.DONE: done,
            State.BUSY: requests.words.any() | in_hand.any() | responses.words.any(),
            State.ERROR: error,
        }
        m.d.comb += [state[flag.bit_length() - 1].eq(value) for flag, value in flags.items()]
        m.d.comb += state[WORDS_SHIFT:].eq(Mux(done, responses.words, 0))
        readable = {
            Register.MAGIC: MAGIC,
            Register.IDENTITY: identity(self.design),
            Register.STATE: state,
            Register.CYCLES: cycles,
            Register.INTERRUPT: enabled,
            Register.RESPONSE: Mux(done, responses.o.payload.data, 0),
        }
        with m.Switch(access.read_index):
            for register, value in readable.items():
                with m.Case(register // 4):
                    m.d.comb += access.read_data.eq(value)
        return m
