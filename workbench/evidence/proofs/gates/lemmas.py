"""Lemmas about adders, comparisons and multiplexers, settled by decision diagrams."""

import sys
from bisect import bisect_right
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import count
from typing import Literal, NamedTuple

from ..report import NotProved
from .circuit import Bits, Circuit, Gate, Word, constant
from .logic import Diagram, Evaluation, at_most, total

MOST_STEPS, _MOST_CASES = 4_000_000, 1000
#: A bit with so many readers, or that steers so many muxes, is a decision: each way is a case.
_READERS, _MUXES = 24, 3
_FEW_INPUTS = 48
#: A gate's or a word's kind, rows and width.
_Part = tuple[
    Literal["and", "xor", "mux", "input", "sum", "product"], tuple[tuple[int, ...], ...], int
]


@contextmanager
def _deep_recursion(levels: int) -> Iterator[None]:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + levels)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


class Shape(NamedTuple):
    """A part of a circuit, numbered afresh. The steps of a serial unit have equal shapes."""

    inputs: int
    parts: tuple[_Part, ...]
    outputs: tuple[tuple[int, ...], ...]


def shape(circuit: Circuit, outputs: Sequence[Bits], leaves: Container[int]) -> Shape:
    order, starts = circuit.cone((bit for bits in outputs for bit in bits), leaves)
    numbers = {node: index for index, node in enumerate([0, *starts])}
    parts: list[_Part] = []
    made = count(len(numbers))

    def renamed(rows: Sequence[Bits]) -> tuple[tuple[int, ...], ...]:
        return tuple(tuple(2 * numbers[bit >> 1] + bit % 2 for bit in row) for row in rows)

    for node in order:
        part = circuit.nodes[node]
        rows, width = (part.rows, part.width) if isinstance(part, Word) else ([part.inputs], 1)
        parts.append((part.kind, renamed(rows), width))
        for bit in range(node, node + width):
            numbers.setdefault(bit, next(made))
    return Shape(len(starts), tuple(parts), renamed(outputs))


def largest_reached(circuit: Circuit, word: Word) -> int:
    """A small word's bound, from the gates of its own cycle and of the one before."""
    cycle = bisect_right(circuit.cycles, word.first) - 1
    cone = shape(circuit, [word.bits], range(circuit.cycles[max(0, cycle - 1)]))
    return word.largest if cone.inputs > _FEW_INPUTS else min(word.largest, _largest_output(cone))


@lru_cache(maxsize=64)
def _largest_output(cone: Shape) -> int:
    inputs, parts, (output,) = cone
    copy, order, diagram = Circuit(), [], Diagram(MOST_STEPS // 10)
    copy.nodes[1:] = [copy.nodes[0]] * inputs
    for kind, rows, width in parts:
        order.append(first := len(copy.nodes))
        match kind:
            case "and" | "xor" | "mux":
                copy.nodes.append(Gate(kind, rows[0]))
            case _:
                copy.nodes += [Word(kind, rows, 2**width - 1, first, "")] * width
    given = {node: diagram.variable(node) for node in range(1, inputs + 1)}
    try:
        bits = Evaluation(copy, diagram, order, given).of(output)
        return next(v for v in range(2 ** len(bits)) if at_most(diagram, bits, v) == diagram.true)
    except NotProved:
        return (1 << len(output)) - 1


def congruence_fails(
    circuit: Circuit,
    result: Bits,
    value: Bits,
    modulus: int,
    largest: int,
    places: Mapping[int, int],
    limits: Sequence[tuple[Bits, int]] = (),
) -> set[int] | None:
    """The nodes to set so that `result` exceeds `largest`, or is not `value` modulo `modulus`.

    It is None if there are none. The nodes in `places` are free, but for each (number, bound) in
    `limits`. Their places only order the diagram, and should follow their weights.
    """
    order, starts = circuit.cone(
        [*result, *value, *(b for bits, _ in limits for b in bits)], places
    )
    if not places.keys() >= set(starts):
        raise NotProved("the last steps read more than the values before them")
    starts.sort(key=lambda node: (-places[node], node))
    readers = Counter(bit >> 1 for node in order for bit in circuit.nodes[node].inputs)
    decisions = {node for node, times in readers.items() if times >= _READERS}
    muxes = (part for node in order if isinstance(part := circuit.nodes[node], Gate))
    selects = Counter(gate.inputs[0] >> 1 for gate in muxes if gate.kind == "mux")
    decisions |= {node for node, times in selects.items() if times >= _MUXES}
    diagram = Diagram(MOST_STEPS)
    given = {node: diagram.variable(level) for level, node in enumerate(starts)}
    with _deep_recursion(len(starts)):
        left = diagram.true
        for bits, bound in limits:
            limited = Evaluation(circuit, diagram, circuit.cone(bits, places)[0], given).of(bits)
            left = diagram.choose(left, at_most(diagram, limited, bound), 0)
        for _ in range(_MOST_CASES):
            if not left:
                return None
            case = _Case(diagram, diagram.example(left), decisions)
            values = Evaluation(circuit, diagram, order, given, case.settle)
            found, wanted = values.of(result), values.of(value)
            excess = case.number(wanted) - case.number(found)
            if excess % modulus or case.number(found) > largest:
                return {starts[level] for level in case.levels}
            case.require(
                [at_most(diagram, found, largest), *_equal(diagram, found, wanted, excess)]
            )
            left = diagram.choose(case.region, 0, left)
    raise NotProved(f"the last steps have more than {_MOST_CASES} cases")


class _Case:
    """The inputs for which every decision goes as it does in one example."""

    def __init__(self, diagram: Diagram, levels: set[int], decisions: set[int]) -> None:
        self._diagram, self.levels, self._decisions = diagram, levels, decisions
        self.region = diagram.true

    def settle(self, node: int, function: int) -> int:
        if node not in self._decisions:
            return function
        taken = self._diagram.at(function, self.levels)
        self.require([function ^ taken ^ 1])
        return taken

    def require(self, conditions: Sequence[int]) -> None:
        for condition in conditions:
            self.region = self._diagram.choose(condition, self.region, 0)

    def number(self, bits: Sequence[int]) -> int:
        return sum(self._diagram.at(bit, self.levels) << index for index, bit in enumerate(bits))


def _equal(diagram: Diagram, found: list[int], wanted: list[int], excess: int) -> list[int]:
    """Bit by bit, that `found` is `wanted` less `excess`, in a width at which nothing wraps."""
    width = 2 + max(len(found), len(wanted))
    less = total(diagram, [wanted, constant(-excess, width)], width)
    padded = found + [0] * (width - len(found))
    return [diagram.choose(x, y, y ^ 1) for x, y in zip(padded, less, strict=True)]
