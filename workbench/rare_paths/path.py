"""A rare path, and those that any microcoded machine can have."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ...hdl.design import Status
from ...hdl.microcode import Machine
from ..cores import Core


class Tap(NamedTuple):
    """A signal `delay` cycles after the strobe; with `words`, that many cycles, lowest first."""

    path: str
    delay: int = 0
    words: int = 1


class RarePath:
    """It is hit in each cycle where `strobe` is not 0 and `holds(**taps)` is true of their values."""

    def __init__(
        self, name: str, strobe: str, holds: Callable[..., object], **taps: Tap | str
    ) -> None:
        self.name, self.strobe, self.holds = name, strobe, holds
        self.taps = {key: Tap(tap) if isinstance(tap, str) else tap for key, tap in taps.items()}

    def __repr__(self) -> str:
        return (
            f"{self.name}: when {self.strobe}, on {', '.join(t.path for t in self.taps.values())}"
        )


class Part(NamedTuple):
    """One machine of a core, and what the paths of its signals start with."""

    machine: Machine
    prefix: str

    @classmethod
    def of(cls, core: Core, index: int = 0) -> Part:
        path, machine = list(core.design.machines.items())[index]
        return cls(machine, f"{path}." if path else "")

    def answers(self, name: str, status: Status) -> RarePath:
        sequencer = f"{self.prefix}sequencer"
        return RarePath(
            name, f"{sequencer}.done", lambda found: found == status, found=f"{sequencer}.status"
        )

    def runs(self, name: str, routine: str) -> RarePath:
        marks = enumerate(row.mark for row in self.machine.rom.rows)
        rows = {index for index, mark in marks if mark and mark[0].name == routine}
        sequencer = f"{self.prefix}sequencer"
        return RarePath(name, f"{sequencer}.fresh", lambda row: row in rows, row=f"{sequencer}.row")

    def writes(self, name: str, variable: str, holds: Callable[[int], object]) -> RarePath:
        """The program, not the request, stores a word in `variable` for which `holds` is true."""
        datapath = self.machine.datapath
        port = self.prefix + datapath.port_names[datapath.write_port(0)]
        row = self.machine.variables[variable] * datapath.words
        return RarePath(
            name,
            f"{port}_write",
            lambda address, loading, word: address == row and not loading and holds(word),
            address=f"{port}_address",
            loading=f"{self.prefix}frontend.write",
            word=Tap(f"{port}_in", words=datapath.words),
        )

    def scalar(self, name: str, holds: Callable[[int], object]) -> RarePath:
        recoder = f"{self.prefix}recoder"
        return RarePath(name, f"{recoder}.start", lambda k: holds(k), k=f"{recoder}.scalar")

    def edge_scalars(self) -> list[RarePath]:
        ones = 2**self.machine.recoder.scalar_bits - 1 if self.machine.recoder else 0
        return [
            self.scalar("k is 0", lambda k: k == 0),
            self.scalar("k is all ones", lambda k: k == ones),
        ]
