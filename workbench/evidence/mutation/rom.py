"""Faults in microcode: one flipped bit."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random

from curvescope.hdl.base.design import Design


@dataclass(frozen=True)
class RomFault:
    #: The machine's path.
    part: str
    row: int
    routine: str
    field: str
    bit: int
    #: The row's word, with the fault.
    word: int

    @property
    def memory(self) -> str:
        return f"{self.part}.sequencer.rom".lstrip(".")

    @property
    def place(self) -> str:
        return f"ROM row {self.row}{f' of {self.part}' * bool(self.part)} ({self.routine})"

    def __str__(self) -> str:
        return f"bit {self.bit} of {self.field} flipped"


def rom_faults(design: Design) -> list[RomFault]:
    """Each bit of each field that its row uses. An idle port's address is no fault."""
    faults = []
    for path, machine in design.machines.items():
        rom, routine = machine.rom, ""
        for address, (row, word) in enumerate(zip(rom.rows, rom.words(), strict=True)):
            routine = row.mark.routine.name if row.mark else routine
            active = tuple(name.rpartition("_")[0] + "_" for name in row.controls)
            faults += [
                RomFault(path, address, routine, name, bit, word ^ 1 << member.offset + bit)
                for name, member in rom.layout
                if name in row.controls or name.startswith(active) or name in ("flow", "argument")
                for bit in range(member.width)
            ]
    return faults


def some_rom_faults(design: Design, count: int, seed: int) -> list[RomFault]:
    faults = rom_faults(design)
    return Random(seed).sample(faults, min(count, len(faults)))
