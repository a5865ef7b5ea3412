"""The selected value, whole, and what the other panes highlight for it."""

from __future__ import annotations

from curvescope.hdl.base.design import Field
from curvescope.hdl.base.integers import integer
from curvescope.hdl.microcode.language.graph import Term
from curvescope.workbench.simulation import Call
from curvescope.workbench.simulation.faults import holder

from .datapath_pane import contents, register_name
from .pasting import sage_text
from .probes import probes
from .run import Run, Selection, key
from .shapes import Segment, Selected
from .text import compact, element_text, list_text

#: Python refuses to write longer integers in decimal.
_MOST_DECIMAL_BITS = 14_000


def inspect(run: Run, selection: Selection | None, cycle: int, segment: Segment) -> Selected:
    """`segment` is the selected row's at the cursor. The other panes follow the term on it."""
    if selection is None:
        return {}
    if selection.kind == "term":
        found = run.find(selection.name, cycle)
        return _term(run, *found, cycle) if found else {}
    if selection.kind == "register":
        register, written = int(selection.name), contents(run, cycle)
        related = _related(run, *written[register][1:]) if register in written else Selected()
        name = register_name(run, register, written)
        return (
            related
            | {"title": name, "detail": f"register {register}{_staleness(run, name, cycle)}"}
            | _stored_forms(run, [run.readout.stored(register, cycle)])
            | {"register": register}
        )
    probe = probes(run, [selection.name])[0]
    value, carried = probe.value(run, cycle), segment.get("term", "")
    found = run.find(carried, cycle) if carried else None
    detail = f"{probe.bits} bit{'s' * (probe.bits != 1)}"
    if carried:
        detail += f", {'carrying' if 'label' in segment else 'for'} {compact(carried)}"
    elif segment.get("idle"):
        detail += ", idle: the value means nothing"
    elif not probe.path:
        detail += _staleness(run, probe.name, cycle)
    return (
        (_related(run, *found) if found else Selected())
        | {"title": probe.name, "detail": detail, "signal": probe.name}
        | (_forms([value], probe.field) if probe.path else _stored_forms(run, [value]))
    )


def _staleness(run: Run, variable: str, cycle: int) -> str:
    """A warning for a register that the running round's value has not reached."""
    (due,) = run.readout.places.settled([variable], cycle)
    return f"; this round's value comes in cycle {due:,}" if due > cycle else ""


def _term(run: Run, call: Call, term: Term, cycle: int) -> Selected:
    operations = run.sheet(call.name).operations(term)
    detail = "an input"
    if operations:
        slots, names = call.schedule.slots, call.schedule.datapath.names
        units = " and ".join(dict.fromkeys(names[slots[op].unit] for op in operations))
        first, last = min(map(call.started, operations)), max(map(call.ready, operations)) - 1
        detail = f"{units}, cycles {first:,} to {last:,}"
    elif due := run.due(call, term, cycle):
        detail += f", not written until cycle {due:,}"
    if bound := run.readout.machine.bounds(call.name).get(term.label):
        detail += f"; in {bound}"
    if term.operator == "digit":
        digit = run.digit(call, cycle)
        forms = Selected() if digit is None else _forms([digit], None)
    else:
        words = run.words(call, term, cycle)
        forms = (_listed_forms if term.field else _stored_forms)(run, words) if words else {}
    title = compact(term.label)
    if not term.is_leaf and (definition := compact(term.expression())) != title:
        title += f" = {definition}"
    return _related(run, call, term) | {"title": title, "detail": detail, "forms": {}} | forms


def _related(run: Run, call: Call, term: Term) -> Selected:
    sheet = run.sheet(call.name)
    whole = next((each for each in sheet.inputs if term in each.parts), term)
    line = sheet.line_of.get(term, whole)
    shown = [each.label for each in (*sheet.above(term), term)]
    bars = [key(call, operation) for operation in sheet.operations(term)]
    if shown[1:]:
        return {"line": shown[0], "path": shown, "bars": bars}
    return {"line": line.label, "bars": bars}


def _listed_forms(run: Run, words: list[int]) -> Selected:
    """An element of a tower, by its coefficients."""
    numbers = [run.decode(word) for word in words]
    forms = {
        "hex": list_text(list(map(hex, numbers))),
        "decimal": list_text(list(map(str, numbers))),
    }
    return {"forms": forms, "copies": dict(forms)}


def _stored_forms(run: Run, words: list[int]) -> Selected:
    return _forms([run.decode(word) for word in words], run.readout.datapath.field, words)


def _forms(parts: list[int], field: Field | None, words: list[int] | None = None) -> Selected:
    """Each form as it is shown, and as Copy gives it: the element for Sage, or the stored bits."""
    written = {"hex": list(map(hex, parts))}
    if max(parts).bit_length() <= _MOST_DECIMAL_BITS:
        written["decimal"] = list(map(str, parts))
    if field and field.binary:
        powers = [n for n in reversed(range(parts[0].bit_length())) if parts[0] >> n & 1]
        monomials = ({0: "1", 1: "z"}.get(n, f"z^{n}") for n in powers)
        written["polynomial"] = [" + ".join(monomials) or "0"]
    forms = {form: element_text(texts) for form, texts in written.items()}
    copies = {form: sage_text(field, texts) for form, texts in written.items()}
    if (bits := ", ".join(map(hex, words or parts))) != copies["hex"]:
        forms["stored"] = copies["stored"] = bits
    return {"forms": forms, "copies": copies}


def flip(run: Run, selection: Selection | None, bit: int, cycle: int) -> None:
    """Flip a bit of whatever holds the selected value now."""
    if selection is None:
        raise ValueError("select a register, a signal or a value first")
    if selection.kind == "signal":
        probe = probes(run, [selection.name])[0]
        if probe.path:
            run.simulation.flip(probe.path, bit)
            return
        register = probe.register
    elif selection.kind == "register":
        register = int(selection.name)
    else:
        register, cycle = _holder(run, selection.name, cycle)
    datapath, ram = run.readout.datapath, f"{run.readout.prefix}ram"
    word, bit = divmod(integer("bit", bit, 0, datapath.bits - 1), datapath.width)
    run.simulation.flip(ram, bit, row=register * datapath.words + word, cycle=cycle)


def _holder(run: Run, label: str, cycle: int) -> tuple[int, int]:
    """The register of a term, and when to flip it: a value being written, as soon as it is in."""
    found = run.find(label, cycle)
    if not found or not (places := run.places(*found, cycle)):
        raise ValueError(f"no register holds {label} in this cycle")
    if not found[1].is_leaf and places[0].first == cycle + 1:
        cycle += 1
    return holder(label, places, cycle), cycle
