"""Exercises that check themselves."""

from collections.abc import Callable
from typing import Any


class NotYet(AssertionError):
    """A wrong answer. A notebook shows its message alone, since the traceback teaches nothing."""

    def _render_traceback_(self) -> list[str]:
        return [f"✗ Not yet. {self}"]


def check(answer: Any, expected: Any, hint: str | Callable[[Any], str]) -> None:
    """Say whether `answer` is right. An answer that is still `...` is passed over.

    `expected` is the right value, or a function that judges the answer. `hint` says where to look
    for the mistake, and may be a function of the answer.
    """
    parts = answer if isinstance(answer, tuple | list) else [answer]
    if any(part is Ellipsis for part in parts):
        print("Not answered yet: replace the ... above, and run both cells again.")
        return
    try:
        right = expected(answer) if _is_function(expected) else answer == expected
    except (ArithmeticError, LookupError, TypeError, ValueError, AttributeError) as error:
        general = "" if _is_function(hint) else f" {hint}"
        raise NotYet(f"Trying your answer failed: {error}.{general}") from None
    if not right:
        raise NotYet(hint if isinstance(hint, str) else hint(answer))
    print("✓ Correct.")


def _is_function(value: Any) -> bool:
    # Sage's polynomials and matrices can be called too, and they are values.
    return hasattr(value, "__code__")
