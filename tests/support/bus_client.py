"""cocotb tests that know nothing of curvescope: other people's masters work an exported core.

The offsets are typed here, so a change of the register map is noticed. $EXCHANGES names a JSON file
with the core's identity, its queue's depth, and requests with their responses and latencies.
"""

import json
import logging
import os
from pathlib import Path
from random import Random

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge, Timer
from cocotbext.axi import AxiLiteBus, AxiLiteMaster, AxiResp
from cocotbext.wishbone.driver import WBOp, WishboneMaster

MAGIC, IDENTITY, STATE, CYCLES, RESET, INTERRUPT, REQUEST, REQUEST_LAST, RESPONSE = range(0, 36, 4)
READY, DONE, BUSY, ERROR = 1, 2, 4, 8
GIVEN = json.loads(Path(os.environ["EXCHANGES"]).read_text())
EXCHANGES = GIVEN["exchanges"]
IS_AXI = hasattr(cocotb.top, "s_axi_aclk")
test = cocotb.test(timeout_time=60, timeout_unit="us")


class Master:
    def __init__(self, dut, clock):
        self.dut, self.clock, self.random = dut, clock, Random(0)

    async def send(self, request):
        await self.write_all([*((REQUEST, w) for w in request[:-1]), (REQUEST_LAST, request[-1])])

    async def until(self, flag):
        while not (state := await self.read(STATE)) & flag:
            assert state & (BUSY | ERROR) == BUSY
        return state

    async def receive(self):
        return await self.read_all([RESPONSE] * (await self.until(DONE) >> 16))

    async def read(self, offset):
        return (await self.read_all([offset]))[0]

    async def write(self, offset, value):
        await self.write_all([(offset, value)])

    async def works(self, exchange=EXCHANGES[0]):
        request, response, latency = exchange
        assert await self.read(STATE) == READY
        await self.send(request)
        assert await self.receive() == response
        assert await self.read_all([STATE, CYCLES]) == [READY, latency]

    async def recovers(self):
        await self.write(RESET, 1)
        await self.works()


class Axi(Master):
    """Accesses are queued back to back, and each of the five channels stalls by itself."""

    def __init__(self, dut):
        super().__init__(dut, dut.s_axi_aclk)
        self.reset, self.active = dut.s_axi_aresetn, 0
        logging.getLogger(f"cocotb.{dut._name}").setLevel(logging.WARNING)
        bus = AxiLiteBus.from_prefix(dut, "s_axi")
        self.master = AxiLiteMaster(bus, self.clock, self.reset, reset_active_level=False)
        writes, reads = self.master.write_if, self.master.read_if
        for channel in (
            *(writes.aw_channel, writes.w_channel, writes.b_channel),
            *(reads.ar_channel, reads.r_channel),
        ):
            channel.set_pause_generator(self.stalls())

    def stalls(self):
        while True:
            yield from [self.random.random() < 0.4] * self.random.randint(1, 4)

    async def finished(self, accesses):
        results = [await task for task in [cocotb.start_soon(each) for each in accesses]]
        assert all(result.resp == AxiResp.OKAY for result in results)
        return results

    async def read_all(self, offsets):
        results = await self.finished(self.master.read(offset, 4) for offset in offsets)
        return [int.from_bytes(result.data, "little") for result in results]

    async def write_all(self, writes):
        await self.finished(
            self.master.write(at, word.to_bytes(4, "little")) for at, word in writes
        )

    async def write_byte(self, offset, value):
        await self.finished([self.master.write(offset, bytes([value]))])


class Wishbone(Master):
    """Accesses share one bus cycle, with gaps of random lengths, and some claim to be bursts."""

    def __init__(self, dut):
        super().__init__(dut, dut.clk)
        self.reset, self.active = dut.rst, 1
        names = {name: name for name in ("cyc", "stb", "we", "adr", "ack")}
        names |= {"datwr": "dat_w", "datrd": "dat_r"}
        self.master = WishboneMaster(dut, "wb", self.clock, timeout=8, signals_dict=names)

    async def finished(self, accesses, sel=0b1111):
        # LiteX gives a slave the whole address, with its base.
        operations = [
            WBOp(
                (0x8000_1000 + offset) // 4,
                value,
                idle=self.random.choice([0, 0, 1, 3]),
                sel=sel,
                acktimeout=4,
                cti=self.random.choice([0, 1, 7]),
            )
            for offset, value in accesses
        ]
        results = await self.master.send_cycle(operations)
        assert [result.ack for result in results] == [1] * len(operations)
        return results

    async def read_all(self, offsets):
        return [int(each.datrd) for each in await self.finished((at, None) for at in offsets)]

    async def write_all(self, writes):
        await self.finished(writes)

    async def write_byte(self, offset, value):
        await self.finished([(offset, value << 8 * (offset % 4))], sel=1 << offset % 4)


async def started(dut):
    await Timer(1, "ns")  # Icarus loses what is set at once in time 0
    bus = Axi(dut) if IS_AXI else Wishbone(dut)
    bus.reset.value = bus.active
    Clock(bus.clock, 10, "ns").start(start_high=False)
    await ClockCycles(bus.clock, 2)
    bus.reset.value = 1 - bus.active
    await RisingEdge(bus.clock)
    return bus


@test
async def answers_each_request_in_its_own_latency(dut):
    bus = await started(dut)
    assert await bus.read_all([MAGIC, IDENTITY, CYCLES]) == [0x43534201, GIVEN["identity"], 0]
    for exchange in EXCHANGES:
        await bus.works(exchange)


@test
async def a_request_may_wait_behind_an_unread_response(dut):
    bus = await started(dut)
    for request, *_ in EXCHANGES[:3]:
        await bus.until(READY)
        await bus.send(request)
    await ClockCycles(bus.clock, 2 * EXCHANGES[0][2])
    assert [await bus.receive() for _ in range(3)] == [each[1] for each in EXCHANGES[:3]]
    await bus.works()


@test
async def other_addresses_read_as_zero_and_ignore_writes(dut):
    bus = await started(dut)
    unmapped = [0x24, 0xFFC, *(r + 2**bit for r in (0, RESET, REQUEST) for bit in range(6, 12))]
    await bus.send(EXCHANGES[0][0])
    before = await bus.until(DONE)
    assert not any(await bus.read_all([*unmapped, RESPONSE + 64, RESET, REQUEST, REQUEST_LAST]))
    await bus.write_all([(at, 2**32 - 1) for at in [*unmapped, MAGIC, STATE, CYCLES, RESPONSE]])
    await bus.write(RESET, 2**32 - 2)
    await bus.write_byte(RESET + 1, 1)
    assert await bus.read_all([STATE, CYCLES]) == [before, EXCHANGES[0][2]]
    assert await bus.receive() == EXCHANGES[0][1]


@test
async def a_lost_word_is_an_error_until_a_reset(dut):
    bus = await started(dut)
    assert await bus.read(RESPONSE) == 0
    await bus.send(EXCHANGES[0][0])
    assert await bus.read(STATE) == ERROR
    await bus.recovers()

    await bus.write_byte(REQUEST, 0)
    assert await bus.read(STATE) == ERROR
    await bus.recovers()

    await bus.write_all([(REQUEST, 0)] * GIVEN["depth"])
    assert await bus.read(STATE) == BUSY
    await bus.write(REQUEST_LAST, 0)
    assert await bus.read(STATE) == BUSY | ERROR
    await bus.recovers()


@test
async def a_reset_recovers_from_any_point_of_a_request(dut):
    bus = await started(dut)
    request, _, latency = EXCHANGES[1]
    await bus.write_all([(REQUEST, word) for word in request[:2]])
    assert await bus.read(STATE) == READY | BUSY
    await bus.recovers()
    for cycles in range(0, latency, latency // 5):
        await bus.send(request)
        await ClockCycles(bus.clock, cycles)
        await bus.recovers()
    await bus.send(request)
    await bus.until(DONE)
    await bus.read(RESPONSE)
    await bus.write_byte(RESET, 1)
    await bus.works()


@test
async def the_interrupt_follows_its_causes_and_its_enable(dut):
    bus = await started(dut)

    async def irq():
        await ClockCycles(bus.clock, 2)
        return int(dut.irq.value)

    await bus.send(EXCHANGES[0][0])
    await bus.until(DONE)
    assert not await irq()
    await bus.write(INTERRUPT, 1)
    await bus.write_byte(INTERRUPT + 1, 0)
    assert await irq() and await bus.read(INTERRUPT) == 1
    await bus.receive()
    assert not await irq()
    await bus.read(RESPONSE)
    assert await irq()
    await bus.write(RESET, 1)
    assert not await irq()
    await bus.send(EXCHANGES[0][0])
    await RisingEdge(dut.irq)
    assert await bus.read(STATE) & DONE
    await bus.write(INTERRUPT, 0)
    assert not await irq()


@test
async def no_access_hangs(dut):
    bus, random = await started(dut), Random(1)
    for _ in range(10):
        offsets = [random.randrange(0, 48, 4) for _ in range(16)]
        writing = bus.write_all(
            [(at, random.getrandbits(random.choice([1, 32]))) for at in offsets]
        )
        writing = cocotb.start_soon(writing)
        if not IS_AXI:  # only AXI reads and writes at once
            await writing
        await bus.read_all(random.sample(offsets, 8))
        await writing
    await bus.recovers()


@test
async def the_buses_own_corners(dut):
    bus = await started(dut)
    await (address_and_data_come_in_either_order if IS_AXI else a_dropped_cycle_does_nothing)(bus)


async def address_and_data_come_in_either_order(bus):
    writes = bus.master.write_if
    for late, early in ((writes.aw_channel, "wready"), (writes.w_channel, "awready")):
        late.clear_pause_generator()
        late.pause = True
        sending = cocotb.start_soon(bus.send(EXCHANGES[0][0]))
        await ClockCycles(bus.clock, 20)
        assert not getattr(bus.dut, f"s_axi_{early}").value
        assert await bus.read(STATE) == READY
        late.pause = False
        await sending
        assert await bus.receive() == EXCHANGES[0][1]


async def a_dropped_cycle_does_nothing(bus):
    dut = bus.dut

    async def drop(offset, writes):
        dut.wb_adr.value, dut.wb_we.value, dut.wb_dat_w.value = offset // 4, writes, 1
        dut.wb_sel.value = 0b1111
        for cyc, stb in ((1, 1), (0, 1), (0, 1), (1, 1), (1, 0), (1, 0), (1, 1), (0, 0)):
            dut.wb_cyc.value, dut.wb_stb.value = cyc, stb
            await RisingEdge(bus.clock)
            assert not dut.wb_ack.value

    await drop(REQUEST, 1)
    await bus.finished([(REQUEST, 7)], sel=0)  # as an adapter from a wider bus makes them
    await bus.send(EXCHANGES[0][0])
    await bus.until(DONE)
    await drop(RESPONSE, 0)
    await drop(RESET, 1)
    assert await bus.receive() == EXCHANGES[0][1]
