"""Assembling scheduled routines into a ROM.

The program is first laid out one `Row` for each cycle. Idle cycles then fold into wait counts.
The sequencer fetches two rows ahead, so the two rows after a jump always run: a jump stands three
cycles before the end of its block, and a loop costs no cycles of its own.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, assert_never

from amaranth.lib import data

from curvescope.hdl.base.design import Status
from curvescope.hdl.microcode.language.graph import Term
from curvescope.hdl.microcode.language.program import (
    AwaitDigit,
    CommandIs,
    Condition,
    DigitIn,
    If,
    NextDigit,
    Nonzero,
    Phase,
    Repeat,
    Routine,
    Statement,
    Stop,
)
from curvescope.hdl.microcode.language.subroutines import Subroutine
from curvescope.hdl.microcode.scheduling.datapath import DIGIT_SETTLING, READ_LATENCY, Datapath
from curvescope.hdl.microcode.scheduling.schedule import Bypass, Schedule


class Flow(NamedTuple):
    """What a row does to the sequencer, with the row's argument.

    wait: idle that many more cycles. stop: answer with that status, or with OK if it has a
    `condition` that holds. await: hold until a digit is ready. count: load the loop's `counter`.
    loop: jump unless that counter is zero, and count down. jump: always. unless: jump when
    `condition` fails. call: jump, and keep the way back in the register numbered `counter`. return:
    take that way.
    """

    kind: Literal["wait", "stop", "await", "count", "loop", "jump", "unless", "call", "return"]
    counter: int = 0
    condition: Condition | None = None


WAIT = Flow("wait")
#: Rows that run after a jump, taken or not.
DELAY_SLOTS = 2


def bypass_field(unit: str, operand: int) -> str:
    """The control field that sends an operand around the RAM, in the row that would read it."""
    return f"{unit}_{'ab'[operand]}_bypass"


def bypass_code(bypass: Bypass) -> int:
    return 1 + 2 * bypass.source + bypass.held


def bypass_of(code: int) -> Bypass:
    return Bypass((code - 1) // 2, held=code % 2 == 0)


class Mark(NamedTuple):
    """A routine begins at this row."""

    routine: Routine
    phase: str


class Site(NamedTuple):
    """This row calls a subroutine."""

    subroutine: Subroutine
    phase: str


@dataclass(eq=False)
class Row:
    """One control word. `controls` leaves out the fields that are zero."""

    controls: dict[str, int] = field(default_factory=dict)
    flow: Flow = WAIT
    argument: int = 0
    mark: Mark | None = None
    site: Site | None = None
    #: The subroutine that it lies in. There, a mark or a site with no phase has the caller's.
    inside: Subroutine | None = None


@dataclass(frozen=True, eq=False)
class Rom:
    rows: tuple[Row, ...]
    #: The kinds of flow in use. A row stores the index.
    flows: tuple[Flow, ...]
    #: For each indirect read, the RAM address for each digit. A row stores the index.
    lookups: tuple[tuple[int, ...], ...]
    layout: data.StructLayout

    @property
    def phases(self) -> list[str]:
        places = (place for row in self.rows for place in (row.mark, row.site) if place)
        return list(dict.fromkeys(place.phase for place in places if place.phase))

    @property
    def subroutines(self) -> dict[str, Subroutine]:
        return {row.inside.name: row.inside for row in self.rows if row.inside}

    def words(self) -> list[int]:
        fields = [
            row.controls | {"flow": self.flows.index(row.flow), "argument": row.argument}
            for row in self.rows
        ]
        offsets = {name: member.offset for name, member in self.layout}
        return [sum(value << offsets[name] for name, value in row.items()) for row in fields]


class Assembler:
    """`registers(routine, term)` gives a term's register, or one for each digit."""

    def __init__(
        self,
        datapath: Datapath,
        schedules: Mapping[Routine, Schedule],
        variables: Mapping[str, int],
        registers: Callable[[Routine, Term], tuple[int, ...]],
    ) -> None:
        self._datapath, self._schedules = datapath, schedules
        self._variables, self._registers = variables, registers
        self._cycles: list[Row] = []
        self._targets: set[int] = set()
        self._lookups: dict[tuple[int, ...], int] = {}
        #: For each subroutine that is yet to be emitted, how many loop counters its callers use.
        self._pending: dict[Subroutine, int] = {}

    def assemble(self, program: tuple[Statement, ...]) -> Rom:
        self._emit((*program, Stop(Status.OK)), phase="", depth=0)
        self._subroutines()
        rows = self._fold_waits()
        flows = tuple(dict.fromkeys([WAIT, *(row.flow for row in rows)]))
        widths = {"flow": len(flows).bit_length(), "argument": 2}
        for row in rows:
            for name, value in [*row.controls.items(), ("argument", row.argument)]:
                widths[name] = max(widths.get(name, 1), value.bit_length())
        return Rom(tuple(rows), flows, tuple(self._lookups), data.StructLayout(widths))

    def _emit(self, statements: tuple[Statement, ...], phase: str, depth: int) -> None:
        for statement in statements:
            match statement:
                case Routine():
                    self._cycles += self._routine(statement, phase)
                case Subroutine():
                    call = self._jump(Flow("call", statement.height))
                    call.site = Site(statement, phase)
                    self._pending[statement] = max(depth, self._pending.get(statement, 0))
                    self._target()
                case Phase():
                    self._emit(statement.body, statement.name, depth)
                case Repeat():
                    self._repeat(statement, phase, depth)
                case If():
                    self._branch(statement, phase, depth)
                case Stop():
                    self._cycles += self._test(statement.unless) if statement.unless else []
                    flow = Flow("stop", condition=statement.unless)
                    self._cycles.append(Row(flow=flow, argument=int(statement.status)))
                case AwaitDigit():
                    # The idle row after it gives a look-up time to see the new digit.
                    self._cycles += [Row(flow=Flow("await")), Row()]
                case NextDigit():
                    self._cycles.append(Row({"next_digit": 1}))
                    self._cycles += _idle(DIGIT_SETTLING - 1)
                case _:
                    assert_never(statement)

    def _subroutines(self) -> None:
        """Callers come first. Those of one height never run at once, and share a register."""
        while self._pending:
            inside = max(self._pending, key=lambda each: each.height)
            entry = self._target()
            for row in self._cycles:
                if row.site and row.site.subroutine is inside:
                    row.argument = entry
            self._emit(inside.body, "", self._pending.pop(inside))
            self._jump(Flow("return", inside.height))
            for row in self._cycles[entry:]:
                row.inside = inside

    def _routine(self, routine: Routine, phase: str, follows: bool = False) -> list[Row]:
        schedule, datapath = self._schedules[routine], self._datapath
        rows = _idle(schedule.length)
        rows[0].mark = Mark(routine, phase)
        for term, slot in schedule.slots.items():
            unit = datapath.names[slot.unit]
            operation = datapath.units[slot.unit].operations.index(term.operator)
            began = slot.start + READ_LATENCY
            rows[began].controls |= {f"{unit}_start": 1, f"{unit}_operation": operation}
            port = datapath.writer_names[slot.write_port]
            (target,) = self._registers(routine, term)
            bypasses = schedule.bypasses(term, follows)
            for word in range(datapath.words):
                for index, operand in enumerate(term.operands):
                    if bypass := bypasses[index]:
                        name = bypass_field(unit, index)
                        rows[slot.start + word].controls[name] = bypass_code(bypass)
                        continue
                    rows[slot.start + word].controls |= self._read(
                        datapath.read_port(slot.read_pair, index),
                        self._registers(routine, operand),
                        word,
                    )
                rows[began + word].controls[f"{unit}_pair"] = slot.read_pair
                rows[schedule.written(term) + word].controls |= {
                    f"{port}_write": 1,
                    f"{port}_address": target * datapath.words + word,
                    f"{port}_source": slot.unit,
                }
        if schedule.digit_pulse is not None:
            rows[schedule.digit_pulse].controls["next_digit"] = 1
        for row in rows:
            row.controls = {name: value for name, value in row.controls.items() if value}
        return rows

    def _read(self, port: int, registers: tuple[int, ...], word: int) -> dict[str, int]:
        name = self._datapath.port_names[port]
        addresses = tuple(register * self._datapath.words + word for register in registers)
        if len(addresses) == 1:
            return {f"{name}_read": 1, f"{name}_address": addresses[0]}
        lookup = self._lookups.setdefault(addresses, len(self._lookups))
        return {f"{name}_read": 1, f"{name}_address": lookup, f"{name}_indirect": 1}

    def _repeat(self, loop: Repeat, phase: str, depth: int) -> None:
        if loop.count < 2:
            self._emit(loop.body * loop.count, phase, depth)
            return
        only = loop.body[0] if len(loop.body) == 1 else None
        overlapped = only if isinstance(only, Routine) and self._schedules[only].overlap else None
        laps = loop.count - bool(overlapped)
        self._cycles.append(Row(flow=Flow("count", depth), argument=laps - 1))
        if overlapped is None:
            top = self._target()
            self._emit(loop.body, phase, depth + 1)
            self._jump(Flow("loop", depth)).argument = top
            return
        period = self._schedules[overlapped].period
        whole = self._routine(overlapped, phase)
        kernel = self._routine(overlapped, phase, follows=True)[:period]
        for row, late in zip(kernel, whole[period:], strict=False):
            row.controls |= late.controls
        self._cycles += whole[:period]
        top = self._target()
        self._cycles += kernel
        self._jump(Flow("loop", depth)).argument = top
        self._cycles += whole[period:]

    def _test(self, condition: Condition) -> list[Row]:
        """The rows that must run before the sequencer can decide."""
        match condition:
            case Nonzero():
                words = range(self._datapath.words)
                registers = [self._variables[name] for name in condition.variables]
                reads = [self._read(0, (each,), word) for each in registers for word in words]
                return [
                    Row(read | ({"test": 1} if index >= 2 else {}))
                    for index, read in enumerate([*reads, {}, {}])
                ]
            case CommandIs() | DigitIn():
                return []
            case _:
                assert_never(condition)

    def _branch(self, branch: If, phase: str, depth: int) -> None:
        skip = Row(flow=Flow("unless", condition=branch.condition))
        self._cycles += [*self._test(branch.condition), skip, *_idle(DELAY_SLOTS)]
        self._emit(branch.body, phase, depth)
        leave = self._jump(Flow("jump")) if branch.otherwise else None
        skip.argument = self._target()
        if leave:
            self._emit(branch.otherwise, phase, depth)
            leave.argument = self._target()

    def _target(self) -> int:
        self._targets.add(len(self._cycles))
        return len(self._cycles)

    def _jump(self, flow: Flow) -> Row:
        """Jump at the end of what was emitted, in its own last cycles if they are free."""
        end, span = len(self._cycles), DELAY_SLOTS + 1
        free = end >= span and all(row.flow == WAIT for row in self._cycles[-span - DELAY_SLOTS :])
        if not free or self._targets & set(range(end - DELAY_SLOTS, end + 1)):
            self._cycles += _idle(span)
        self._cycles[-span].flow = flow
        return self._cycles[-span]

    def _fold_waits(self) -> list[Row]:
        jumps = ("loop", "jump", "unless", "call", "return")
        rows: list[Row] = []
        addresses = {}
        for cycle, row in enumerate(self._cycles):
            idle = not row.controls and row.flow == WAIT and not row.mark
            after_jump = any(earlier.flow.kind in jumps for earlier in rows[-DELAY_SLOTS - 1 :])
            can_wait = bool(rows) and rows[-1].flow == WAIT and not after_jump
            if idle and can_wait and cycle not in self._targets:
                rows[-1].argument += 1
            else:
                addresses[cycle] = len(rows)
                rows.append(row)
        for row in rows:
            if row.flow.kind in jumps:
                row.argument = addresses[row.argument]
        return rows


def _idle(cycles: int) -> list[Row]:
    return [Row() for _ in range(cycles)]
