"""Proofs that a faulty part has the healthy one's outputs in every cycle, for any inputs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from ..proofs.gates.circuit import UNKNOWN, Circuit, Word, constant
from ..proofs.gates.logic import Evaluation
from ..proofs.gates.reading import Hardware
from ..proofs.gates.unrolling import Unroller
from ..proofs.report import NotProved
from .graphs import Graph
from .wrapper import SELECT

_IN_ONE_CYCLE = "iprove -C 5000 -N 3"
#: With a limit in seconds of CPU time.
_IN_ALL_CYCLES = "scleanup; pdr -t -T {}"
_NEAR_SECONDS, _FAR_SECONDS = 3, 10
_NEAR_LAYERS = 3


class Twins:
    """A part whose pin `SELECT` chooses a fault, or with 0 none."""

    def __init__(self, hardware: Hardware) -> None:
        self._hardware, self._unroller = hardware, Unroller(hardware)
        self._select = [bit >> 1 for bit in hardware.wire(SELECT)]
        self._outputs = sorted(hardware.output_bits)
        self._watched = [*self._outputs, *hardware.next.values()]
        self._order, self._starts = hardware.circuit.cone(self._watched)

    def _selecting(self, number: int) -> dict[int, int]:
        return dict(zip(self._select, constant(number, len(self._select)), strict=True))

    def prove_same_step(self, number: int) -> None:
        """From any state, both give the same outputs and the same next state."""
        circuit, graph = Circuit(), Graph()
        shared = {node: circuit.input(1)[0] for node in self._starts}
        healthy, faulty = (
            self._unroller.run(circuit, [shared | self._selecting(each)], [(0, self._watched)])[0]
            for each in (0, number)
        )
        pairs = [pair for pair in zip(healthy, faulty, strict=True) if pair[0] != pair[1]]
        order, starts = circuit.cone(bit for pair in pairs for bit in pair)
        values = Evaluation(circuit, graph, order, {node: graph.input() for node in starts})
        sides = (values.of([pair[side] for pair in pairs]) for side in (0, 1))
        graph.require_never(graph.differ(*sides), _IN_ONE_CYCLE)

    def prove_same_runs(self, number: int, reader: DigitReader | None = None) -> None:
        """From power-up, with no reset once `rst` has been low, no difference reaches an output.

        The fewer registers it may pass through, the easier is the proof, so few are tried first.
        """
        allowed: set[int] = set()
        for _ in range(_NEAR_LAYERS):
            graph, escapes, following = self._marked(number, reader, allowed)
            try:
                seconds = _NEAR_SECONDS if following else _FAR_SECONDS
                return graph.require_never(escapes, _IN_ALL_CYCLES.format(seconds))
            except NotProved:
                if not following:
                    raise
            allowed |= following
        graph, escapes, _ = self._marked(number, reader, self._hardware.next.keys())
        graph.require_never(escapes, _IN_ALL_CYCLES.format(_FAR_SECONDS))

    def _marked(
        self, number: int, reader: DigitReader | None, allowed: Set[int]
    ) -> tuple[Graph, int, set[int]]:
        """The healthy part, and for each allowed register a mark that the faulty one may differ.

        That is far easier on a solver than two copies of the arithmetic. Also gives whether a
        difference reaches an output or another register, and the registers that it might reach.
        """
        hardware, graph = self._hardware, Graph()
        given = {node: graph.input() for node in self._starts if node not in hardware.next}
        if hardware.has("rst") and (reset := hardware.wire("rst")[0] >> 1) in given:
            running = graph.register()
            given[reset] = graph.both(given[reset], running ^ 1)
            graph.next[running] = given[reset] ^ 1
        # A register with no first value starts at 0, as in the simulation.
        given |= {
            node: graph.register() ^ hardware.initial[node] % UNKNOWN for node in hardware.next
        }
        products = _Products(hardware.circuit, graph)
        healthy, faulty = (
            products.evaluate(self._order, given | self._selecting(each)) for each in (0, number)
        )
        marks = {node: graph.register() for node in sorted(allowed)}
        spread = _spread(hardware.circuit, graph, self._order, faulty, marks)

        def may_differ(bit: int) -> int:
            now = graph.differ(healthy.of([bit]), faulty.of([bit]))
            return graph.any([now, spread.get(bit >> 1, 0)])

        reached = {}
        for node, bit in hardware.next.items():
            graph.next[given[node] & ~1] = healthy.of([bit])[0] ^ given[node] & 1
            if node in marks:
                graph.next[marks[node]] = may_differ(bit)
            elif may_differ(bit):
                reached[node] = may_differ(bit)
        read = dict.fromkeys(self._outputs, graph.true)
        if reader:
            read |= reader.reads(hardware, graph, healthy)
        seen = [graph.both(when, may_differ(bit)) for bit, when in read.items()]
        return graph, graph.any([*seen, *reached.values()]), set(reached)


def _spread(
    circuit: Circuit,
    graph: Graph,
    order: Sequence[int],
    values: Evaluation,
    marks: Mapping[int, int],
) -> dict[int, int]:
    """For each node, whether it may have another value if the marked registers have."""
    marked = defaultdict(int, marks)
    for node in order:
        part = circuit.nodes[node]
        if isinstance(part, Word):  # a bit of a sum or a product depends on no higher one
            below = 0
            for index in range(part.width):
                column = (marked[row[index] >> 1] for row in part.rows if index < len(row))
                below = marked[node + index] = graph.any([below, *column])
            continue
        held, (x, y, *z) = values.of(part.inputs), (marked[bit >> 1] for bit in part.inputs)
        match part.kind:
            case "xor":
                ways = [x, y]
            case "and":
                ways = [graph.both(x, y), graph.both(x, held[1]), graph.both(y, held[0])]
            case "mux":
                unlike = graph.any([y, *z, graph.differ(held[1:2], held[2:])])
                ways = [graph.choose(held[0], y, *z), graph.both(x, unlike)]
        marked[node] = graph.any(ways)
    return marked


class DigitReader(NamedTuple):
    """A machine, which heeds its recoder only as `Recoder` describes."""

    #: The Verilog's name for each of the recoder's ports.
    names: Mapping[str, str]
    awaits: bool

    def reads(self, hardware: Hardware, graph: Graph, values: Evaluation) -> dict[int, int]:
        """When the bits of `digit` and `valid` matter, where that is not always."""
        valid, digit, pulse = (
            hardware.wire(self.names[port]) if port in self.names else []
            for port in ("valid", "digit", "next")
        )
        if not (self.awaits and valid):
            return {bit: 0 for bit in valid if bit not in digit}
        (is_valid,), misused = values.of(valid), graph.register()
        early = graph.both(graph.any(values.of(pulse)), is_valid ^ 1)
        graph.next[misused] = graph.any([misused, early])
        is_read = graph.both(misused ^ 1, is_valid)
        return dict.fromkeys(digit, is_read) | dict.fromkeys(valid, misused ^ 1)


class _Products:
    """A product is any number, but the same on both sides as far up as the factors are the same."""

    def __init__(self, circuit: Circuit, graph: Graph) -> None:
        self._circuit, self._graph = circuit, graph
        self._first: dict[int, tuple[list[list[int]], list[int]]] = {}

    def evaluate(self, order: Sequence[int], given: Mapping[int, int]) -> Evaluation:
        nodes, hollow = self._circuit.nodes, copy(self._circuit)
        words = {n: w for n in order if isinstance(w := nodes[n], Word) and w.kind == "product"}
        hollow.nodes = list(nodes)
        for node, word in words.items():
            hollow.nodes[node] = replace(word, kind="sum", rows=())
        known, chosen = {0: 0}, dict[int, int]()

        def settle(node: int, value: int) -> int:
            if word := words.get(node):
                rows = [[known[bit >> 1] ^ bit & 1 for bit in row] for row in word.rows]
                chosen.update(enumerate(self._bits(word, rows), node))
            known[node] = chosen.get(node, value)
            return known[node]

        return Evaluation(hollow, self._graph, order, given, settle)

    def _bits(self, word: Word, rows: list[list[int]]) -> list[int]:
        graph = self._graph
        bits = [graph.input() for _ in range(word.width)]
        first_rows, first_bits = self._first.setdefault(word.first, (rows, bits))
        alike = graph.true
        for index in range(word.width):
            columns = (
                [x for row in each for x in row[index : index + 1]] for each in (rows, first_rows)
            )
            alike = graph.both(alike, graph.differ(*columns) ^ 1)
            bits[index] = graph.choose(alike, first_bits[index], bits[index])
        return bits
