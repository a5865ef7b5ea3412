"""A core on a model of its datapath that is built once, and into which each program is loaded.

It shows the values that the exported Verilog has. A few signals hold the ROM's encoding, which is
not the same in both, and a fault in the control may run on differently. For those it compiles the
exported text after all, repeats the run on it, and stays there.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from curvescope.hdl.base.design import Design
from curvescope.hdl.base.pins import Netlist
from curvescope.hdl.microcode.backend.loadable import SETTINGS, Room, with_room

from .engine import Engine
from .fingerprint import fingerprint
from .verilating import model
from .verilator_engine import VerilatorEngine

#: Compiling thousands of these would take seconds, and the model starts from zeros anyway.
_BLANK_ROW = re.compile(r"^ +\S+ ?\[\d+\] = \d+'h0+;\n", re.MULTILINE)
_INITIAL = re.compile(r"^  initial begin\n.*?^  end\n", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True, eq=False, slots=True)
class _Step:
    """What was last done to the model: so many cycles, or else a poke."""

    before: _Step | None
    cycles: int = 0
    poke: tuple[str, int, int] | None = None


@dataclass
class _Saved:
    engine: VerilatorEngine
    state: object
    history: _Step | None


def _model(roomy: Netlist) -> Path:
    def verilog() -> str:
        return _INITIAL.sub(lambda block: _BLANK_ROW.sub("", block[0]), roomy.verilog)

    return model(roomy, fingerprint(roomy), verilog, inner=True)


def loadable(design: Design) -> tuple[Netlist, dict[str, Room]]:
    """The design with room in each processor, and those rooms by the prefix of their signals."""
    with with_room() as rooms:
        roomy = Netlist.of(design, name="loadable")
    paths = {id(memory): path for path, memory in roomy.memories.items()}
    placed = (room for room in rooms if id(room.settings) in paths)
    return roomy, {paths[id(room.settings)].removesuffix(SETTINGS): room for room in placed}


class LoadedEngine(Engine):
    name, stride = VerilatorEngine.name, VerilatorEngine.stride

    def __init__(self, netlist: Netlist, roomy: Netlist, rooms: dict[str, Room]) -> None:
        super().__init__(netlist)
        self._rooms = rooms
        self._loaded = self._engine = VerilatorEngine(roomy, built=_model(roomy))
        for prefix, room in rooms.items():
            for path, rows in room.contents().items():
                self._loaded.load(prefix + path, rows, for_good=prefix + path in roomy.roms)
        self._history: _Step | None = None
        self._power_up: object = None
        self._shown: set[str] = set()
        self._columns: dict[tuple[str, ...], tuple[np.ndarray, np.ndarray]] = {}

    @property
    def is_loaded(self) -> bool:
        """Whether it has done without the exported text so far."""
        return self._engine is self._loaded

    def _own(self, path: str) -> list[tuple[Room, str]]:
        found = self._rooms.items()
        return [(room, path.removeprefix(at)) for at, room in found if path.startswith(at)]

    def is_alike(self, path: str) -> bool:
        """Whether the loaded model has the exported one's values in `path`."""
        owners = self._own(self.known(path))
        is_there = path in self._loaded.netlist.verilog_paths
        return is_there and all(room.shows(name) for room, name in owners)

    def _show(self, paths: Sequence[str]) -> None:
        """Change to the exported text, unless the loaded model has the same values in `paths`."""
        for path in paths:
            if self.is_loaded and path not in self._shown:
                if self.is_alike(path):
                    self._shown.add(path)
                else:
                    self._export()

    def _export(self) -> None:
        exported = VerilatorEngine(self.netlist)
        self._power_up = exported.save()
        self._repeat(exported, self._history)
        self._engine = exported

    def _repeat(self, engine: VerilatorEngine, last: _Step | None) -> None:
        steps = []
        while last:
            steps.append(last)
            last = last.before
        engine.restore(self._power_up)
        for step in reversed(steps):
            if step.poke:
                engine.poke(*step.poke)
            for done in range(0, step.cycles, self.stride):
                engine.advance(min(self.stride, step.cycles - done))

    def _check_row(self, path: str, row: int) -> None:
        if path in self.netlist.memories and not 0 <= row < self.netlist.memories[path].depth:
            raise IndexError(f"{path} has no row {row}")

    def peek(self, path: str, row: int = 0) -> int:
        self._show([path])
        self._check_row(path, row)
        return int(self._engine.peek(path, row) % 2 ** self.netlist.width(path))

    def poke(self, path: str, value: int, row: int = 0) -> None:
        self._show([path])
        self._check_row(path, row)
        is_pin = path in self.netlist.input_paths
        if self.is_loaded and not is_pin and not all(r.computes(n) for r, n in self._own(path)):
            self._export()
        self._engine.poke(path, value, row)
        if self.is_loaded:
            self._history = _Step(self._history, poke=(path, value, row))

    def advance(
        self, cycles: int, stop: Sequence[str] = (), record: Sequence[str] = ()
    ) -> np.ndarray:
        self._show([*stop, *record])
        rows = self._engine.advance(cycles, stop, record)
        if not self.is_loaded:
            return rows
        last = self._history
        if last and not last.poke:
            self._history = _Step(last.before, last.cycles + len(rows))
        else:
            self._history = _Step(last, len(rows))
        return self._narrowed(rows, record)

    def _narrowed(self, rows: np.ndarray, record: Sequence[str]) -> np.ndarray:
        """Addresses are wider where there is room."""
        if (key := tuple(record)) not in self._columns:
            columns, masks, start = list[int](), bytearray(), 0
            for path in record:
                columns += range(start, start + self.size(path))
                masks += (2 ** self.netlist.width(path) - 1).to_bytes(self.size(path), "little")
                start += self._loaded.size(path)
            self._columns[key] = np.array(columns, int), np.frombuffer(masks, np.uint8)
        kept, mask = self._columns[key]
        narrowed: np.ndarray = rows.take(kept, axis=1) & mask
        return narrowed

    def save(self) -> object:
        return _Saved(self._engine, self._engine.save(), self._history)

    def restore(self, state: object) -> None:
        assert isinstance(state, _Saved)
        if state.engine is self._engine:
            self._engine.restore(state.state)
            self._history = state.history
        else:
            self._repeat(self._engine, state.history)
            state.state, state.engine = self._engine.save(), self._engine
