"""What the panes need to know of a routine, whatever the cycle: its lines and its lanes."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise

from curvescope.hdl.microcode import Schedule
from curvescope.hdl.microcode.language.graph import Term
from curvescope.hdl.microcode.scheduling.datapath import READ_LATENCY
from curvescope.workbench.plots.schedule import lanes


class Sheet:
    """A line is a named term of the formula. Each hardware operation belongs to one line."""

    def __init__(self, schedule: Schedule) -> None:
        self.schedule, graph = schedule, schedule.routine.graph
        #: The formula's parameters. The entries behind a `Select` have no name, and no row.
        self.inputs = [t for t in graph.terms if t.is_leaf and t.name and not t.is_number]
        #: The operations of each line.
        self.lines: dict[Term, list[Term]] = {}
        self.line_of: dict[Term, Term] = {}
        # Copies are named operations of their own, which a GF(p^2) formula's terms leave out.
        for term in (*graph.terms, *(op for op in graph.operations if op.owner is None)):
            if term.name and not term.is_leaf:
                self.lines[term] = []
                self._claim(term, term)
        for root in (term.levels[0] for term in graph.outputs.values()):
            if root.field and root not in self.line_of:  # only a coefficient of it has a name
                self.lines[root] = []
                self._claim(root, root)
        for term in graph.operations:
            if term.levels[0] in self.line_of:
                self.line_of[term] = self.line_of[term.levels[0]]
        for term in reversed(graph.operations):  # a step shared with a dropped term joins its user
            for operand in term.operands:
                if not operand.is_leaf:
                    self.line_of.setdefault(operand, self.line_of[term])
        for term in graph.operations:
            self.lines[self.line_of[term]].append(term)

        #: What each row unfolds into, in a tower: its steps in the field below.
        self.steps: dict[Term, dict[Term, None]] = {}
        self._above: dict[Term, Term] = {}
        for term in graph.operations if graph.has_tower else ():
            for upper, lower in pairwise(dict.fromkeys([self.line_of[term], *term.levels])):
                self._nest(upper, lower)
        pending = list(self.inputs)
        while pending:
            for each in (whole := pending.pop()).coefficients:
                self._nest(whole, each)
                pending.append(each)

        everything = (*self._above, *graph.leaves(), *graph.operations, *graph.terms)
        self.terms = {term.label: term for term in everything}
        self.lanes = lanes(schedule)
        self.critical = schedule.critical_path()

    def _nest(self, upper: Term, lower: Term) -> None:
        if self._above.setdefault(lower, upper) is upper:
            self.steps.setdefault(upper, {})[lower] = None

    def above(self, term: Term) -> list[Term]:
        """The rows that must be unfolded for a term's own row to show, the outermost first."""
        upper = self._above.get(term)
        return [*self.above(upper), upper] if upper else []

    def rows(self, unfolded: Collection[str]) -> list[tuple[Term, int]]:
        """The inputs and the lines, each with its depth, and with its steps if it is unfolded."""

        def rows(terms: Iterable[Term], depth: int) -> Iterator[tuple[Term, int]]:
            for term in terms:
                yield term, depth
                if term.label in unfolded:
                    yield from rows(self.steps.get(term, ()), depth + 1)

        return list(rows([*self.inputs, *self.lines], 0))

    def _claim(self, root: Term, line: Term) -> None:
        pending = [root]
        while pending:
            self.line_of[term := pending.pop()] = line
            unnamed = (a for a in term.arguments if not a.name and not a.is_leaf)
            pending += [argument for argument in unnamed if argument not in self.line_of]

    def operations(self, term: Term) -> list[Term]:
        """The operations behind a line, a term of an extension or one operation."""
        if term in self.lines:
            return self.lines[term]
        return [op for op in self.schedule.slots if term in op.levels]

    def blocked(self, term: Term) -> list[tuple[int, int]]:
        """The spans of cycles in which an operation keeps others from starting on its unit."""
        slot = self.schedule.slots[term]
        first = slot.start + READ_LATENCY
        spans = self.schedule.reservations(term)
        return [(first + offset, first + offset + cycles) for offset, cycles in spans]

    def results(self, term: Term) -> list[str]:
        """The variables that a line's value is left in."""
        outputs = self.schedule.routine.graph.outputs
        if not term.parts:
            return [variable for variable, writer in outputs.items() if writer is term]
        halves = [variable for variable, writer in outputs.items() if writer in term.parts]
        if term.field:
            stems = (half.rsplit(".", len(term.field.tower))[0] for half in halves)
            return list(dict.fromkeys(stems)) if len(halves) == len(term.parts) else []
        return list(dict.fromkeys(half.rpartition(".")[0] for half in halves))
