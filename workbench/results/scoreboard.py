"""The scoreboard: each core's measured cycles, area and clock, beside its paper's."""

from __future__ import annotations

import json
import statistics
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from curvescope.workbench.fpga import measured
from curvescope.workbench.fpga.report import Report
from curvescope.workbench.runtime import registry
from curvescope.workbench.runtime.core import Core
from curvescope.workbench.runtime.cores import core
from curvescope.workbench.runtime.published import Published
from curvescope.workbench.runtime.registry import papers
from curvescope.workbench.simulation import Simulation
from curvescope.workbench.simulation.bench import Bench
from curvescope.workbench.simulation.engine import open_engine
from curvescope.workbench.support.files import write_atomically
from curvescope.workbench.support.tables import Table

from .cycle_counts import PAPER_TIMING, counts

if TYPE_CHECKING:
    from curvescope.workbench.plots.style import Figure

DATA = Path(__file__).with_name("data") / "scoreboard.json"
LEAST_MHZ = 80
MOST_LOGIC_NS = 8
_SAMPLES = 15
_SHORT_RUN = 10_000
#: Responses over which an interval is averaged: whole rounds of both 5 and 11 cores.
_WINDOW = 55
_AMARANTH_CYCLES = 300


@dataclass(frozen=True)
class Score:
    """Measured figures. docs/scoreboard.md gives the method of each."""

    core: str
    cycles: int
    constant_time: bool
    lower_bound: int | None
    interval: int | None
    lut: int | None
    ff: int | None
    dsp: int | None
    bram: float | None
    logic_delay_ns: float | None
    routed_mhz: float | None
    verilator_cycles_per_second: int
    amaranth_cycles_per_second: int
    #: `routed_mhz` is the worst of this many of the router's seeds.
    seeds: int | None = None

    @property
    def microseconds(self) -> float | None:
        """The time of one request at the routed clock."""
        return self.cycles / self.routed_mhz if self.routed_mhz else None

    def misses(self) -> list[str]:
        """Where it is slower than its paper, or breaks the clock rule."""
        paper, found = published(self.core), []
        if paper and self.cycles > paper.cycles:
            found.append("more cycles than the paper")
        if paper and paper.interval and (self.interval or 0) > paper.interval:
            found.append("a longer interval than the paper")
        if self.routed_mhz is not None and self.routed_mhz < LEAST_MHZ:
            found.append(f"routes below {LEAST_MHZ} MHz")
        if self.routed_mhz is None and (self.logic_delay_ns or 0) > MOST_LOGIC_NS:
            found.append(f"logic delay above {MOST_LOGIC_NS} ns")
        return found


def published(name: str) -> Published | None:
    return registry.published(name) if name in registry.entries() else None


def named_cores(*, plug_ins: bool = False) -> list[str]:
    """Each of our cores once: no alias, and no template. `plug_ins` adds other families'."""
    ours = registry.built_in_cores()
    return [name for name in registry.distinct_cores() if plug_ins or name in ours]


def score(name: str) -> Score:
    """Simulate a named core or FILE.py:NAME. A stored report that is not stale spares synthesis."""
    subject, paper = core(name), published(name)
    random = Random(0)

    def simulate(count: int) -> Simulation:
        inputs = [subject.operation().random(random) for _ in range(count)]
        return Simulation(subject, subject.command(), inputs, "exported")

    runs = [simulate(1) for _ in range(3)]
    began = time.process_time()
    speed = sum(run.latency for run in runs) / (time.process_time() - began)
    # Three short runs can agree by chance.
    if len({run.latency for run in runs}) > 1 or runs[0].latency < _SHORT_RUN:
        runs += [simulate(1) for _ in range(_SAMPLES - len(runs))]
    constant = len({run.latency for run in runs}) == 1
    median = statistics.median_low(run.latency for run in runs)
    typical = next(run for run in runs if run.latency == median)

    interval = None
    if paper and paper.interval:
        ends = [response.end for response in simulate(3 * _WINDOW).responses()]
        interval = round((ends[2 * _WINDOW] - ends[_WINDOW]) / _WINDOW)
    area, routed = (_report(subject, name, target) for target in ("xc7", "ecp5"))
    # Ours have a stored report unless they are too large to synthesize.
    if area is None and name not in registry.built_in_cores():
        area = subject.synthesize("xc7")
    return Score(
        name,
        median,
        constant,
        _lower_bound(typical),
        interval,
        area.lut if area else None,
        area.ff if area else None,
        area.dsp if area else None,
        area.bram if area else None,
        area.logic_delay_ns if area else None,
        routed_mhz=routed.routed_mhz if routed else None,
        verilator_cycles_per_second=round(speed),
        amaranth_cycles_per_second=round(_amaranth_speed(typical)),
        seeds=len(routed.seed_mhz) if routed else None,
    )


def _lower_bound(run: Simulation) -> int | None:
    """The sum of its routines' bounds. It holds for this program on these units."""
    if len(run.core.design.distinct_machines) != 1 or run.core.design.loops:
        return None
    return sum(call.schedule.lower_bound for call in run.calls())


def _amaranth_speed(run: Simulation) -> float:
    bench = Bench(open_engine(run.core.netlist, "amaranth"), [run.command.request(run.requests[0])])
    began = time.process_time()
    while bench.state.cycle < _AMARANTH_CYCLES and not bench.finished:
        bench.advance(_AMARANTH_CYCLES - bench.state.cycle)
    return bench.state.cycle / (time.process_time() - began)


def _report(subject: Core, name: str, target: str) -> Report | None:
    if (name, target) not in measured.stored():
        return None
    report, stale = measured.measured(name, target), measured.is_stale(name, target)
    return subject.synthesize(target, seeds=len(report.seed_mhz) or 1) if stale else report


def scores() -> dict[str, Score]:
    """Read the measurements of our cores that `curvescope bench --save` stored.

    Returns:
        By core, its cycles, area, clock and simulation speed. docs/scoreboard.md gives the
        methods.

    Examples:
        >>> from curvescope.workbench.results.scoreboard import scores
        >>> scores()["x25519"].constant_time
        True
    """
    records = json.loads(DATA.read_text()) if DATA.exists() else []
    return {record["core"]: Score(**record) for record in records}


def save(new: Iterable[Score]) -> list[Score]:
    known = scores() | {each.core: each for each in new}
    kept = [known[name] for name in named_cores() if name in known]
    write_atomically(DATA, json.dumps(list(map(asdict, kept)), indent=1) + "\n")
    return kept


def tables(results: Iterable[Score]) -> list[Table]:
    results = list(results)
    return [
        _table(caption, map(row, results))
        for caption, row in [
            ("Cycles", _cycle_row),
            ("Area and clock", _area_row),
            ("Simulated cycles per second", _speed_row),
        ]
    ]


def headline() -> Table:
    """Set each rebuilt design's measured cycles beside its paper's.

    Returns:
        A table. Under a design stands any comparison that is closer, such as with the paper's
        timing.

    Examples:
        >>> from curvescope.workbench.results.scoreboard import headline
        >>> "fourq" in [row[1] for row in headline().rows]
        True
    """
    rows = []
    for paper in papers().values():
        row = _cycle_row(scores()[paper.core])
        ours, theirs = row["cycles"], row["paper's cycles"]
        rows.append((paper.design, paper.core, ours, theirs))
        if retimed := row["with the paper's timing"]:
            rows.append(("… with the paper's timing", paper.core, retimed, theirs))
        if faster := row["on its fastest clock"]:
            rows.append(("… on the paper's fastest clock", paper.core, ours, faster))
    return Table(["Design", "Core", "Our cycles", "The paper's"], rows)


def draw(family: str) -> Figure:
    """Plot the stored cycles of a family's cores against their area, beside its paper's.

    Each core's name is followed by its time at the routed clock, if it has been routed. A dotted
    line leads to the published design that it rebuilds, where the paper gives that kind of area.

    Args:
        family: The name of one of our families, such as "kummer".

    Returns:
        The figure.

    Raises:
        ValueError: No core of such a family has been measured.

    Examples:
        >>> from curvescope.workbench.results import scoreboard
        >>> scoreboard.draw("kummer").alt
        "Cycles against area for the family kummer. ... µs: ... The paper's ..."
    """
    from .family_plot import plot  # every command imports this module, and matplotlib is slow

    members = by_family()
    if family not in members:
        raise ValueError(f"there are no scores of {family!r}, only of {', '.join(members)}")
    theirs = {each.core: paper for each in members[family] if (paper := published(each.core))}
    return plot(family, members[family], theirs)


def by_family() -> dict[str, list[Score]]:
    """The stored scores that have an area."""
    members: dict[str, list[Score]] = {}
    for each in filter(lambda each: each.lut, scores().values()):
        members.setdefault(registry.family_of_core(each.core).name, []).append(each)
    return members


def _table(caption: str, records: Iterable[dict[str, object]]) -> Table:
    rows = list(records)
    headings = list(rows[0]) if rows else []
    return Table(headings, [list(row.values()) for row in rows], caption=caption)


def _papers(core: str, figure: str) -> object:
    paper = published(core)
    return paper.shown(figure) if paper else None


def _cycle_row(score: Score) -> dict[str, object]:
    paper = published(score.core)
    on_core_clock, on_unit_clock = paper.cycle_cells() if paper else (None, None)
    return {
        "core": score.core,
        "cycles": score.cycles,
        "lower bound": score.lower_bound,
        "with the paper's timing": counts().get(f"{score.core}/{PAPER_TIMING}"),
        "paper's cycles": on_core_clock,
        "on its fastest clock": on_unit_clock,
        "interval": score.interval,
        "paper's interval": _papers(score.core, "interval"),
        "fixed count": score.constant_time,
        "misses": "; ".join(score.misses()) or None,
    }


def _area_row(score: Score) -> dict[str, object]:
    return {
        "core": score.core,
        "LUTs": score.lut,
        "FFs": score.ff,
        "DSPs": score.dsp,
        "BRAMs": score.bram,
        "logic ns": score.logic_delay_ns,
        "ECP5 MHz": score.routed_mhz,
        "worst of seeds": score.seeds,
        "µs": score.microseconds,
        "paper's LUTs": _papers(score.core, "lut"),
        "paper's DSPs": _papers(score.core, "dsp"),
        "paper's MHz": _papers(score.core, "mhz"),
        "paper's device": _papers(score.core, "device"),
    }


def _speed_row(score: Score) -> dict[str, object]:
    return {
        "core": score.core,
        "Verilator": score.verilator_cycles_per_second,
        "Amaranth": score.amaranth_cycles_per_second,
    }
