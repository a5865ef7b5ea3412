"""Small cores to put on a bus."""

from functools import cache

from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.fifo import SyncFIFO

from curvescope.hdl.base.design import CORE_PORTS, Command, Design, Status
from curvescope.hdl.microcode import CommandIs, Datapath, If, Machine, Nonzero, Routine, Stop
from curvescope.hdl.units.modular import ModularAdder, SerialMultiplier
from curvescope.workbench import core
from curvescope.workbench.runtime import Operation

BUSES = ["axi-lite", "wishbone"]
P = 2**40 - 87
X, Y = 2**39 + 12345, 2**33 + 5
DELAY = 400


def product(x, y):
    return x * y, x + y


def scaled(x, c):
    return x * c


class Meaning(Operation):
    def __init__(self, name, fields, oracle):
        super().__init__(name, dict.fromkeys(fields, P))
        self.function = oracle

    def oracle(self, inputs):
        return self.function(**inputs)


@cache
def pair(name="pair", c=7):
    """Two commands with fields of two words. It refuses x = 0."""
    program = [
        If(Nonzero("x"), otherwise=Stop(Status.REFUSED)),
        If(CommandIs(5), Routine(scaled, "z"), otherwise=Routine(product, "z s")),
    ]
    commands = [
        Command("product", {"x": 40, "y": 40}, {"z": 40, "s": 40}),
        Command("scaled", {"x": 40}, {"z": 40}, code=5),
    ]
    datapath = Datapath(P, [SerialMultiplier(P), ModularAdder(P)])
    design = Machine(datapath, program, commands, constants={"c": c}).design(name)
    return core(design).with_operations(
        [
            Meaning("product", "xy", lambda x, y: {"z": x * y % P, "s": (x + y) % P}),
            Meaning("scaled", "x", lambda x: {"z": x * c % P}),
        ]
    )


class LateEcho(wiring.Component):
    """Takes many requests at once, and gives them back from DELAY cycles after the first."""

    def elaborate(self, platform):
        m = Module()
        m.submodules.queue = queue = SyncFIFO(width=33, depth=1024)
        left = Signal(range(DELAY + 1), init=DELAY)
        m.d.sync += left.eq(left - (left.any() & queue.r_rdy))
        m.d.comb += [
            queue.w_data.eq(self.request.payload),
            queue.w_en.eq(self.request.valid),
            self.request.ready.eq(queue.w_rdy),
            self.response.payload.eq(queue.r_data),
            self.response.valid.eq(queue.r_rdy & (left == 0)),
            queue.r_en.eq(self.response.ready & (left == 0)),
        ]
        return m


def echo(name="echo", *commands):
    """A command's code comes back as the status."""
    commands = commands or (Command("echo", {"x": 32}, {"x": 32}),)
    return core(Design(name, commands, lambda: LateEcho(CORE_PORTS)))
