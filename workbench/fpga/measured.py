"""Synthesis results kept as generated data, so that a lesson need not wait for Yosys.

`curvescope measure` writes them. Each records the Verilog, the scripts and the tools' versions that
it came from, to tell when it is stale. A family's `Figures.designs` adds units and variants to
its named cores.
"""

import json
import re
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from curvescope.hdl.base.pins import Netlist
from curvescope.hdl.base.values import Json
from curvescope.workbench.runtime import registry
from curvescope.workbench.runtime.cores import named_core
from curvescope.workbench.runtime.family import Family
from curvescope.workbench.support import tools
from curvescope.workbench.support.cache import digest
from curvescope.workbench.support.files import write_atomically

from .report import Report
from .synthesis import ROUTER, scripts, synthesize

FOLDER = Path(__file__).with_name("data")
_REPORTS = "reports"


def measured(name: str, target: str = "xc7") -> Report:
    """Read a stored synthesis report, so that a lesson need not wait for Yosys.

    Args:
        name: A named core, or one of a family's `Figures.designs`.
        target: The chip family that it was measured on.

    Returns:
        The report, as `Core.synthesize` gives it.

    Raises:
        ValueError: No such report is stored.

    Examples:
        >>> from curvescope.workbench.fpga.measured import measured
        >>> measured("lecture", "ecp5").routed_mhz > 80
        True
    """
    return Report(**json.loads(_text(name, target))["report"])


def measured_as(subject: Netlist, target: str) -> Report | None:
    """A stored report of this very Verilog, if there is one."""
    jobs = (job for job in stored() if job[1] == target)
    verilog = _fingerprint(subject)
    return next((measured(*job) for job in jobs if _record(*job)["verilog"] == verilog), None)


def _plug_ins() -> list[Family]:
    ours = registry.built_in()
    return [family for name, family in registry.families().items() if name not in ours]


def _path(name: str, target: str) -> Path:
    """Another family's reports lie in its own store, so that they come and go with it."""
    ours = FOLDER / f"{name}.{target}.json"
    for family in () if ours.exists() else _plug_ins():
        if name in family.cores or name in family.figures().designs:
            if family.store is None:
                raise ValueError(f"the family {family.name} has no store to keep reports in")
            return family.store.folder / _REPORTS / ours.name
    return ours


def _record(name: str, target: str) -> dict[str, Json]:
    return dict(json.loads(_text(name, target)))


def _text(name: str, target: str) -> str:
    path = _path(name, target)
    if not path.exists():
        raise ValueError(f"{name} has not been measured on {target}: run curvescope measure {name}")
    return path.read_text()


def stored() -> list[tuple[str, str]]:
    """The (name, target) of every stored report."""
    folders = [FOLDER, *(each.store.folder / _REPORTS for each in _plug_ins() if each.store)]
    stems = (path.stem.rpartition(".") for at in folders for path in sorted(at.glob("*.json")))
    return [(name, target) for name, _, target in stems]


def netlist(name: str) -> Netlist:
    if name in registry.entries():
        return named_core(name).netlist
    for family in [*registry.built_in().values(), *_plug_ins()]:
        if design := family.figures().designs.get(name):
            return design()
    raise ValueError(f"{name!r} is neither a core nor one of a family's measured designs")


def measure(name: str, target: str, *, units: bool = False, seeds: int | None = None) -> Report:
    """Synthesize a design, and store its report. It keeps the `units` and `seeds` that it had."""
    subject, path = netlist(name), _path(name, target)
    had = _effort(measured(name, target)) if (name, target) in stored() else _Effort(False, 1)
    seeds = had.seeds if seeds is None else seeds
    report = synthesize(subject, target, units=units or had.units, seeds=seeds)
    record = {"verilog": _fingerprint(subject), **_method(report)}
    text = json.dumps(record | {"report": asdict(report)}, indent=1) + "\n"
    write_atomically(path, text)
    return report


def is_stale(name: str, target: str) -> bool:
    return bool(changes(name, target))


def changes(name: str, target: str) -> list[str]:
    """Which of "verilog", "scripts", "yosys" and "nextpnr" differ from those of a stored report."""
    record = _record(name, target)
    today = {"verilog": _fingerprint(netlist(name)), **_method(measured(name, target))}
    return [part for part, value in today.items() if record.get(part) != value]


class _Effort(NamedTuple):
    units: bool
    seeds: int


def _effort(report: Report) -> _Effort:
    return _Effort(bool(report.units), len(report.seed_mhz) or 1)


def _method(report: Report) -> dict[str, Json]:
    """The scripts that give such a report, and the version of each of their installed tools."""
    target, (units, seeds) = report.target, _effort(report)
    programs = {"yosys": "yosys"} | ({"nextpnr": ROUTER} if target == "ecp5" else {})
    versions = {
        tool: re.findall(r"\d+\.[\d.]+\+?\d*", tools.version(program))[0]
        for tool, program in programs.items()
        if tools.available(program)
    }
    return {**versions, "scripts": scripts(target, units=units, seeds=seeds)}


def _fingerprint(subject: Netlist) -> str:
    return digest(subject.raw_verilog.partition("\n")[2])  # the first line names the Yosys build
