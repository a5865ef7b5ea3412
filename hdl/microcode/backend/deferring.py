"""Placing the reductions, on units that never reduce by themselves.

A product keeps its whole length, and so does a sum of products. A value is reduced once: where the
formula stores it in a variable, or where it is too large to be multiplied again.
"""

from __future__ import annotations

from collections.abc import Mapping

from curvescope.hdl.base.values import Element
from curvescope.hdl.microcode.language.graph import ARITHMETIC, Graph, Term
from curvescope.hdl.microcode.language.program import Routine
from curvescope.hdl.microcode.language.reduction import is_reduction, same
from curvescope.hdl.microcode.language.rewriting import Rewriter
from curvescope.hdl.microcode.scheduling.datapath import Datapath

#: A product by a number of up to so many bits is made from sums.
_SHORT_BITS = 6


def lazy_name(operator: str, factor: int = 1) -> str:
    """The operation for `factor` a + b or `factor` a - b, or for a b, with no reduction."""
    return f"lazy_{operator}" + f"_{factor}a" * (factor > 1)


def deferred(routine: Routine, datapath: Datapath, requests: Mapping[str, int]) -> Routine:
    """Every variable is below p, but for those that `requests` gives a larger word."""
    graph = _Deferrer(routine.graph, datapath, requests).graph()
    return routine.with_graph(graph) if graph.operations else routine


class _Deferrer:
    def __init__(self, graph: Graph, datapath: Datapath, requests: Mapping[str, int]) -> None:
        self._old, self._datapath, self._requests = graph, datapath, requests
        self._rewriter, self._p = Rewriter(), datapath.field.size
        self._listed = {operation for unit in datapath.units for operation in unit.operations}
        self._largest: dict[Term, int] = {}
        #: Each term that is a power of two times another, with those two.
        self._multiples: dict[Term, tuple[int, Term]] = {}
        self._stored = set(graph.outputs.values())
        # Reducing a factor's coefficients serves all the sums that Karatsuba makes of them.
        products = (t for t in graph.terms if t.operator == "mul")
        self._factors = {
            part
            for term in products
            if not any(each.is_number for each in term.arguments)
            for each in term.arguments
            for part in each.parts or (each,)
        }

    def graph(self) -> Graph:
        graph = self._rewriter.rewrite(self._old, self._rule)
        for term in graph.operations:
            if term.operator == "add" and not term.meaning:  # a copy that the rewriting has needed
                lazy = self._lazy("add", term.arguments[0], term.arguments[1])
                term.operator, term.meaning = lazy.operator, lazy.meaning
                term.stands_for = lazy.stands_for
        return graph

    def _rule(self, old: Term, arguments: tuple[Term, ...]) -> Term:
        if is_reduction(old):
            return self._reduced(arguments[0])
        if old.meaning:
            new = self._fitted(Term(old.operator, arguments, meaning=old.meaning))
        elif old.operator == "mul":
            new = self._product(*arguments)
        else:
            new = self._sum(old.operator, *arguments)
        size = self._bound(new)
        is_too_large = self._datapath.largest_result(lazy_name("mul"), size, size) is None
        if old in self._stored or (old in self._factors and is_too_large):
            return self._reduced(new)
        return new

    def _bound(self, term: Term) -> int:
        if term.operator == "constant":
            return self._datapath.encode(term.value)
        if term.is_leaf:
            return max([self._p - 1, *(self._requests.get(name, 0) for name in term.variables)])
        return self._largest[term]

    def _reduced(self, term: Term) -> Term:
        if self._bound(term) < self._p:
            return term
        return self._fitted(Term("reduce", (term,), meaning=same))

    def _fitted(self, wanted: Term) -> Term:
        """The operation itself, after its largest operands are reduced for as long as it must."""
        operator, arguments = wanted.operator, wanted.arguments
        while True:
            operands = [each for each in arguments if each.operator != "digit"]
            size = self._datapath.largest_result(operator, *map(self._bound, operands))
            largest = max(operands, key=self._bound)
            # Where nothing helps, the check of the bounds names the line.
            if size is not None or operator == "reduce" or self._bound(largest) < self._p:
                break
            smaller = self._reduced(largest)
            arguments = tuple(smaller if each is largest else each for each in arguments)
        term = self._rewriter.operation(
            operator, *arguments, meaning=wanted.meaning, stands_for=wanted.stands_for
        )
        self._largest[term] = self._p - 1 if size is None else size
        return term

    def _lazy(self, operator: str, a: Term, b: Term, factor: int = 1) -> Term:
        def meaning(x: Element, y: Element) -> Element:
            return ARITHMETIC[operator](factor * x, y)

        meaning.__name__ = name = lazy_name(operator, factor)
        scaled = Term("mul", (self._rewriter.constant(factor), a)) if factor > 1 else a
        shown = scaled if factor > 1 and b.is_zero else Term(operator, (scaled, b))
        return Term(name, (a, b), meaning=meaning, stands_for=shown)

    def _product(self, a: Term, b: Term) -> Term:
        for number, other in ((a, b), (b, a)):
            if number.operator == "constant" and 0 < abs(number.value) < 2**_SHORT_BITS:
                total = other
                for bit in f"{abs(number.value):b}"[1:]:
                    total = self._sum("add", total, total)
                    total = self._sum("add", total, other) if bit == "1" else total
                if number.value < 0:
                    return self._sum("sub", self._rewriter.constant(0), total)
                return total
        return self._fitted(self._lazy("mul", a, b))

    def _sum(self, operator: str, a: Term, b: Term) -> Term:
        """An adder that can scale its first operand takes a doubling along."""
        if operator == "add" and b in self._multiples and a not in self._multiples:
            a, b = b, a
        factor, base = self._multiples.get(a, (1, a))
        if operator == "add" and a is b and lazy_name("add", 2 * factor) in self._listed:
            doubled = self._fitted(self._lazy("add", base, self._rewriter.constant(0), 2 * factor))
            self._multiples[doubled] = 2 * factor, base
            return doubled
        if lazy_name(operator, factor) not in self._listed:
            factor, base = 1, a
        return self._fitted(self._lazy(operator, base, b, factor))
