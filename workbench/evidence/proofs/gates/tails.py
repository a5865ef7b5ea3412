"""The last steps of a multiplier, which compare and choose, and so are no algebra.

They start from a few sums. Which these are, and what each bit weighs, is guessed by simulation. A
decision diagram then proves the guess, so a wrong one can only fail.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from random import Random

from ..report import NotProved
from .circuit import FALSE, SMALL_BITS, Bits, Circuit, Word, constant
from .lemmas import congruence_fails, largest_reached
from .logic import Evaluation, Lanes, transposed

#: A weight for each node. That of node 0 is the constant term.
Weights = dict[int, int]
_MOST_CUTS, _TRIALS = 80, 64
#: Each multiple of the modulus that the last steps may subtract is a case of its own.
_MOST_MULTIPLES = 256


def linear_forms(circuit: Circuit, result: Bits, modulus: int, largest: int) -> Iterator[Weights]:
    """Sums of earlier bits that `result` is proved to be congruent to, while at most `largest`."""
    for cut in _cuts(circuit, result):
        weights = _guess(circuit, result, cut, modulus)
        is_short = sum(map(abs, weights.values())) < _MOST_MULTIPLES * modulus
        if is_short and _seems_right(circuit, result, weights, modulus, largest):
            try:
                if failing_bits(circuit, result, weights, modulus, largest) is None:
                    yield weights
            except NotProved:
                return


def failing_bits(
    circuit: Circuit, result: Bits, weights: Mapping[int, int], modulus: int, largest: int
) -> set[int] | None:
    rows: list[list[int]] = []
    columns: dict[int, list[int]] = defaultdict(list)
    offset, places = weights.get(0, 0), {}
    for node, weight in weights.items():
        if node:
            literal, size = 2 * node + (weight < 0), abs(weight)
            offset += min(0, weight)
            places[node] = size.bit_length() if size.bit_count() == 1 else 2**20 + size.bit_length()
            if size.bit_count() == 1:
                columns[size.bit_length() - 1].append(literal)
            else:
                rows.append([literal * bit for bit in constant(size)])
    height = max(map(len, columns.values()), default=0)
    span = range(max(columns, default=0) + 1)
    rows += [[[*columns[at][layer:], FALSE][0] for at in span] for layer in range(height)]
    rows.append(constant(offset % modulus))
    width = max(map(len, rows)) + len(rows).bit_length()
    value = circuit.arithmetic("sum", rows, width)
    return congruence_fails(
        circuit, result, value, modulus, largest, places, _limits(circuit, places)
    )


def _limits(circuit: Circuit, nodes: Mapping[int, int]) -> list[tuple[Bits, int]]:
    """Some of a word's bits never make more than the whole word can."""
    words = {circuit.nodes[node]: None for node in nodes if node}
    return [
        (
            [bit if bit >> 1 in nodes else FALSE for bit in word.bits],
            largest_reached(circuit, word) if word.width <= SMALL_BITS else word.largest,
        )
        for word in words
        if isinstance(word, Word)
    ]


class _WordBits:
    def __init__(self, circuit: Circuit, opened: set[int]) -> None:
        self._circuit, self._opened = circuit, opened

    def __contains__(self, node: object) -> bool:
        assert isinstance(node, int)
        part = self._circuit.nodes[node]
        return isinstance(part, Word) and part.first not in self._opened


def _cuts(circuit: Circuit, result: Bits) -> Iterator[list[int]]:
    """Ever earlier sets of words' bits that decide the result, and do not depend on one another."""
    opened: set[int] = set()
    for _ in range(_MOST_CUTS):
        cut = sorted(circuit.cone(result, _WordBits(circuit, opened))[1])
        words = {part for node in cut if isinstance(part := circuit.nodes[node], Word)}
        inputs = (bit for word in words for bit in word.inputs)
        behind = set(circuit.cone(inputs, range(circuit.owners[cut[0]] if cut else 0))[0])
        free, tied = set(cut), set[int]()
        for node in sorted(behind | {word.first for word in words}):
            sources = [bit >> 1 for bit in circuit.nodes[node].inputs]
            if any(each in free or circuit.owners[each] in tied for each in sources):
                tied.add(node)
        if not tied:
            yield cut
        last = [word for word in words if word.kind == "sum" and word.first not in behind]
        if not last:
            return
        opened.add(min(last, key=lambda w: (w.first not in tied, w.width, w.first)).first)


def _simulated(circuit: Circuit, result: Bits, given: Mapping[int, int], count: int) -> list[int]:
    lanes = Lanes(count)
    return lanes.numbers(
        Evaluation(circuit, lanes, circuit.cone(result, given)[0], given).of(result)
    )


def _guess(circuit: Circuit, result: Bits, cut: list[int], modulus: int) -> Weights:
    alone = {node: 2 << index for index, node in enumerate(cut)}
    base, *results = _simulated(circuit, result, alone, len(cut) + 1)
    weights = {0: base}
    for node, found in zip(cut, results, strict=True):
        doubled = 2 * weights.get(node - 1, 0) * (circuit.owners[node] < node)
        options = (found - base) % modulus, (found - base) % -modulus
        weight = min(options, key=lambda each: (abs(each).bit_count(), abs(each)))
        weights[node] = doubled if (doubled - weight) % modulus == 0 else weight
    return weights


def _seems_right(
    circuit: Circuit, result: Bits, weights: Weights, modulus: int, largest: int
) -> bool:
    random, given, wanted = Random(0), dict[int, int](), [weights[0]] * _TRIALS
    for bits, bound in _limits(circuit, weights):
        values = [random.randint(0, bound) for _ in wanted]
        pairs = zip(bits, transposed(values, len(bits)), strict=True)
        given |= {bit >> 1: lanes for bit, lanes in pairs if bit}
    for node, lanes in given.items():
        wanted = [each + weights[node] * (lanes >> index & 1) for index, each in enumerate(wanted)]
    found = _simulated(circuit, result, given, _TRIALS)
    return all(x <= largest and (x - y) % modulus == 0 for x, y in zip(found, wanted, strict=True))
