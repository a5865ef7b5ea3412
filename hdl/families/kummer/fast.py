"""The core `kummer-fast`: the same ladder, on arithmetic that is cut to the surface's numbers."""

from functools import cache

from curvescope.hdl.base.design import Command, Design, Parameters
from curvescope.hdl.base.integers import flag, integer
from curvescope.hdl.microcode import DIGIT, Datapath, Machine, Phase, Repeat, Routine, ScalarBits
from curvescope.hdl.microcode.language.program import Block
from curvescope.hdl.units.tiled_multiplier import WIDE_TILE, TiledMultiplier
from curvescope.hdl.units.wide_adder import WideAdder

from . import formulas
from .data import STORE
from .parameters import KummerParameters

FAST = "kummer-fast"
#: As many as the talk's multiplier has.
BUDGET = 11


def build_fast(
    parameters: Parameters | None = None,
    *,
    dsps: int | None = None,
    tile: tuple[int, int] = WIDE_TILE,
    short_constants: bool = True,
    shared_products: bool = True,
    forwarding: bool = True,
    solved: bool = True,
    scalar_bits: int = 256,
) -> Design:
    """Each switch takes back one change to the talk's design. docs/cores/kummer.md lists them."""
    surface = KummerParameters.load(parameters)
    p, steps = surface.p, integer("scalar_bits", scalar_bits, 1, 256)
    # Montgomery's reduction needs three arrays, and the budget does not hold a row of each.
    if dsps is None and TiledMultiplier(p).reduction != "montgomery":
        dsps = BUDGET
    multiplier = TiledMultiplier(
        p, dsps=dsps, tile=tile, short_constants=short_constants, lut_corner=True
    )
    # Both units end in a carry chain, so a result is forwarded only from the register behind it.
    datapath = Datapath(
        p, [multiplier, WideAdder(p)], forwarding=flag("forwarding", forwarding), forwarding_saves=1
    )
    point = dict.fromkeys("xyzt", p.bit_length())
    machine = Machine(
        datapath,
        _ladder(steps, flag("shared_products", shared_products)),
        [Command("kummer", {"k": steps} | point, point)],
        constants=surface.short_constants(),
        recoder=ScalarBits(steps, changes=True),
        solved=STORE.schedules() if flag("solved", solved) else {},
    )
    return machine.design(FAST)


@cache
def _ladder(steps: int, shares: bool) -> list[Block]:
    pair, bit = "x1 y1 z1 t1 x2 y2 z2 t2", {"bit": DIGIT}
    formula = formulas.sharing_step if shares else formulas.step
    step = Routine(formula, pair, name="step", reads=bit, consumes_digit=True, overlap=True)
    start = Routine(formulas.reducing_start, f"{pair} over_x over_y over_z over_t", name="start")
    return [
        Phase("setup", start),
        Phase("ladder", Repeat(steps, step)),
        Phase("last swap", Routine(formulas.finish, "x y z t", reads=bit)),
    ]
