"""What sets `fourq-fast` apart: its datapath, and the steps into which it expands GF(p^2)."""

from functools import cache

from curvescope.hdl.microcode import Datapath, Routine, Stop
from curvescope.hdl.microcode.language.lowering import trace
from curvescope.hdl.microcode.language.program import Block, flatten, substituted
from curvescope.hdl.units.mersenne import MersenneAdder
from curvescope.hdl.units.mersenne_array import QUADRATIC_STEPS, MersenneArray
from curvescope.hdl.units.tiled_multiplier import TiledMultiplier
from curvescope.hdl.units.wide_adder import WideAdder

from .parameters import FourQParameters
from .program import scalar_multiplication


def fast_field_unit(parameters: FourQParameters) -> tuple[Datapath, Block]:
    """The datapath, and the paper's program in the operations that suit it."""
    p, bits = parameters.p, parameters.field_bits
    program = scalar_multiplication(*parameters.shape, latency_bound=True)
    if p != 2**bits - 1 or bits not in MersenneArray.BITS:
        # Both units end in a carry chain, so a result is forwarded only from a register.
        units = [TiledMultiplier(p), WideAdder(p)]
        return Datapath(p, units, forwarding=True, forwarding_saves=1), program
    datapath = Datapath(p, [MersenneArray(bits), MersenneAdder(bits)], forwarding=True)
    return datapath, substituted(flatten(program), _in_fewer_operations)


@cache  # a routine that runs twice must stay one routine
def _in_fewer_operations(step: Routine | Stop) -> Routine | Stop:
    if isinstance(step, Stop) or not step.quadratic:
        return step
    return step.with_graph(trace(step.formula, step.reads, step.writes, True, QUADRATIC_STEPS))
