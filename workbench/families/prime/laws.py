"""What the prime cores' routines claim."""

from functools import partial

from curvescope.hdl.base.design import Design, Parameters
from curvescope.hdl.base.values import Element
from curvescope.hdl.families.prime.cores import INSTANCES
from curvescope.hdl.families.prime.parameters import PrimeParameters
from curvescope.workbench.evidence.proofs.curves import Weierstrass, projective
from curvescope.workbench.evidence.proofs.ladders import ladder_laws
from curvescope.workbench.evidence.proofs.laws import Blackboard, Laws


def _scaled(board: Blackboard, x: Element) -> Element:
    return board["scale"] * x


def laws(design: Design, parameters: Parameters | None) -> Laws:
    operation = design.commands[0].operation
    values = PrimeParameters.load(parameters, operation if operation in INSTANCES else None)
    curve = Weierstrass(values.a, values.b)

    def check(board: Blackboard) -> None:
        x, y = board.unknown("x"), board.unknown("y")
        board.let("x y", (x, y))
        board.run("curve equation")
        board.expect("Z", [-curve.equation(x, y)])

    def recovery(digit: int, board: Blackboard) -> None:
        P, R = board.point(curve), board.point(curve)
        board.let("x y", P.affine)
        for variables, point in zip(("X0 Z0", "X1 Z1"), [R, R + P][:: 1 - 2 * digit], strict=True):
            board.let(variables, projective(_scaled(board, point.x), 1))
        board.run("last swap", "recover y", digit=digit)
        board.let("inverse", [1 / board["Z"]])
        board.run("affine")
        board.expect("x y", R.affine)

    ending = "'last swap', 'recover y' and 'affine' give R from x(R) and x(R + P), for the digit"
    return {
        "'curve equation' is the curve's": check,
        **ladder_laws("step", lambda board: curve, ("X0 Z0", "X1 Z1", "u"), _scaled),
        **{f"{ending} {digit}": partial(recovery, digit) for digit in range(2)},
    }
