"""The PLLs of four chip families: which clocks each can make, and how it is wired."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from amaranth import Const, Instance, Module, Signal, Value
from amaranth.lib import io

MHZ = 1e6


class Setting(NamedTuple):
    """The source is divided by `before` and multiplied to `oscillator_hz`, then divided by `after`.

    `feedback` is the divider in the loop.
    """

    hz: float
    source_hz: float
    oscillator_hz: float
    before: int
    feedback: int
    after: int


class Pll(ABC):
    #: The oscillator frequency to prefer among settings that give the same clock.
    best_oscillator_hz: float

    @abstractmethod
    def settings(self, source_hz: float) -> Iterator[Setting]:
        """All that keep the phase detector and the oscillator in their ranges."""

    @abstractmethod
    def build(
        self, m: Module, source: io.PortLike, setting: Setting, clock: Value, locked: Signal
    ) -> None:
        """Drive `clock` and `locked` from the port `source`."""

    def at_most(self, source_hz: float, hz: float) -> Setting:
        """The fastest clock that is no faster than `hz`."""
        settings = list(self.settings(source_hz))
        if not (slower := [each for each in settings if each.hz <= hz + 1]):
            least = min(each.hz for each in settings) / MHZ
            raise ValueError(
                f"the PLL makes no clock of {hz / MHZ:.4g} MHz; its least: {least:.4g}"
            )

        def merit(each: Setting) -> tuple[float, ...]:
            return round(each.hz), -each.before, -abs(each.oscillator_hz - self.best_oscillator_hz)

        return max(slower, key=merit)


def _buffered(m: Module, port: io.PortLike) -> Value:
    m.submodules.source = buffer = io.Buffer("i", port)
    return buffer.i


class Ecp5(Pll):
    """One output is fed back and another is the clock, so that `before` can stay small.

    The phase detector runs at 10 MHz or more, as in LiteX and Microwatt. `ecppll` goes lower.
    """

    best_oscillator_hz = 600 * MHZ

    def settings(self, source_hz: float) -> Iterator[Setting]:
        for before, feedback in product(range(1, int(source_hz / (10 * MHZ)) + 1), range(1, 81)):
            oscillator = source_hz * feedback / before
            if 400 * MHZ <= oscillator <= 800 * MHZ:
                for after in range(2, 129):
                    yield Setting(
                        oscillator / after, source_hz, oscillator, before, feedback, after
                    )

    def build(
        self, m: Module, source: io.PortLike, setting: Setting, clock: Value, locked: Signal
    ) -> None:
        unused = "RST STDBY PHASESEL0 PHASESEL1 PLLWAKESYNC ENCLKOP"
        loop = Signal()
        m.submodules.pll = Instance(
            "EHXPLLL",
            a_ICP_CURRENT="12",  # the loop filter that Project Trellis uses
            a_LPF_RESISTOR="8",
            a_MFG_ENABLE_FILTEROPAMP="1",
            a_MFG_GMCREF_SEL="2",
            p_CLKI_DIV=setting.before,
            p_CLKFB_DIV=1,
            p_CLKOP_DIV=setting.feedback,
            p_CLKOP_CPHASE=setting.feedback - 1,
            p_CLKOP_ENABLE="ENABLED",
            p_CLKOS_DIV=setting.after,
            p_CLKOS_CPHASE=setting.after - 1,
            p_CLKOS_ENABLE="ENABLED",
            p_FEEDBK_PATH="CLKOP",
            i_CLKI=_buffered(m, source),
            i_CLKFB=loop,
            o_CLKOP=loop,
            o_CLKOS=clock,
            o_LOCK=locked,
            **{f"i_{pin}": 0 for pin in unused.split()},
            **{f"i_{pin}": 1 for pin in ("PHASEDIR", "PHASESTEP", "PHASELOADREG")},
        )


class Ice40(Pll):
    """With `on_pad`, the board's oscillator is wired to the PLL's own pin."""

    best_oscillator_hz = 800 * MHZ

    def __init__(self, *, on_pad: bool) -> None:
        self.on_pad = on_pad

    def settings(self, source_hz: float) -> Iterator[Setting]:
        for before, feedback, power in product(range(1, 17), range(1, 129), range(1, 7)):
            oscillator = source_hz * feedback / before
            hz = oscillator / 2**power
            in_range = 533 * MHZ <= oscillator <= 1066 * MHZ and 16 * MHZ <= hz <= 275 * MHZ
            if in_range and 10 * MHZ <= source_hz / before <= 133 * MHZ:
                yield Setting(hz, source_hz, oscillator, before, feedback, 2**power)

    def build(
        self, m: Module, source: io.PortLike, setting: Setting, clock: Value, locked: Signal
    ) -> None:
        compared_mhz = setting.source_hz / setting.before / MHZ
        m.submodules.pll = Instance(
            "SB_PLL40_PAD" if self.on_pad else "SB_PLL40_CORE",
            ("i", "PACKAGEPIN", source.io)
            if self.on_pad
            else ("i", "REFERENCECLK", _buffered(m, source)),
            p_FEEDBACK_PATH="SIMPLE",
            p_DIVR=setting.before - 1,
            p_DIVF=setting.feedback - 1,
            p_DIVQ=setting.after.bit_length() - 1,
            p_FILTER_RANGE=1 + sum(compared_mhz >= edge for edge in (17, 26, 44, 66, 101)),
            i_RESETB=1,
            i_BYPASS=0,
            o_PLLOUTGLOBAL=clock,
            o_LOCK=locked,
        )


class Gowin(Pll):
    """The rPLL of the chip `device`, whose oscillator runs between these two frequencies.

    Its loop runs through the divider `after` too, so only `feedback` and `before` set the clock.
    """

    def __init__(self, device: str, least_mhz: float, most_mhz: float) -> None:
        self.device, self.least_hz, self.most_hz = device, least_mhz * MHZ, most_mhz * MHZ
        self.best_oscillator_hz = (self.least_hz + self.most_hz) / 2

    def settings(self, source_hz: float) -> Iterator[Setting]:
        for before, feedback in product(range(1, int(source_hz / (3 * MHZ)) + 1), range(1, 65)):
            hz = source_hz * feedback / before
            for after in (2, 4, 8, *range(16, 129, 16)):
                if self.least_hz < hz * after < self.most_hz:
                    yield Setting(hz, source_hz, hz * after, before, feedback, after)

    def build(
        self, m: Module, source: io.PortLike, setting: Setting, clock: Value, locked: Signal
    ) -> None:
        unused = {"RESET": 1, "RESET_P": 1, "CLKFB": 1, "FBDSEL": 6, "IDSEL": 6, "ODSEL": 6}
        unused |= {"PSDA": 4, "DUTYDA": 4, "FDLY": 4}
        m.submodules.pll = Instance(
            "rPLL",
            p_DEVICE=self.device,
            p_FCLKIN=f"{setting.source_hz / MHZ:g}",
            p_IDIV_SEL=setting.before - 1,
            p_FBDIV_SEL=setting.feedback - 1,
            p_ODIV_SEL=setting.after,
            i_CLKIN=_buffered(m, source),
            o_CLKOUT=clock,
            o_LOCK=locked,
            **{f"i_{pin}": Const(0, bits) for pin, bits in unused.items()},
        )


class Series7(Pll):
    """Within the ranges of the slowest speed grade."""

    best_oscillator_hz = 1200 * MHZ

    def settings(self, source_hz: float) -> Iterator[Setting]:
        for before, feedback in product(range(1, int(source_hz / (19 * MHZ)) + 1), range(2, 65)):
            oscillator = source_hz * feedback / before
            if 800 * MHZ <= oscillator <= 1600 * MHZ:
                for after in range(4, 129):
                    yield Setting(
                        oscillator / after, source_hz, oscillator, before, feedback, after
                    )

    def build(
        self, m: Module, source: io.PortLike, setting: Setting, clock: Value, locked: Signal
    ) -> None:
        loop = Signal()
        unbuffered = Signal()
        m.submodules.pll = Instance(
            "PLLE2_BASE",
            p_CLKIN1_PERIOD=1e9 / setting.source_hz,
            p_DIVCLK_DIVIDE=setting.before,
            p_CLKFBOUT_MULT=setting.feedback,
            p_CLKOUT0_DIVIDE=setting.after,
            i_CLKIN1=_buffered(m, source),
            i_CLKFBIN=loop,
            i_RST=0,
            i_PWRDWN=0,
            o_CLKFBOUT=loop,
            o_CLKOUT0=unbuffered,
            o_LOCKED=locked,
        )
        m.submodules.clock_buffer = Instance("BUFG", i_I=unbuffered, o_O=clock)
