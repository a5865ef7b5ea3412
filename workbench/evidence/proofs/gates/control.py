"""Every state that a unit's control can reach, whatever operations it is given and whenever.

Control is all that does not depend on the operands. With it known, one operation can be followed on
symbols. A control signal that differs between the states is taken as unknown, and so are all other
operations' values. So a proof holds for any traffic before the operation, and any behind it.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from operator import and_, or_
from typing import NamedTuple

from ..report import NotProved
from ..timing import Occupancy
from .circuit import UNKNOWN, Bits, Circuit
from .logic import Evaluation, Lanes, transposed
from .reading import Hardware
from .split import Split, registers_behind
from .unrolling import Unroller

MOST_STATES = 300_000


class Move(NamedTuple):
    """What may happen in a cycle: a value for each control input, and what that occupies."""

    inputs: Mapping[int, int]
    occupancy: Occupancy


class _Edge(NamedTuple):
    target: int
    #: The control signals that the data path reads, one in each bit.
    signals: int


class Control:
    """The first of the `moves` starts nothing. The unit begins after one cycle of `reset`."""

    def __init__(
        self,
        hardware: Hardware,
        unroller: Unroller,
        result: Bits,
        moves: Sequence[Move],
        reset: Mapping[int, int],
    ) -> None:
        self._hardware, self._moves = hardware, moves
        registers = registers_behind(hardware, result)
        wanted = [(0, [hardware.next[node] for node in registers])]
        (first,) = unroller.run(Circuit(), [{**hardware.initial, **reset}], wanted)
        initial = {node: bit for node, bit in zip(registers, first, strict=True) if bit < UNKNOWN}
        split = Split(hardware, result, {*initial, *moves[0].inputs})
        self._registers, self._order = split.registers, split.order
        self._signals = split.signals(
            [*result, *map(hardware.next.__getitem__, split.data_registers)]
        )
        self._explore(sum(initial[node] << index for index, node in enumerate(self._registers)))

    def _explore(self, first: int) -> None:
        self.states = [(first, Occupancy())]
        numbers = {self.states[0]: 0}
        #: For each state, where each move that is allowed leads.
        self._edges: list[dict[int, _Edge]] = []
        while len(self._edges) < len(self.states):
            if len(self.states) > MOST_STATES:
                raise NotProved(f"its control has more than the limit of {MOST_STATES:,} states")
            fresh = range(len(self._edges), len(self.states))
            self._edges += [{} for _ in fresh]
            for index, move in enumerate(self._moves):
                able = [state for state in fresh if not self.states[state][1].meets(move.occupancy)]
                for state, (registers, signals) in zip(able, self._step(able, move), strict=True):
                    reached = registers, self.states[state][1].joined(move.occupancy).later(1)
                    if reached not in numbers:
                        numbers[reached] = len(self.states)
                        self.states.append(reached)
                    self._edges[state][index] = _Edge(numbers[reached], signals)

    def _step(self, states: list[int], move: Move) -> Iterable[tuple[int, int]]:
        lanes = Lanes(len(states))
        held = transposed([self.states[state][0] for state in states], len(self._registers))
        given = dict(zip(self._registers, held, strict=True))
        given |= {node: value * lanes.true for node, value in move.inputs.items()}
        values = Evaluation(self._hardware.circuit, lanes, self._order, given)
        following = values.of([self._hardware.next[node] for node in self._registers])
        signals = values.of([2 * node for node in self._signals])
        return zip(lanes.numbers(following), lanes.numbers(signals), strict=True)

    def groups(self, cycles: int) -> list[list[int]]:
        """The states, by what stays of them after some idle cycles, such as whose turn it is."""
        idle = [edges[0].target for edges in self._edges]
        ends = list(range(len(idle)))
        for _ in range(cycles):
            ends = [idle[state] for state in ends]
        moving = reduce(or_, (self.states[end][0] ^ self.states[idle[end]][0] for end in set(ends)))
        groups = defaultdict(list)
        for state, end in enumerate(ends):
            groups[self.states[end][0] & ~moving].append(state)
        return list(groups.values())

    def signals(self, states: Iterable[int], move: int, cycles: int) -> list[dict[int, int]]:
        """The control signals in each cycle, if `move` is made in any of `states` that can."""
        edges = [self._edges[state][move] for state in states if move in self._edges[state]]
        known: list[dict[int, int]] = []
        while edges and len(known) < cycles:
            seen = {edge.signals for edge in edges}
            always, ever = reduce(and_, seen), reduce(or_, seen)
            known.append(
                {
                    node: UNKNOWN if (always ^ ever) >> index & 1 else always >> index & 1
                    for index, node in enumerate(self._signals)
                }
            )
            reached = {edge.target for edge in edges}
            edges = [edge for state in reached for edge in self._edges[state].values()]
        return known
