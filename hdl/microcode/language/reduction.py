"""The reduction that a formula asks for, and that the compiler may leave out."""

from curvescope.hdl.base.values import Element

from .graph import Term
from .trace import primitive


def same(a: Element) -> Element:
    """The same element, stored below p. Some unit must list the operation "reduce".

    A machine that follows bounds leaves it out where the word is below p already.

    Args:
        a: A value in a formula.

    Returns:
        That value.

    Examples:
        >>> from curvescope.hdl.microcode import Routine, reduce
        >>> Routine(lambda x: reduce(x + x), "y", name="double")
        double: 2 operations
          y = reduce((2*x))
    """
    return a


same.__name__ = same.__qualname__ = "reduce"
reduce = primitive(same)


def is_reduction(term: Term) -> bool:
    """A primitive of the user's may have the same name, and another meaning."""
    return term.meaning is same
