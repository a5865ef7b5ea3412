"""What the formulas of the Koblitz pipeline claim."""

from math import prod

from curvescope.hdl.base.design import Design, Parameters
from curvescope.hdl.families.k163 import formulas
from curvescope.hdl.families.k163.parameters import KoblitzParameters
from curvescope.workbench.evidence.proofs.curves import Point, Weierstrass
from curvescope.workbench.evidence.proofs.laws import Blackboard, Laws


def _frobenius(P: Point) -> Point:
    return Point(P.curve, P.x**2, P.y**2)


def laws(design: Design, parameters: Parameters | None) -> Laws:
    values = KoblitzParameters.load(parameters)
    curve = Weierstrass(a=0, b=1, a1=1, a2=values.a)
    if not any("table" in machine.routines for machine in design.machines.values()):
        return {}

    def table(board: Blackboard) -> None:
        P = board.point(curve)
        board.let("x y", P.affine)
        board.run("denominator")
        board.let("inverse", [1 / board["d"]])
        board.run("table")
        image = _frobenius(P) if values.mu == 1 else -_frobenius(P)
        board.expect("x3 y3", (_frobenius(_frobenius(P)) - P).affine)
        board.expect("x5 y5", (image - P).affine)
        board.expect("x7 y7", (image + P).affine)

    def round_(board: Blackboard) -> None:
        """A round finds B, m2 and m3 of the addition of P, and leaves those of the next point's."""
        Q, P = board.point(curve), board.point(curve)
        x, y = board.unknown("x"), board.unknown("y")
        board.let("X Y Z", Q.lopez_dahab)
        X, Y, Z, m8 = board["X"], board["Y"], board["Z"], board.unknown("m8")
        B = X + P.x * Z
        _, first = formulas.first_slot(P.y * Z**2, B * Z, Y + m8, m8, B, x, P.x, values.a)
        A, Z = first["m6"][0], first["m1"][1]
        m1, m4, m5, m6 = map(prod, first.values())
        X, second = formulas.second_slot(m1, m4, m5, m6, A, Z, y, P.x, P.y)
        made = {name: prod(pair) for name, pair in second.items()}
        board.let("X Y Z", (X, made["m7"] + made["m8"], Z))
        board.expect("X Y Z", (Q + P).lopez_dahab)
        board.let("B m2 m3", (second["m3"][0], made["m2"], made["m3"]))
        board.expect("B m2 m3", (X + x * Z, y * Z**2, (X + x * Z) * Z))

    def affine(board: Blackboard) -> None:
        Q = board.point(curve)
        board.let("X Y Z", Q.lopez_dahab)
        board.let("inverse", [1 / board["Z"]])
        board.run("to_affine")
        board.expect("x y", Q.affine)

    return {
        "'denominator' and 'table' give (tau^2 - 1)P, (mu tau - 1)P and (mu tau + 1)P": table,
        "the two slots of the main loop give Q + P": round_,
        "'to_affine' gives x and y, from the inverse of Z": affine,
    }
