"""The dataflow graph of a traced formula."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from curvescope.hdl.base.values import Element

from .towers import Extension

#: A function from field elements to one of them, or to several.
Formula = Callable[..., Element]
#: The suffixes of the two GF(p) halves of a GF(p^2) value.
PARTS = ("re", "im")
ARITHMETIC: dict[str, Formula] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "conjugate": operator.methodcaller("conjugate"),
}
_LEAVES = ("input", "constant", "digit", "element")


@dataclass(frozen=True)
class Source:
    """The line of Python that made a term."""

    function: str
    line: int
    text: str


class Pick:
    """The meaning of one step of a selection: `b` if this bit of the digit is set, else `a`."""

    def __init__(self, bit: int) -> None:
        self.bit, self.__name__ = bit, f"pick{bit}"

    def __call__(self, digit: Element, a: Element, b: Element) -> Element:
        return b if int(digit) >> self.bit & 1 else a


@dataclass(eq=False, repr=False)
class Term:
    """One value of a formula.

    A term over GF(p^2) has two `parts`, which the hardware computes in GF(p) steps whose `owner` it
    is. In a tower, a term has a `field` and `coefficients` in the field below, and owns the steps
    in that field, which own theirs in turn. Its `parts` are its coefficients in GF(p). Any other
    term that is no leaf is itself one hardware operation.
    """

    operator: str
    arguments: tuple[Term, ...] = ()
    #: An input's variable, or one for each value of the digit.
    variables: tuple[str, ...] = ()
    value: int = 0
    parts: tuple[Term, ...] = ()
    owner: Term | None = None
    source: Source | None = None
    #: What a `primitive` computes on field elements.
    meaning: Formula | None = None
    #: What to show for an operation that the compiler has chosen, such as 3 x for 2 x + x.
    stands_for: Term | None = None
    #: The formula's own name for it, if it has one.
    name: str = ""
    #: Its name or else its expression; unique in the graph.
    label: str = ""
    field: Extension | None = None
    coefficients: tuple[Term, ...] = ()

    @property
    def is_number(self) -> bool:
        return all(part.operator == "constant" for part in self.parts or (self,))

    @property
    def is_zero(self) -> bool:
        return self.is_number and not any(part.value for part in self.parts or (self,))

    @property
    def levels(self) -> list[Term]:
        """From the formula's own term, through each that it owns on the way, down to this one."""
        return [*(self.owner.levels if self.owner else []), self]

    @property
    def is_leaf(self) -> bool:
        return self.operator in _LEAVES

    @property
    def operands(self) -> tuple[Term, ...]:
        """The arguments that are read from RAM: all but the digit."""
        return tuple(term for term in self.arguments if term.operator != "digit")

    @property
    def uses_digit(self) -> bool:
        return any(term.operator == "digit" or len(term.variables) > 1 for term in self.arguments)

    @property
    def entries(self) -> tuple[Term, ...]:
        """What a selection chooses from, down to named terms. Any other term has none."""
        if not isinstance(self.meaning, Pick):
            return ()
        return tuple(
            entry for each in self.operands for entry in (not each.name and each.entries) or [each]
        )

    def variable(self, digit: int) -> str:
        """The variable that this input reads while the current digit is `digit`."""
        return self.variables[digit if len(self.variables) > 1 else 0]

    def compute(self, *arguments: Element) -> Element:
        """Apply this term's operator to field elements."""
        return (self.meaning or ARITHMETIC[self.operator])(*arguments)

    def expression(self) -> str:
        """The right-hand side that defines this term, down to named terms."""
        if self.is_leaf:
            return self.label
        if self.stands_for:
            return self.stands_for.expression()
        texts = [term.label or f"({term.expression()})" for term in self.arguments]
        if entries := self.entries:
            between = ", " if len(entries) == 2 else " … "
            return f"select({texts[0]}, {entries[0].label}{between}{entries[-1].label})"
        twice = len(texts) == 2 and self.arguments[0] is self.arguments[1]
        if twice and self.operator in ("add", "mul"):
            return f"2*{texts[0]}" if self.operator == "add" else f"{texts[0]}^2"
        if self.operator in ("add", "sub", "mul"):
            return {"add": " + ", "sub": " - ", "mul": "*"}[self.operator].join(texts)
        return f"{self.operator}({', '.join(texts)})"

    def __repr__(self) -> str:
        return f"{self.label} = {self.expression()}" if self.name else self.label


@dataclass(frozen=True, eq=False)
class Graph:
    """A formula as the compiler sees it. Every tuple lists arguments before their users."""

    #: The formula's own terms, leaves included, in the field that it was written for.
    terms: tuple[Term, ...]
    #: The hardware operations.
    operations: tuple[Term, ...]
    #: The operation that writes each variable.
    outputs: Mapping[str, Term]
    #: In a tower, the terms between the formula's own and the operations.
    inner: tuple[Term, ...] = ()

    @property
    def has_tower(self) -> bool:
        return any(term.field for term in self.terms)

    def __getitem__(self, label: str) -> Term:
        for term in (*self.terms, *self.operations, *self.leaves(), *self.inner):
            if term.label == label:
                return term
        raise KeyError(label)

    def leaves(self) -> list[Term]:
        """The inputs and constants that the operations read."""
        operands = (term for operation in self.operations for term in operation.operands)
        return list(dict.fromkeys(term for term in operands if term.is_leaf))

    def overwrites(self) -> Iterator[tuple[Term, Term]]:
        """Pairs (reader, writer): the reader needs a variable's value from before the writer."""
        for reader in self.operations:
            for variable in dict.fromkeys(v for term in reader.operands for v in term.variables):
                if variable in self.outputs:
                    yield reader, self.outputs[variable]

    def evaluate(
        self, field: Callable[[int], Element], variables: Mapping[str, Element], digit: int = 0
    ) -> dict[Term, Element]:
        """Compute every operation in `field`, from the values that `variables` hold before."""
        values = {
            leaf: variables[leaf.variable(digit)] if leaf.variables else field(leaf.value)
            for leaf in self.leaves()
        }
        for term in self.operations:
            arguments = (digit if a.operator == "digit" else values[a] for a in term.arguments)
            values[term] = term.compute(*arguments)
        return values
