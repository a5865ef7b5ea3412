"""The engine that runs a netlist's Verilog, as Verilator has compiled it."""

from __future__ import annotations

import ctypes
import itertools
import json
import weakref
from collections.abc import Sequence
from ctypes import byref, c_char_p, c_size_t, c_void_p
from functools import cache
from pathlib import Path

import numpy as np

from curvescope.hdl.base.pins import Netlist

from .engine import Engine
from .verilating import HOLDERS, LIBRARY, exported_model


@cache
def _load(path: Path) -> ctypes.CDLL:
    shim = ctypes.CDLL(str(path))
    shim.model_open.restype = shim.model_state.restype = c_void_p
    shim.model_variable.restype = c_char_p
    shim.model_advance.restype = c_size_t
    shim.model_advance.argtypes = [c_void_p, c_size_t, c_void_p, c_void_p, c_void_p]
    return shim


class VerilatorEngine(Engine):
    """It runs the exported text of `netlist`, unless it is given a model that is `built`."""

    name = "verilator"
    stride = 16384

    def __init__(self, netlist: Netlist, *, inner: bool = True, built: Path | None = None) -> None:
        super().__init__(netlist)
        self._inner = inner
        built = built or exported_model(netlist, inner=inner)
        self._shim = _load(built / LIBRARY)
        self._paths = netlist.verilog_paths | json.loads((built / HOLDERS).read_text())
        self._model = c_void_p(self._shim.model_open())
        weakref.finalize(self, self._shim.model_close, self._model)
        data, size = c_void_p(), c_size_t()
        self._base: int = self._shim.model_state(self._model, byref(size))
        self._bytes = memoryview((ctypes.c_uint8 * size.value).from_address(self._base)).cast("B")
        #: The parts of the model that a checkpoint holds.
        self._changing = [slice(0, size.value)]
        self._variables: dict[str, tuple[int, int]] = {}
        for index in itertools.count():
            path = self._shim.model_variable(self._model, c_size_t(index), byref(data), byref(size))
            if path is None:
                break
            unescaped = path.decode().replace("\\", "").replace(" ", "")
            self._variables[unescaped] = (data.value or 0) - self._base, size.value
        self._places: dict[tuple[str, int], slice] = {}
        self._tables: dict[tuple[str, ...], tuple[ctypes.Array[c_size_t], int]] = {}
        self._unsettled = False

    def _locate(self, path: str, row: int) -> slice:
        inside = self._paths[self.known(path)]
        # A pin has a copy inside the top module, which an evaluation would overwrite.
        for name in (f"TOP.TOP.{inside}", f"TOP.{self.netlist.module}.{inside}"):
            if name in self._variables:
                start, row_size = self._variables[name]
                depth = self.netlist.memories[path].depth if path in self.netlist.memories else 1
                if not 0 <= row < depth:
                    raise IndexError(f"{path} has no row {row}")
                return slice(start + row * row_size, start + row * row_size + self.size(path))
        if not self._inner:
            raise ValueError(f"this model shows only its pins and memories, not {path}")
        raise ValueError(f"{path} drives nothing, so it is not in the Verilog")

    def _place(self, path: str, row: int = 0) -> slice:
        if (place := self._places.get((path, row))) is None:
            place = self._places[path, row] = self._locate(path, row)
        return place

    def _settle(self) -> None:
        if self._unsettled:
            self._shim.model_settle(self._model)
            self._unsettled = False

    def peek(self, path: str, row: int = 0) -> int:
        self._settle()
        return int.from_bytes(self._bytes[self._place(path, row)], "little")

    def poke(self, path: str, value: int, row: int = 0) -> None:
        place = self._place(path, row)
        self._bytes[place] = value.to_bytes(place.stop - place.start, "little")
        if path in self.netlist.input_paths:
            self._shim.model_evaluate(self._model)
        else:
            self._unsettled = True

    def load(self, path: str, rows: Sequence[int], *, for_good: bool) -> None:
        """Fill a memory from its first row. One that is filled `for_good` is in no checkpoint."""
        first, last = (
            self._locate(path, row) for row in (0, self.netlist.memories[path].depth - 1)
        )
        _, row_size = self._variables[f"TOP.{self.netlist.module}.{self._paths[path]}"]
        data = b"".join(row.to_bytes(row_size, "little") for row in rows)
        self._bytes[first.start : last.start + row_size][: len(data)] = data
        self._unsettled = True
        if for_good:
            before = (slice(part.start, min(part.stop, first.start)) for part in self._changing)
            after = (slice(max(part.start, last.stop), part.stop) for part in self._changing)
            self._changing = [part for part in (*before, *after) if part.start < part.stop]

    def _table(self, paths: Sequence[str]) -> tuple[ctypes.Array[c_size_t], int]:
        """The address and the size of each signal, with a 0 behind them; and their total size."""
        if (key := tuple(paths)) not in self._tables:
            spans = [(self._base + at.start, at.stop - at.start) for at in map(self._place, paths)]
            table = (c_size_t * (2 * len(spans) + 1))(*itertools.chain(*spans))
            self._tables[key] = table, sum(size for _, size in spans)
        return self._tables[key]

    def advance(
        self, cycles: int, stop: Sequence[str] = (), record: Sequence[str] = ()
    ) -> np.ndarray:
        self._settle()
        (stops, _), (records, size) = self._table(stop), self._table(record)
        rows = np.empty((cycles, size), np.uint8)
        target = rows.ctypes.data if size else None
        return rows[: self._shim.model_advance(self._model, cycles, stops, records, target)]

    def save(self) -> object:
        self._settle()
        return [bytes(self._bytes[part]) for part in self._changing]

    def restore(self, state: object) -> None:
        assert isinstance(state, list)
        for part, data in zip(self._changing, state, strict=True):
            self._bytes[part] = data
        self._unsettled = False
