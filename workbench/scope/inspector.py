"""The selected value, whole, and what the other panes highlight for it."""

from __future__ import annotations

from ...hdl.design import Field
from ...hdl.integers import integer
from ...hdl.microcode.graph import Term
from ..simulation import Call
from .datapath_pane import contents, register_name
from .probes import probes
from .run import Run, Selection, key
from .text import Data, compact

#: Python refuses to write longer integers in decimal.
_MOST_DECIMAL_BITS = 14_000


def inspect(run: Run, selection: Selection | None, cycle: int, carried: str = "") -> Data:
    """`carried` is the term on the selected bus, which the other panes then follow."""
    if selection is None:
        return {}
    if selection.kind == "term":
        found = run.find(selection.name, cycle)
        return _term(run, *found, cycle) if found else {}
    if selection.kind == "register":
        register, written = int(selection.name), contents(run, cycle)
        related = _related(run, *written[register][1:]) if register in written else {}
        return related | {
            "title": register_name(run, register, written),
            "detail": f"register {register}",
            "forms": _stored_forms(run, [run.readout.stored(register, cycle)]),
            "register": register,
        }
    probe = probes(run, [selection.name])[0]
    value, found = probe.value(run, cycle), run.find(carried, cycle) if carried else None
    return (_related(run, *found) if found else {}) | {
        "title": probe.name,
        "detail": f"{probe.bits} bits" + (f", carrying {compact(carried)}" if carried else ""),
        "forms": _forms([value], probe.field) if probe.path else _stored_forms(run, [value]),
        "signal": probe.name,
    }


def _term(run: Run, call: Call, term: Term, cycle: int) -> Data:
    operations = run.sheet(call.name).operations(term)
    detail = "an input"
    if operations:
        slots, names = call.schedule.slots, call.schedule.datapath.names
        units = " and ".join(dict.fromkeys(names[slots[op].unit] for op in operations))
        first, last = min(map(call.started, operations)), max(map(call.ready, operations)) - 1
        detail = f"{units}, cycles {first:,} to {last:,}"
    if term.operator == "digit":
        digit = run.digit(call, cycle)
        forms = {} if digit is None else _forms([digit], None)
    else:
        words = run.words(call, term, cycle)
        forms = _stored_forms(run, words) if words else {}
    title = compact(term.label)
    if not term.is_leaf and (definition := compact(term.expression())) != title:
        title += f" = {definition}"
    return _related(run, call, term) | {"title": title, "detail": detail, "forms": forms}


def _related(run: Run, call: Call, term: Term) -> Data:
    sheet = run.sheet(call.name)
    whole = next((each for each in sheet.inputs if term in each.parts), term)
    return {
        "line": sheet.line_of.get(term, whole).label,
        "bars": [key(call, operation) for operation in sheet.operations(term)],
    }


def _stored_forms(run: Run, words: list[int]) -> dict[str, str]:
    values = [run.decode(word) for word in words]
    forms = _forms(values, run.readout.datapath.field)
    return forms if values == words else forms | {"stored": ", ".join(map(hex, words))}


def _forms(parts: list[int], field: Field | None) -> dict[str, str]:
    """Each form is text that Sage reads back."""
    forms = {"hex": "{} + {}*i".format(*map(hex, parts)) if len(parts) > 1 else hex(parts[0])}
    if max(parts).bit_length() <= _MOST_DECIMAL_BITS:
        forms["decimal"] = "{} + {}*i".format(*parts) if len(parts) > 1 else str(parts[0])
    if field and field.binary:
        powers = [n for n in reversed(range(parts[0].bit_length())) if parts[0] >> n & 1]
        monomials = ({0: "1", 1: "z"}.get(n, f"z^{n}") for n in powers)
        forms["polynomial"] = " + ".join(monomials) or "0"
    return forms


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
        register = _holder(run, selection.name, cycle)
    datapath = run.readout.datapath
    word, bit = divmod(integer("bit", bit, 0, datapath.bits - 1), datapath.width)
    run.simulation.flip(f"{run.readout.prefix}ram", bit, row=register * datapath.words + word)


def _holder(run: Run, label: str, cycle: int) -> int:
    """The register of a term; of one in GF(p^2), that of its real half."""
    if found := run.find(label, cycle):
        call, term = found[0], (*found[1].parts, found[1])[0]
        if term.variables:
            variable = term.variable((run.digit(call, cycle) or 0) % len(term.variables))
            if variable in run.readout.machine.variables:
                return run.readout.machine.variables[variable]
        for register, (_, _, held) in contents(run, cycle).items():
            if held is term:
                return register
    raise ValueError(f"no register holds {label} in this cycle: step to just after its write")
