"""From a core to a board's bitstream, through Amaranth's platform flow and the open tools."""

from __future__ import annotations

import json
from dataclasses import dataclass, replace
from importlib.metadata import version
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

from . import gowin, gowin_timing
from .handoff import file_stem, write_build
from .report import Report
from .synthesis import ROUTER_REPORT, STAGES, RoutedFigures, cells_in, routed_figures
from .targets import ANY_RAM, GOWIN_MULTIPLIERS, GOWIN_OPTIONS, STATISTICS
from .vendor_scripts import UNTRIED, VIVADO_SLACK

if TYPE_CHECKING:
    from curvescope.workbench.runtime.core import Core

_TOP = "top"
_SUFFIXES = {"ecp5": ".bit", "ice40": ".bin", "gowin": ".fs"}
#: What Yosys is told before its own script for each family, and with it.
_BEFORE_SYNTHESIS = {"ice40": ANY_RAM, "gowin": GOWIN_MULTIPLIERS.replace("; ", "\n")}
_SYNTHESIS_OPTIONS = {"gowin": GOWIN_OPTIONS}
_CLOCK_FILE = "pll-mhz.txt"
_GOWIN_WARNING = b"The clocks in this log leave out paths. Go by the one that curvescope reports.\n"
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
    "LUT4": "LUTs",
    "DFF": "flip-flops",
    "ALU": "carry cells",
    "RAM16SDP4": "LUT RAMs",
    "MULT18X18": "DSPs",
    "BSRAM": "block RAMs",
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
    """Write `folder/CORE-BOARD.bit` (`.bin` for an iCE40, `.fs` for a Gowin) and the router's log.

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

    warning = _GOWIN_WARNING if chosen.target == "gowin" else b""
    write_atomically(log_path, warning + (built / f"{_TOP}.tim").read_bytes())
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
    is_gowin = board.target == "gowin"
    device = f"{name} ({platform.family if is_gowin else platform.device})"
    aim = f" --freq {setting.hz / MHZ * (1 + gowin_timing.MARGIN):.2f}" if is_gowin else ""
    plan = platform.prepare(
        BoardTop(core.design, board, setting),
        _TOP,
        emit_src=False,
        script_after_read=_BEFORE_SYNTHESIS.get(board.target, ""),
        synth_opts=_SYNTHESIS_OPTIONS.get(board.target, ""),
        script_after_synth=STATISTICS,
        yosys_opts="-v 2",
        nextpnr_opts=f"--timing-allow-fail --seed 1 --report {ROUTER_REPORT}{aim}",
    )
    commands = [
        _command(tool, [word for word in rest if word != "--quiet"])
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
            if is_gowin:
                gowin.prepare_netlist(folder / f"{_TOP}.syn.json", _TOP)
            if over := _overused(*routing, folder):
                raise CoreFailure(f"{core.name} does not fit {device}: it needs {over}")
            tools.run(*routing, folder, watch)
            if is_gowin:
                made_mhz = gowin.checked_clock_mhz(folder / f"{_TOP}.pnr.json")
                (folder / _CLOCK_FILE).write_text(f"{made_mhz}")
            tools.run(*packing, folder, watch)
        for bulky in ("il", "json", "syn.json", "pnr.json", "rpt", "config", "asc", "svf"):
            (folder / f"{_TOP}.{bulky}").unlink(missing_ok=True)

    versions = [tools.version(tool) for tool, _ in commands[:2]]
    versions += [version("apycula")] if is_gowin else []
    folder = cached("bitstream", digest(*versions, plan.digest().hex()), run)
    cells = cells_in(folder)
    figures = _gowin_figures(folder) if is_gowin else routed_figures(folder)
    # This clock is worked out from the dividers in the netlist, and not taken from `setting`.
    if abs(figures["clock_mhz"] * MHZ / setting.hz - 1) > 0.01:
        raise BuildError(
            f"nextpnr checked {figures['clock_mhz']} MHz, not the PLL's {setting.hz / MHZ:.4g} MHz"
        )
    return folder, replace(Report.of(core.name, board.target, cells), board=device, **figures)


def _command(tool: str, arguments: list[str]) -> tuple[str, list[str]]:
    if tool == "nextpnr-gowin":
        return gowin.ROUTER, gowin.router_arguments(arguments)
    return tool if tool in ("yosys", gowin.PACKER) else f"yowasp-{tool}", arguments


def _gowin_figures(folder: Path) -> RoutedFigures:
    reached, path = gowin_timing.slowest_path((folder / gowin.DELAYS).read_text())
    made = round(float((folder / _CLOCK_FILE).read_text()), 2)
    return {"routed_mhz": reached, "clock_mhz": made, "critical_path": path}


def _overused(router: str, arguments: list[str], folder: Path) -> str:
    """What the packed design has too much of. A run that failed to place it would not report."""
    *without_output, _, _ = arguments
    tools.run(router, [*without_output, "--pack-only"], folder)
    cells = json.loads((folder / ROUTER_REPORT).read_text())["utilization"]
    cells.pop("DUMMY_CELL", None)  # it stands for the rest of a Gowin's DSP, and has no count
    return ", ".join(
        f"{count['used']:,} {_CELL_NAMES.get(cell, cell)} of {count['available']:,}"
        for cell, count in cells.items()
        if count["used"] > count["available"]
    )
