"""What the routines of the 25519 cores claim."""

from functools import partial

from curvescope.hdl.base.design import Design, Parameters
from curvescope.hdl.families.curve25519.parameters import Curve25519Parameters
from curvescope.hdl.families.curve25519.recoders import MINUS, PLUS
from curvescope.workbench.evidence.proofs.curves import Edwards, Weierstrass
from curvescope.workbench.evidence.proofs.ladders import ladder_laws
from curvescope.workbench.evidence.proofs.laws import Blackboard, Laws


def laws(design: Design, parameters: Parameters | None) -> Laws:
    values = Curve25519Parameters.load(parameters)
    if design.commands[0].operation != "ed25519":
        # An identity in x alone holds on the twist too.
        montgomery = Weierstrass(a=1, b=0, a2=values.A)
        return ladder_laws("loop", lambda board: montgomery, ("X2 Z2", "X3 Z3", "u"))
    curve = Edwards(-1, values.d)
    is_signed = any("negate" in machine.routines for machine in design.machines.values())

    def doubling(board: Blackboard) -> None:
        R = board.point(curve)
        board.let("X Y Z", R.projective)
        board.run("double")
        board.expect("X Y Z", (R + R).projective)

    def addition(digit: int, board: Blackboard) -> None:
        R, P = board.point(curve), board.point(curve)
        board.let("X Y Z", R.projective)
        board.let("x y", P.affine)
        board.run(*["negate"] * is_signed, "add", digit=digit)
        board.expect("X Y Z", (R - P if digit == MINUS else R + P).projective)

    subtraction = {"'add' gives R - P for a negative digit": partial(addition, MINUS)}
    stated: Laws = {"'double' gives 2R": doubling, "'add' gives R + P": partial(addition, PLUS)}
    return {**stated, **(subtraction if is_signed else {})}
