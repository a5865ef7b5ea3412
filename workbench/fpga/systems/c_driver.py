"""A core's C driver, as a header and a source."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from curvescope.hdl.base.design import Command, Design, Status, word_count
from curvescope.hdl.buses.register_map import MAGIC, STATE_MEANINGS, USES, WORDS_SHIFT, identity
from curvescope.workbench.simulation.bench import PATIENCE

from .text import distinct_words, duty, filled, prefix

_DECLARATIONS = """
/* Command {code}. {duty}
 * Bits: {bits}. */
{run};
{start};
{finish};
"""
_DEFINITIONS = """
{start} {{
    const input fields[] = {{{inputs}}};
    return submit(device, {code}, fields);
}}

{finish} {{
    const output fields[] = {{{outputs}}};
    return collect(device, fields);
}}

{run} {{
    int status;
    tidy(device);
    status = {starting};
    return status ? status : {finishing};
}}
"""


class _Argument(NamedTuple):
    name: str
    bits: int
    declaration: str


def files(design: Design) -> dict[str, str]:
    name = prefix(design.name)
    macro = name.upper()
    operations = distinct_words(command.operation for command in design.commands)
    parts = [_parts(name, *each) for each in zip(operations, design.commands, strict=True)]
    shared = {"name": name, "NAME": macro, "patience": PATIENCE}
    header = filled(
        "driver.h",
        **shared,
        first=operations[0],
        registers=_defines((f"{macro}_REG_{r.name}", r, use.meaning) for r, use in USES.items()),
        state=_defines((f"{macro}_STATE_{f.name}", f, text) for f, text in STATE_MEANINGS.items()),
        shift=WORDS_SHIFT,
        magic=f"{MAGIC:#010x}u",
        identity=f"{identity(design):#010x}u",
        statuses="\n".join(f"    {macro}_{status.name} = {status.value}," for status in Status),
        commands="".join(_DECLARATIONS.format_map(each) for each in parts),
    )
    definitions = "".join(_DEFINITIONS.format_map(each) for each in parts)
    source = filled("driver.c", **shared, commands=definitions)
    return {f"{name}_driver.h": header, f"{name}_driver.c": source}


def _defines(rows: Iterable[tuple[str, int, str]]) -> str:
    return "\n".join(
        f"#define {name} {int(value):#04x}u /* {text} */" for name, value, text in rows
    )


def _arguments(fields: Mapping[str, int], start: str, kind: str) -> list[_Argument]:
    """Their common `start` keeps the names apart from C's keywords and from our own."""
    return [
        _Argument(start + name, bits, f"{kind} {start}{name}[{word_count(bits)}]")
        for name, bits in zip(distinct_words(fields), fields.values(), strict=True)
    ]


def _parts(name: str, operation: str, command: Command) -> dict[str, object]:
    inputs = _arguments(command.inputs, "in_", "const uint32_t")
    outputs = _arguments(command.outputs, "out_", "uint32_t")

    def head(verb: str, arguments: list[_Argument]) -> str:
        declarations = [f"{name}_device *device", *(each.declaration for each in arguments)]
        return f"int {name}_{verb}_{operation}(\n    {', '.join(declarations)})"

    def call(verb: str, arguments: list[_Argument]) -> str:
        return f"{name}_{verb}_{operation}({', '.join(['device', *(a.name for a in arguments)])})"

    def listed(arguments: list[_Argument]) -> str:
        return "".join(f"{{{each.name}, {each.bits}}}, " for each in arguments) + "{0, 0}"

    return {
        "code": command.code,
        "duty": duty(command),
        "bits": ", ".join(f"{each.name} {each.bits}" for each in inputs + outputs) or "none",
        "run": head("run", inputs + outputs),
        "start": head("start", inputs),
        "finish": head("finish", outputs),
        "starting": call("start", inputs),
        "finishing": call("finish", outputs),
        "inputs": listed(inputs),
        "outputs": listed(outputs),
    }
