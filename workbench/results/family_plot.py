"""A family's cycles against its area: our measured cores, and the points of their paper."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from curvescope.workbench.plots.bars import rounded
from curvescope.workbench.plots.labels import PointLabel
from curvescope.workbench.plots.style import BLUE, GREY, RED, Figure, legend_below, panels, plain
from curvescope.workbench.runtime.published import Published

if TYPE_CHECKING:
    from .scoreboard import Score

_AREAS = {"lut": "LUTs", "dsp": "DSPs"}
_MEASURED = "measured (Yosys, xc7)"
_PUBLISHED = "published, or derived from it (other tools)"
_FASTEST = "the same, on the paper's fastest clock"
_LOOKS = {
    _MEASURED: {"marker": "o", "color": BLUE},
    _PUBLISHED: {"marker": "s", "color": RED, "facecolor": "white"},
    _FASTEST: {"marker": "^", "color": RED, "facecolor": "white"},
}


def plot(family: str, scores: Sequence["Score"], papers: Mapping[str, Published]) -> Figure:
    """One panel for each kind of area that the cores use, since no paper gives both."""
    areas = [area for area in _AREAS if any(getattr(score, area) for score in scores)]
    made, panes = panels(9, 5, columns=[1] * len(areas))
    made.narrow_height = 3.6 * len(areas)
    for area, axes in zip(areas, panes, strict=True):
        shown = (score for score in scores if getattr(score, area))
        for name in [_place(axes, area, score, papers.get(score.core)) for score in shown]:
            name.avoids = [mark.get_offsets()[0] for mark in axes.collections]
        axes.set(xlabel=_AREAS[area], ylabel="cycles", xlim=(0, 1.4 * axes.dataLim.xmax))
        axes.grid(color=GREY, alpha=0.2)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
            axis.set_major_formatter("{x:,.10g}")
    highest = max(axes.dataLim.ymax for axes in panes)
    for axes in panes:
        axes.set_ylim(-0.03 * highest, 1.08 * highest)
    marks = {mark.get_label(): mark for axes in panes for mark in axes.collections}
    legend_below(made, 2, [marks[kind] for kind in _LOOKS if kind in marks])
    ours = (f"{_label(s)}: {s.cycles:,} cycles, {s.lut:,} LUTs, {s.dsp} DSPs." for s in scores)
    theirs = (
        f"The paper's {name}: {paper.cycle_cells()[0]} cycles, {paper.lut or 'unknown'} LUTs."
        for name, paper in papers.items()
    )
    made.alt = " ".join([f"Cycles against area for the family {family}.", *ours, *theirs])
    return made


def _place(axes: Axes, area: str, score: "Score", paper: Published | None) -> PointLabel:
    ours = getattr(score, area), score.cycles
    points = {_MEASURED: ours}
    if paper and (size := getattr(paper, area)):
        points[_PUBLISHED] = size, paper.cycles_at_mhz or paper.cycles
        if paper.cycles_at_mhz:
            points[_FASTEST] = size, paper.cycles
    for kind, point in points.items():
        axes.scatter(*point, 42, label=kind, zorder=3, **_LOOKS[kind])
        axes.plot(*zip(ours, point, strict=True), ":", color=GREY, linewidth=0.9)
    return PointLabel(axes, plain(_label(score) if area == "lut" else score.core), ours, size=8)


def _label(score: "Score") -> str:
    return f"{score.core}, {rounded(score.microseconds)} µs" if score.microseconds else score.core
