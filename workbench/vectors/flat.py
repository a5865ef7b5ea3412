"""What CSV and .rsp files share: a header in comments, and cases as named pieces of text."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from ..operation import INFINITY
from .cases import Case, Vectors
from .drafts import Draft, header_members
from .limits import MOST_NESTING, MOST_VALUE_CHARACTERS
from .notation import Notation
from .numbers import quoted

_MEMBER = re.compile(
    r"(?i:(format|operation|source|radix|layout|parameters))((?:\.\w+)*)[ \t]*[:=](.*)"
)
_OUTPUT = re.compile(r"(?:out|output|expected)_(\w+)|(\w+)_(?:out|output|expected)")
_INPUT = re.compile(r"(?:in|input)_(\w+)|(\w+)_(?:in|input)")
_OWN_NAMES = ("id", "count", "infinity", "reject", "refused_by", "cycles", "step", "value")
_YES, _NO = ("true", "yes", "1"), ("false", "no", "0")


def header_lines(vectors: Vectors, checksum: str | None) -> list[str]:
    """One value on each line, so that none holds a comma for a spreadsheet to split at."""

    def lines(path: str, value: Any) -> Iterator[str]:
        if isinstance(value, dict | list) and value:
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                yield from lines(f"{path}.{key}", item)
        else:
            text = " ".join(value.split()) if isinstance(value, str) else json.dumps(value)
            yield f"{path}: {text}".rstrip()

    members = header_members(vectors, checksum)
    return [line for name, value in members.items() for line in lines(name, value)]


def header_from(comments: Iterable[str]) -> dict[str, Any]:
    """The inverse of `header_lines`. Other comments are ignored."""
    members: dict[str, Any] = {}
    for comment in comments:
        if not (match := _MEMBER.match(comment.strip())):
            continue
        *parents, name = path = [match[1].lower(), *match[2].split(".")[1:]]
        text = match[3].strip()
        someone_elses = path in (["layout"], ["parameters"]) or (
            path == ["format"] and not text.startswith("curvescope")
        )
        if someone_elses:
            continue
        if len(path) > MOST_NESTING:
            raise ValueError(f"nested too deeply: the limit is {MOST_NESTING} levels")
        holder = members
        for parent in parents:
            holder = holder.setdefault(parent, {}) if isinstance(holder, dict) else holder
        value = (
            json.loads(text) if re.fullmatch(r"true|false|\[\]|\{\}|[1-9]\d{0,8}", text) else text
        )
        if not isinstance(holder, dict) or (
            holder.setdefault(name, value) != value and path != ["source"]
        ):
            raise ValueError(f"{quoted('.'.join(path))} is given twice")
    return {name: _with_lists(value) for name, value in members.items()}


def _with_lists(value: Any) -> Any:
    if not isinstance(value, dict) or not value:
        return value
    items = {key: _with_lists(item) for key, item in value.items()}
    indices = [str(index) for index in range(len(items))]
    return [items[index] for index in indices] if items.keys() == set(indices) else items


def texts_of(case: Case, number: Callable[[str, int], str]) -> dict[str, str]:
    """A case by column. `number` writes a value for the format."""
    texts = {"id": case.id} | {name: number(name, value) for name, value in case.inputs.items()}
    if case.outputs == INFINITY:
        texts["infinity"] = "true"
    else:
        texts |= {f"out_{name}": number(name, v) for name, v in (case.outputs or {}).items()}
    rest = {"reject": case.reject, "refused_by": case.refused_by, "cycles": case.cycles}
    return texts | {name: str(value) for name, value in rest.items() if value is not None}


def column(notation: Notation, title: str) -> tuple[str, str] | None:
    """("inputs", "outputs" or "own", and the field) for a heading; None for a user's own notes."""
    if len(title) > MOST_VALUE_CHARACTERS:
        return None
    name = "_".join(re.findall(r"[a-z0-9]+", title.lower()))
    inputs, outputs = notation.operation.limits, notation.command.outputs
    if (match := _OUTPUT.fullmatch(name)) and (field := match[1] or match[2]):
        if field in outputs:
            return "outputs", field
        name = field if field == "infinity" else name
    if (match := _INPUT.fullmatch(name)) and (field := match[1] or match[2]) in inputs:
        return "inputs", field
    for side, names in (("inputs", inputs), ("outputs", outputs), ("own", _OWN_NAMES)):
        if name in names:
            return side, name
    return None


def draft_from(texts: Mapping[tuple[str, str], str], number: int, line: int) -> Draft:
    """`texts` has the cells that are not empty, by their `column`."""
    own = {name: text for (side, name), text in texts.items() if side == "own"}
    draft = Draft(own.get("id") or own.get("count") or str(number), line, cycles=own.get("cycles"))
    for (side, name), text in texts.items():
        if side != "own":
            getattr(draft, side)[name] = text
    if (flag := own.get("infinity", "no").lower()) not in _YES + _NO:
        raise draft.error(f"field infinity must be true or false, not {quoted(flag)}")
    draft.infinity, draft.refused_by = flag in _YES, own.get("refused_by")
    draft.reject = None if own.get("reject", "no").lower() in _NO else own["reject"]
    return draft
