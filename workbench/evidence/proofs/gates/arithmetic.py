"""Deciding whether a circuit with no registers meets a specification."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from random import Random

from ..report import NotProved, Refuted
from .circuit import Bits, Circuit
from .logic import Evaluation, Lanes, transposed
from .rewriting import Remainder, Rewriter, number
from .specification import Specification
from .tails import failing_bits, linear_forms

#: Up to so many inputs are all tried where no other method succeeds.
MOST_CASES = 2**16
_TRIALS = 1000


class Question:
    """Whether `result` meets the specification for all `operands`, which are inputs in range."""

    def __init__(
        self, circuit: Circuit, operands: Sequence[Bits], result: Bits, specification: Specification
    ) -> None:
        self.circuit, self.operands, self.result = circuit, operands, result
        self.specification = specification

    def decide(self, outline: Callable[[], str] | None = None) -> str:
        """Name the method that proves it, or raise `Refuted` or `NotProved`."""
        specification = self.specification
        self._try(list(self._trials()))  # a failing proof takes far longer than these
        try:
            return (outline or self._prove)()
        except NotProved as error:
            if specification.cases <= MOST_CASES:
                self._try(list(product(*(range(each + 1) for each in specification.operands))))
                return "trying every input"
            if isinstance(error, Remainder):
                self._try([self._operands_of(error.nodes)])
            raise

    def _prove(self) -> str:
        circuit, result, specification = self.circuit, self.result, self.specification
        field, largest = specification.field, specification.largest
        wanted = list(specification.terms(self.operands))
        if field.binary:
            if circuit.largest(result) > largest:
                raise NotProved("the result may have bits beyond the field's")
            Rewriter(circuit, None).require_zero([*number(result), *wanted])
            return "rewriting over GF(2^m)"
        if specification.is_linear:
            return self._prove_linear(wanted)
        missing = [(monomial, -weight) for monomial, weight in wanted]
        if circuit.largest(result) <= largest:
            Rewriter(circuit, field.modulus).require_zero([*number(result), *missing])
            return "rewriting with bounds"
        error = NotProved("its last steps were not shown to reduce a sum fully")
        for weights in linear_forms(circuit, result, field.modulus, largest):
            found = [((node,) * bool(node), weight) for node, weight in weights.items()]
            try:
                Rewriter(circuit, field.modulus).require_zero([*found, *missing])
                return "rewriting with bounds, and a decision diagram for the last steps"
            except NotProved as reason:
                error = reason
        raise error

    def _prove_linear(self, terms: list[tuple[tuple[int, ...], int]]) -> str:
        modulus = self.specification.field.modulus
        weights = {0: 0} | {bit >> 1: 0 for bits in self.operands for bit in bits}
        for monomial, weight in terms:
            weights[monomial[0] if monomial else 0] += weight
        failing = failing_bits(
            self.circuit, self.result, weights, modulus, self.specification.largest
        )
        if failing is not None:
            raise Remainder(tuple(failing))
        return "a decision diagram"

    def _operands_of(self, nodes: Sequence[int]) -> list[int]:
        return [
            sum((bit >> 1 in nodes) << i for i, bit in enumerate(each)) for each in self.operands
        ]

    def _trials(self) -> Iterator[Sequence[int]]:
        """Edges, and numbers with long runs of equal bits, along which carries travel."""
        bounds, random = self.specification.operands, Random(0)
        yield from product(*((0, 1, 2, each // 2, each - 1, each) for each in bounds))

        def runs(largest: int) -> int:
            ends = (random.randint(0, largest.bit_length()) for _ in range(random.randint(1, 6)))
            value = random.choice([0, 0, 0, random.randint(0, largest)])
            for end in ends:
                value ^= 2**end - 1
            return value % (largest + 1)

        yield from ([runs(each) for each in bounds] for _ in range(_TRIALS))

    def _try(self, cases: list[Sequence[int]]) -> None:
        bounds = self.specification.operands
        cases = [
            case for case in cases if all(0 <= x <= y for x, y in zip(case, bounds, strict=True))
        ]
        lanes, given = Lanes(len(cases)), dict[int, int]()
        for index, bits in enumerate(self.operands):
            values = transposed([case[index] for case in cases], len(bits))
            given |= zip((bit >> 1 for bit in bits), values, strict=True)
        order = self.circuit.cone(self.result)[0]
        results = lanes.numbers(Evaluation(self.circuit, lanes, order, given).of(self.result))
        for case, result in zip(cases, results, strict=True):
            if not self.specification.allows(case, result):
                inputs = ", ".join(
                    f"{name} = {value:#x}" for name, value in zip("ab", case, strict=False)
                )
                right = self.specification.value(case)
                raise Refuted(f"for {inputs} it gives {result:#x}, and not {right:#x}")
