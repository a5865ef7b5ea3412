"""Settling a fault: finding a proof that it changes no result."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from curvescope.hdl.microcode import Machine
from curvescope.hdl.microcode.backend.assembler import Flow
from curvescope.workbench.runtime.core import Core

from ..proofs.report import NotProved, Refuted
from ..proofs.units import findings_of
from .gate_equivalence import DigitReader, Twins
from .gates import GateFault, Gates
from .outcome import SAME_RESPONSES, SAME_RUNS, SAME_STEP, UNIT_PROOF
from .requests import full_demands, raw_variables
from .rom import RomFault
from .rom_equivalence import prove_same_responses
from .unit_habits import Habits


class Settlement(NamedTuple):
    """The proof that holds, or else why none does."""

    proof: str | None
    doubt: str = ""


class Settler:
    """`faults` are all those in gates that it may be asked about."""

    def __init__(self, core: Core, gates: Gates, faults: Sequence[GateFault]) -> None:
        self._core, self._gates, self._faults = core, gates, faults
        self._twins, self._habits = cache(self._read_twins), cache(self._read_habits)
        self._demands = cache(partial(full_demands, core))

    def settle(self, fault: GateFault | RomFault) -> Settlement:
        reasons = []
        for proof, attempt in self._attempts(fault):
            try:
                attempt()
            except NotProved as error:
                reasons.append(f"{proof}: {error}")
            except Refuted as error:
                return Settlement(None, f"{proof}: {error}")
            else:
                return Settlement(proof)
        return Settlement(None, "; ".join(reasons[1:] or reasons))

    def _attempts(self, fault: GateFault | RomFault) -> Iterator[tuple[str, Callable[[], None]]]:
        if isinstance(fault, RomFault):
            yield SAME_RESPONSES, partial(self._prove_rom, fault)
            return
        yield SAME_STEP, lambda: self._twins(fault.part).prove_same_step(fault.number)
        reader = self._reader(fault.part)
        yield SAME_RUNS, lambda: self._twins(fault.part).prove_same_runs(fault.number, reader)
        if unit := fault.unit(self._core):
            yield UNIT_PROOF, partial(self._prove_unit, fault, *unit)

    def _reader(self, part: str) -> DigitReader | None:
        owner, _, name = part.rpartition(".")
        machine = self._core.design.machines.get(owner)
        if not (machine and machine.recoder and name == "recoder") or machine.recoder.extra_ports():
            return None
        return DigitReader(
            self._core.netlist.component(part)[1], Flow("await") in machine.rom.flows
        )

    def _read_twins(self, part: str) -> Twins:
        return Twins(self._gates.hardware([each for each in self._faults if each.part == part]))

    def _read_habits(self, path: str) -> list[Habits]:
        datapath = self._core.design.machines[path].datapath
        return [
            Habits(self._core.netlist, f"{path}.{name}".lstrip("."), unit, datapath.words)
            for name, unit in zip(datapath.names, datapath.units, strict=True)
        ]

    def _prove_rom(self, fault: RomFault) -> None:
        machine, habits = self._core.design.machines[fault.part], self._habits(fault.part)
        takes_raw = bool(raw_variables(self._core, machine))
        prove_same_responses(machine, habits, fault.row, fault.word, takes_raw=takes_raw)

    def _prove_unit(self, fault: GateFault, machine: Machine, index: int) -> None:
        datapath, netlist = machine.datapath, self._gates.with_fault(fault)
        demands = self._demands(machine)[datapath.names[index]]
        for found in findings_of(
            datapath.units[index], netlist, fault.part, datapath.words, demands
        ):
            if found.outcome != "proved":
                error = Refuted if found.outcome == "refuted" else NotProved
                raise error(f"{found.statement}: {found.detail}")
