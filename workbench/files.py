"""Reading files up to a limit, writing them whole or not at all, and the cache of builds."""

import hashlib
import os
import shutil
import uuid
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock


def read_at_most(path: str | Path, most_mib: int) -> bytes:
    with Path(path).open("rb") as file:
        content = file.read((most_mib << 20) + 1)
    if len(content) > most_mib << 20:
        raise ValueError(f"larger than the limit of {most_mib} MiB")
    return content


def write_atomically(path: Path, content: str | bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.is_dir():
        raise ValueError(f"{path} is a folder, not a file")
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return path


def cache_folder() -> Path:
    if chosen := os.environ.get("CURVESCOPE_CACHE"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "curvescope"


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:24]


def cached(kind: str, key: str, build: Callable[[Path], None]) -> Path:
    """The folder that `build` fills, built once however many processes ask at the same time.

    It appears under its name only when it is whole, so an interrupted build leaves nothing stale.
    """
    folder = cache_folder() / kind / key
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.exists():
                draft = folder.with_suffix(".partial")
                shutil.rmtree(draft, ignore_errors=True)
                draft.mkdir()
                build(draft)
                draft.rename(folder)
    return folder
