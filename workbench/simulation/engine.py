"""The interface that both simulators offer."""

from __future__ import annotations

import difflib
import warnings
from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from curvescope.hdl.base.design import Design
from curvescope.hdl.base.pins import Netlist
from curvescope.workbench.support import tools

ENGINES = ("verilator", "amaranth")


class Engine(ABC):
    """A netlist between two clock edges. Signals and memories go by their paths in it."""

    name: str
    #: Cycles that take about a twentieth of a second, after which an interrupt is noticed.
    stride: int

    def __init__(self, netlist: Netlist) -> None:
        self.netlist = netlist

    @abstractmethod
    def peek(self, path: str, row: int = 0) -> int:
        """The bits of a signal, or of one row of a memory."""

    @abstractmethod
    def poke(self, path: str, value: int, row: int = 0) -> None:
        """Set an input, a register or a row of a memory."""

    @abstractmethod
    def advance(
        self, cycles: int, stop: Sequence[str] = (), record: Sequence[str] = ()
    ) -> np.ndarray:
        """Run up to `cycles`, ending before a cycle in which one of the bits `stop` is high.

        Returns a row of bytes for each cycle run: the `record` signals, each little-endian in
        `size` bytes, as they were before that cycle's clock edge.
        """

    @abstractmethod
    def save(self) -> object:
        """The whole state, for `restore`."""

    @abstractmethod
    def restore(self, state: object) -> None: ...

    def size(self, path: str) -> int:
        return -(-self.netlist.width(self.known(path)) // 8)

    def known(self, path: str) -> str:
        if path not in self.netlist.verilog_paths:
            close = difflib.get_close_matches(path, self.netlist.verilog_paths)
            hint = f"; did you mean {' or '.join(close)}?" if close else ""
            raise ValueError(f"there is no signal {path!r}{hint}")
        return path


def _means_verilator(name: str | None) -> bool:
    return name == "verilator" or (name is None and tools.available("verilator", "c++"))


def for_evidence(name: str | None) -> str | None:
    """The engine for a run that must speak of the exported text itself."""
    return "exported" if _means_verilator(name) else name


def engine_for(design: Design, netlist: Netlist, name: str | None) -> Engine:
    """As `open_engine`, but Verilator's model is one that other programs can be loaded into.

    With the name "exported" it is not, and runs the very text that an export writes.
    """
    from .loaded_engine import LoadedEngine, loadable

    if name == "exported":
        return open_engine(netlist, "verilator")
    if _means_verilator(name):
        roomy, rooms = loadable(design)
        if rooms:
            return LoadedEngine(netlist, roomy, rooms)
    return open_engine(netlist, name)


def open_engine(netlist: Netlist, name: str | None = None, *, inner: bool = True) -> Engine:
    """Verilator by default, and Amaranth's simulator where that cannot be built.

    Without `inner`, Verilator's model is faster, and shows only the pins and the memories.
    """
    from .amaranth_engine import AmaranthEngine
    from .verilator_engine import VerilatorEngine

    if name is None and not tools.available("verilator", "c++"):
        warnings.warn("no Verilator or C++ compiler: using Amaranth's slow simulator", stacklevel=2)
        name = "amaranth"
    if name not in (None, *ENGINES):
        raise ValueError(f"there is no engine {name!r}; the engines are {', '.join(ENGINES)}")
    return AmaranthEngine(netlist) if name == "amaranth" else VerilatorEngine(netlist, inner=inner)
