"""Running vectors on a faulty core, or on a faulty unit alone, until a case fails."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from curvescope.hdl.base.design import word_count
from curvescope.hdl.base.integers import join, split
from curvescope.hdl.base.pins import Netlist
from curvescope.hdl.microcode import Datapath
from curvescope.workbench.runtime.core import Core
from curvescope.workbench.runtime.operands.cases import RESULT
from curvescope.workbench.runtime.unit_operations import UnitOperation
from curvescope.workbench.simulation.bench import Bench, outputs_of
from curvescope.workbench.simulation.engine import Engine, open_engine
from curvescope.workbench.support.errors import BuildError, Refused
from curvescope.workbench.vectors import Case, Vectors

from .gates import GateFault, Gates
from .rom import RomFault
from .wrapper import SELECT

BACK_TO_BACK = "all cases, sent back to back"
_FIRST_CASES = 2


class Verdict(NamedTuple):
    #: The case that failed, if any did, and else whether some case took other cycles.
    caught_by: str | None
    retimed: bool = False


def is_of_a_unit(core: Core, file: Vectors) -> bool:
    """Whether it is for one of the core's units. Raises ValueError if it is for another core's."""
    operation = file.operation
    if operation.name in core.operation_names or not isinstance(operation, UnitOperation):
        return False
    if not any(_serves(operation, each.datapath) for each in core.design.machines.values()):
        raise ValueError(f"no unit of {core.name} works on the words of {operation.name}")
    return True


def _serves(operation: UnitOperation, datapath: Datapath) -> bool:
    is_alike = (operation.field, operation.factor) == (datapath.field, datapath.factor)
    return is_alike and any(operation.operator in unit.operations for unit in datapath.units)


def _engine(netlist: Netlist) -> Engine:
    return open_engine(netlist, "verilator", inner=False)


def _selecting(netlist: Netlist, number: int) -> Engine:
    """The fault is in place before the cycle of reset that follows."""
    engine = _engine(netlist)
    engine.poke("rst", 1)
    engine.poke(SELECT, number)
    engine.advance(1)
    return engine


class CoreTrials:
    """The cases that have caught most often so far are tried first."""

    def __init__(self, core: Core, files: Sequence[Vectors]) -> None:
        self._core, self._mutants = core, core.netlist
        self._cases = [
            (file.operation.name, case)
            for file in files
            for case in file.cases
            if not core.host_refusal(file.operation.name, case.inputs)
        ]
        self._caught, self._missed = Counter[int](), Counter[int]()
        self._cycles = self._healthy(engine := _engine(core.netlist), "the healthy core")
        #: One machine serves one request at a time. Anything else may work on several.
        self._overlaps = list(core.design.machines) != [""]
        self._answers = self._back_to_back(engine) if self._overlaps else None

    def _bench(self, engine: Engine, requests: Sequence[Sequence[int]] = ()) -> Bench:
        bench, commands = Bench(engine, requests), self._core.design.commands
        bench.patience = 2 * max(self._cycles, default=0)
        bench.most_words = 1 + max(sum(map(word_count, c.outputs.values())) for c in commands)
        return bench

    def _healthy(self, engine: Engine, name: str) -> list[int]:
        bench, cycles = Bench(engine), []
        for operation, case in self._cases:
            if not self._passes(bench, operation, case):
                raise ValueError(f"case {case.id!r} already fails on {name}")
            cycles.append(bench.state.cycle)
        return cycles

    def load(self, mutants: Netlist) -> None:
        """Were this model wrong with no fault selected, every fault would seem to be caught."""
        self._healthy(_selecting(mutants, 0), "the core as Yosys reads it")
        self._mutants = mutants

    def run(self, fault: GateFault | RomFault, is_harmless: Callable[[], object]) -> Verdict:
        """`is_harmless` is asked after a few cases, to spare the rest, and after a hang."""
        if isinstance(fault, GateFault):
            engine = _selecting(self._mutants, fault.number)
        else:
            engine = _engine(self._core.netlist)
            engine.poke(fault.memory, fault.word, fault.row)
        bench, retimed = self._bench(engine), False
        order = sorted(range(len(self._cases)), key=self._odds, reverse=True)
        for tried, index in enumerate(order):
            if tried == _FIRST_CASES and is_harmless():
                return Verdict(None, retimed)
            operation, case = self._cases[index]
            if not self._passes(bench, operation, case):
                if bench.is_overdue and is_harmless():
                    return Verdict(None, retimed=True)
                self._caught[index] += 1
                return Verdict(case.id)
            self._missed[index] += 1
            retimed |= bench.state.cycle != self._cycles[index]
        if self._overlaps and self._back_to_back(engine) != self._answers:
            return Verdict(BACK_TO_BACK)
        return Verdict(None, retimed)

    def _back_to_back(self, engine: Engine) -> list[tuple[int, ...]] | None:
        requests = [self._core.command(name).request(case.inputs) for name, case in self._cases]
        bench = self._bench(engine, requests)
        try:
            while not bench.finished:
                bench.advance(bench.engine.stride)
        except BuildError:
            return None
        return [response.words for response in bench.state.responses]

    def _odds(self, index: int) -> float:
        return (1 + self._caught[index]) / (1 + self._missed[index])

    def _passes(self, bench: Bench, operation: str, case: Case) -> bool:
        command, meaning = self._core.command(operation), self._core.operation(operation)
        try:
            outputs = outputs_of(bench.transact(command.request(case.inputs)), command, meaning)
        except Refused:
            return case.reject is not None
        except (BuildError, ValueError, ArithmeticError):  # a hang, or a malformed response
            return False
        wanted = case.outputs
        return wanted is not None and outputs.items() <= meaning.normalise(wanted).items()


class UnitTrials:
    """One unit with its faults. It gets one operation at a time, as when `verify` runs it alone."""

    def __init__(
        self, core: Core, gates: Gates, faults: Sequence[GateFault], files: Sequence[Vectors]
    ) -> None:
        part, unit = faults[0].part, faults[0].unit(core)
        assert unit
        self._datapath, self._unit = unit[0].datapath, unit[0].datapath.units[unit[1]]
        name, rows = unit[0].datapath.names[unit[1]], unit[0].rom.rows
        codes = {
            r.controls.get(f"{name}_operation", 0) for r in rows if f"{name}_start" in r.controls
        }
        given = {self._unit.operations[code] for code in codes}
        self._cases = [
            (operation, case)
            for file in files
            if isinstance(operation := file.operation, UnitOperation)
            and _serves(operation, self._datapath)
            and operation.operator in given
            for case in file.cases
            if case.outputs
        ]
        if self._cases:
            self._netlist = gates.selectable(faults, part)
            if failing := self._failing(0):
                raise ValueError(f"case {failing!r} already fails on the healthy {part}")

    def run(self, fault: GateFault) -> str | None:
        return self._failing(fault.number) if self._cases else None

    def _failing(self, number: int) -> str | None:
        engine = _selecting(self._netlist, number)
        engine.advance(1)
        engine.poke("rst", 0)
        for operation, case in self._cases:
            found = {RESULT: self._result(engine, operation.operator, case)}
            if operation.normalise(found) != operation.normalise(case.outputs or {}):
                return f"{operation.name}: {case.id}"
        return None

    def _result(self, engine: Engine, operator: str, case: Case) -> int:
        unit, width, words = self._unit, self._datapath.width, self._datapath.words
        a, b = (split(case.inputs.get(name, 0), width, words) for name in "ab")
        begun = {"start": 1, "operation": unit.operations.index(operator)}
        drives = {word: {"a": a[word], "b": b[word]} for word in range(words)}
        drives[0] |= begun | {"digit": case.inputs.get("k", 0)}
        drives[1] = drives.get(1, {}) | dict.fromkeys(begun, 0)
        leaving = range(unit.latency_of(operator), unit.latency_of(operator) + words)
        result, now = [], 0
        for cycle in sorted({*drives, *leaving}):
            engine.advance(cycle - now)
            now = cycle
            for port, value in drives.get(cycle, {}).items():
                if port in self._netlist.signals:
                    engine.poke(port, value)
            if cycle in leaving:
                result.append(engine.peek(RESULT))
        engine.advance(unit.interval)
        return join(result, width)
