"""Vector files in JSON."""

from __future__ import annotations

import json
import re
from typing import Any

from ..json_files import unique_members
from ..operation import INFINITY, Values
from .cases import Case, Vectors
from .drafts import Draft, Header, Hints, header_members, limited
from .limits import MOST_NESTING
from .notation import Notation
from .numbers import quoted

#: A string stays; a comment or a trailing comma goes. Each may be open, so that none backtracks.
_STRING_OR_EXTRA = re.compile(
    r'("(?:[^"\\\n]++|\\.)*+"?)|(?://|#)[^\n]*|/\*.*?(?:\*/|\Z)|,(?=\s*+[\]}])', re.S
)
_TOO_DEEP = f"nested too deeply: the limit is {MOST_NESTING} levels"


def write(vectors: Vectors, checksum: str | None = None) -> str:
    notation = vectors.notation
    cases = [_members(notation, case) for case in vectors.cases]
    text = json.dumps(header_members(vectors, checksum) | {"cases": cases}, indent=1) + "\n"
    if not vectors.layout.limb_bits:
        return text
    return re.sub(r'(?<=\[)\n *(?="0x)|(?<="),\n *(?="0x)|(?<=")\n *(?=\])', _one_line, text)


def _one_line(match: re.Match[str]) -> str:
    return ", " if match[0].startswith(",") else ""


def _members(notation: Notation, case: Case) -> dict[str, Any]:
    def texts(values: Values | None) -> Any:
        if not values or values == INFINITY:
            return values or None
        return {name: notation.write(name, value) for name, value in values.items()}

    members = {
        "id": case.id,
        "in": texts(case.inputs),
        "out": texts(case.outputs),
        "reject": case.reject,
        "refused_by": case.refused_by,
        "cycles": case.cycles,
        "steps": texts(case.steps),
    }
    return {name: value for name, value in members.items() if value is not None}


def read(text: str, hints: Hints) -> Vectors:
    document = _object(_parse(text), "the file")
    header, cases = (
        Header(document | {"format": document.get("format")}, hints),
        document.get("cases"),
    )
    if not isinstance(cases, list):
        raise ValueError('"cases" must be a list of at least one case')
    return header.vectors(_draft(case, number) for number, case in enumerate(limited(cases), 1))


def _parse(text: str) -> Any:
    try:
        try:
            document = json.loads(text, object_pairs_hook=unique_members, parse_int=_short_integer)
        except json.JSONDecodeError:
            bare = _STRING_OR_EXTRA.sub(lambda m: m[1] or "\n" * m[0].count("\n"), text)
            document = json.loads(bare, object_pairs_hook=unique_members, parse_int=_short_integer)
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON: {error}") from None
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    level = [document] if isinstance(document, dict | list) else []
    for _ in range(MOST_NESTING):
        items = (item for one in level for item in (one.values() if isinstance(one, dict) else one))
        level = [item for item in items if isinstance(item, dict | list)]
    if level:
        raise ValueError(_TOO_DEEP)
    return document


def _short_integer(digits: str) -> int | float:
    """A very long one is refused later, with its case and field, as any float is."""
    return int(digits) if len(digits) < 4000 else float(digits)


def _object(value: Any, what: str) -> dict[str, Any]:
    """Its members by their names in lower case, without those that are null."""
    if not isinstance(value, dict):
        raise ValueError(f"{what} must be an object")
    return unique_members(
        [(name.lower(), item) for name, item in value.items() if item is not None]
    )


def _draft(case: Any, number: int) -> Draft:
    members = _object(case, f"case {number}")
    draft = Draft(str(members.get("id", number)), cycles=members.get("cycles"))
    try:
        draft.inputs = _object(members.get("in"), '"in"')
        draft.outputs = _object(members.get("out", {}), '"out"')
        draft.steps = members.get("steps", {})
        if not isinstance(draft.steps, dict):
            raise ValueError('"steps" must be an object')
        draft.infinity = draft.outputs.pop("infinity", False)
        if not isinstance(draft.infinity, bool):
            raise ValueError(f"field infinity must be true or false, not {quoted(draft.infinity)}")
    except ValueError as error:
        raise draft.error(error) from None
    draft.reject, draft.refused_by = (
        str(members[name]) if members.get(name) else None for name in ("reject", "refused_by")
    )
    return draft
