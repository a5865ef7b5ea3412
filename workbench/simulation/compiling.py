"""From Verilator's C++ to a program or a library, as quickly as the compiler allows."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from curvescope.workbench.support import tools
from curvescope.workbench.support.cache import cached, digest

# Without VL_TIME_CONTEXT the runtime has an undefined weak symbol, which macOS refuses to link.
_COMPILE = "-std=c++17 -fPIC -w -DVL_TIME_CONTEXT"
#: The options for the code of every cycle, and for the code that Verilator names "Slow", which runs
#: once. A cycle is one huge function, in which GCC's search for aliases would take a third of the
#: time and gain nothing.
_EFFORT = {
    "hot": "-O1 --param=sccvn-max-alias-queries-per-access=40 "
    "--param=dse-max-alias-queries-per-store=4",
    "cold": "-O0",
}
_RUNTIME = ("verilated", "verilated_threads")
#: Reading this header takes longer than compiling a small core, so it is precompiled.
_HEADER = "verilated_syms.h"


@cache
def _toolchain() -> tuple[str, Path]:
    """What the cache keys depend on, and Verilator's headers."""
    root = Path(tools.run("verilator", ["--getenv", "VERILATOR_ROOT"]).strip())
    key = digest(tools.version("verilator"), tools.version("c++"), _COMPILE, *_EFFORT.values())
    return key, root / "include"


def toolchain_key() -> str:
    return _toolchain()[0]


def compile_model(
    folder: Path,
    driver: str,
    output: Sequence[str],
    extras: Sequence[str] = (),
    macros: Sequence[str] = (),
) -> None:
    """Compile what Verilator left in `folder/obj` with the C++ text `driver`, and remove it.

    `output` is for the linker. `extras` are further parts of Verilator's runtime, such as
    "verilated_vpi". `macros` are the compiler's -D and -U options, for the runtime too.
    """
    key, include = _toolchain()
    key = digest(key, *macros)
    common = [*_COMPILE.split(), *macros, f"-I{include}", f"-I{include / 'vltstd'}"]
    flags = {part: [*common, *effort.split()] for part, effort in _EFFORT.items()}

    def object_job(name: str) -> list[str]:
        return [*flags["hot"], "-c", f"{include / name}.cpp"]

    def build_runtime(folder: Path) -> None:
        jobs = [*map(object_job, _RUNTIME)]
        for part, options in flags.items():
            (folder / f"{part}.h").write_text(f'#include "{_HEADER}"\n')
            jobs.append([*options, "-xc++-header", str(include / _HEADER), "-o", f"{part}.h.gch"])
        tools.run_together("c++", jobs, folder)

    runtime = cached("verilator-runtime", key, build_runtime)
    objects = [runtime / f"{name}.o" for name in _RUNTIME]
    for name in extras:
        build = partial(tools.run_together, "c++", [object_job(name)])
        objects.append(cached("verilator-runtime", digest(key, name), build) / f"{name}.o")
    texts = dict.fromkeys(flags, "")
    for source in sorted(folder.glob("obj/*.cpp")):
        texts["cold" if source.stem.endswith("Slow") else "hot"] += f'#include "{source.name}"\n'
    texts["hot"] += driver
    jobs = []
    for part, text in texts.items():
        (folder / "obj" / f"{part}.cpp").write_text(text)
        jobs.append([*flags[part], "-include", f"{runtime / part}.h", "-I.", "-c", f"{part}.cpp"])
    tools.run_together("c++", jobs, folder / "obj")
    tools.run("c++", [*(f"obj/{part}.o" for part in texts), *objects, "-pthread", *output], folder)
    shutil.rmtree(folder / "obj")
