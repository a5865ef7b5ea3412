"""One multiplier for any prime, on as many DSP blocks as it is given."""

from functools import reduce
from operator import or_

from amaranth import Cat, Const, Module, Mux, Signal, Value

from curvescope.hdl.base.design import Field
from curvescope.hdl.base.integers import brief, flag, integer
from curvescope.hdl.base.logic import padded, wire
from curvescope.hdl.base.parameter_checks import entries
from curvescope.hdl.base.pipeline import delay, follow, stage
from curvescope.hdl.microcode.scheduling.unit import Contract, Timing, Unit, UnitPorts

from .barrett import Barrett, BarrettReducer
from .columns import Addend, column_total, columns, even_word, layers, spread
from .folding import Fold, NoSpecialForm, residues
from .hybrid_adder import WORD, hybrid_sum
from .tile_array import DEPTH, Grid, TileArray, grids
from .wide_adder import SETTLING, reduced_sum

REDUCTIONS = ("special", "barrett", "montgomery")
#: The most that one DSP48 multiplies, unsigned. An ECP5 needs two blocks and an adder for it.
WIDE_TILE = (24, 17)
#: One block on either chip.
NARROW_TILE = (18, 17)
MOST_BITS = 2048
_USUAL_DSPS = 32
#: Barrett's reducer is chosen if p and its reciprocal have at most this many signed powers of two.
_SPARSE = 24


class TiledMultiplier(Unit):
    """Multiplies modulo any odd p, as fast as a given number of DSP blocks allows.

    An array of tiles multiplies all of `a` by one digit of `b` in each cycle. More blocks make the
    digit wider, up to four rows of tiles, and the interval is the number of digits. Operands and
    result are below p. The product is reduced in the first of these ways that suits p:

    - "special", for 2^n less a few signed powers of two, such as the NIST primes. Sums fold the top
      half onto the bottom half. The latency is the interval and 7 or 8.
    - "barrett", for another sparse prime. The quotient is estimated with sums of shifted copies.
    - "montgomery", for all others. Two more arrays find the multiple of p that clears the bottom
      half, so it needs three times the blocks. The latency is the interval and 14. Values are
      stored in Montgomery form, and a `Machine` converts them by itself.

    The attributes `reduction` and `dsps` say what was chosen, and how many blocks it uses.

    Args:
        p: The modulus, an odd number from 3 to 2^2048.
        dsps: The most blocks to use. The default is 32, or the fewest possible if that is more.
        reduction: One of the three names, to overrule the choice.
        tile: The bits of the two factors that one block takes. The default fills a 7-series DSP48,
            and (18, 17) also fits one block of an ECP5.
        short_constants: Give a product by a constant of one digit an interval of 1, and a latency
            that is shorter by as much. It costs a multiplexer as wide as the product. Montgomery's
            reduction needs every digit, and ignores this.
        lut_corner: Where it saves a block, build one corner of the array from LUTs: at most 8 by 8
            bits, and one tile in ten. Montgomery's reduction ignores this too.

    Raises:
        ValueError: If p is even, the blocks are too few for one row of tiles, or "special" is asked
            of a prime with no special form.

    Examples:
        >>> from curvescope.hdl.units.tiled_multiplier import TiledMultiplier
        >>> p256 = 2**256 - 2**224 + 2**192 + 2**96 - 1
        >>> unit = TiledMultiplier(p256, dsps=32)
        >>> unit.reduction, unit.dsps, unit.interval
        ('special', 32, 6)
        >>> TiledMultiplier(p256, dsps=32, reduction="montgomery").interval
        16
    """

    def __init__(
        self,
        p: int,
        *,
        dsps: int | None = None,
        reduction: str | None = None,
        tile: tuple[int, int] = WIDE_TILE,
        short_constants: bool = False,
        lut_corner: bool = False,
    ) -> None:
        self.p = integer("p", p, 3, 2**MOST_BITS)
        if self.p % 2 == 0:
            raise ValueError("p must be odd")
        if reduction not in (None, *REDUCTIONS):
            raise ValueError(
                f"the reduction must be {', '.join(REDUCTIONS)}, not {brief(reduction)}"
            )
        self.bits = self.p.bit_length()
        across, down = (integer("a tile's side", side, 4, 64) for side in entries("tile", tile, 2))
        self._tile, self._budget = (
            (across, down),
            None if dsps is None else integer("dsps", dsps, 1),
        )
        self._wants_short = flag("short_constants", short_constants)
        self._wants_corner = flag("lut_corner", lut_corner)
        try:
            latency = self._plan(reduction or "special")
        except NoSpecialForm:
            if reduction:
                raise
            barrett = Barrett(self.p)
            is_sparse = len(barrett.mu_terms) + len(barrett.p_terms) <= _SPARSE
            latency = self._plan("barrett" if is_sparse else "montgomery")
        self.contract = Contract(Field(self.p), converts=self.reduction == "montgomery")
        if self.short_bits:
            self.timings = {"scale": Timing(latency - self.grid.digits + 1)}
        operations = ["mul", *self.timings]
        super().__init__("multiplier", operations, latency=latency, interval=self.grid.digits)

    def _plan(self, reduction: str) -> int:
        """Choose the grid for this reduction, and give the latency."""
        self.reduction = reduction
        if reduction == "special":
            residues(self.p)  # a prime with none must not be told how few blocks it would need
        corner = self._wants_corner and reduction != "montgomery"
        layouts = grids(self.bits, self._tile, lut_corner=corner)
        cost = {grid: self._blocks(grid) for grid in layouts}
        fewest = min(cost.values())
        budget = self._budget or max(_USUAL_DSPS, fewest)
        if budget < fewest:
            raise ValueError(f"this multiplier needs at least {fewest} DSP blocks, not {budget}")
        affordable = (grid for grid in cost if cost[grid] <= budget)
        self.grid = grid = min(affordable, key=lambda grid: (grid.digits, cost[grid]))
        self.dsps, multiplied = cost[grid], grid.digits + DEPTH
        shortens = self._wants_short and reduction != "montgomery" and grid.digits > 1
        self.short_bits = grid.digit if shortens else 0
        if reduction == "montgomery":
            self.factor = 2 ** (grid.digit * grid.digits)
            return multiplied + 2 * (DEPTH + 1) + 1 + SETTLING
        if reduction == "barrett":
            return multiplied + 2 + Barrett(self.p).latency
        array = TileArray(grid, self.bits)
        array._MustUse__silence = True  # only the widths of its outputs are wanted here
        return multiplied + Fold(self._product(array, self._retired(), Signal()), self.p).latency

    def _blocks(self, grid: Grid) -> int:
        if self.reduction != "montgomery":
            return grid.tiles(self.bits)
        return 2 * grid.tiles(self.bits) + grid.tiles(grid.digit * grid.digits - grid.limb)

    def model(self, operation: str, a: int, b: int, digit: int) -> int:
        return a * b * pow(self.factor, -1, self.p) % self.p

    def build(self, m: Module, io: UnitPorts) -> None:
        m.submodules.array = array = TileArray(self.grid, self.bits)
        left = Signal(self.bits, name="left", reset_less=True)
        right = Signal(self.bits, name="right", reset_less=True)
        with m.If(io.start):
            m.d.sync += left.eq(io.a)
        m.d.sync += right.eq(Mux(io.start, io.b, right[self.grid.digit :]))
        age = follow(m, io.start, self.latency, "age")
        m.d.comb += [array.left.eq(left), array.digit.eq(right), array.first.eq(age[1])]
        if self.reduction == "montgomery":
            m.d.comb += io.result.eq(self._montgomery(m, array, age))
            return
        retired = self._retired()
        m.d.sync += retired.eq(Cat(retired, array.low)[self.grid.digit :])
        short: Value = Const(0)
        if self.short_bits:
            short = delay(m, io.start & io.doing("scale"), 1 + DEPTH, "short")
        product = self._product(array, retired, short)
        if self.short_bits:  # the fold takes many pieces of each
            product = [Addend(wire(m, v, f"part{i}"), at) for i, (v, at) in enumerate(product)]
        if self.reduction == "special":
            m.d.comb += io.result.eq(Fold(product, self.p).build(m))
            return
        words, carries = (padded(layer, 2 * self.bits) for layer in _two_layers(product))
        m.submodules.reducer = reducer = BarrettReducer(Barrett(self.p))
        m.d.comb += reducer.x.eq(stage(m, hybrid_sum(m, words, carries, "whole"), "product"))
        m.d.comb += io.result.eq(reducer.remainder)

    def _retired(self) -> Signal:
        """For the product's low digits, but the last, which is still in the array."""
        return Signal(self.grid.digit * (self.grid.digits - 1), name="retired", reset_less=True)

    def _product(self, array: TileArray, retired: Value, short: Value) -> list[Addend]:
        """Its words, and then their carries. A `short` product has retired no digit."""
        (words, _), *carries = spread(array.totals, self.grid.digit)
        moved = [Addend(value, shift + len(retired)) for value, shift in carries]
        if not self.short_bits:
            return [Addend(Cat(retired, words), 0), *moved]
        return [
            Addend(Mux(short, words, Cat(retired, words)), 0),
            *(Addend(Mux(short, 0, value), shift) for value, shift in moved),
            *(Addend(Mux(short, value, 0), shift) for value, shift in carries),
        ]

    def _montgomery(self, m: Module, array: TileArray, age: list[Value]) -> Value:
        """(t + q p) / R for the product t. Each array takes the digits of the one before."""
        grid, R, lag = self.grid, self.factor, DEPTH + 1
        inverse = -pow(self.p, -1, R) % R
        m.submodules.quotient = quotient = TileArray(
            grid, R.bit_length() - 1, constant=inverse, truncated=True
        )
        m.submodules.multiple = multiple = TileArray(grid, self.bits, constant=self.p, adds=True)
        low = stage(m, array.low, "low")
        m.d.comb += [
            quotient.digit.eq(low),
            quotient.first.eq(age[1 + lag]),
            multiple.digit.eq(stage(m, quotient.low, "q")),
            multiple.first.eq(age[1 + 2 * lag]),
            multiple.extra.eq(delay(m, low, lag + 1, "low")),
        ]
        # The top half of t waits for the other arrays. A register holds it for one interval.
        addends, done = multiple.high(), grid.digits + DEPTH
        for index, (value, shift) in enumerate(array.high()):
            for waited in range(0, 2 * lag, grid.digits):
                held = Signal(len(value), name=f"high{index}_{waited}", reset_less=True)
                with m.If(age[done + waited]):
                    m.d.sync += held.eq(value)
                value = held
            addends.append(Addend(value, shift))
        word, count = even_word(self.bits, WORD)
        totals = [
            column_total(m, column, f"sum{index}")
            for index, column in enumerate(columns(addends, word, count))
        ]
        return reduced_sum(m, *_two_layers(spread(totals, word)), self.p)


def _two_layers(addends: list[Addend]) -> tuple[Value, Value]:
    """Words and their carries, as two numbers."""
    (words, _), *carries = addends
    # Carries that share a place belong to a short product and to a long one, never both at once.
    return words, reduce(or_, layers(carries) or [Const(0)])
