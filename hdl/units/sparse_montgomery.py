"""Montgomery's multiplication for p = 2^j r - 1 with a sparse r, where reducing takes only sums."""

from amaranth import Const, Module

from curvescope.hdl.base.design import Field
from curvescope.hdl.base.integers import integer
from curvescope.hdl.base.logic import wire
from curvescope.hdl.microcode.scheduling.unit import Contract, Unit, UnitPorts

from .barrett import signed_terms
from .columns import Addend, column_total, columns, cut, layers, spread
from .hybrid_adder import WORD
from .mixed_array import MixedArray
from .wide_adder import SETTLING, reduced_sum

#: A fold adds a copy for each signed power of two in p + 1, all in one cycle.
MOST_TERMS = 8
#: Each fold is a stage as wide as the product.
MOST_FOLDS = 16
#: The tiles of so many bits of a digit are still summed in one short cycle.
WIDEST_DIGIT = 181
_LEAST_USUAL_INTERVAL = 3


class SparseMontgomeryMultiplier(Unit):
    """Gives a b / R modulo p = 2^j r - 1, with R = 2^(n + 1) for n bits of p.

    As p + 1 is 1 modulo p, the product's lowest bits q may be replaced by q (p + 1). That clears up
    to j bits, and costs one shifted copy of q for each signed power of two in r. Such a fold needs
    no quotient, so q keeps its carries unresolved, and the fold takes one cycle.

    `b` and the result are below p, and `a` is any number of n bits. The latency is the `interval`,
    one cycle for each of the `folds`, and 4. By default the interval is 3, and beyond 543 bits it
    grows so that the clock stays the same.
    """

    def __init__(self, p: int, *, interval: int | None = None) -> None:
        self.p = integer("p", p, 3)
        self.bits = self.p.bit_length()
        self.terms = signed_terms(self.p + 1)
        j = self.terms[-1][1]
        if j < 2 or len(self.terms) > MOST_TERMS:
            raise ValueError(
                f"p + 1 must be a multiple of 4, and a sum of at most {MOST_TERMS} signed powers "
                "of two"
            )
        self._word = j // -(-j // WORD) if j > WORD else WORD
        #: The bits that each fold clears.
        self.folds = self._plan(j)
        if len(self.folds) > MOST_FOLDS:
            raise ValueError(
                f"p + 1 has only {j} factors of two for its {self.bits} bits, so the reduction "
                f"would take {len(self.folds)} folds; the most is {MOST_FOLDS}"
            )
        if interval is None:
            interval = max(_LEAST_USUAL_INTERVAL, -(-self.bits // WIDEST_DIGIT))
        self.array = MixedArray(self.bits, integer("interval", interval, 1, max(3, self.bits)))
        self.factor = 2 ** sum(self.folds)
        self.contract = Contract(Field(self.p), converts=True)
        latency = self.array.latency + len(self.folds) + SETTLING
        super().__init__("multiplier", ["mul"], latency=latency, interval=self.array.interval)

    def _plan(self, j: int) -> list[int]:
        """The last fold takes whole columns, or part of one, so no carry lies near its top.

        All folds together then add less than 4/3 R times p, which leaves the result below 2p.
        """
        most, total = j // self._word * self._word or j, self.bits + 1
        between, rest = divmod(total - most - 1, most)
        last = min(most, (rest // self._word + 1) * self._word)
        return [total - between * most - last, *[most] * between, last]

    def model(self, operation: str, a: int, b: int, digit: int) -> int:
        return a * b * pow(self.factor, -1, self.p) % self.p

    def build(self, m: Module, io: UnitPorts) -> None:
        addends = self.array.build(m, io.start, io.a, io.b)
        width = sum(self.folds) + self.bits + 1
        for index, step in enumerate(self.folds):
            width -= step
            addends = self._folded(m, addends, step, width, f"fold{index}")
        (words, _), *carries = addends
        (carried,) = layers(carries) or [Const(0)]
        m.d.comb += io.result.eq(reduced_sum(m, words, carried, self.p))

    def _folded(
        self, m: Module, addends: list[Addend], step: int, width: int, name: str
    ) -> list[Addend]:
        """Their sum divided by 2^step modulo p, one cycle later. It wraps around at 2^width."""
        parts, constant = cut(addends, step), 0
        for sign, exponent in self.terms:
            for value, at in cut(addends, 0, step):
                parts.append(Addend(value if sign > 0 else ~value, at + exponent - step))
                if sign < 0:  # -v is ~v less a constant
                    constant -= parts[-1].largest
        parts.append(Addend(Const(constant % 2**width, width), 0))
        totals = [
            column_total(m, column, f"{name}_{index}")
            for index, column in enumerate(
                columns(cut(parts, 0, width), self._word, -(-width // self._word))
            )
        ]
        (words, _), *carries = cut(spread(totals, self._word), 0, width)
        return [Addend(wire(m, words, name), 0), *carries]
