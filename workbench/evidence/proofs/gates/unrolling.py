"""Running hardware on symbols for some cycles, which gives a circuit with no registers."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from .circuit import FALSE, UNKNOWN, Bits, Circuit, Gate, Word
from .reading import Hardware


class Unroller:
    def __init__(self, hardware: Hardware) -> None:
        self._hardware, self._source = hardware, hardware.circuit
        #: Parts are made as late as they can be. Rewriting runs the other way, and so takes all the
        #: gates of a full adder, whose terms then cancel, before any of its inputs.
        self._height: dict[int, int] = defaultdict(int)
        owners = self._source.owners
        for node in reversed(range(len(owners))):
            if owners[node] == node:
                above = self._height[node] + 1
                for owner in {owners[bit >> 1] for bit in self._source.nodes[node].inputs}:
                    self._height[owner] = max(self._height[owner], above)

    def run(
        self,
        target: Circuit,
        given: Sequence[Mapping[int, int]],
        wanted: Sequence[tuple[int, Bits]],
    ) -> list[list[int]]:
        """The wanted (cycle, bits) in `target`, from the literals that are given in each cycle.

        Any other input is unknown, and so is any other register in the first cycle.
        """
        needed: list[set[int]] = []
        pending: list[int] = []
        for cycle in reversed(range(len(given))):
            pending += [bit for when, bits in wanted if when == cycle for bit in bits]
            needed.insert(0, parts := self._needed(pending, given[cycle]))
            pending = [self._hardware.next[node] for node in parts if node in self._hardware.next]
        values: list[dict[int, int]] = [{}]
        for known, parts in zip(given, needed, strict=True):
            target.cycles.append(len(target.nodes))
            values.append(self._cycle(target, parts, {0: FALSE, **known}, values[-1]))
        return [[_literal(values[cycle + 1], bit) for bit in bits] for cycle, bits in wanted]

    def _needed(self, pending: list[int], known: Mapping[int, int]) -> set[int]:
        """Gates and words by their owners, and registers bit by bit."""
        parts, nodes, owners = set(), self._source.nodes, self._source.owners
        while pending:
            node = pending.pop() >> 1
            part = nodes[node]
            if node in known or (key := node if part.kind == "input" else owners[node]) in parts:
                continue
            parts.add(key)
            # What is left out is taken as unknown, so this only saves time.
            if part.kind == "mux" and (select := _literal(known, part.inputs[0])) < UNKNOWN:
                pending.append(part.inputs[2 - select])
            elif part.kind != "and" or all(_literal(known, bit) for bit in part.inputs):
                pending.extend(part.inputs)
        return parts

    def _cycle(
        self, target: Circuit, parts: set[int], values: dict[int, int], before: Mapping[int, int]
    ) -> dict[int, int]:
        gates: dict[str, Callable[..., int]]
        gates = {"and": target.both, "xor": target.differ, "mux": target.choose}
        owners, following = self._source.owners, self._hardware.next
        for node in sorted(parts, key=lambda node: (-self._height[owners[node]], node)):
            match part := self._source.nodes[node]:
                case Gate(kind, inputs):
                    values[node] = gates[kind](*[_literal(values, bit) for bit in inputs])
                case Word(kind="sum" | "product" as kind):
                    rows = ([_literal(values, bit) for bit in row] for row in part.rows)
                    bits = target.arithmetic(kind, rows, part.width, part.origin)
                    values.update(enumerate(bits, node))
                case _ if node in following:
                    values[node] = _literal(before, following[node])
        return values


def _literal(values: Mapping[int, int], bit: int) -> int:
    return values.get(bit >> 1, UNKNOWN) ^ bit & 1
