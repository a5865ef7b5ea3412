"""Faults in gateware. Yosys picks them, and one model holds them all, with a pin to select one."""

from __future__ import annotations

import copy
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from curvescope.hdl.base.pins import Netlist
from curvescope.hdl.microcode import Machine
from curvescope.workbench.runtime.core import Core
from curvescope.workbench.support import tools
from curvescope.workbench.support.cache import cached, digest

from ..proofs.gates.reading import Hardware, read
from .wrapper import SELECT, SELECT_BITS, wrapped

_KINDS = {"inv": "inverted", "const0": "stuck at 0", "const1": "stuck at 1"}
#: Draw over the whole core, as for a flat netlist, and not evenly over its modules.
_AS_IF_FLAT = " ".join(
    f"-cfg weight_pq_{queue} 200 -cfg weight_pq_m{queue} 0" for queue in ("w", "b", "c", "s")
)
#: A fault may select two items of a case at once. Simulation and proofs must agree on what follows.
PLAIN_CASES = "pmuxtree"
_WRITE = f"{PLAIN_CASES}; write_verilog -noattr out.v"
_MODULE = re.compile(r"^module \\?([^\s(]+)", re.MULTILINE)


@dataclass(frozen=True)
class GateFault:
    """One bit at one port of one cell, in the component at `part`."""

    number: int
    part: str
    #: Yosys's command that plants it.
    command: str

    @property
    def _options(self) -> dict[str, str]:
        return dict(re.findall(r" -(\w+) (\S+)", self.command))

    @property
    def place(self) -> str:
        return self.part or "the top module"

    def unit(self, core: Core) -> tuple[Machine, int] | None:
        """The machine and the number of the unit that it lies in, if it lies in one."""
        owner, _, name = self.part.rpartition(".")
        machine = core.design.machines.get(owner)
        if machine and name in machine.datapath.names:
            return machine, machine.datapath.names.index(name)
        return None

    def __str__(self) -> str:
        options = self._options
        kind = re.findall(r"\$([a-z_]+)\$", options["cell"])[-1:]
        where = f"bit {options['portbit']} of port {options['port']} of {''.join(kind) or 'a cell'}"
        where += f" ({options['wire']}[{options['wirebit']}])" if "wire" in options else ""
        return f"{where} {_KINDS[options['mode']]}"


class Gates:
    """A core's netlist in which each part is one flat module, so that it can be taken out alone."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self._netlist = netlist = core.netlist
        self._top = netlist.component("core")[0]
        #: The module of each part, by its path.
        self.modules = dict(self._parts(core))
        every = " ".join(self.modules.values())
        script = [
            f"read_verilog top.v; hierarchy -top {netlist.module}; proc",
            *(f"setattr -mod -set keep_hierarchy 1 {each}" for each in self._kept(core)),
            f"flatten {every}; hierarchy -top {netlist.module}",
            f"opt_clean; opt {every}; wreduce {every}; opt {every}",
            f"memory_collect {every}; setundef -zero {every}",
            "write_rtlil whole.il",
            *(
                f"select {name}; write_rtlil -selected {n}.il"
                for n, name in enumerate(every.split())
            ),
        ]

        def prepare(folder: Path) -> None:
            _yosys(folder, script, {"top.v": netlist.raw_verilog})

        self._key = digest(tools.version("yosys"), netlist.raw_verilog, *script)
        self._folder = cached("mutants", self._key, prepare)

    def _module(self, path: str) -> str:
        return f"{self._top}.{path}".rstrip(".")

    def _parts(self, core: Core) -> Iterator[tuple[str, str]]:
        """Each machine's units and recoder, and all that lies outside the machines."""
        machines, written = core.design.machines, _MODULE.findall(self._netlist.raw_verilog)
        for module in written:
            if not f"{module}.".startswith(f"{self._top}."):
                continue
            path = module.removeprefix(self._top).lstrip(".")
            parent, _, name = path.rpartition(".")
            if path and parent in machines:
                is_part = name in (*machines[parent].datapath.names, "recoder")
            else:
                is_part = path not in machines and (not path or _holds_a_machine(core, parent))
            if is_part:
                yield path, module

    def _kept(self, core: Core) -> list[str]:
        return [*self.modules.values(), *map(self._module, core.design.machines)]

    def faults(self, count: int, seed: int) -> list[GateFault]:
        cells = " ".join(f"{module}/t:$* {module}/t:$mem* %d" for module in self.modules.values())
        listing = f"mutate -list {4 * count} -seed {seed + 1} -mode inv {_AS_IF_FLAT} -o all.txt"

        def draw(folder: Path) -> None:
            _yosys(folder, ["read_rtlil in.il", f"{listing} {cells}"], {"in.il": self._text()})

        folder = cached("mutants", digest(self._key, listing, cells), draw)
        lines = (folder / "all.txt").read_text().splitlines()
        usable, random = [line for line in lines if " -port CLK " not in line], Random(seed)
        paths = {module: path for path, module in self.modules.items()}
        return [
            GateFault(
                number,
                paths[line.split(" -module ")[1].split()[0]],
                line.replace("-mode inv", f"-mode {random.choice(list(_KINDS))}"),
            )
            for number, line in enumerate(random.sample(usable, min(count, len(usable))), 1)
        ]

    def _text(self, part: str | None = None) -> str:
        is_whole = part is None or _holds_a_machine(self._core, part)
        name = "whole" if is_whole else list(self.modules).index(part or "")
        return (self._folder / f"{name}.il").read_text()

    def _run(self, part: str | None, script: Sequence[str], outputs: Sequence[str]) -> list[str]:
        """The files that a Yosys script writes, after one part or the whole core has been read."""
        with TemporaryDirectory() as name:
            _yosys(Path(name), ["read_rtlil in.il", *script], {"in.il": self._text(part)})
            return [(Path(name) / output).read_text() for output in outputs]

    def with_fault(self, fault: GateFault) -> Netlist:
        """A netlist whose Verilog is the faulty part alone."""
        (text,) = self._run(fault.part, [fault.command, _WRITE], ["out.v"])
        netlist = copy.copy(self._netlist)
        netlist.verilog = text
        return netlist

    def hardware(self, faults: Sequence[GateFault]) -> Hardware:
        """The part that holds these faults, with the pin `SELECT`, as the prover reads it."""
        part = faults[0].part
        script = ["read_rtlil in.il", *map(_switched, faults), PLAIN_CASES]
        script += [f"hierarchy -top {self.modules[part]}", "setattr -mod -unset keep_hierarchy"]
        return read(script, {"in.il": self._text(part)}, "clk")

    def selectable(self, faults: Sequence[GateFault], part: str | None = None) -> Netlist:
        """The core, or one unit, with the pin `SELECT`: the number of a fault, or 0 for none."""
        module, names = self._netlist.component(part or "")
        pins = {"clk": "clk", "rst": "rst", SELECT: SELECT} | names
        script = [
            *map(_switched, faults),
            _WRITE,
            f"select {module}; write_json -selected out.json",
        ]
        if "result" in names:  # the module's own ports may be any pieces of a unit's
            script.insert(0, f"expose {module}/w:{names['result']}")
        text, listed = self._run(part, script, ["out.v", "out.json"])
        found = json.loads(listed)["modules"][module]
        return wrapped(self._netlist, text, module, found, pins)


def _switched(fault: GateFault) -> str:
    return f"{fault.command} -ctrl {SELECT} {SELECT_BITS} {fault.number}"


def _holds_a_machine(core: Core, path: str) -> bool:
    """Whether there is one below `path`."""
    return any(
        each.startswith(f"{path}." if path else "") and each for each in core.design.machines
    )


def _yosys(folder: Path, script: Sequence[str], files: Mapping[str, str]) -> None:
    for name, text in {**files, "script.ys": "\n".join(script)}.items():
        (folder / name).write_text(text)
    tools.run("yosys", ["-q", "-s", "script.ys"], folder)
    for name in files:
        (folder / name).unlink()
