"""The slowest path of a routed Gowin design, from the delays that nextpnr writes as SDF.

nextpnr's own figure leaves out each path through a cell or a pin whose delay it does not know.
Here each of those gets a delay that is on the safe side, or else the design is refused.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from curvescope.workbench.support.errors import BuildError

from . import timing

#: Assumed, since the open tools have no figure. An ECP5's multiplier takes under 4 ns.
DSP_NS = 10.0
#: At least the slowest that Apycula has for any pin of a memory, on either chip.
MEMORY_OUTPUT_NS, MEMORY_SETUP_NS = 3.5, 0.5
#: Added to the slowest path, since nextpnr gives some kinds of wire no delay.
MARGIN = 0.2

_CLOCKS = ("CLK", "CLKA", "CLKB")
_MEMORY = r"RAM16SDP\d|SP|SDP|DP|ROM"
_PAD = r"[IOT]BUF|IOBUF"
#: The last of (least:typical:most) in picoseconds, for a rising and for a falling edge.
_DELAYS = r"\([\d.:-]*:([\d.-]+)\) \([\d.:-]*:([\d.-]+)\)"


class Pin(NamedTuple):
    cell: str
    port: str


class _Arc(NamedTuple):
    source: Pin
    ns: float
    role: str


class _Delays:
    """`arcs` leads back from each pin. `setups` gives each checked pin's clock pin and time."""

    def __init__(self, sdf: str) -> None:
        self.arcs: dict[Pin, list[_Arc]] = defaultdict(list)
        self.setups: dict[Pin, tuple[Pin, float]] = {}
        self.kinds: dict[str, str] = {}
        self.inputs: dict[str, list[Pin]] = defaultdict(list)
        self.outputs: dict[str, dict[Pin, None]] = defaultdict(dict)
        _, wires, *cells = sdf.replace("\\", "").split("(CELL\n")
        for *ends, rise, fall in re.findall(rf"INTERCONNECT (\S+) (\S+) {_DELAYS}", wires):
            source, sink = (Pin(*end.rsplit("/", 1)) for end in ends)
            self.arcs[sink].append(_Arc(source, _ns(rise, fall), "routing"))
            self.inputs[sink.cell].append(sink)
            self.outputs[source.cell][source] = None
        for text in cells:
            self._read_cell(text)

    def _read_cell(self, text: str) -> None:
        ((kind, cell),) = re.findall(r'CELLTYPE "(.*)"\)\s*\(INSTANCE (.*)\)', text)
        self.kinds[cell] = kind
        for source, sink, *delays in re.findall(rf"IOPATH (\S+) (\S+) {_DELAYS}", text):
            role = "clk-to-q" if source in _CLOCKS else "logic"
            self.arcs[Pin(cell, sink)].append(_Arc(Pin(cell, source), _ns(*delays), role))
        checks = re.findall(rf"SETUPHOLD \(\w+ (\S+)\) \(posedge (\S+)\) {_DELAYS}", text)
        for port, clock, setup, _hold in checks:
            self.setups[Pin(cell, port)] = Pin(cell, clock), _ns(setup)

    def fill_gaps(self) -> None:
        slowest_lut = max(
            (arc.ns for pin, arcs in self.arcs.items() if pin.port == "F" for arc in arcs),
            default=MEMORY_OUTPUT_NS,
        )
        for cell, kind in self.kinds.items():
            clocks = [pin for pin in self.inputs[cell] if pin.port in _CLOCKS]
            data = [pin for pin in self.inputs[cell] if pin.port not in _CLOCKS]
            untimed = [pin for pin in self.outputs[cell] if not self.arcs[pin]]
            if re.fullmatch(_MEMORY, kind):
                for pin in data:
                    if not pin.port.startswith("RAD"):  # a LUT RAM is read without a clock
                        self.setups.setdefault(pin, (clocks[0], MEMORY_SETUP_NS))
                for pin in untimed:
                    self.arcs[pin] += [_Arc(each, MEMORY_OUTPUT_NS, "clk-to-q") for each in clocks]
            elif re.fullmatch(r"LUT\d|MULT18X18", kind):
                ns = DSP_NS if kind == "MULT18X18" else slowest_lut
                for pin in untimed:
                    self.arcs[pin] += [_Arc(each, ns, "logic") for each in data]


def slowest_path(sdf: str) -> tuple[float, tuple[timing.Step, ...]]:
    """The highest clock in MHz, and the path that sets it. Both include the margin."""
    delays = _Delays(sdf)
    delays.fill_gaps()
    arrivals, taken = _arrivals(delays)
    _refuse_dead_ends(delays, arrivals)
    periods = {
        pin: arrivals[pin] + setup - arrivals[clock]
        for pin, (clock, setup) in delays.setups.items()
        if pin in arrivals and clock in arrivals
    }
    if not periods:
        raise BuildError("nextpnr's delays hold no path from register to register")
    end = max(periods, key=periods.__getitem__)
    segments = [*_segments(end, taken)][::-1]
    segments.append(_segment("setup", delays.setups[end][1], end))
    period = periods[end]
    skew = period - sum(segment["delay"] for segment in segments)
    *steps, last = timing.steps_of(segments)
    allowance = timing.Step(last.name, "clock skew and margin", round(skew + MARGIN * period, 2), 0)
    return round(1000 / ((1 + MARGIN) * period), 2), (*steps, last, allowance)


def _arrivals(delays: _Delays) -> tuple[dict[Pin, float], dict[Pin, _Arc]]:
    """How long after the PLL's edge each pin that follows it settles, and by which arc."""
    arrivals = {Pin(cell, "CLKOUT"): 0.0 for cell, kind in delays.kinds.items() if kind == "rPLL"}
    taken: dict[Pin, _Arc] = {}
    graph = {pin: [arc.source for arc in arcs] for pin, arcs in delays.arcs.items()}
    try:
        order = list(TopologicalSorter(graph).static_order())
    except CycleError as error:
        raise BuildError(f"no clock can be given: {error.args[1][0].cell} is in a loop") from None
    for pin in order:
        if live := [arc for arc in delays.arcs.get(pin, ()) if arc.source in arrivals]:
            taken[pin] = max(live, key=lambda arc: arrivals[arc.source] + arc.ns)
            arrivals[pin] = arrivals[taken[pin].source] + taken[pin].ns
    return arrivals, taken


def _refuse_dead_ends(delays: _Delays, arrivals: dict[Pin, float]) -> None:
    """A signal must go on, be checked, or leave the chip. A clock must be the PLL's rising edge."""
    onward = {arc.source for arcs in delays.arcs.values() for arc in arcs} | delays.setups.keys()
    for cell, kind in delays.kinds.items():
        for pin in delays.inputs[cell]:
            driver = delays.kinds[delays.arcs[pin][0].source.cell]
            if pin.port in _CLOCKS and re.fullmatch(f"DFF(?!N).*|{_MEMORY}", kind):
                timed = driver in ("rPLL", "GOWIN_GND", "GOWIN_VCC")
            elif pin.port in _CLOCKS:
                timed = driver in ("GOWIN_GND", "GOWIN_VCC")
            else:
                idle = not delays.outputs[cell] or re.fullmatch(_PAD, kind)
                timed = bool(pin not in arrivals or pin in onward or idle)
            if not timed:
                raise BuildError(f"no clock can be given: {pin.port} of {kind} {cell} is not timed")


def _segments(pin: Pin, taken: dict[Pin, _Arc]) -> Iterator[timing.Segment]:
    """From `pin` back to the register that launches its latest signal."""
    while True:
        arc = taken[pin]
        yield _segment(arc.role, arc.ns, pin)
        if arc.role == "clk-to-q":
            return
        pin = arc.source


def _segment(role: str, ns: float, pin: Pin) -> timing.Segment:
    return {"type": role, "delay": ns, "net": "", "to": pin._asdict()}


def _ns(*picoseconds: str) -> float:
    return max(map(float, picoseconds)) / 1000
