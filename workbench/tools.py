"""Finding and running the outside programs: Verilator, the C++ compiler, Yosys and nextpnr."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from .errors import BuildError

_PACKAGES = {"c++": "conda install -c conda-forge cxx-compiler"}


def search_path() -> str:
    """This Python's own folder comes first, so that its environment works unactivated."""
    return os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])


def find(name: str) -> str:
    if found := shutil.which(name, path=search_path()):
        return found
    default = "pip install" if name.startswith("yowasp") else "conda install -c conda-forge"
    raise BuildError(f"{name} is not installed; try: {_PACKAGES.get(name, f'{default} {name}')}")


def available(*names: str) -> bool:
    return all(shutil.which(name, path=search_path()) for name in names)


def run(name: str, arguments: Sequence[str | Path], folder: Path | None = None) -> str:
    """Run a tool and return what it printed. An interrupt stops its children too."""
    with subprocess.Popen(
        [find(name), *map(str, arguments)],
        cwd=folder,
        env=os.environ | {"PATH": search_path()},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            output = process.communicate()[0]
        except BaseException:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            raise
    if process.returncode:
        lines = output.strip().splitlines() or [f"exit status {process.returncode}"]
        cause = next((line for line in lines if "error" in line.lower()), lines[-1])
        raise BuildError(f"{name} failed: {cause.strip()[:300]}")
    return output


@cache
def version(name: str) -> str:
    return run(name, ["--version"]).strip().splitlines()[-1 if name.startswith("yowasp") else 0]
