"""What the steps of Miller's loop claim."""

from curvescope.hdl.base.design import Design, Parameters
from curvescope.workbench.evidence.proofs.curves import Edwards, Point, projective
from curvescope.workbench.evidence.proofs.laws import Blackboard, Laws

_CURVE = Edwards(a=1, d=-1)


def _step(board: Blackboard, routine: str) -> None:
    """The conic c0 (1 + y) + c1 xy + c2 x through R and -(R + P) also meets P, or touches at R."""
    R, P, Q = (board.point(_CURVE) for _ in range(3))
    board.let("px py qx qy", (*P.affine, *Q.affine))
    board.run("prepare")
    real, imaginary = board.unknown("f0"), board.unknown("f1")
    board.let("f0 f1", (real, imaginary))
    board.let("X Y Z T", R.extended)
    board.run(routine)
    total: Point = R + P
    if routine == "doubling":
        total, real, imaginary = R + R, real**2 - imaginary**2, 2 * real * imaginary
    board.expect("X Y Z T", total.extended)
    (u0, u1, u2), (v0, v1, v2) = ((1 + S.y, S.x * S.y, S.x) for S in (R, -total))
    c0, c1, c2 = u1 * v2 - u2 * v1, u2 * v0 - u0 * v2, u0 * v1 - u1 * v0
    # At the distorted point (i qx, 1/qy), divided by i.
    g0, g1 = (c1 / Q.y + c2) * Q.x, -c0 * (1 + 1 / Q.y)
    board.expect("f0 f1", projective(real * g0 - imaginary * g1, real * g1 + imaginary * g0))


def laws(design: Design, parameters: Parameters | None) -> Laws:
    conic = "times the conic at Q, up to a factor in GF(p)"
    return {
        f"'doubling' gives 2R, and f^2 {conic}": lambda board: _step(board, "doubling"),
        f"'addition' gives R + P, and f {conic}": lambda board: _step(board, "addition"),
    }
