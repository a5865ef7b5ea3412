"""A netlist's Verilog, compiled by Verilator into a library. Builds are cached."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from pathlib import Path

from curvescope.hdl.base.pins import Netlist
from curvescope.workbench.support import tools
from curvescope.workbench.support.cache import cached, digest

from .compiling import compile_model, toolchain_key

LIBRARY = "model.so"
#: For a register that the Verilog declares as a wire, the path of the `reg` that drives it.
HOLDERS = "holders.json"
_SHIM = Path(__file__).with_name("shim.cpp")
# Inlining would move a register that is an output to the wire outside, and gains no speed.
_VERILATE = "--cc -O3 -fno-inline --x-assign 0 --x-initial 0 --prefix Vtop --Mdir obj"
_QUIET = "-Wno-fatal -Wno-lint -Wno-style"
#: Older Verilators match names after they have encoded these, so a wildcard stands for them.
_ENCODED = re.compile(r"\W|__+", re.ASCII)
_MODULE = re.compile(r"^module \\?([^\s(]+)(.*?)^endmodule", re.MULTILINE | re.DOTALL)
_ALIAS = re.compile(r"^  assign \\?(\S+) += \\?([A-Za-z_$][^\s\[;]*) ?;$", re.MULTILINE)


def exported_model(netlist: Netlist, *, inner: bool) -> Path:
    return model(netlist, netlist.verilog, lambda: netlist.verilog, inner=inner)


def model(netlist: Netlist, key: str, verilog: Callable[[], str], *, inner: bool) -> Path:
    """The folder with the `LIBRARY` of the Verilog that `key` stands for.

    It shows the pins and the memories, and with `inner` all named signals.
    """
    shown = {
        # The readers of what is writable are evaluated three times a cycle. So only a ROM is, which
        # might else be taken for a constant. After any other poke, the shim settles the model.
        inside: "rw" if path in netlist.roms else "rd"
        for path, inside in netlist.verilog_paths.items()
        if inner or "." not in inside or path in netlist.memories
    }

    def build(folder: Path) -> None:
        text = verilog()
        holders = _holders(netlist, text) if inner else {}
        view = ["`verilator_config"]
        for inside, access in (shown | dict.fromkeys(holders.values(), "rd")).items():
            parts = f"{netlist.module}.{inside}".rsplit(".", 1)
            module, name = (_ENCODED.sub("*", part) for part in parts)
            view.append(f'public_flat_{access} -module "{module}" -var "{name}"')
        (folder / "view.vlt").write_text("\n".join(view) + "\n")
        (folder / HOLDERS).write_text(json.dumps(holders))
        (folder / "top.v").write_text(text)
        options = [*_VERILATE.split(), *_QUIET.split(), "--top-module", netlist.module]
        tools.run("verilator", [*options, "view.vlt", "top.v"], folder)
        compile_model(folder, _SHIM.read_text(), ["-shared", "-o", LIBRARY])

    recipe = (path.read_text() for path in (Path(__file__), _SHIM))
    return cached("verilator", digest(toolchain_key(), key, json.dumps(shown), *recipe), build)


def _holders(netlist: Netlist, verilog: str) -> dict[str, str]:
    """Where a register has several names, any one of them may be the `reg`."""
    aliases = {
        f"{module}.{wire}": f"{module}.{source}"
        for module, body in _MODULE.findall(verilog)
        for wire, source in _ALIAS.findall(body)
    }
    holders = {}
    for path in netlist.register_paths:
        name = f"{netlist.module}.{netlist.verilog_paths[path]}"
        while name in aliases:
            name = aliases[name]
            holders[path] = name.removeprefix(f"{netlist.module}.")
    return holders
