"""What the Kummer ladder's step claims.

The surface has no group law of its own. The theta relations stand in for it, and that they are the
law of the Jacobian is taken from Gaudry (2007).
"""

from collections.abc import Sequence
from functools import partial

from curvescope.hdl.base.design import Design, Parameters
from curvescope.hdl.base.values import Element
from curvescope.hdl.families.kummer.parameters import KummerParameters
from curvescope.workbench.evidence.proofs.curves import projective
from curvescope.workbench.evidence.proofs.laws import Blackboard, Law, Laws

_SIGNS = ((1, 1, 1, 1), (1, 1, -1, -1), (1, -1, 1, -1), (1, -1, -1, 1))
_FIRST, _SECOND = "x1 y1 z1 t1", "x2 y2 z2 t2"


def _dual(point: Sequence[Element]) -> list[Element]:
    return [sum(sign * x for sign, x in zip(row, point, strict=True)) for row in _SIGNS]


def _quadric(theta: Sequence[Element], point: Sequence[Element]) -> Element:
    """On the surface, its square is a constant times xyzt."""
    (a, b, c, d), (x, y, z, t) = theta, point
    F = (a**2 - b**2 - c**2 + d**2) / (a * d - b * c)
    G = (a**2 - b**2 + c**2 - d**2) / (a * c - b * d)
    H = (a**2 + b**2 - c**2 - d**2) / (a * b - c * d)
    mixed = F * (x * t + y * z) + G * (x * z + y * t) + H * (x * y + z * t)
    return x**2 + y**2 + z**2 + t**2 - mixed


def _surface(theta: Sequence[Element], point: Sequence[Element]) -> Element:
    (a, b, c, d), (x, y, z, t) = theta, point
    return (
        _quadric(theta, point) ** 2 - _quadric(theta, theta) ** 2 / (a * b * c * d) * x * y * z * t
    )


def laws(design: Design, parameters: Parameters | None) -> Laws:
    constants = KummerParameters.load(parameters).theta
    is_fast = any("fast_step" in machine.routines for machine in design.machines.values())
    routine = "fast_step" if is_fast else "step"

    def step(digit: int, board: Blackboard) -> None:
        theta = [board.number(each) for each in constants]
        R0, R1, D = ([board.unknown(f"{name}{tag}") for name in "xyzt"] for tag in "12d")
        board.let("x y z t", D)
        board.run("start")
        board.let(f"{_FIRST} {_SECOND}", R0 + R1)
        board.run(routine, digit=digit)
        P = R1 if digit else R0
        for variables, pair, difference in ((_FIRST, (P, P), theta), (_SECOND, (R0, R1), D)):
            duals = zip(*map(_dual, (*pair, theta)), strict=True)
            sums = zip(_dual([u * v / w for u, v, w in duals]), difference, strict=True)
            board.expect(variables, projective(*(each**2 / less for each, less in sums)))

    def stays(board: Blackboard) -> None:
        theta = [board.number(each) for each in constants]
        P = [1, *map(board.unknown, "yzt")]
        board.assume(_surface(theta, P), "t")
        board.let(f"{_FIRST} {_SECOND} over_x over_y over_z over_t", [*P, *[1] * 8])
        board.run(routine)
        board.let("residue", [_surface(theta, [board[name] for name in _FIRST.split()])])
        board.expect("residue", [0])

    text = "by the theta relations, which are taken for the Jacobian's law"
    stated: dict[str, Law] = {
        f"{routine!r} gives 2 R{d} and R0 + R1 for the digit {d}, {text}": partial(step, d)
        for d in range(2)
    }
    return stated | {"the double of a point of the surface lies on the surface": stays}
