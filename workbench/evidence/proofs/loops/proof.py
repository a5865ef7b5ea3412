"""The second link, for a loop that has no ROM."""

from functools import partial

from curvescope.hdl.base.pins import Netlist
from curvescope.hdl.base.wired import Loop

from ..report import Finding, attempt
from .counterexample import refute
from .induction import Doubt, Induction
from .wiring import Wiring

ASSUMED = (
    "A wired loop starts from its power-up values and one reset. Whoever offers it an item keeps "
    "that on offer, with the same flags, until it is taken.",
    "The gateware around a wired loop offers it the right items, and passes its results on.",
)


def wiring_finding(loop: Loop, netlist: Netlist) -> Finding:
    """It takes for granted that the loop's multipliers multiply, which the third link proves."""
    statement = f"the gates of {loop.path or 'the loop'} compute its formulas, and lose no value"
    return attempt("rom", statement, partial(_prove, loop, netlist))


def _prove(loop: Loop, netlist: Netlist) -> str:
    wiring = Wiring(loop, netlist)
    try:
        states = Induction(wiring).prove()
    except Doubt as doubt:
        refute(wiring, doubt.moves)
        raise
    return f"by induction, for any items and stalls; states of its control: {states:,}"
