"""The pairing coprocessors, generated from a parameter set."""

from curvescope.hdl.base.design import Command, Design, Parameters
from curvescope.hdl.microcode import Datapath, Machine
from curvescope.hdl.units.barrett import BarrettMultiplier
from curvescope.hdl.units.hybrid_adder import HybridAdder
from curvescope.hdl.units.sparse_montgomery import SparseMontgomeryMultiplier

from .data import STORE
from .parameters import TateParameters
from .program import pairing

ADDERS = ("hybrid", "ripple")


def coprocessor(
    name: str,
    parameters: Parameters | None = None,
    *,
    multipliers: int = 4,
    tiling: str = "36x36",
    adder: str = "hybrid",
) -> Design:
    """`multipliers` of n x 36 bits, or of n x 24 with the tiling "17x24", share one reducer."""
    if adder not in ADDERS:
        raise ValueError(f"the adder must be {' or '.join(ADDERS)}, not {adder!r}")
    constants = TateParameters.load(parameters, name)
    p = constants.p
    units = [
        BarrettMultiplier(p, count=multipliers, tiling=tiling),
        HybridAdder(p, ripple=adder == "ripple"),
    ]
    return _machine(name, constants, Datapath(p, units)).design(name)


def fast_coprocessor(
    operation: str, parameters: Parameters | None = None, *, interval: int | None = None
) -> Design:
    """The same program on one wide multiplier of a short latency, with forwarding.

    A product starts every `interval` cycles; by default 3, for up to 543 bits.
    """
    constants = TateParameters.load(parameters, operation)
    p = constants.p
    units = [SparseMontgomeryMultiplier(p, interval=interval), HybridAdder(p)]
    datapath = Datapath(p, units, forwarding=True)
    return _machine(operation, constants, datapath).design(f"{operation}-fast")


def _machine(operation: str, constants: TateParameters, datapath: Datapath) -> Machine:
    inputs = dict.fromkeys(["px", "py", "qx", "qy"], datapath.bits)
    command = Command(operation, inputs, dict.fromkeys(["re", "im"], datapath.bits))
    return Machine(
        datapath, pairing(constants), [command], solved=STORE.schedules(), scheduler="modulo"
    )
