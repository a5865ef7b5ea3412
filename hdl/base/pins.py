"""The pins of every core, and its Verilog."""

import gc
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property

from amaranth import ClockDomain, Fragment, Module, Shape, Signal, Value
from amaranth.back import verilog
from amaranth.hdl import MemoryData
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .design import WORD_BITS, Design
from .portable import portable

_INNER = "core"


class AxiPins(wiring.Component):
    """A core behind two AXI4-Stream ports, and with `trigger` that pin too. It adds wires only."""

    def __init__(self, core: wiring.Component, *, trigger: bool = False) -> None:
        pins: dict[str, wiring.Member] = {}
        for bus, forward, backward in (("s_axis", In, Out), ("m_axis", Out, In)):
            pins |= {
                f"{bus}_tdata": forward(WORD_BITS),
                f"{bus}_tvalid": forward(1),
                f"{bus}_tready": backward(1),
                f"{bus}_tlast": forward(1),
            }
        super().__init__(pins | ({"trigger": Out(1)} if trigger else {}))
        self.core = core

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules[_INNER] = self.core
        request, response = self.core.request, self.core.response
        m.d.comb += [
            request.payload.data.eq(self.s_axis_tdata),
            request.payload.last.eq(self.s_axis_tlast),
            request.valid.eq(self.s_axis_tvalid),
            self.s_axis_tready.eq(request.ready),
            self.m_axis_tdata.eq(response.payload.data),
            self.m_axis_tlast.eq(response.payload.last),
            self.m_axis_tvalid.eq(response.valid),
            response.ready.eq(self.m_axis_tready),
        ]
        if "trigger" in self.signature.members:
            m.d.comb += self.trigger.eq(self.core.trigger)
        return m


class Netlist:
    """Any component, elaborated once with `clk` and `rst`, and its signals by dotted path."""

    def __init__(self, name: str, component: Callable[[], wiring.Component]) -> None:
        self.module = re.sub(r"\W", "_", name, flags=re.ASCII)
        top = component()
        domain = ClockDomain("sync", local=True)  # a simulator prepares the fragment again
        self.fragment = Fragment.get(top, None)
        self.fragment.add_domains(domain)
        ports = [(member.flow, Value.cast(port)) for _, member, port in top.signature.flatten(top)]
        self.inputs = [domain.rst, *(port for flow, port in ports if flow == In)]
        self._design = self.fragment.prepare(
            ports=[domain.clk, domain.rst, *(port for _, port in ports)], hierarchy=(self.module,)
        )
        #: Signals and memories by the path that users type.
        self.signals: dict[str, Signal] = {}
        self.memories: dict[str, MemoryData] = {}
        #: The paths of the memories that nothing writes.
        self.roms: set[str] = set()
        #: The same paths as the Verilog has them, below its top module.
        self.verilog_paths: dict[str, str] = {}
        #: Every clocked signal, and the paths of those that a poke changes for good.
        self.registers: list[Signal] = []
        self.register_paths: list[str] = []
        for fragment, info in self._design.fragments.items():
            self._index(fragment, info.name[1:], info.signal_names)
        inputs = {id(signal) for signal in self.inputs}
        self.input_paths = {
            path
            for path, inside in self.verilog_paths.items()
            if "." not in inside and id(self.signals.get(path)) in inputs
        }

    def _index(
        self, fragment: Fragment, scope: tuple[str, ...], names: Mapping[Signal, str]
    ) -> None:
        """Amaranth has no public way to list what it has elaborated, hence the private names."""
        if hasattr(fragment, "_data"):
            path = self._register(scope)
            self.memories[path] = fragment._data
            if not fragment._write_ports:
                self.roms.add(path)
            self.registers += [p._data for p in fragment._read_ports if p._domain != "comb"]
            return
        clocked = (
            fragment.statements["sync"]._lhs_signals() if "sync" in fragment.statements else []
        )
        self.registers += clocked
        for signal, name in names.items():
            if len(signal) and "$" not in name and not (scope and name in ("clk", "rst")):
                path = self._register((*scope, name))
                self.signals[path] = signal
                if clocked and signal in clocked:
                    self.register_paths.append(path)

    def _register(self, parts: tuple[str, ...]) -> str:
        path = ".".join(parts).removeprefix(f"{_INNER}.")
        self.verilog_paths[path] = ".".join(parts)
        return path

    @classmethod
    def of(cls, design: Design, *, name: str = "") -> "Netlist":
        trigger = bool(design.trigger)
        return cls(name or design.name, lambda: AxiPins(design.gateware(), trigger=trigger))

    @cached_property
    def verilog(self) -> str:
        """The one self-contained file that is simulated and exported."""
        return portable(self.raw_verilog)

    @cached_property
    def raw_verilog(self) -> str:
        """As Amaranth writes it, and as Yosys reads it. Equal designs give equal text."""
        with _collector_paused():
            text: str = verilog.convert_fragment(self._design, name=self.module, emit_src=False)[0]
        return text

    def component(self, path: str) -> tuple[str, dict[str, str]]:
        """The Verilog's names for the component at `path`, and for each port that it uses."""
        for fragment, info in self._design.fragments.items():
            if ".".join(info.name[1:]).removeprefix(f"{_INNER}.") == path:
                component = fragment.origins[0]
                ports = {name: getattr(component, name) for name in component.signature.members}
                names = info.signal_names
                used = {n: p for n, p in ports.items() if isinstance(p, Signal) and p in names}
                return ".".join(info.name), {name: names[port] for name, port in used.items()}
        return "", {}

    def width(self, path: str) -> int:
        if path in self.memories:
            return int(Shape.cast(self.memories[path].shape).width)
        return len(self.signals[path])


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Searching a large netlist for garbage, over and over, nearly doubles its conversion."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
