"""Reduction modulo any p by a table of residues, and the three units that defer it."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value

from curvescope.hdl.base.integers import integer
from curvescope.hdl.base.pipeline import follow, stage
from curvescope.hdl.microcode.scheduling.datapath import Datapath
from curvescope.hdl.microcode.scheduling.unit import Unit, UnitPorts

from .columns import Addend, column_total, columns, even_word, layers, spread
from .tiled_multiplier import MOST_BITS, WIDE_TILE
from .unreduced import IntegerAdder, IntegerMultiplier, Rows, signed_contract, signed_number
from .wide_adder import SETTLING, reduced_sum

#: The longest carry chain, and the bits of an address that one LUT takes.
_CHAIN, _TABLE_BITS = 48, 6
#: A factor may be 8p, as after three levels of Karatsuba. A stored word may be 2^19 p^2.
_FACTOR_BITS, _WORD_BITS = 3, 20
#: A factor of up to 64p spares some reductions, where the tiles have room for it.
_AMPLE_FACTOR_BITS = 6
_MOST_ROWS, _MOST_SPARE = 4, 2


class ResidueReducer(Unit):
    """Reduces any signed word of `bits` bits to a number below p.

    Each digit of the word's top half is multiplied by the residue of its power of two, and added to
    the bottom half. That leaves a few bits too many, whose residues come from small tables. So
    there is no quotient to wait for, and no Montgomery form. The interval is `rows.steps`, and the
    latency 6 more.
    """

    def __init__(self, p: int, bits: int, rows: Rows) -> None:
        self.p, self.bits, self.rows, self.contract = p, bits, rows, signed_contract(p, bits)
        self.dsps = rows.tiles(p.bit_length())
        super().__init__(
            "reducer", ["reduce"], latency=rows.steps + 4 + SETTLING, interval=rows.steps
        )

    def largest_result(self, operation: str, a: int, b: int) -> int | None:
        return None if a >> self.bits - 1 else self.p - 1

    def model(self, operation: str, a: int, b: int, digit: int) -> int:
        return signed_number(a, self.bits) % self.p

    def build(self, m: Module, io: UnitPorts) -> None:
        p, n = self.p, self.p.bit_length()
        word, count = even_word(n, _CHAIN)
        # With its sign flipped, the word is a power of two too large. The first table mends that.
        totals = self._folded(m, io, Cat(io.a[:-1], ~io.a[-1]), word, count)
        top_at = n - word * (count - 1)
        excess, rest = totals[-1][top_at:], spread([*totals[:-1], totals[-1][:top_at]], word)
        for low in range(0, len(excess), _TABLE_BITS):
            digit, offset = excess[low : low + _TABLE_BITS], 0 if low else -(2 ** (self.bits - 1))
            residues = [((k << n + low) + offset) % p for k in range(2 ** len(digit))]
            rest.append(Addend(_table(m, residues, digit, n, f"residue{low}"), 0))
        totals = [column_total(m, c, f"near{i}") for i, c in enumerate(columns(rest, word, count))]

        # The top bits alone give the quotient, or one less.
        known = max(0, n - 2)
        leading = totals[-1][known - word * (count - 1) :]
        multiples = [-((k << known) // p) * p % 2 ** (n + 1) for k in range(2 ** len(leading))]
        rest = [*spread(totals, word), Addend(_table(m, multiples, leading, n + 1, "multiple"), 0)]
        totals = [column_total(m, c, f"last{i}") for i, c in enumerate(columns(rest, word, count))]
        (words, _), *carries = spread(totals, word)
        m.d.comb += io.result.eq(reduced_sum(m, words, (layers(carries) or [Const(0)])[0], p))

    def _folded(self, m: Module, io: UnitPorts, x: Value, word: int, count: int) -> list[Value]:
        """The columns of a number with the residue of `x`, after `steps` + 2 cycles."""
        n, rows = self.p.bit_length(), self.rows
        age = follow(m, io.start, 2, "age")
        high = Signal(rows.digit * rows.steps, name="high", reset_less=True)
        m.d.sync += high.eq(Mux(io.start, x[n:], high[rows.digit :]))
        low = stage(m, stage(m, x[:n], "taken"), "low")
        following = Signal(range(rows.steps + 1), name="following", reset_less=True)
        step = Mux(io.start, 0, following)
        m.d.sync += following.eq(step + 1)

        addends = []
        for row in range(rows.rows):
            powers = (n + rows.digit * each + rows.piece * row for each in range(rows.steps))
            residues = [pow(2, power, self.p) for power in powers]
            residue = stage(m, _table(m, residues, step, n, f"table{row}"), f"power{row}")
            piece = high[rows.piece * row :][: rows.piece]
            for at in range(0, n, rows.limb):
                tile = stage(
                    m, residue[at : at + rows.limb] * piece, f"tile{row}_{at // rows.limb}"
                )
                addends.append(Addend(tile, at))
        totals: list[Value] = []
        for index, column in enumerate(columns(addends, word, count)):
            largest = 2**word + rows.steps * sum(each.largest for each in column)
            total = Signal(largest.bit_length(), name=f"total{index}", reset_less=True)
            before = Mux(age[2], low[word * index :][:word], total)
            m.d.sync += total.eq(sum(layers(column), before))
            totals.append(total)
        return totals


def _table(m: Module, entries: Sequence[int], index: Value, bits: int, name: str) -> Value:
    value = Signal(bits, name=name)
    m.d.comb += value.eq(Array(Const(each, bits) for each in entries)[index])
    return value


class _Plan(NamedTuple):
    multiplier: Rows
    factor_bits: int
    reducer: Rows


def deferring_datapath(p: int, dsps: int = 64, **options: object) -> Datapath:
    """Make a datapath for any odd p on which a sum of products is reduced once.

    Its multiplier and its adder work on signed integers of twice the length of p, and a third unit
    reduces. A `Machine` on it places the reductions by itself. The DSP blocks are shared between
    the multiplier and the reducer for about three products to a reduction, as in a tower.

    Args:
        p: The modulus, an odd number from 3 to 2^2048.
        dsps: The most DSP48 blocks to use.
        **options: Further arguments of `Datapath`, such as `forwarding`.

    Returns:
        The datapath, with the units `multiplier`, `adder` and `reducer`.

    Raises:
        ValueError: If p is even, or the blocks are too few for one row of tiles in each unit.

    Examples:
        >>> from curvescope.hdl.base.design import Command
        >>> from curvescope.hdl.microcode import Machine, Routine
        >>> from curvescope.hdl.units.residue_reducer import deferring_datapath
        >>> dot = Routine(lambda a, b, c, d: a * b - c * d, "e", name="dot")
        >>> command = Command("toy", dict.fromkeys("abcd", 7), {"e": 7})
        >>> Machine(deferring_datapath(101), dot, [command]).routines["dot"]
        dot: 4 operations
          e = reduce(((a*b) - (c*d)))
    """
    p, budget = integer("p", p, 3, 2**MOST_BITS), integer("dsps", dsps, 1)
    if p % 2 == 0:
        raise ValueError("p must be odd")
    n = p.bit_length()
    bits = 2 * n + _WORD_BITS
    plans = {
        plan: plan.multiplier.tiles(plan.factor_bits) + plan.reducer.tiles(n)
        for plan in _plans(n, bits)
    }
    if budget < (fewest := min(plans.values())):
        raise ValueError(f"these units need at least {fewest} DSP blocks, not {budget}")

    def cost(plan: _Plan) -> tuple[int, ...]:
        cycles = 3 * plan.multiplier.steps + plan.reducer.steps
        return cycles, plans[plan], -plan.factor_bits, plan.multiplier.spare

    best = min((plan for plan in plans if plans[plan] <= budget), key=cost)
    units = [
        IntegerMultiplier(p, bits, best.factor_bits, best.multiplier),
        IntegerAdder(p, bits),
        ResidueReducer(p, bits, best.reducer),
    ]
    return Datapath(p, units, bits=bits).replace(**options)


def _plans(n: int, bits: int) -> Iterator[_Plan]:
    def layouts(length: int, most_spare: int) -> Iterator[Rows]:
        sides = (WIDE_TILE, WIDE_TILE[::-1])
        for (limb, piece), rows in product(sides, range(1, _MOST_ROWS + 1)):
            # Less than a tenth of a digit is multiplied in LUTs.
            for spare in range(min(most_spare, rows * piece // 10) + 1):
                if rows * piece <= _MOST_ROWS * min(WIDE_TILE):
                    yield Rows(limb, piece, rows, -(-length // (rows * piece + spare)), spare)

    for size in range(n + _FACTOR_BITS, n + _AMPLE_FACTOR_BITS + 1):
        for multiplier, reducer in product(layouts(size, _MOST_SPARE), layouts(bits - n, 0)):
            yield _Plan(multiplier, size, reducer)
