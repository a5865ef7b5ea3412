"""Reading the project's versioned JSON files, with errors that name the file and the cause."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from .files import read_at_most

Content = TypeVar("Content")


def read_document(
    path: str | Path, format_: str, parse: Callable[[dict[str, Any]], Content], most_mib: int
) -> Content:
    """Return `parse(document)` for a file whose "format" is `format_`."""
    try:
        document = json.loads(read_at_most(path, most_mib), object_pairs_hook=unique_members)
        found = document.get("format") if isinstance(document, dict) else None
        if found != format_:
            raise ValueError(f'"format" must be "{format_}", not {json.dumps(found)[:60]}')
        return parse(document)
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise ValueError(f"{path}: not valid JSON: {error}") from None
    except RecursionError:
        raise ValueError(f"{path}: nested too deeply") from None
    except (ValueError, TypeError) as error:
        raise ValueError(f"{path}: {error}") from None


def unique_members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for name, value in pairs:
        if name in members:
            raise ValueError(f"{name[:40]!r} is given twice")
        members[name] = value
    return members
