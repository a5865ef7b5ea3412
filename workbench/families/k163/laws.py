"""What the formulas of the Koblitz cores claim."""

from functools import partial

from curvescope.hdl.base.design import Design, Parameters
from curvescope.hdl.families.k163.parameters import KoblitzParameters
from curvescope.workbench.evidence.proofs.curves import Point, Weierstrass, projective
from curvescope.workbench.evidence.proofs.laws import Blackboard, Laws


def _frobenius(P: Point) -> Point:
    return Point(P.curve, P.x**2, P.y**2)


def laws(design: Design, parameters: Parameters | None) -> Laws:
    values = KoblitzParameters.load(parameters)
    curve = Weierstrass(a=0, b=1, a1=1, a2=values.a)
    return _ladder_laws(curve) if "ladder" in design.loops else _pipeline_laws(curve, values.mu)


def _unknowns(board: Blackboard, variables: str) -> None:
    board.let(variables, [board.unknown(name) for name in variables.split()])


def _round(board: Blackboard, *between: str) -> None:
    """One round of the main loop, which takes in any x and y."""
    board.run("next point")
    _unknowns(board, "x y")
    board.run("first slot", *between, "second slot", "last half completed")


def _expect_sum(board: Blackboard, total: Point) -> None:
    """The next round finds the addition of (x, y) to it half done."""
    board.expect("X Y Z", total.lopez_dahab)
    X, Z, x, y = (board[name] for name in "XZxy")
    board.expect("B m2 m3", (X + x * Z, y * Z**2, (X + x * Z) * Z))
    board.expect("Y", [board["m7"] + board["m8"]])


def _pipeline_laws(curve: Weierstrass, mu: int) -> Laws:
    def table(board: Blackboard) -> None:
        P = board.point(curve)
        board.let("x y", P.affine)
        board.run("denominator")
        board.let("inverse", [1 / board["d"]])
        board.run("table")
        image = _frobenius(P) if mu == 1 else -_frobenius(P)
        board.expect("x3 y3", (_frobenius(_frobenius(P)) - P).affine)
        board.expect("x5 y5", (image - P).affine)
        board.expect("x7 y7", (image + P).affine)

    def first_round(board: Blackboard) -> None:
        P = board.point(curve)
        _unknowns(board, "B")
        board.run("a new sum")
        board.let("x y", P.affine)
        _round(board, "in place of m4, in the first round")
        _expect_sum(board, -P)

    def later_round(board: Blackboard) -> None:
        Q, P = board.point(curve), board.point(curve)
        board.let("X Y Z", Q.lopez_dahab)
        board.let("x y", P.affine)
        _unknowns(board, "m8")
        B, Z = board["X"] + P.x * board["Z"], board["Z"]
        board.let("B m2 m3 m7", (B, P.y * Z**2, B * Z, board["Y"] + board["m8"]))
        _round(board)
        _expect_sum(board, Q + P)

    def empty_sum(board: Blackboard) -> None:
        board.let("B x y", [board.unknown(f"old_{name}") for name in "Bxy"])
        board.run("an empty sum")
        _round(board)
        board.expect("Z", [0])

    def affine(board: Blackboard) -> None:
        Q = board.point(curve)
        board.let("X Y Z", Q.lopez_dahab)
        board.let("inverse", [1 / board["Z"]])
        board.run("to_affine")
        board.expect("x y", Q.affine)

    return {
        "'denominator' and 'table' give (tau^2 - 1)P, (mu tau - 1)P and (mu tau + 1)P": table,
        "the main loop's first round gives -P": first_round,
        "each later round gives Q + P": later_round,
        "a sum of no points has Z = 0": empty_sum,
        "'to_affine' gives x and y, from the inverse of Z": affine,
    }


def _ladder_laws(curve: Weierstrass) -> Laws:
    """Between two rounds, the last sum is ((V + T)^2 : E), and the last double (X2 : Z2)."""

    def start(board: Blackboard) -> None:
        _unknowns(board, "x")
        board.run("start", "slot 1")
        board.expect("X1 E", projective(1, 0))
        board.expect("X2 Z2", projective(board["x"], 1))

    def round_(swap: int, board: Blackboard) -> None:
        R0, R1 = board.point(curve), board.point(curve)
        _unknowns(board, "V")
        root = board.unknown("root")
        board.let("T E", (board["V"] + root, root**2 / R1.x))
        board.let("X2 Z2", R0.x_only)
        board.let("x swap", ((R1 - R0).x, swap))
        board.run(*(f"slot {number}" for number in (1, 2, 3, 4, 5, 6, 1)))
        board.expect("X1 E", (R0 + R1).x_only)
        board.expect("X2 Z2", (R1 + R1 if swap else R0 + R0).x_only)

    return {"the ladder starts from infinity and P": start} | {
        f"a round gives R0 + R1 and 2 R{swap} if swap is {swap}": partial(round_, swap)
        for swap in range(2)
    }
