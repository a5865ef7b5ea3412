"""Opening a vector file, whatever its format and encoding."""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...hdl.design import parameter_set
from ..files import read_at_most
from . import csv_format, json_format, rsp_format
from .cases import Vectors
from .drafts import Hints
from .limits import MOST_MIB

_Reader = Callable[[str, Hints], Vectors]
_BY_SUFFIX: dict[str, _Reader] = {
    ".json": json_format.read,
    ".csv": csv_format.read,
    ".tsv": csv_format.read,
    ".rsp": rsp_format.read,
    ".req": rsp_format.read,
}
_LIKE_JSON = re.compile(r"(?:\s++|(?://|#)[^\n]*+|/\*(?>.*?\*/))*+\{", re.S)
_LIKE_RSP = re.compile(r"^[ \t]*+\w++[ \t]*+=[ \t]*+[^,;\t\n]++$", re.M)
#: A workbook is a ZIP archive, or in older days a compound file.
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read(
    path: str | Path,
    *,
    operation: str | None = None,
    core: str | None = None,
    parameters: Any = None,
    radix: int | None = None,
) -> Vectors:
    """Read JSON, CSV or .rsp. An error names the file, and the case and field if there is one.

    For a file that names no operation, give `operation`, or `core` for that core's first. `radix`
    is for numbers with no 0x.
    """
    hints = Hints(operation, core, None if parameters is None else parameter_set(parameters), radix)
    try:
        text = _text(read_at_most(path, MOST_MIB))
        return _reader(Path(path), text)(text, hints)
    except (ValueError, TypeError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from None


def _text(content: bytes) -> str:
    if content.startswith(_WORKBOOKS):
        raise ValueError("a workbook or an archive: unpack it, or save the sheet as CSV")
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError:
        text = content.decode("cp1252", "replace")  # only titles and names can be affected
    if "\0" in text:
        raise ValueError("not a text file")
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")
    if not text.strip():
        raise ValueError("the file is empty")
    return text


def _reader(path: Path, text: str) -> _Reader:
    if _LIKE_JSON.match(text):
        return json_format.read
    if path.suffix.lower() == ".mem":
        raise ValueError("a $readmemh file is for its test bench: give JSON, CSV or .rsp")
    if by_suffix := _BY_SUFFIX.get(path.suffix.lower()):
        return by_suffix
    return rsp_format.read if _LIKE_RSP.search(text) else csv_format.read
