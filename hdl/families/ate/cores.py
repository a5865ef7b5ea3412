"""One generator for the pairing core on any BN or BLS12 curve."""

from collections.abc import Mapping, Sequence

from curvescope.hdl.base.design import Command, Design, Parameters
from curvescope.hdl.microcode import Machine
from curvescope.hdl.microcode.language.program import Block
from curvescope.hdl.units.residue_reducer import deferring_datapath

from .data import STORES
from .parameters import AteParameters
from .program import Program

#: The fields of a request, and the variables that they go to.
POINTS = {"px": "px", "py": "py", "qx0": "Qx.0", "qx1": "Qx.1", "qy0": "Qy.0", "qy1": "Qy.1"}
RESULT = [f"e{index}" for index in range(12)]
_FORWARDING = (("adder", "adder"),)


def machine(
    program: Program,
    body: Block,
    commands: Sequence[Command],
    places: Mapping[str, str],
    dsps: int | None,
) -> Machine:
    """By default there are 32 DSP blocks for each 128 bits of p."""
    curve = program.curve
    budget = 32 * -(-curve.p.bit_length() // 128) if dsps is None else dsps
    return Machine(
        deferring_datapath(curve.p, budget, forwarding=_FORWARDING),
        body,
        commands,
        constants=curve.constants(),
        places=POINTS | dict(zip(RESULT, program.Fp12.parts("f"), strict=True)) | dict(places),
        solved=STORES[curve.family].schedules(),
    )


def pairing_core(
    family: str,
    name: str,
    parameters: Parameters | None = None,
    *,
    dsps: int | None = None,
    product: str = "karatsuba",
) -> Design:
    """`dsps` is the most DSP48 blocks to use. `product` may also be "schoolbook"."""
    program = Program(AteParameters.load(family, parameters, name), product)
    bits = program.curve.p.bit_length()
    command = Command(name, dict.fromkeys(POINTS, bits), dict.fromkeys(RESULT, bits))
    return machine(program, program.pairing(), [command], {}, dsps).design(name)
