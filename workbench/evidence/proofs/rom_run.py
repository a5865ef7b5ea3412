"""The ROM's words run on symbols, cycle by cycle, as the processor's documented timing has it.

It reads the words, their layout, and the sequencer's tables of flows and look-ups. It reads no
schedule, and none of the assembler's rows. A word that the timing leaves open is None.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple, NoReturn, assert_never

from curvescope.hdl.base.integers import join
from curvescope.hdl.microcode import Machine
from curvescope.hdl.microcode.backend.assembler import Flow

from .program_run import ProgramRun
from .report import NotProved, Refuted
from .timing import Occupancy

#: A value's number, and which of its words this is.
Word = tuple[int, int] | None
MOST_CYCLES = 20_000_000
#: Cycles from the recoder's start to the first row, from `next` to its digit, and from a digit to
#: the address that it looks up.
_LAUNCH, _NEXT_DIGIT, _LOOK_UP = 4, 2, 2


class Control(NamedTuple):
    """All that outlasts a decision, apart from the variables."""

    #: The row that runs next, and the two that have been fetched behind it.
    rows: tuple[int, ...]
    counters: tuple[tuple[int, int], ...]
    returns: tuple[tuple[int, int], ...]
    occupancy: tuple[Occupancy, ...]
    #: The cycle from which the digit is steady, and whether it is still the first.
    steady: int
    first_digit: bool


class Rom:
    """A machine's words, cut into their fields."""

    def __init__(self, machine: Machine) -> None:
        self.machine, rom = machine, machine.rom
        self.rows = [
            defaultdict(int, {n: word >> f.offset & 2**f.width - 1 for n, f in rom.layout})
            for word in [*rom.words(), 0, 0]
        ]
        self.flows, self.lookups = rom.flows, rom.lookups
        self.ram = machine.initial_ram()
        terms = (term for each in machine.routines.values() for term in each.graph.operations)
        shapes = {(t.operator, len(t.operands), len(t.arguments) > len(t.operands)) for t in terms}
        #: For each operation, how many operands it has, and whether it takes the digit.
        self.shapes = {name: (operands, digit) for name, operands, digit in shapes}
        if len(self.shapes) < len(shapes):
            raise NotProved("two primitives have one name, but other arguments")
        self.cycles = 0

    def beginning(self) -> Control:
        recoder, idle = self.machine.recoder, (Occupancy(),) * len(self.machine.datapath.units)
        return Control((0, 1, 2), (), (), idle, recoder.latency - _LAUNCH if recoder else 0, True)


class RomRun:
    """Runs from `control`, with the variables that `program` holds now, up to the next decision."""

    def __init__(self, rom: Rom, control: Control, program: ProgramRun) -> None:
        self._rom, self._program, machine = rom, program, rom.machine
        self._datapath = datapath = machine.datapath
        self._words, self._port_names = datapath.words, datapath.port_names
        self._writers = set(datapath.writer_names)
        self._rows, self._cycle = list(control.rows), 0
        self._counters, self._returns = dict(control.counters), dict(control.returns)
        self._occupancy = [(0, each) for each in control.occupancy]
        self._steady, self._first_digit = control.steady, control.first_digit
        #: The digits consumed, and the cycles in which the one before could still be seen.
        self.digit, self._old_digit = 0, range(0)
        self._ram: list[Word] = [None] * len(rom.ram)
        for name, register in machine.variables.items():
            span = slice(register * self._words, (register + 1) * self._words)
            value = program.variables[name]
            if name in machine.constants:
                word = join(rom.ram[span], datapath.width)
                value = program.number(("word", word), f"the word {word}")
            self._ram[span] = [(value, index) for index in range(self._words)]
        #: The words that the zero test has seen.
        self.tested: set[Word] = set()
        self._forget()

    def _forget(self) -> None:
        self._outputs: list[Word] = [None] * self._datapath.read_ports
        self._testable: Word = None
        self._results: dict[tuple[int, int], Word] = {}
        self._bypasses: dict[tuple[int, int], tuple[int, int]] = {}
        #: The later words of operands, by the cycle in which their unit takes them.
        self._due: dict[int, list[tuple[int, int, Word]]] = {}

    def refute(self, cause: str) -> NoReturn:
        raise Refuted(f"in row {self._rows[0]}, {cause}")

    def describe(self, word: Word) -> str:
        return "an undefined word" if word is None else self._program.labels[word[0]]

    def stored(self, register: int) -> list[Word]:
        return self._ram[register * self._words : (register + 1) * self._words]

    def digit_now(self, earlier: int = 0) -> int | None:
        if self._cycle - earlier >= self._steady:
            return self.digit
        return self.digit - 1 if self._cycle - earlier in self._old_digit else None

    def until_decision(self) -> tuple[Flow, int]:
        """The flow and the argument of the row that decides."""
        rom = self._rom
        while True:
            if self._rows[0] >= len(rom.rows) or rom.rows[self._rows[0]]["flow"] >= len(rom.flows):
                self.refute("the sequencer finds no valid word")
            row = rom.rows[self._rows[0]]
            flow, argument, target = rom.flows[row["flow"]], row["argument"], None
            match flow.kind:
                case "stop" | "unless":
                    self._decide(row)
                    rom.cycles += self._cycle
                    return flow, argument
                case "await":
                    self._await(row)
                case "count":
                    self._counters[flow.counter] = argument
                case "loop":
                    if self._counters.get(flow.counter, -1) < 0:
                        self.refute("a loop's counter has not been loaded")
                    target = argument if self._counters[flow.counter] else None
                    self._counters[flow.counter] -= 1
                case "call":
                    target, self._returns[flow.counter] = argument, self._rows[-1] + 1
                case "return":
                    if (target := self._returns.pop(flow.counter, None)) is None:
                        self.refute("a subroutine returns that nothing has called")
                case "jump":
                    target = argument
                case "wait":
                    pass
                case _:
                    assert_never(flow.kind)
            self._step(row)
            if flow.kind == "wait":
                self._idle(argument)
            self._rows = [*self._rows[1:], self._rows[-1] + 1 if target is None else target]
            if rom.cycles + self._cycle > MOST_CYCLES:
                raise NotProved(f"it runs for more than the limit of {MOST_CYCLES:,} cycles")

    def _decide(self, row: Mapping[str, int]) -> None:
        if self._due or any(v for n, v in row.items() if n not in ("flow", "argument")):
            raise NotProved(f"row {self._rows[0]} both decides and works")

    def _await(self, row: Mapping[str, int]) -> None:
        """It takes any number of cycles, so nothing may be under way."""
        self._decide(row)
        self._forget()
        if self._first_digit:
            self._steady = min(self._steady, self._cycle)

    def control(self, target: int | None) -> Control:
        """The state after the deciding row, which jumps to `target` if there is one."""
        now = self._cycle + 1
        return Control(
            (*self._rows[1:], self._rows[-1] + 1 if target is None else target),
            tuple(sorted(each for each in self._counters.items() if each[1] >= 0)),
            tuple(sorted(self._returns.items())),
            tuple(taken.later(now - since) for since, taken in self._occupancy),
            max(-_LOOK_UP, self._steady - now),
            self._first_digit,
        )

    def _idle(self, cycles: int) -> None:
        end = self._cycle + cycles
        while self._due and self._cycle < end:
            self._step(defaultdict(int))
        if self._cycle < end:
            self._cycle, self._testable = end, self._outputs[0]

    def _step(self, row: Mapping[str, int]) -> None:
        for unit, index, word in self._due.pop(self._cycle, ()):
            if (found := self._operand(row, unit, index)) != word:
                name = self._datapath.names[unit]
                self.refute(f"{name} gets {self.describe(found)} amid {self.describe(word)}")
        for unit, name in enumerate(self._datapath.names):
            if row[f"{name}_start"]:
                self._start(row, unit, name)
            for index, side in enumerate("ab"):
                if code := row[f"{name}_{side}_bypass"]:
                    self._bypasses[unit, index] = self._cycle + 1, code
        if row["test"]:
            self.tested.add(self._testable)
        self._testable = self._outputs[0]
        self._access_ram(row)
        if row["next_digit"]:
            if self._cycle < self._steady:
                self.refute("the next digit is asked for before this one is ready")
            self._old_digit = range(self._steady, self._cycle + 1)
            self._steady, self._first_digit = self._cycle + _NEXT_DIGIT, False
            self.digit += 1
        self._cycle += 1

    def _operand(self, row: Mapping[str, int], unit: int, index: int) -> Word:
        cycle, code = self._bypasses.get((unit, index), (None, 0))
        if cycle == self._cycle:
            source, held = divmod(code - 1, 2)
            return self._results.get((source, self._cycle - held))
        port = 2 * row[f"{self._datapath.names[unit]}_pair"] + index
        return self._outputs[port] if port < len(self._outputs) else None

    def _start(self, row: Mapping[str, int], index: int, name: str) -> None:
        unit, code = self._datapath.units[index], row[f"{name}_operation"]
        if code >= len(unit.operations) or unit.operations[code] not in self._rom.shapes:
            self.refute(f"{name} starts an operation that no formula has")
        operation = unit.operations[code]
        since, taken = self._occupancy[index]
        taken, needed = taken.later(self._cycle - since), Occupancy.of(unit, operation, self._words)
        if taken.meets(needed):
            self.refute(f"{name} starts while it is busy")
        self._occupancy[index] = self._cycle, taken.joined(needed)

        count, takes_digit = self._rom.shapes[operation]
        words = [self._operand(row, index, side) for side in range(count)]
        operands = [word[0] for word in words if word and word[1] == 0]
        value = self._program.numbers.get(
            (operation, self.digit_now() if takes_digit else None, *operands)
        )
        if value is None or len(operands) < count:
            what = " and ".join(map(self.describe, words)) + " with this digit" * takes_digit
            self.refute(f"{name} starts {operation!r} on {what}, which no formula asks for")
        for word in range(self._words):
            self._results[index, self._cycle + unit.latency_of(operation) + word] = value, word
            for side, operand in enumerate(operands) if word else ():
                self._due.setdefault(self._cycle + word, []).append((index, side, (operand, word)))

    def _access_ram(self, row: Mapping[str, int]) -> None:
        written: dict[int, Word] = {}
        for name in self._writers:
            if row[f"{name}_write"]:
                address, source = row[f"{name}_address"], row[f"{name}_source"]
                if address in written or address >= len(self._ram) or row[f"{name}_indirect"]:
                    self.refute(f"{name} writes to no address of its own")
                written[address] = self._results.get((source, self._cycle))
        for port, name in enumerate(self._port_names[: len(self._outputs)]):
            if row[f"{name}_read"]:
                self._outputs[port] = self._read(row, name, written)
        for address, word in written.items():
            self._ram[address] = word

    def _read(self, row: Mapping[str, int], port: str, written: Mapping[int, Word]) -> Word:
        addresses: tuple[int, ...] = (row[f"{port}_address"],)
        if indirect := row[f"{port}_indirect"]:
            if addresses[0] >= len(self._rom.lookups):
                return None
            addresses = self._rom.lookups[addresses[0]]
        words = [
            self._ram[a] if a < len(self._ram) and a not in written else None for a in addresses
        ]
        if not indirect or words[0] is None:
            return words[0]
        entries = (word[0] if word and word[1] == words[0][1] else None for word in words)
        value = self._program.numbers.get(("look-up", self.digit_now(_LOOK_UP), *entries))
        return None if value is None else (value, words[0][1])
