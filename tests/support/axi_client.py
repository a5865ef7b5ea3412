"""A cocotb test that knows nothing of curvescope: cocotbext-axi sends words and stalls at random.

$EXCHANGES names a JSON file of requests, and the responses are written back to it.
"""

import json
import os
from pathlib import Path
from random import Random

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles
from cocotbext.axi import AxiStreamBus, AxiStreamSink, AxiStreamSource


@cocotb.test(timeout_time=5, timeout_unit="ms")
async def exchange(dut):
    path, random = Path(os.environ["EXCHANGES"]), Random(0)
    requests = json.loads(path.read_text())
    dut.rst.value = 1
    Clock(dut.clk, 10, "ns").start(start_high=False)
    source, sink = (
        end(AxiStreamBus.from_prefix(dut, prefix), dut.clk, dut.rst, byte_size=32)
        for end, prefix in ((AxiStreamSource, "s_axis"), (AxiStreamSink, "m_axis"))
    )
    for end in (source, sink):
        end.set_pause_generator(iter(lambda: random.random() < 0.5, None))
    await ClockCycles(dut.clk, 2)
    dut.rst.value = 0
    for request in requests:
        await source.send(request)
    path.write_text(json.dumps([list((await sink.recv()).tdata) for _ in requests]))
