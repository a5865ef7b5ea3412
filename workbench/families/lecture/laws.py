"""What the lecture core's routines claim."""

from functools import partial

from curvescope.hdl.base.design import Design, Parameters
from curvescope.hdl.families.lecture.core import checked
from curvescope.workbench.evidence.proofs.curves import Weierstrass
from curvescope.workbench.evidence.proofs.laws import Blackboard, Laws


def laws(design: Design, parameters: Parameters | None) -> Laws:
    values = checked(parameters)
    curve = Weierstrass(values["a"], values["b"])

    def doubling(routine: str, result: str, board: Blackboard) -> None:
        P = board.point(curve)
        board.let("X Y Z", P.jacobian)
        board.run(routine)
        board.expect(result, (P + P).jacobian)

    def addition(board: Blackboard) -> None:
        P, Q = board.point(curve), board.point(curve)
        board.let("X Y Z", P.jacobian)
        board.let("Xq Yq Zq", Q.jacobian)
        board.run("compare", "add")
        board.expect("Xq Yq Zq", (P + Q).jacobian)

    def affine(board: Blackboard) -> None:
        Q = board.point(curve)
        board.let("Xq Yq Zq", Q.jacobian)
        board.let("inverse", [1 / board["Zq"]])
        board.run("affine")
        board.expect("x y", Q.affine)

    return {
        "'double' gives 2P": partial(doubling, "double", "X Y Z"),
        "'add_equal' gives 2P": partial(doubling, "add_equal", "Xq Yq Zq"),
        "'compare' and 'add' give P + Q": addition,
        "'affine' gives x and y, from the inverse of Z": affine,
    }
