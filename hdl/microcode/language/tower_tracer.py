"""Tracing a formula over extension fields. Each term owns the steps that it takes a level down."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from . import tower_rules
from .graph import ARITHMETIC, Formula, Source, Term
from .towers import Extension
from .trace import Symbol, Tracer


class TowerTracer(Tracer):
    """Numbers are folded and signs absorbed, so a product by a non-residue is a few sums."""

    def typed_input(self, name: str, variables: tuple[str, ...], field: Extension | None) -> Term:
        term = Term("input" if variables else "digit", variables=variables, name=name)
        if field and variables:
            below = [tuple(f"{each}.{i}" for each in variables) for i in range(field.degree)]
            self._fill(term, field, [self.typed_input("", each, field.over) for each in below])
        return self._add(term)

    def element(self, field: Extension | None, numbers: Sequence[int], name: str = "") -> Term:
        """The constant with these coefficients in GF(p)."""
        if field is None or not any(numbers[1:]):
            return self.term(numbers[0])
        if (key := ("element", field.shape, *numbers)) not in self._known:
            step = len(field.non_residue)
            below = [
                self.element(field.over, numbers[i:][:step]) for i in range(0, field.size, step)
            ]
            name = field.generator if numbers == field.root else name or "xi"
            self._known[key] = self._add(self._fill(Term("element", name=name), field, below))
        return self._known[key]

    def parts(self, term: Term, field: Extension | None) -> tuple[Term, ...]:
        """A term's coefficients in GF(p), as an element of `field`."""
        own, size = term.parts or (term,), field.size if field else 1
        return own + (self.term(0),) * (size - len(own))

    def _fill(self, term: Term, field: Extension, coefficients: Iterable[Term]) -> Term:
        term.field, term.coefficients = field, tuple(coefficients)
        term.parts = tuple(p for each in term.coefficients for p in self.parts(each, field.over))
        return term

    def _look_around(self) -> Source | None:
        """A rule's own local names are not wanted."""
        return self._owner.source if self._owner else super()._look_around()

    def _add(self, term: Term) -> Term:
        if term.owner:
            term.name = "m" if term.operator == "mul" else "s"
        return super()._add(term)

    def _simplify(
        self,
        operator: str,
        arguments: tuple[Term, ...],
        source: Source | None,
        meaning: Formula | None,
    ) -> Term:
        def made(operator: str, *arguments: Term) -> Term:
            return self._simplify(operator, arguments, source, None)

        if meaning is None and not any(each.field for each in arguments):
            a, b = arguments
            if a.operator == b.operator == "constant":
                return self.term(ARITHMETIC[operator](a.value, b.value))
            if operator != "mul" and (negated := _negated(b)):
                return made("sub" if operator == "add" else "add", a, negated)
            if operator == "add" and (negated := _negated(a)):
                return made("sub", b, negated)
            for number, other in ((a, b), (b, a)) if operator == "mul" else ():
                if number.operator == "constant" and number.value < 0:
                    return made("sub", self.term(0), made("mul", self.term(-number.value), other))
        return super()._simplify(operator, arguments, source, meaning)

    def _expand(self, term: Term) -> tuple[Term, ...]:
        field, outer = _common_field(term), self._owner
        self._owner = term
        try:
            return self._fill(term, field, [each.term for each in self._rule(term, field)]).parts
        finally:
            self._owner = outer

    def _coefficients(self, term: Term, field: Extension) -> list[Symbol]:
        own: Sequence[Term] = [term, *[self.term(0)] * (field.degree - 1)]
        if term.field and term.field.size == field.size:
            own = term.coefficients
        elif term.operator == "digit":
            own = [term] * field.degree
        return [Symbol(self, each) for each in own]

    def _non_residue(self, field: Extension) -> Symbol:
        return Symbol(self, self.element(field.over, field.non_residue))

    def _rule(self, term: Term, field: Extension) -> Sequence[Symbol]:
        sides = [self._coefficients(each, field) for each in term.arguments]
        a, b = sides[0], sides[-1]
        if term.meaning or term.operator in ("add", "sub"):
            rows = zip(*sides, strict=True)
            return [self.apply(term.operator, *row, meaning=term.meaning) for row in rows]
        if term.operator == "conjugate":
            if field.degree != 2:
                raise TypeError("only an element of a quadratic extension has a conjugate")
            return [a[0], -a[1]]
        if any(len(each.parts) < field.size for each in term.arguments):
            field = field.replace(product="schoolbook")  # one factor only scales the other
        if term.arguments[0] is not term.arguments[1]:
            return tower_rules.product(field, a, b, self._non_residue(field))
        if not (field.cyclotomic and (cubic := field.over)):
            return tower_rules.square(field, a, self._non_residue(field))
        halves = [self._coefficients(each.term, cubic) for each in a]
        by_power = [halves[i % 2][i // 2] for i in range(6)]
        squares = tower_rules.cyclotomic_square(by_power, self._non_residue(cubic))
        return [self._joined(cubic, [each.term for each in squares[i::2]]) for i in (0, 1)]

    def _joined(self, field: Extension, coefficients: list[Term]) -> Symbol:
        term = Term("join", tuple(coefficients), owner=self._owner, source=self._look_around())
        return Symbol(self, self._add(self._fill(term, field, coefficients)))


def _negated(term: Term) -> Term | None:
    is_negation = term.operator == "sub" and not term.meaning and term.arguments[0].is_zero
    return term.arguments[1] if is_negation else None


def _common_field(term: Term) -> Extension:
    """The largest argument's. Only products and conjugates stay in the cyclotomic subgroup."""
    fields = [each.field for each in term.arguments if each.field]
    field = max(fields, key=lambda each: each.size)
    for other in fields:
        if other.shape != field.shape[: len(other.shape)]:
            raise TypeError(f"{other} does not lie in the tower of {field}")
    stays = term.operator in ("mul", "conjugate") and not term.meaning
    if field.cyclotomic and not (
        stays and all(a.field and a.field.cyclotomic for a in term.arguments)
    ):
        return field.replace(cyclotomic=False)
    return field
