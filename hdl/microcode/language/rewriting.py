"""A graph made again from other operations, which give the same elements.

The new terms keep the names and lines of the old, so the scope and lock-step still speak of the
formula as it was written.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from .graph import Formula, Graph, Term
from .lowering import finish
from .trace import Tracer


class Rewriter:
    """Makes the new terms for one old operation after another."""

    def __init__(self) -> None:
        self.tracer = Tracer()
        self._old = Term("input")
        self._known: dict[tuple[object, ...], Term] = {}
        self._new: dict[Term, Term] = {}

    def constant(self, value: int) -> Term:
        return self.tracer.term(value)

    def stored(self, variable: str) -> Term:
        """A read of a variable that is no parameter of the formula."""
        return self._add(("input", variable), Term("input", variables=(variable,)))

    def operation(
        self,
        operator: str,
        *arguments: Term,
        meaning: Formula | None = None,
        stands_for: Term | None = None,
    ) -> Term:
        old = self._old
        term = Term(operator, arguments, source=old.source, meaning=meaning, stands_for=stands_for)
        term.owner = old.owner and self._new[old.owner]
        if term.owner and term.owner.field:
            term.name = {"mul": "m", "reduce": "r"}.get(operator.removeprefix("lazy_"), "s")
        return self._add((operator, *arguments), term)

    def unchanged(self, old: Term, arguments: tuple[Term, ...]) -> Term:
        """`old` on its new arguments."""
        shown = old.stands_for and self._shown(old.stands_for)
        term = replace(old, arguments=arguments, label="", stands_for=shown)
        term.owner = old.owner and self._new[old.owner]
        self.tracer.terms.append(term)
        self._known.setdefault((old.operator, *arguments), term)
        return term

    def _shown(self, term: Term) -> Term:
        return replace(term, arguments=tuple(self._new.get(a, a) for a in term.arguments))

    def _add(self, key: tuple[object, ...], term: Term) -> Term:
        if key not in self._known:
            self._known[key] = term
            self.tracer.terms.append(term)
        return self._known[key]

    def _leaf(self, old: Term) -> Term:
        if old.operator == "constant":
            return self.constant(old.value)
        self.tracer.terms.append(replace(old, label=""))
        return self.tracer.terms[-1]

    def rewrite(self, graph: Graph, rule: Rule) -> Graph:
        """Apply `rule` to each operation and its new arguments. None keeps the operation."""
        new = self._new
        owners = [term.owner for term in graph.operations if term.owner]
        pairs = [term for term in (*graph.terms, *graph.inner) if term.parts]
        for term in (*graph.terms, *graph.inner):
            if term.parts:
                self.tracer.terms.append(new.setdefault(term, replace(term, label="")))
            elif term.is_leaf:
                new[term] = self._leaf(term)
        for term in owners:
            new.setdefault(term, term)  # a dropped term may own a step that another shares
        for term in graph.leaves():
            if term not in new:
                new[term] = self._leaf(term)

        for term in graph.operations:
            self._old, arguments = term, tuple(new[each] for each in term.arguments)
            made = new[term] = rule(term, arguments) or self.unchanged(term, arguments)
            if not (made.name or made.is_leaf or (made.owner and not term.owner)):
                made.name = term.name

        def renewed(terms: tuple[Term, ...]) -> tuple[Term, ...]:
            """A part that is never computed has had no rule."""
            for each in terms:
                if each not in new:
                    new[each] = replace(each, label="", owner=each.owner and new.get(each.owner))
            return tuple(new[each] for each in terms)

        for term in pairs:
            made = new[term]
            made.arguments, made.parts = renewed(term.arguments), renewed(term.parts)
            made.coefficients, made.owner = (
                renewed(term.coefficients),
                term.owner and new[term.owner],
            )
        outputs = {variable: new[term] for variable, term in graph.outputs.items()}
        roots = list(renewed(graph.terms)) if pairs else None
        rewritten = finish(self.tracer, outputs, roots)
        if not graph.has_tower:
            return rewritten
        # Whole elements were copied ahead of the steps in GF(p) that stand between them.
        order = dict.fromkeys([*(roots or ()), *rewritten.terms])
        return replace(rewritten, terms=tuple(filter(set(rewritten.terms).__contains__, order)))


Rule = Callable[[Term, tuple[Term, ...]], Term | None]
