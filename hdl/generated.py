"""Generated data: each family's parameter sets and solved schedules, in its `data` folder.

`curvescope generate` writes these files, so that building a named core needs neither Sage nor the
solver.
"""

import json
from pathlib import Path
from typing import Any

SCHEDULES = "schedules"


def path(family: str, name: str) -> Path:
    return Path(__file__).parent / family / "data" / f"{name}.json"


def parameters(family: str, name: str) -> dict[str, Any]:
    """The parameter set `name`, as plain ints."""
    return from_json(json.loads(path(family, name).read_text()))


def schedules(family: str) -> dict[str, Any]:
    """Solved schedules, by the digest of the problem that each solves."""
    file = path(family, SCHEDULES)
    return json.loads(file.read_text()) if file.exists() else {}


def to_json(value: Any) -> Any:
    """Write ints in hexadecimal: many JSON readers round numbers above 2^53."""
    if isinstance(value, dict):
        return {key: to_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json(item) for item in value]
    return value if isinstance(value, bool | str) else hex(value)


def from_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: from_json(item) for key, item in value.items()}
    if isinstance(value, list):
        return [from_json(item) for item in value]
    if isinstance(value, str) and value.lower().startswith(("0x", "-0x")):
        return int(value, 16)
    return value
