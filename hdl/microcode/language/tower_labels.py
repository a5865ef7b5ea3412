"""Labels in a tower. The steps of c are c.m1, c.s1 and so on, and its coefficients c.0 and c.1."""

from collections import Counter
from collections.abc import Callable

from .graph import Graph, Term


def label_tower(
    graph: Graph, assign: Callable[[Term, str], None], own_label: Callable[[Term], str]
) -> None:
    """A step is m for a product, s for a sum and r for a reduction."""
    steps: Counter[tuple[Term, str]] = Counter()
    working = {each for operation in graph.operations for each in operation.levels}

    def label(term: Term) -> str:
        if term.label:
            return term.label
        if term.owner is None:
            for argument in () if term.name else term.arguments:
                label(argument)
            assign(term, own_label(term))
        else:
            owner = label(term.owner)
            if not term.label:  # else it is a coefficient of its owner
                kind = term.name if term in working else "t"
                steps[term.owner, kind] += 1
                assign(term, f"{owner}.{kind}{steps[term.owner, kind]}")
        coefficients(term)
        return term.label

    def coefficients(term: Term) -> None:
        for index, each in enumerate(term.coefficients):
            # A value that the formula has named, or has computed elsewhere, keeps its own label.
            if not each.label and (each.is_leaf or each.levels[0] is term.levels[0]):
                assign(each, f"{term.label}.{index}")
                coefficients(each)

    for term in (*graph.terms, *graph.inner, *graph.leaves(), *graph.operations):
        label(term)
