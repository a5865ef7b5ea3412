"""A core's Verilog with what others need to use it: a data sheet, build scripts and drivers."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import SupportsFloat

from curvescope.hdl.base.design import WORD_BITS, Command, word_count
from curvescope.workbench.runtime.core import DEFAULT_MHZ, Core
from curvescope.workbench.support.edits import write_unless_edited
from curvescope.workbench.support.tables import Table

from . import vendor_scripts
from .measured import measured_as
from .systems import c_driver, fusesoc, python_driver
from .systems.sheet import bus_section
from .systems.text import duty, prefix
from .systems.wrapper import Wrapper

_SHEET = """\
# {name}

The top module of `{name}.v` is `{module}`. It uses no vendor primitives. Its ROMs and registers
take their initial values from the bitstream.

| File | Holds |
|---|---|
| `{name}.xdc`, `{name}.sdc` | A clock of {mhz:g} MHz: a request, not a measurement |
| `{name}.vivado.tcl` | A build for the first 7-series part of a list that holds it. **Untried** |
| `{name}.quartus.tcl` | The same for a Cyclone V. **Untried** |
| `{name}.core`, `sim/` | For FuseSoC. The target `sim` checks the Verilog against Sage's results |
{drivers}
Each build fails if it misses the clock.

## Pins

{pins}
## Status

| Status | Meaning |
|---|---|
| 0 | The outputs follow. Every other status comes alone |
| 1 | The core refused the input |
| 2 | The result is the point at infinity |
| 3 | An unknown command or a wrong length. The next request works |

## Words

Each field goes least significant word first, filled with zeros at the top.
"""
_STREAM_PINS = """\
| Pin | Direction | Bits | Meaning |
|---|---|---|---|
| `clk` | in | 1 | The only clock, rising edge |
| `rst` | in | 1 | Synchronous, active high. It abandons the work in hand |
| `s_axis_tdata` | in | 32 | A word of a request |
| `s_axis_tvalid` | in | 1 | The word is there |
| `s_axis_tready` | out | 1 | The core takes it |
| `s_axis_tlast` | in | 1 | It is the request's last |
| `m_axis_tdata` | out | 32 | A word of a response |
| `m_axis_tvalid` | out | 1 | The word is there |
| `m_axis_tready` | in | 1 | The client takes it |
| `m_axis_tlast` | out | 1 | It is the response's last |
{trigger}
Both ports are AXI4-Stream: a word moves on an edge where `tvalid` and `tready` are high. Either
side may stall at any time. Responses come in the order of the requests.
"""
_DRIVERS = """\
| `{name}_driver.h`, `{name}_driver.c` | A driver in C99, which needs no library |
| `{name}_driver.py` | A driver in Python, for anything with `read` and `write` |
"""


def export(
    core: Core,
    folder: str | Path,
    *,
    clock_mhz: SupportsFloat = DEFAULT_MHZ,
    bus: str | None = None,
) -> dict[Path, bool]:
    """Write NAME.v, first, and the files that go with it. Tells of each whether it was written.

    With a bus, NAME ends in that of the bus, so a core's exports can share one folder.
    """
    mhz = float(clock_mhz)
    if not 1 <= mhz <= 1000:
        raise ValueError(f"the clock must be from 1 to 1000 MHz, not {mhz:g}")
    design, wrapper = core.design, None if bus is None else Wrapper(core.design, bus)
    if wrapper:
        name = module = wrapper.module
        verilog, (clock_pin, *others) = wrapper.verilog, wrapper.pins
        pins = bus_section(design, wrapper, _trigger_row(core))
        driver = prefix(core.name)
        drivers = c_driver.files(design) | {f"{driver}_driver.py": python_driver.source(design)}
    else:
        name, module, verilog = file_stem(core.name), core.netlist.module, core.netlist.verilog
        clock_pin, *others = "clk", "rst", "s_axis_*", "m_axis_*"
        others += ["trigger"] if design.trigger else []
        pins, drivers = _STREAM_PINS.format(trigger=_trigger_row(core)), {}
    listed = _DRIVERS.format(name=driver) if drivers else ""
    sheet = _SHEET.format(name=name, module=module, mhz=mhz, pins=pins, drivers=listed)
    clock = f"create_clock -name clk -period {1000 / mhz:.3f} [get_ports {clock_pin}]\n"
    files = {
        f"{name}.v": verilog,
        f"{name}.md": sheet + "".join(map(_layout, design.commands)),
        f"{name}.xdc": clock,
        f"{name}.sdc": clock + "derive_clock_uncertainty\n",
        f"{name}.vivado.tcl": vendor_scripts.vivado(name, module, measured_as(core.netlist, "xc7")),
        f"{name}.quartus.tcl": vendor_scripts.quartus(name, module, others),
    }
    return write_build(folder, name, files | drivers | fusesoc.files(core, name, wrapper))


def write_build(folder: str | Path, name: str, files: Mapping[str, str]) -> dict[Path, bool]:
    """Tells of each file whether it was written. The rest are useless without NAME.v."""
    outcomes = write_unless_edited(Path(folder), files, essential=f"{name}.v")
    return {path: not outcome.kept for path, outcome in outcomes.items()}


def file_stem(name: str) -> str:
    """A core's name, made harmless as a file's name and as a word of Tcl."""
    return re.sub(r"^-|[^\w-]", "_", name, flags=re.ASCII)


def _trigger_row(core: Core) -> str:
    if not core.design.trigger:
        return ""
    meaning = f"High during {core.design.trigger!r}, one cycle late. It comes from a flip-flop"
    row = Table(["Pin", "Direction", "Bits", "Meaning"], [("trigger", "out", 1, meaning)])
    return row.markdown().splitlines()[-1].replace("trigger", "`trigger`", 1) + "\n"


def _layout(command: Command) -> str:
    return (
        f"\n### Command {command.code}: {command.operation}\n\n{duty(command)}\n"
        + _words("Request", f"the command, {command.code}", command.inputs)
        + _words("Response", "the status", command.outputs)
    )


def _words(kind: str, first: str, fields: Mapping[str, int]) -> str:
    rows, start = [("0", first, WORD_BITS)], 1
    for name, bits in fields.items():
        end = start + word_count(bits) - 1
        rows.append((f"{start}" if start == end else f"{start} to {end}", name, bits))
        start = end + 1
    return "\n" + Table([f"{kind} words", "Field", "Bits"], rows).markdown()
