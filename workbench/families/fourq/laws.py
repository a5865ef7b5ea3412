"""What the routines of the FourQ cores claim. The endomorphisms claim nothing."""

from functools import partial

from curvescope.hdl.base.design import Design, Parameters
from curvescope.hdl.base.values import Element
from curvescope.hdl.families.fourq.parameters import FourQParameters
from curvescope.hdl.families.fourq.program import TABLE_SIZE
from curvescope.workbench.evidence.proofs.curves import (
    Edwards,
    Point,
    Scaled,
    Weierstrass,
    projective,
)
from curvescope.workbench.evidence.proofs.ladders import ladder_laws
from curvescope.workbench.evidence.proofs.laws import Blackboard, Law, Laws


def _variables(index: int) -> str:
    return " ".join(f"{name}{index}" for name in "SDWUV")


def _entry(P: Point, d: Element) -> Scaled:
    return projective(P.x + P.y, P.y - P.x, 2, 2 * d * P.x * P.y, -2 * d * P.x * P.y)


def laws(design: Design, parameters: Parameters | None) -> Laws:
    pair = FourQParameters.load(parameters).coefficients["d"]
    routines = {name for machine in design.machines.values() for name in machine.routines}

    def points(board: Blackboard, count: int) -> tuple[Element, ...]:
        d = board.number(pair)
        return d, *(board.point(Edwards(-1, d)) for _ in range(count))

    def montgomery(board: Blackboard) -> Weierstrass:
        d = board.number(pair)
        return Weierstrass(a=1, b=0, a2=2 * (1 - d) / (1 + d))

    def doubling(board: Blackboard) -> None:
        _, P = points(board, 1)
        board.let("X Y Z", P.projective)
        board.run("double")
        board.expect("X Y Z T", (P + P).extended)

    def first_entry(board: Blackboard) -> None:
        d, P = points(board, 1)
        board.let("X Y Z T", P.extended)
        board.run("entry 0")
        board.expect(_variables(0), _entry(P, d))

    def later_entries(board: Blackboard) -> None:
        d, P, Q = points(board, 2)
        for index in range(1, TABLE_SIZE):
            bit = index.bit_length() - 1
            prefix = ["phi", "psi", "psiphi"][bit]
            board.forget()
            board.let(" ".join(f"{prefix}_{name}" for name in "XYZT"), P.extended)
            board.let(_variables(index - 2**bit), _entry(Q, d))
            board.run(f"entry {index}")
            board.expect(_variables(index), _entry(P + Q, d))

    def with_entry(routine: str, digits: range, doubles: bool, board: Blackboard) -> None:
        d, R, Q = points(board, 2)
        for digit in digits:
            board.forget()
            board.let("X Y Z", R.projective)
            board.let(_variables(digit % TABLE_SIZE), _entry(Q, d))
            board.run(routine, digit=digit)
            addend = Q if digit >= TABLE_SIZE else -Q
            board.expect("X Y Z", (R + R + addend if doubles else addend).projective)

    if "entry 0" not in routines:
        return ladder_laws("loop", montgomery, ("X2 Z2", "X3 Z3", "u"))
    digits, plus = range(2 * TABLE_SIZE), range(TABLE_SIZE, TABLE_SIZE + 1)
    stated: dict[str, Law] = {
        "'entry 0' gives P as an entry": first_entry,
        "'entry 1' to 'entry 7' each add a point to an earlier entry": later_entries,
        "'first digit' gives the digit's entry": partial(with_entry, "first digit", digits, False),
        "'loop' gives 2R plus the digit's entry": partial(with_entry, "loop", digits, True),
        "'double' gives 2P": doubling,
    }
    if "double, add P" in routines:
        stated["'double, add P' gives 2R + P"] = partial(with_entry, "double, add P", plus, True)
    return stated
