"""Bar charts that set figures side by side."""

from collections.abc import Mapping
from typing import Any

from .style import Figure, figure, legend_below, plain


def compare(series: Mapping[str, Mapping[str, Any]], unit: str, title: str = "") -> Figure:
    """Horizontal bars, `series[source][item]`. Name each source: "measured", "published"."""
    items = list(dict.fromkeys(item for values in series.values() for item in values))
    sources = {item: [source for source in series if item in series[source]] for item in items}
    most = max(map(len, sources.values()), default=1)
    made, axes = figure(8, 1.1 + len(items) * (0.12 + 0.24 * most))
    height = 0.8 / most

    def row(item: str, source: str) -> float:
        """An item's bars are centred on its name, however many it has."""
        place = sources[item].index(source) - (len(sources[item]) - 1) / 2
        return items.index(item) + place * height

    for source, values in series.items():
        numbers = [float(value) for value in values.values()]
        rows = [row(item, source) for item in values]
        bars = axes.barh(rows, numbers, height * 0.92, label=plain(source))
        axes.bar_label(bars, [f"{n:,.0f}" if n >= 100 else f"{n:.3g}" for n in numbers], padding=3)
    axes.set_yticks(range(len(items)), list(map(plain, items)))
    axes.invert_yaxis()
    axes.margins(x=0.12)
    axes.xaxis.set_major_formatter("{x:,.10g}")
    axes.set(xlabel=plain(unit), title=plain(title))
    legend_below(made, min(3, len(series)))
    return made
