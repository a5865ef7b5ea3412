"""From a core to a board's bitstream, through Amaranth's platform flow and the open tools."""

from __future__ import annotations

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, SupportsFloat

from curvescope.hdl.base.portable import portable
from curvescope.hdl.boards.plls import MHZ, Setting
from curvescope.hdl.boards.top import BOARDS, Board, BoardTop
from curvescope.workbench.support import tools
from curvescope.workbench.support.cache import cached, digest
from curvescope.workbench.support.errors import BuildError, CoreFailure
from curvescope.workbench.support.files import write_atomically
from curvescope.workbench.support.tables import Table, Tabular

from .handoff import file_stem, write_build
from .report import Report
from .synthesis import ROUTER_REPORT, STAGES, cells_in, routed_figures
from .targets import ANY_RAM, STATISTICS
from .vendor_scripts import UNTRIED, VIVADO_SLACK

if TYPE_CHECKING:
    from curvescope.workbench.runtime.core import Core

_TOP = "top"
_SUFFIXES = {"ecp5": ".bit", "ice40": ".bin"}
_ATTEMPTS = 4
#: A new clock changes the UART's divider and so the placement, which may come out slower.
_MARGIN = 0.95
_CELL_NAMES = {
    "TRELLIS_COMB": "LUTs",
    "TRELLIS_FF": "flip-flops",
    "MULT18X18D": "DSPs",
    "DP16KD": "block RAMs",
    "ICESTORM_LC": "logic cells",
    "ICESTORM_RAM": "block RAMs",
}


@dataclass(frozen=True, repr=False)
class Bitstream(Tabular):
    """A file for `board` that meets timing at `clock_mhz`. `report` covers the whole top level."""

    path: Path
    board: str
    clock_mhz: float
    report: Report
    #: The part of the core's work that the board's trigger pin marks, if any.
    trigger: str = ""

    def program(self) -> None:
        """Load it into the attached board."""
        tools.run("openFPGALoader", ["-b", BOARDS[self.board].loader, self.path.absolute()])

    def table(self) -> Table:
        table = self.report.table()
        table.rows.append(["clock from the PLL, MHz", self.clock_mhz])
        if self.trigger:
            table.rows.append([f"pin for the trigger {self.trigger!r}", BOARDS[self.board].trigger])
        table.caption = f"{self.path.name}: {self.path.stat().st_size:,} bytes"
        return table


def has_open_tools(board: str) -> bool:
    return _board(board).target in _SUFFIXES


def build(
    core: Core, board: str, folder: str | Path, *, clock_mhz: SupportsFloat | None = None
) -> Bitstream:
    """Write `folder/CORE-BOARD.bit` (`.bin` for an iCE40), and the router's log beside it.

    Without `clock_mhz`, the clock is lowered from the board's default until timing is met. With
    it, a miss is an error. The files of an earlier build end in ".stale" until this one succeeds.
    """
    if not has_open_tools(board):
        command = f"curvescope synth CORE --target {board} -o DIR"
        raise ValueError(f"{board} needs Vivado; to write a build for it, run: {command}")
    chosen = _board(board)
    setting = _setting(chosen, clock_mhz)
    stem = f"{file_stem(core.name)}-{board}"
    path, log_path = (Path(folder) / f"{stem}{end}" for end in (_SUFFIXES[chosen.target], ".log"))
    path.parent.mkdir(parents=True, exist_ok=True)
    for old in filter(Path.is_file, (path, log_path)):  # now: a killed build could not do it later
        old.replace(f"{old}.stale")

    for attempt in range(1, _ATTEMPTS + 1):
        built, report = _route(core, board, setting)
        if not report.shortfall:
            break
        if clock_mhz is not None or attempt == _ATTEMPTS:
            raise CoreFailure(report.shortfall)
        try:
            setting = _setting(chosen, _MARGIN * (report.routed_mhz or 0))
        except ValueError as error:
            raise CoreFailure(f"{report.shortfall}; {error}") from None

    write_atomically(log_path, (built / f"{_TOP}.tim").read_bytes())
    write_atomically(path, (built / f"{_TOP}{path.suffix}").read_bytes())
    for new in (path, log_path):
        Path(f"{new}.stale").unlink(missing_ok=True)
    return Bitstream(path, board, setting.hz / MHZ, report, core.design.trigger)


def write_vendor_build(
    core: Core, board: str, folder: str | Path, *, clock_mhz: SupportsFloat | None = None
) -> dict[Path, bool]:
    """Write Amaranth's whole build without running it. Tells of each file whether it was written.

    No vendor tool has been tried on these files.
    """
    chosen = _board(board)
    name = file_stem(f"{core.netlist.module}_{board}".replace("-", "_"))
    plan = chosen.open().prepare(
        BoardTop(core.design, chosen, _setting(chosen, clock_mhz)),
        name,
        emit_src=False,
        script_after_read=f"{UNTRIED}\nfile delete {name}.bit {name}.bin",
        # The platform keeps the later hook for itself, and this pass may still win back slack.
        script_after_route=f"phys_opt_design\n{VIVADO_SLACK}",
    )
    files = {
        file: portable(text) if file == f"{name}.v" else text
        for file, text in plan.files.items()
        if not file.endswith(".debug.v")
    }
    return write_build(folder, name, files)


def _board(name: str) -> Board:
    if name not in BOARDS:
        raise ValueError(f"there is no board {name!r}; the boards are {', '.join(BOARDS)}")
    return BOARDS[name]


def _setting(board: Board, mhz: SupportsFloat | None) -> Setting:
    wanted = float(board.mhz if mhz is None else mhz)
    if not 1 <= wanted <= 400:
        raise ValueError(f"the clock must be from 1 to 400 MHz, not {wanted:g}")
    return board.pll.at_most(board.open().default_clk_frequency, wanted * MHZ)


def _route(core: Core, name: str, setting: Setting) -> tuple[Path, Report]:
    """Run the platform's own commands one by one, so that each can be watched and stopped.

    An iCE40's multipliers are built from LUTs. nextpnr takes each pin of its DSP blocks for a
    register, so it would pass a clock that the paths through them miss.
    """
    board = BOARDS[name]
    platform = board.open()
    device = f"{name} ({platform.device})"
    plan = platform.prepare(
        BoardTop(core.design, board, setting),
        _TOP,
        emit_src=False,
        script_after_read=ANY_RAM if board.target == "ice40" else "",
        script_after_synth=STATISTICS,
        yosys_opts="-v 2",
        nextpnr_opts=f"--timing-allow-fail --seed 1 --report {ROUTER_REPORT}",
    )
    commands = [
        (tool if tool == "yosys" else f"yowasp-{tool}", [a for a in rest if a != "--quiet"])
        for tool, *rest in json.loads(plan.files[f"{plan.script}.json"])["commands"]
    ]
    for tool, _ in commands:
        tools.find(tool)

    def run(folder: Path) -> None:
        for file, text in plan.files.items():
            (folder / file).write_text(text)
        doing = f"building {core.name} for {name} at {setting.hz / MHZ:.4g} MHz"
        synthesis, routing, packing = commands
        with tools.Watch(doing, STAGES) as watch:
            tools.run(*synthesis, folder, watch)
            if over := _overused(*routing, folder):
                raise CoreFailure(f"{core.name} does not fit {device}: it needs {over}")
            tools.run(*routing, folder, watch)
            tools.run(*packing, folder, watch)
        for bulky in ("il", "json", "rpt", "config", "asc", "svf"):
            (folder / f"{_TOP}.{bulky}").unlink(missing_ok=True)

    versions = [tools.version(tool) for tool, _ in commands[:2]]
    folder = cached("bitstream", digest(*versions, plan.digest().hex()), run)
    cells = cells_in(folder)
    figures = routed_figures(folder)
    # nextpnr works the clock out from the PLL's dividers, by itself.
    if abs(figures["clock_mhz"] * MHZ / setting.hz - 1) > 0.01:
        raise BuildError(
            f"nextpnr checked {figures['clock_mhz']} MHz, not the PLL's {setting.hz / MHZ:.4g} MHz"
        )
    return folder, replace(Report.of(core.name, board.target, cells), board=device, **figures)


def _overused(router: str, arguments: list[str], folder: Path) -> str:
    """What the packed design has too much of. A run that failed to place it would not report."""
    *without_output, _, _ = arguments
    tools.run(router, [*without_output, "--pack-only"], folder)
    cells = json.loads((folder / ROUTER_REPORT).read_text())["utilization"]
    return ", ".join(
        f"{count['used']:,} {_CELL_NAMES.get(cell, cell)} of {count['available']:,}"
        for cell, count in cells.items()
        if count["used"] > count["available"]
    )
