"""A ROM's words run on symbols as in the prover, but with no program that they must follow."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple

from curvescope.hdl.base.design import Command, Status
from curvescope.hdl.microcode.backend.assembler import Flow
from curvescope.hdl.microcode.language.program import CommandIs, DigitIn, Nonzero

from ..proofs.report import Refuted
from ..proofs.rom_run import Control, Rom, RomRun, Word
from ..proofs.timing import Occupancy
from .expressions import Expressions
from .unit_habits import Habits

#: A digit that has been steady for so many cycles is also marked as valid.
_VALID_AFTER = 2


class Question(NamedTuple):
    #: That of a stop, unless its condition holds.
    status: Status | None
    condition: Hashable
    digits: int | None


class _Start(NamedTuple):
    cycle: int
    code: int
    digit: int | None
    operands: tuple[Word, ...]


class _Results(dict[tuple[int, int], Word]):
    """Each unit's result in each cycle: as documented, or else as its habits have it."""

    def __init__(self, otherwise: Callable[[int, int], Word]) -> None:
        self._otherwise = otherwise

    def get(self, key: tuple[int, int], default: object = None) -> Word:
        return self[key] if key in self else self._otherwise(*key)


class LooseRun(RomRun):
    """It may compute anything, and it passes the rows that decide nothing for this request."""

    def __init__(
        self,
        rom: Rom,
        control: Control,
        expressions: Expressions,
        command: Command,
        habits: Sequence[Habits],
    ) -> None:
        self._expressions, self._habits = expressions, habits
        self._free = [index for index, each in enumerate(habits) if each.runs_freely]
        super().__init__(rom, control, expressions.program)
        self._command, self.steps, self.most_steps = command, 0, 2**63
        variables, constants = rom.machine.variables, rom.machine.constants
        self._constants = {
            variables[n]: self.stored(variables[n]) for n in constants.keys() & variables
        }

    def _is_real(self, flow: Flow) -> bool:
        return not (flow.kind == "unless" and isinstance(flow.condition, CommandIs))

    def _decide(self, row: Mapping[str, int]) -> None:
        flow = self._rom.flows[row["flow"]]
        if self._is_real(flow) and flow != Flow("stop"):
            super()._decide(row)

    def _await(self, row: Mapping[str, int]) -> None:
        if self._first_digit and self._cycle < self._steady + _VALID_AFTER:
            self._require_idle()
            super()._await(row)

    def _forget(self) -> None:
        super()._forget()
        self._results = _Results(self._undocumented)
        #: For each unit, what it was last given.
        self._starts = [deque[_Start](maxlen=unit.latency + 2) for unit in self._datapath.units]

    def _undocumented(self, index: int, cycle: int) -> Word:
        if index >= len(self._habits):
            return None
        unit, habits = self._datapath.units[index], self._habits[index]
        for start in reversed(self._starts[index]):
            if habits.runs_freely:
                name = unit.operations[start.code] if start.code < len(unit.operations) else None
                if name and start.cycle + unit.latency_of(name) == cycle:
                    return self._value(name, start)
            elif start.cycle + habits.depth <= cycle:
                return self._value(habits.performed(start.code, cycle - start.cycle), start)
        return None

    def _value(self, operation: str | None, start: _Start) -> Word:
        if operation is None or operation not in self._rom.shapes:
            return None
        count, takes_digit = self._rom.shapes[operation]
        operands = (word and word[0] for word in start.operands[:count])
        return self._expressions.get(
            (operation, start.digit if takes_digit else None, *operands)
        ), 0

    def _operand(self, row: Mapping[str, int], unit: int, index: int) -> Word:
        return super()._operand(row, unit, index) or (self._expressions.junk("junk"), 0)

    def _note(self, row: Mapping[str, int], index: int) -> _Start:
        code = row[f"{self._datapath.names[index]}_operation"]
        operands = tuple(RomRun._operand(self, row, index, side) for side in range(2))
        self._starts[index].append(_Start(self._cycle, code, self.digit_now(), operands))
        return self._starts[index][-1]

    def _start(self, row: Mapping[str, int], index: int, name: str) -> None:
        if index in self._free:
            return
        self._note(row, index)
        try:
            super()._start(row, index, name)
        except Refuted:
            if not self._habits[index].forgets:
                raise
            self._occupancy[index] = self._cycle, Occupancy()
            for cycle in range(self._cycle, self._cycle + self._datapath.units[index].latency + 1):
                self._results.pop((index, cycle), None)

    def _step(self, row: Mapping[str, int]) -> None:
        self.steps += 1
        if self.steps > self.most_steps:
            self.refute("it has run far longer than the healthy ROM")
        for index in self._free:
            self._note(row, index)
        super()._step(row)

    def _idle(self, cycles: int) -> None:
        """A unit that runs freely also starts in the last cycles of a wait."""
        last = min(
            cycles, max((self._datapath.units[i].latency + 1 for i in self._free), default=0)
        )
        super()._idle(cycles - last)
        for _ in range(last):
            self._step(defaultdict(int))

    def _require_idle(self) -> None:
        if any(each != Occupancy() for each in self.control(None).occupancy):
            self.refute("a unit is still busy")

    def question(self) -> tuple[Question, int]:
        """What the next decision depends on, and its row's argument."""
        while True:
            flow, argument = self.until_decision()
            if self._is_real(flow):
                break
            self._step(self._rom.rows[self._rows[0]])
            jumps = flow.condition != CommandIs(self._command.code)
            self._rows = list(self.control(argument if jumps else None).rows)
            self._rom.cycles -= self._cycle - 1
        if flow == Flow("stop"):
            self._step(self._rom.rows[self._rows[0]])
        if flow.kind == "stop":
            self._require_idle()
        if any(self.stored(register) != words for register, words in self._constants.items()):
            self.refute("a constant has been overwritten")
        if None in self.tested or (self.tested and not isinstance(flow.condition, Nonzero)):
            self.refute("the zero test has seen other words")
        if isinstance(flow.condition, DigitIn) and self.digit_now() != self.digit:
            self.refute("the digit is tested before it is ready")
        asked = frozenset(self.tested) if isinstance(flow.condition, Nonzero) else flow.condition
        is_last = flow.kind == "stop" and not isinstance(flow.condition, DigitIn)
        status = Status(argument % len(Status)) if flow.kind == "stop" else None
        return Question(status, asked, None if is_last else self.digit), argument
