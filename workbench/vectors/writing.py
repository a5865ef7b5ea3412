"""Saving vectors. A checksum in each file tells later whether someone has edited it."""

from __future__ import annotations

import hashlib
import re
from pathlib import Path

from ..files import write_atomically
from . import csv_format, json_format, readmemh, rsp_format
from .cases import Vectors

#: Each format's usual suffix.
FORMATS = {"json": ".json", "csv": ".csv", "rsp": ".rsp", "readmemh": ".mem"}
_WRITERS = {"json": json_format.write, "csv": csv_format.write, "rsp": rsp_format.write}
_UNSTAMPED = "sha256-" + "0" * 16
_STAMP = re.compile(rb'(?:(?<=checksum: )|(?<="checksum": "))sha256-[0-9a-f]{16}')


def format_of(path: Path, chosen: str | None) -> str:
    """The format `chosen`, or the one that the file's suffix suggests, or JSON."""
    if chosen not in (None, *FORMATS):
        raise ValueError(f"there is no format {chosen!r}; the formats are {', '.join(FORMATS)}")
    suggested = (name for name, suffix in FORMATS.items() if path.suffix.lower() == suffix)
    return chosen or next(suggested, "json")


def targets(path: Path, format_: str) -> list[Path]:
    return [path, readmemh.testbench_path(path)] if format_ == "readmemh" else [path]


def require_replaceable(path: Path) -> None:
    if not path.exists():
        return
    if not path.is_file():
        raise ValueError(f"{path} is no ordinary file")
    content = path.read_bytes().replace(b"\r\n", b"\n")
    if content and content != _stamped(content):
        raise ValueError(f"{path} is edited, or not ours: choose another name, or give --force")


def _stamped(content: bytes) -> bytes | None:
    if not (stamp := _STAMP.search(content)):
        return None
    before, after = content[: stamp.start()], content[stamp.end() :]
    return before + f"sha256-{hashlib.sha256(before + after).hexdigest()[:16]}".encode() + after


def write(
    vectors: Vectors,
    path: str | Path,
    format: str | None = None,
    *,
    core: str | None = None,
    force: bool = False,
) -> list[Path]:
    """Write a file, or for "readmemh" several, with a test bench for `core`. Returns their paths.

    Only `force` replaces a file that this function did not write, or that has been edited since.
    """
    path = Path(path)
    if (chosen := format_of(path, format)) == "readmemh":
        files = readmemh.files(vectors, path, core, _UNSTAMPED)
    else:
        files = {path: _WRITERS[chosen](vectors, _UNSTAMPED)}
    for target in () if force else files:
        require_replaceable(target)
    return [write_atomically(p, _stamped(text.encode()) or text) for p, text in files.items()]
