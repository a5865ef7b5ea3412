"""An export's FuseSoC core file, with the vectors and the test benches that it simulates."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path

from curvescope.hdl.base.design import Command, Design
from curvescope.hdl.buses.register_map import MAGIC, WORDS_SHIFT, Register, State, identity
from curvescope.workbench import vectors
from curvescope.workbench.runtime.core import Core
from curvescope.workbench.support import edits
from curvescope.workbench.support.tables import printable
from curvescope.workbench.vectors import readmemh

from .text import distinct_words, filled
from .wrapper import Wrapper, bit_range

#: Icarus takes minutes over one case of a large core.
_CASES = 2

_CORE = """\
CAPI=2:
# Written by curvescope. To check the Verilog against Sage's results:
#     fusesoc --cores-root . run --target sim {vlnv}
{notes}name: {vlnv}:0
description: {description}

filesets:
  rtl:
    files: [{verilog}]
    file_type: verilogSource-2005
{filesets}
parameters:
  DUT:
    datatype: str
    paramtype: vlogdefine
    description: The module that the test bench drives
  stall:
    datatype: bool
    paramtype: plusarg
    description: Stall both streams at random

targets:
  default:
    filesets: [rtl]
    toplevel: {module}
{targets}"""
_FILESET = """\
  {name}:
    files:
      - {memory}: {{file_type: user, copyto: {copy}}}
{sources}    file_type: verilogSource
"""
_TARGET = """\
  {name}{suffix}:
    description: {description}
    filesets: [{name}, rtl]
    toplevel: curvescope_tb
    parameters: [{parameters}]
    flow: sim
    flow_options: {options}
"""
#: Each simulator, by the end of its targets' names.
_SIMULATORS: dict[str, dict[str, object]] = {
    "": {"tool": "icarus"},
    "_verilator": {
        "tool": "verilator",
        "mode": "binary",
        "verilator_options": ["-Wno-fatal", "-Wno-lint", "-Wno-style"],
    },
}


def files(core: Core, stem: str, wrapper: Wrapper | None) -> dict[str, str]:
    """`stem`.core, and the folder sim. A command whose results are unknown gets no target."""
    made: dict[str, str] = {}
    host = {f"sim/{stem}_host.v": _host(core.design, wrapper)} if wrapper else {}
    _, *others = distinct_words(core.operation_names)
    names = ["sim", *(f"sim_of_{other}" for other in others)]
    notes = filesets = targets = ""
    for name, command in zip(names, core.design.commands, strict=True):
        try:
            bench = _bench(core, command, Path(f"sim/{stem}_{command.code}.mem"))
        except Exception as error:  # an export needs neither Sage nor a sound oracle
            cause = f"it needs SageMath ({error})" if isinstance(error, ImportError) else str(error)
            notes += f"# There is no target {name}: {printable(cause)}\n"
            continue
        made |= bench | host
        memory, *sources = *bench, *host
        filesets += _FILESET.format(
            name=name,
            memory=memory,
            copy=Path(memory).name,
            sources="".join(f"      - {source}\n" for source in sources),
        )
        targets += "".join(
            _TARGET.format(
                name=name,
                suffix=suffix,
                description=f"Check command {command.code} with {options['tool']}",
                parameters="stall, DUT=curvescope_host" if wrapper else "stall",
                options=json.dumps(options),
            )
            for suffix, options in _SIMULATORS.items()
        )
    text = _CORE.format(
        vlnv=f"curvescope:cores:{stem}",
        notes=notes,
        description=json.dumps(f"The core {stem}"),
        verilog=json.dumps(f"{stem}.v"),
        module=json.dumps(wrapper.module if wrapper else core.netlist.module),
        filesets=filesets,
        targets=targets,
    )
    return {f"{stem}.core": text} | made


def _bench(core: Core, command: Command, path: Path) -> dict[str, str]:
    """The vectors, and then their test bench."""
    cases = vectors.make(command.operation, _CASES, constructed=False, core=core)
    texts = readmemh.files(cases, path, core, edits.UNSTAMPED)
    return {each.as_posix(): edits.stamped(text.encode()).decode() for each, text in texts.items()}


def _host(design: Design, wrapper: Wrapper) -> str:
    def lines(texts: Iterable[str]) -> str:
        return "\n".join(f"  {text};" for text in texts)

    constants = [(each.name, each.value) for each in (*Register, *State)]
    own = {pin: wrapper.pins[pin] for pin in wrapper.bus.pins(design)}
    reset = "rst" if wrapper.bus.RESET_LEVEL else "!rst"
    joints = {wrapper.bus.CLOCK: "clk", wrapper.bus.RESET: reset} | {pin: pin for pin in own}
    return filled(
        "host.v",
        module=wrapper.module,
        constants=lines(
            f"localparam {name} = {value}"
            for name, value in [*constants, ("WORDS_SHIFT", WORDS_SHIFT)]
        ),
        pins=lines(
            f"reg {bit_range(bits)}{pin} = 0" if way == "in" else f"wire {bit_range(bits)}{pin}"
            for pin, (way, bits) in own.items()
        ),
        joints=",\n    ".join(f".{pin}({wire})" for pin, wire in joints.items()),
        transfer=filled(f"host_{wrapper.bus.SUFFIX}.v"),
        magic=f"32'h{MAGIC:08x}",
        identity=f"32'h{identity(design):08x}",
    )
