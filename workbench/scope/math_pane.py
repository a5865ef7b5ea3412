"""The math pane: a routine's lines, how far each has come, and the labelled registers."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from curvescope.hdl.microcode.backend.bounds import Bound
from curvescope.hdl.microcode.language.graph import Term
from curvescope.workbench.simulation import Call
from curvescope.workbench.simulation.places import computing

from . import typeset
from .run import Run, in_flight
from .shapes import Formula, Line
from .sheet import Sheet
from .text import element_text, list_text, number

_VALUE_CHARACTERS = 13


def formulas(
    sheet: Sheet, bounds: Mapping[str, Bound], unfolded: Collection[str] = ()
) -> list[Formula]:
    """One row for each input, then for each line, with its bound where that is known."""
    rows = []
    for term, depth in sheet.rows(unfolded):
        within = term.owner.label if depth and term.owner else ""
        row = Formula(name=term.label, left=typeset.name(term.label, within), right=None)
        if not term.is_leaf:
            at, definition = term.source, typeset.definition(term, within)
            row["source"] = f"{at.function}, line {at.line}: {at.text}" if at else ""
            row["left"], row["right"] = (
                (row["left"], definition) if term.name else (definition, None)
            )
        if sheet.steps:
            row["depth"] = depth
        if term in sheet.steps:
            row["unfolded"] = term.label in unfolded
        rows.append(row)
    for row in rows:
        if bound := bounds.get(row["name"]):
            row["bound"] = bound.size
            row["source"] = "\n".join(filter(None, [row.get("source"), f"In {bound}"]))
    return rows


def progress(run: Run, cycle: int, unfolded: Collection[str] = ()) -> list[Line]:
    """For each row of the newest call's `formulas`: its state, its value and where that is kept."""
    calls = run.calls(cycle)
    if not calls:
        return []
    newest, sheet = calls[-1], run.sheet(calls[-1].name)
    rows = []
    for term, _ in sheet.rows(unfolded):
        if term.is_leaf:
            rows.append(_input(run, newest, term, cycle))
            continue
        operations = sheet.operations(term)
        call = computing(calls, operations, cycle)
        note = " ".join(f"→ {v}" for v in sheet.results(term) if v != term.label)
        if call != newest:
            note = f"round {call.number}"
        value = _value(run, call, term, cycle)
        if any(in_flight(call, op, cycle) for op in operations):
            state = "flying"
        elif all(call.ready(op) <= cycle for op in operations) and call.start <= cycle:
            state = "done"
        else:
            state = "begun" if any(call.started(op) <= cycle for op in operations) else "waiting"
        rows.append(value | {"state": state, "note": note})
    return rows


def _input(run: Run, call: Call, term: Term, cycle: int) -> Line:
    if term.operator == "digit":
        digit = run.digit(call, cycle)
        text = "" if digit is None else str(digit)
        return {"state": "input", "note": "the digit", "text": text, "whole": text}
    source = term.variables[0]
    if len(term.variables) > 1:
        digit = run.digit(call, cycle)
        known = digit is not None and digit < len(term.variables)
        source = term.variable(digit or 0) if known else "by digit"
    note = "" if source == term.label else f"← {source}"
    if due := run.due(call, term, cycle):
        note = f"not written until cycle {due:,}"
    return _value(run, call, term, cycle) | {"state": "input", "note": note}


def _value(run: Run, call: Call, term: Term, cycle: int) -> Line:
    return texts([run.text(word) for word in run.words(call, term, cycle) or []], bool(term.field))


def texts(parts: list[str], listed: bool = False) -> Line:
    if not parts:
        return {"text": "", "whole": ""}
    if listed:
        return {"text": list_text(parts, _VALUE_CHARACTERS), "whole": list_text(parts)}
    return {"text": element_text(parts, _VALUE_CHARACTERS), "whole": element_text(parts)}


def labelled(run: Run, cycle: int) -> list[Line]:
    """Each labelled register. One that has just changed is lit."""
    labels, rows = {name: run.labels[name] for name in run.own_labels}, []
    before = [run.peek(label.signal, max(0, cycle - 1)) for label in labels.values()]
    for (name, label), old in zip(labels.items(), before, strict=True):
        value, binary = run.peek(label.signal, cycle), bool(label.field and label.field.binary)
        row = texts([number(value, run.width(label.signal), binary=binary)])
        rows.append(row | {"name": name, "state": "flying" if value != old else "done"})
    return rows
