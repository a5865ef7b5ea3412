"""The law of a ladder's step on x alone, which several families state."""

from collections.abc import Callable
from functools import partial

from curvescope.hdl.base.values import Element

from .curves import Weierstrass, projective
from .laws import Blackboard, Laws


def ladder_laws(
    routine: str,
    curve: Callable[[Blackboard], Weierstrass],
    variables: tuple[str, str, str],
    coordinate: Callable[[Blackboard, Element], Element] = lambda board, x: x,
) -> Laws:
    """`variables` hold (X : Z) of R0 and of R1, and their difference's `coordinate`."""
    first, second, difference = variables

    def step(digit: int, board: Blackboard) -> None:
        on = curve(board)
        R0, R1 = board.point(on), board.point(on)
        board.let(first, projective(coordinate(board, R0.x), 1))
        board.let(second, projective(coordinate(board, R1.x), 1))
        board.let(difference, [coordinate(board, (R1 - R0).x)])
        board.run(routine, digit=digit)
        board.expect(first, projective(coordinate(board, (R1 + R1 if digit else R0 + R0).x), 1))
        board.expect(second, projective(coordinate(board, (R0 + R1).x), 1))

    return {
        f"{routine!r} gives 2 R{digit} and R0 + R1 for the digit {digit}": partial(step, digit)
        for digit in range(2)
    }
