"""The boards, and the top level that puts a core on one."""

import importlib
from dataclasses import dataclass

from amaranth import ClockDomain, Elaboratable, Module, Signal
from amaranth.build import Attrs, Pins, Platform, Resource
from amaranth.lib import io
from amaranth.lib.cdc import FFSynchronizer

from curvescope.hdl.base.design import Design

from . import plls
from .bridge import Bridge


@dataclass(frozen=True)
class Board:
    """Any platform with a default clock and a "uart" resource.

    `platform` is "module.Class" in amaranth-boards, or a class of your own. `mhz` is the clock to
    try first, and `loader` is openFPGALoader's name for the board. `held_high` lists pins to drive
    high, each as a resource and its subsignal. `trigger` is the package pin, on a header, that
    carries a core's trigger. `led_level` corrects the platform's I/O standard for the LEDs.
    """

    platform: str | type
    target: str
    pll: plls.Pll
    mhz: float
    loader: str
    held_high: tuple[tuple[str, str], ...] = ()
    trigger: str = ""
    led_level: str = ""

    def open(self) -> Platform:
        """A fresh platform: each one serves a single build."""
        if isinstance(self.platform, type):
            return self.platform()
        module, _, name = self.platform.rpartition(".")
        try:
            return getattr(importlib.import_module(f"amaranth_boards.{module}"), name)()
        except ImportError:
            raise ImportError("boards need amaranth-boards: pip install amaranth-boards") from None


#: While its GPIO0 is low, the firmware of a ULX3S's ESP32 may load a bitstream of its own.
_ESP32 = (("esp32", "gpio0"),)
#: How each family of chips asks for a pin of 3.3 V.
_CMOS = {
    "ecp5": {"IO_TYPE": "LVCMOS33"},
    "gowin": {"IO_TYPE": "LVCMOS33"},
    "ice40": {"IO_STANDARD": "SB_LVCMOS"},
    "xc7": {"IOSTANDARD": "LVCMOS33"},
}
BOARDS = {
    "ulx3s": Board("ulx3s.ULX3S_85F_Platform", "ecp5", plls.Ecp5(), 80, "ulx3s", _ESP32, "B11"),
    "ulx3s-12f": Board("ulx3s.ULX3S_12F_Platform", "ecp5", plls.Ecp5(), 80, "ulx3s", _ESP32, "B11"),
    "ecpix5": Board("ecpix5.ECPIX585Platform", "ecp5", plls.Ecp5(), 80, "ecpix5", trigger="T25"),
    "ecpix5-r03": Board(
        "ecpix5.ECPIX585Platform", "ecp5", plls.Ecp5(), 80, "ecpix5_r03", trigger="T25"
    ),
    "icebreaker": Board(
        "icebreaker.ICEBreakerPlatform",
        "ice40",
        plls.Ice40(on_pad=True),
        24,
        "ice40_generic",
        trigger="4",
    ),
    "tang-nano-9k": Board(
        "tang_nano_9k.TangNano9kPlatform",
        "gowin",
        plls.Gowin("GW1NR-9C", 400, 1200),
        27,
        "tangnano9k",
        trigger="25",
        led_level="LVCMOS18",  # their bank has 1.8 V
    ),
    "tang-primer-20k": Board(
        "tang_primer_20k.TangPrimer20kDockPlatform",
        "gowin",
        plls.Gowin("GW2A-18C", 500, 1250),
        45,
        "tangprimer20k",
        trigger="P6",
    ),
    "arty-a7": Board(
        "arty_a7.ArtyA7_35Platform", "xc7", plls.Series7(), 80, "arty_a7_35t", trigger="G13"
    ),
    "arty-a7-100": Board(
        "arty_a7.ArtyA7_100Platform", "xc7", plls.Series7(), 80, "arty_a7_100t", trigger="G13"
    ),
}


class BoardTop(Elaboratable):
    """The PLL, the bridge with its core, and LEDs. It is held in reset until the PLL has locked.

    As many LEDs as there are show: a heartbeat, a request in hand, and a damaged last frame.
    """

    def __init__(self, design: Design, board: Board, setting: plls.Setting) -> None:
        self.design, self.board, self.setting = design, board, setting

    def elaborate(self, platform: Platform) -> Module:
        m = Module()
        m.domains.sync = domain = ClockDomain()
        locked = Signal()
        source = platform.request(platform.default_clk, dir="-")
        self.board.pll.build(m, source, self.setting, domain.clk, locked)
        m.submodules.reset = FFSynchronizer(~locked, domain.rst, init=1, stages=3)

        m.submodules.bridge = bridge = Bridge(self.design, self.setting.hz)
        uart = platform.request("uart", dir="-")
        m.submodules.rx = rx = io.Buffer("i", uart.rx)
        m.submodules.tx = tx = io.Buffer("o", uart.tx)
        m.d.comb += [bridge.rx.eq(rx.i), tx.o.eq(bridge.tx)]

        for resource, pin in self.board.held_high:
            port = getattr(platform.request(resource, dir="-"), pin)
            m.submodules[f"{resource}_{pin}"] = held = io.Buffer("o", port)
            m.d.comb += held.o.eq(1)

        if self.design.trigger:
            m.submodules.trigger = trigger = io.Buffer("o", self._trigger_port(platform))
            m.d.comb += trigger.o.eq(bridge.trigger)

        heartbeat = Signal(range(round(self.setting.hz)))
        m.d.sync += heartbeat.eq(heartbeat + 1)
        for index, level in enumerate((heartbeat[-1], bridge.busy, bridge.damaged)):
            if ("led", index) in platform.resources:
                if self.board.led_level:
                    pins, standard = platform.lookup("led", index).ios, self.board.led_level
                    corrected = Resource("led", index, *pins, Attrs(IO_TYPE=standard))
                    platform.resources["led", index] = corrected
                port = platform.request("led", index, dir="-")
            elif ("rgb_led", index) in platform.resources:
                port = getattr(platform.request("rgb_led", index, dir="-"), "gbr"[index])
            else:
                break
            m.submodules[f"led{index}"] = led = io.Buffer("o", port)
            m.d.comb += led.o.eq(level)
        return m

    def _trigger_port(self, platform: Platform) -> io.PortLike:
        if not self.board.trigger:
            raise ValueError("this board names no pin for a trigger")
        level = Attrs(**_CMOS[self.board.target])
        platform.add_resources([Resource("trigger", 0, Pins(self.board.trigger, dir="o"), level)])
        return platform.request("trigger", dir="-")
