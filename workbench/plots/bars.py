"""Bar charts that set figures side by side."""

from collections.abc import Mapping
from typing import Any

from .style import Figure, figure, plain


def compare(series: Mapping[str, Mapping[str, Any]], unit: str, title: str = "") -> Figure:
    """Horizontal bars, `series[source][item]`. Name each source: "measured", "published"."""
    items = list(dict.fromkeys(item for values in series.values() for item in values))
    made, axes = figure(8, 1.1 + len(items) * (0.12 + 0.24 * len(series)))
    height = 0.8 / len(series)
    for index, (source, values) in enumerate(series.items()):
        numbers = [float(value) for value in values.values()]
        rows = [items.index(item) - 0.4 + (index + 0.5) * height for item in values]
        bars = axes.barh(rows, numbers, height * 0.92, label=plain(source))
        axes.bar_label(bars, [f"{n:,.0f}" if n >= 100 else f"{n:.3g}" for n in numbers], padding=3)
    axes.set_yticks(range(len(items)), list(map(plain, items)))
    axes.invert_yaxis()
    axes.margins(x=0.12)
    axes.xaxis.set_major_formatter("{x:,.10g}")
    axes.set(xlabel=plain(unit), title=plain(title))
    made.legend(loc="outside lower center", ncols=min(3, len(series)), frameon=False)
    return made
