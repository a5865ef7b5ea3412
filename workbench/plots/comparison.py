"""Time against area."""

from collections.abc import Mapping
from typing import Any

from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from .style import COLOURS, GREY, Figure, figure, legend_below, plain

_MARKERS = "osD^vP"
#: Places to try for a label, in points from its marker.
_OFFSETS = [(7, 0), (-7, 0), (7, 9), (7, -9), (-7, 9), (-7, -9), (7, 18), (7, -18)]


def draw_tradeoff(groups: Mapping[str, Mapping[str, Any]], across: str, up: str) -> Figure:
    """`groups[family][design]` is (area, time). Both axes are logarithmic: lower left is better."""
    made, axes = figure(9, 5)
    points: dict[str, tuple[float, float]] = {}
    for index, (family, designs) in enumerate(groups.items()):
        own = {name: (float(x), float(y)) for name, (x, y) in designs.items()}
        style = {"color": COLOURS[index % 6], "marker": _MARKERS[index % 6], "s": 45}
        axes.scatter(*zip(*own.values(), strict=True), label=plain(family), zorder=3, **style)
        points |= own
    axes.set(xscale="log", yscale="log", xlabel=plain(across), ylabel=plain(up))
    axes.margins(0.26, 0.1)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
        axis.set_minor_formatter(NullFormatter())
    axes.grid(color=GREY, alpha=0.2)
    legend_below(made, len(groups))
    made.draw_without_rendering()
    _label(axes, points)
    return made


def _label(axes: Any, points: Mapping[str, tuple[float, float]]) -> None:
    """Put each name in the first place where it covers no marker and no other name."""
    markers = axes.transData.transform(list(points.values()))
    taken: list[Any] = []
    for name, point in points.items():
        for offset in _OFFSETS:
            side = "left" if offset[0] > 0 else "right"
            text = axes.annotate(
                plain(name), point, offset, textcoords="offset points", ha=side, va="center", size=9
            )
            box = text.get_window_extent()
            clear = not box.count_overlaps(taken) and not box.padded(4).count_contains(markers)
            if clear or offset == _OFFSETS[-1]:
                taken.append(box)
                break
            text.remove()
