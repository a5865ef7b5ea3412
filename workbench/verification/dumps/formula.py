"""The formula that a dump is compared with: its inputs, its named lines and its results."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from curvescope.hdl.base.design import Field
from curvescope.hdl.microcode import Routine
from curvescope.hdl.microcode.language.graph import Term
from curvescope.hdl.microcode.language.lowering import finish
from curvescope.hdl.microcode.language.trace import Tracer
from curvescope.reference.values import Element, Ring
from curvescope.workbench.runtime import user_code
from curvescope.workbench.runtime.cores import named_core

FormulaLike = str | Routine | Callable[..., Element]
_FIELD_OPERATIONS = {
    "field.add": lambda a, b: a + b,
    "field.sub": lambda a, b: a - b,
    "field.mul": lambda a, b: a * b,
}


@dataclass(frozen=True)
class Formula:
    name: str
    #: Every term, arguments before their users.
    terms: tuple[Term, ...]
    inputs: dict[str, Term]
    results: dict[str, Term]
    #: For an input that the round before has computed, the result that it was.
    carried: dict[str, str]
    quadratic: bool
    #: That of the core which the formula belongs to, if any.
    field: Field | None

    @property
    def lines(self) -> dict[str, Term]:
        """All that the formula computes under a name. A result's name hides a line's."""
        results = self.results.values()
        named = (t for t in self.terms if t.name and not t.is_leaf and t not in results)
        lines = {t.label + "'" * (t.label in self.results): t for t in named} | self.results
        return dict(sorted(lines.items(), key=lambda line: self.terms.index(line[1])))

    def evaluate(self, ring: Ring, inputs: Mapping[str, Element]) -> dict[Term, Element]:
        values: dict[Term, Element] = {}
        for term in self.terms:
            if term.is_leaf:
                values[term] = inputs[term.name] if term.variables else ring(term.value)
            else:
                values[term] = ring(term.compute(*(values[each] for each in term.arguments)))
        return values


def formula_of(given: FormulaLike, writes: Sequence[str], quadratic: bool) -> Formula:
    """Text must be what a person has typed, since it may name code."""
    found: object = given
    name, field = str(given), None
    if not isinstance(given, str):
        name = getattr(given, "name", None) or getattr(given, "__name__", "the formula")
    elif user_code.is_reference(given):
        found, name = user_code.load(given, call=False), user_code.parts(given)[1]
    elif given in _FIELD_OPERATIONS:
        found = _FIELD_OPERATIONS[given]
    else:
        found, field = _routine_of_a_core(given)
    if isinstance(found, Routine):
        if found.graph.has_tower:
            raise ValueError(
                f"{name} works in a tower of fields, which a signal map cannot describe"
            )
        results = list(writes) or [variable or "_" for variable in found.writes]
        return _traced(name, found.formula, results, found.reads, found.quadratic, field)
    if not callable(found):
        raise ValueError(f"{name} is neither a function nor a Routine")
    return _traced(name, found, list(writes) or ["result"], {}, quadratic, field)


def _routine_of_a_core(text: str) -> tuple[Routine, Field]:
    core, _, wanted = text.partition(":")
    machines = named_core(core).design.machines.values()
    known = {name: (r, m.datapath.field) for m in machines for name, r in m.routines.items()}
    if wanted not in known:
        raise ValueError(f"give a routine, as in {core}:NAME; it has {', '.join(known) or 'none'}")
    return known[wanted]


def _traced(
    name: str,
    function: Callable[..., Element],
    writes: Sequence[str],
    reads: Mapping[str, object],
    quadratic: bool,
    field: Field | None,
) -> Formula:
    """Every parameter is a plain input: the dump shows which entry of a table was chosen."""
    tracer = Tracer()
    with user_code.blamed(f"cannot follow {name}"):
        parameters = inspect.signature(function).parameters
        symbols = {each: tracer.input(each, (each,), quadratic) for each in parameters}
        returned = tracer.run(function, symbols)
        terms = list(
            map(tracer.term, returned if isinstance(returned, tuple | list) else [returned])
        )
    if len(terms) != len(writes):
        raise ValueError(f'{name} returns {len(terms)} values: name them, as in writes = "X Y Z"')
    results = {each: term for each, term in zip(writes, terms, strict=True) if each != "_"}
    for variable, term in results.items():
        if not term.name and not term.is_leaf:
            term.name = variable
    graph = finish(tracer, {}, results.values())
    inputs = {term.name: term for term in graph.terms if term.variables}
    sources = {each: reads.get(each, each) for each in inputs}
    carried = {k: v for k, v in sources.items() if isinstance(v, str) and v in results}
    return Formula(name, graph.terms, inputs, results, carried, quadratic, field)
