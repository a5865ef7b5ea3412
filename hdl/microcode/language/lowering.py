"""From traced terms to a `Graph`: bind the results, drop dead terms, and label the rest."""

from __future__ import annotations

import inspect
from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from .graph import PARTS, Formula, Graph, Term
from .selection import Select, select
from .tower_labels import label_tower
from .tower_tracer import TowerTracer
from .towers import Extension
from .trace import Lookup, Symbol, Tracer


def trace(
    formula: Formula,
    reads: Mapping[str, str | Lookup | Select],
    writes: tuple[str | None, ...],
    quadratic: bool,
    steps: Mapping[str, Formula] | None = None,
    types: Mapping[str, Extension] | None = None,
) -> Graph:
    """Trace `formula`. A parameter reads the variable of its own name unless `reads` binds it."""
    parameters = inspect.signature(formula).parameters
    if unknown := reads.keys() - parameters.keys():
        raise ValueError(f"{formula.__name__} has no parameter {', '.join(sorted(unknown))}")
    types = types or {}
    tracer = TowerTracer() if types else Tracer(steps)
    generators = {each.generator: each for field in types.values() for each in field.tower}

    def read(name: str, variables: tuple[str, ...]) -> Symbol:
        if not isinstance(tracer, TowerTracer):
            return tracer.input(name, variables, quadratic)
        if len(fields := {types.get(each) for each in variables} or {None}) > 1:
            raise ValueError(f"the entries of {name} must have one type")
        return Symbol(tracer, tracer.typed_input(name, variables, fields.pop()))

    symbols = {}
    for name in parameters:
        place = reads.get(name, name)
        if isinstance(tracer, TowerTracer) and name in generators.keys() - {*reads, *types}:
            symbols[name] = Symbol(tracer, tracer.element(generators[name], generators[name].root))
        elif not isinstance(place, Select):
            symbols[name] = read(name, place.variables if isinstance(place, Lookup) else (place,))
    for name, place in reads.items():
        if isinstance(place, Select):
            symbols[name] = _selected(tracer, name, place, read)
    returned = tracer.run(formula, symbols)
    results = list(returned) if isinstance(returned, tuple | list) else [returned]
    if len(results) != len(writes):
        raise ValueError(
            f"{formula.__name__} returns {len(results)} values, but `writes` names {len(writes)}"
        )

    roots = []
    outputs: dict[str, Term] = {}
    for variable, result in zip(writes, results, strict=True):
        if variable is None:
            continue
        term = tracer.term(result)
        roots.append(term)
        if not term.name and not term.is_leaf:
            term.name = variable
        if isinstance(tracer, TowerTracer):
            outputs |= _stored(tracer, variable, term, types.get(variable))
            continue
        names = [f"{variable}.{part}" for part in PARTS] if quadratic else [variable]
        outputs.update(zip(names, tracer.halves(term) if quadratic else [term], strict=True))
    return finish(tracer, outputs, roots if quadratic or types else None)


def _stored(
    tracer: TowerTracer, variable: str, term: Term, field: Extension | None
) -> dict[str, Term]:
    if term.field and term.field.shape != (field.shape if field else ())[: len(term.field.shape)]:
        raise ValueError(f"{variable} is given a value in {term.field}: give it that type")
    names = field.parts(variable) if field else [variable]
    return dict(zip(names, tracer.parts(term, field), strict=True))


def finish(tracer: Tracer, outputs: dict[str, Term], roots: Iterable[Term] | None) -> Graph:
    """The graph that writes `outputs`. In an extension, `roots` are the whole results."""
    _add_copies(tracer, outputs)
    needed = _ancestors(outputs.values(), lambda term: term.arguments)
    shown = needed if roots is None else _ancestors(roots, lambda term: term.arguments)
    inner: Iterable[Term] = ()
    if any(term.field for term in tracer.terms):
        used = _ancestors({*shown, *needed}, lambda term: (*term.arguments, *term.levels[:-1]))
        inputs = [term for term in tracer.terms if term.operator == "input" and term.name]
        shown = {t for t in used if not t.owner and (t.name or t.operator != "input")}
        shown |= {term for term in inputs if used.intersection(term.parts)}
        inner = [term for term in tracer.terms if term.field and term not in shown]
    graph = Graph(
        terms=tuple(term for term in tracer.terms if term in shown),
        operations=tuple(term for term in tracer.terms if term in needed and not term.is_leaf),
        outputs=outputs,
        inner=tuple(inner),
    )
    _label(graph, tracer.terms)
    return graph


def _selected(
    tracer: Tracer, name: str, table: Select, read: Callable[[str, tuple[str, ...]], Symbol]
) -> Symbol:
    digits = [Symbol(tracer, term) for term in tracer.terms if term.operator == "digit"]
    digit = digits[0] if digits else read("digit", ())
    entries = [read("", (variable,)) for variable in table.variables]
    chosen: Symbol = select(digit, entries, table.bit)
    chosen.term.name = name
    return chosen


def _ancestors(roots: Iterable[Term], parents: Callable[[Term], Iterable[Term]]) -> set[Term]:
    found, pending = set(), list(roots)
    while pending:
        if (term := pending.pop()) not in found:
            found.add(term)
            pending.extend(parents(term))
    return found


def _add_copies(tracer: Tracer, outputs: dict[str, Term]) -> None:
    """Give each variable an operation of its own that can write it in place.

    That is the one that computes it, unless a later step still needs the old value. Then the
    result is copied, by adding zero.
    """
    earlier: dict[Term, list[Term]] = {}

    def before(term: Term) -> list[Term]:
        return [*term.arguments, *earlier.get(term, ())]

    def copy(term: Term, name: str) -> Term:
        tracer.terms.append(Term("add", (term, tracer.term(0)), source=term.source, name=name))
        return tracer.terms[-1]

    for variable, term in list(outputs.items()):
        if term.variables == (variable,):
            del outputs[variable]
        elif term.is_leaf or list(outputs.values()).count(term) > 1:
            outputs[variable] = copy(term, variable)
    for variable in outputs:
        readers = [
            term
            for term in _ancestors(outputs.values(), lambda term: term.arguments)
            if term is not outputs[variable] and any(variable in a.variables for a in term.operands)
        ]
        if outputs[variable] in _ancestors(readers, before):
            outputs[variable] = copy(outputs[variable], variable)
        earlier[outputs[variable]] = readers


def _label(graph: Graph, traced: list[Term]) -> None:
    """A name that is used again gains a prime: e, e', e'2."""
    uses: Counter[str] = Counter()

    def assign(term: Term, label: str) -> None:
        if not term.label:
            count = uses[label]
            uses[label] += 1
            term.label = label + ("'" if count else "") + (str(count) if count > 1 else "")

    def own_label(term: Term) -> str:
        if term.operator == "constant":
            return str(term.value)
        if term.name or term.is_leaf:
            return term.name or term.variables[0]
        text = term.expression()
        return f"({text})" if not term.entries and (" " in text or "*" in text) else text

    for term in traced:
        if term.operator == "constant":
            assign(term, own_label(term))
    if graph.has_tower:
        label_tower(graph, assign, own_label)
    for term in graph.terms:
        assign(term, own_label(term))
        for part, suffix in zip(() if term.field else term.parts, PARTS, strict=False):
            assign(part, f"{term.label}.{suffix}")
    for term in (*graph.leaves(), *graph.operations):
        owner = term.owner.label if term.owner and term.name else ""
        assign(term, f"{owner}.{term.name}" if owner else own_label(term))
