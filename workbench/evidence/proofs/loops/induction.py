"""Finding an invariant for each state of a loop's control, under all that its neighbours can do.

A state's invariant keeps what holds on every way into it. It is weakened until no cycle from any
state weakens another. All then hold after any number of cycles, and so does each check.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from functools import cache
from graphlib import CycleError, TopologicalSorter
from itertools import product
from typing import NamedTuple

from ..gates.circuit import UNKNOWN
from ..gates.control import MOST_STATES
from ..gates.logic import Evaluation, Lanes, transposed
from ..gates.split import Split
from ..report import NotProved
from .data_path import DataPath, Invariant, Orders
from .monitor import Mismatch, Monitor, Progress
from .wiring import Move, Wiring

_MOST_FLAGS = 6


class Doubt(NotProved):
    """The proof fails after these moves, which is where to look for a counterexample."""

    def __init__(self, cause: str, moves: Sequence[Move] = ()) -> None:
        super().__init__(cause)
        self.moves = moves


class _State(NamedTuple):
    registers: int
    progress: Progress
    #: For each multiplier, the cycles until it is free.
    busy: tuple[int, ...]


class _Way(NamedTuple):
    """The last move of a way from the reset."""

    move: Move
    before: _Way | None

    def moves(self) -> list[Move]:
        found: list[Move] = []
        way: _Way | None = self
        while way:
            found.append(way.move)
            way = way.before
        return found[::-1]


class Induction:
    def __init__(self, wiring: Wiring) -> None:
        self._wiring, self._monitor, units = wiring, Monitor(wiring), wiring.multipliers
        if len(wiring.takes.flags) > _MOST_FLAGS:
            raise NotProved(f"it takes more than the limit of {_MOST_FLAGS} flags")
        levels = product((1, 0), repeat=2 + len(wiring.takes.flags))
        self._moves = [Move(valid, ready, tuple(flags)) for valid, ready, *flags in levels]
        inputs = [wiring.inputs(move) for move in self._moves]
        self._inputs = {
            node: sum(each[node] << lane for lane, each in enumerate(inputs)) for node in inputs[0]
        }
        self._strobes = [*(bit for u in units for bit in (u.start, u.clear)), *wiring.strobes]
        words = [*wiring.elements, *(bits for u in units for bits in (u.a, u.b, u.product))]
        known = {node for node, bit in wiring.initial.items() if bit < UNKNOWN} | {*self._inputs}
        seen = [*self._strobes, *(bit for bits in words for bit in bits)]
        self._split = Split(wiring.hardware, seen, known)
        if any(map(self._split.is_data, self._strobes)):
            raise Doubt("its control may depend on its data, or on a value that is undefined")
        self._data = DataPath(wiring, self._monitor, self._split)
        self._gates = cache(self._control_gates)
        #: Invariants are long, so each goes by its number.
        self._invariants: list[Invariant] = []
        self._numbers: dict[Invariant, int] = {}

    def prove(self) -> int:
        """Give the number of states, or raise `NotProved`."""
        after = cache(lambda n, orders: self._number(self._data.after(self._invariants[n], orders)))
        joined = cache(lambda m, n: self._number(self._invariants[m].joined(self._invariants[n])))
        initial = (self._wiring.initial[node] for node in self._split.registers)
        registers = sum(bit << index for index, bit in enumerate(initial))
        first = _State(registers, self._monitor.beginning, (0,) * len(self._wiring.multipliers))
        holds = {first: self._number(self._data.beginning())}
        pending: deque[tuple[_State, int, _Way | None]] = deque([(first, holds[first], None)])
        #: Where each state leads if no step happens, though neither stream stalls.
        idle: dict[_State, set[_State]] = defaultdict(set)
        while pending:
            state, invariant, way = pending.popleft()
            if invariant != holds[state]:
                continue
            for move, (registers, strobes, signals) in self._ways_on(state):
                try:
                    target, orders = self._control(state, move, registers, strobes, signals)
                    found = after(invariant, orders)
                except Mismatch as error:
                    raise Doubt(str(error), _Way(move, way).moves()) from None
                if move.valid and move.ready and not orders.events.steps:
                    idle[state].add(target)
                if (weaker := joined(holds.get(target, found), found)) != holds.get(target):
                    holds[target] = weaker
                    pending.append((target, weaker, _Way(move, way)))
            if len(holds) > MOST_STATES:
                raise NotProved(f"its control has more than the limit of {MOST_STATES:,} states")
        try:
            TopologicalSorter(idle).prepare()
        except CycleError as error:
            where = error.args[1][0].progress.state
            raise NotProved(f"it can hang in {where!r}, though neither stream stalls") from None
        return len(holds)

    def _number(self, invariant: Invariant) -> int:
        number = self._numbers.setdefault(invariant, len(self._invariants))
        if number == len(self._invariants):
            self._invariants.append(invariant)
        return number

    def _ways_on(self, state: _State) -> Iterator[tuple[Move, tuple[int, list[int], int]]]:
        pairs = zip(self._moves, self._gates(state.registers), strict=True)
        return (pair for pair in pairs if self._monitor.allows(state.progress, pair[0]))

    def _control_gates(self, registers: int) -> list[tuple[int, list[int], int]]:
        """For each move: the next registers, the strobes, and the signals for the data path."""
        hardware, lanes, nodes = (
            self._wiring.hardware,
            Lanes(len(self._moves)),
            self._split.registers,
        )
        held = transposed([registers] * lanes.count, len(nodes))
        given = self._inputs | dict(zip(nodes, held, strict=True))
        values = Evaluation(hardware.circuit, lanes, self._split.order, given)
        following = lanes.numbers(values.of([hardware.next[node] for node in nodes]))
        levels = values.of(self._strobes)
        strobes = [[each >> lane & 1 for each in levels] for lane in range(lanes.count)]
        signals = lanes.numbers(values.of([2 * node for node in self._data.signals]))
        return list(zip(following, strobes, signals, strict=True))

    def _control(
        self, state: _State, move: Move, registers: int, strobes: list[int], signals: int
    ) -> tuple[_State, Orders]:
        """It also checks that each multiplier is used as its own proof takes for granted."""
        busy, starting = list(state.busy), []
        for index, unit in enumerate(self._wiring.multipliers):
            start, clear = strobes[2 * index : 2 * index + 2]
            if start + clear + bool(busy[index]) > 1:
                raise Mismatch(f"{unit.name} is started or cleared while it is busy")
            if start:
                busy[index] = unit.latency
                starting.append(index)
        progress, events = self._monitor.follow(state.progress, move, strobes[2 * len(busy) :])
        finishing = tuple(index for index, cycles in enumerate(busy) if cycles == 1)
        target = _State(registers, progress, tuple(max(0, cycles - 1) for cycles in busy))
        return target, Orders(signals, events, tuple(starting), finishing)
