"""Bar charts that set figures side by side."""

from collections.abc import Mapping
from typing import SupportsFloat

from .style import (
    HATCHES,
    Figure,
    figure,
    legend_below,
    listed,
    nth,
    plain,
)


def compare(
    series: Mapping[str, Mapping[str, SupportsFloat]], unit: str, title: str = ""
) -> Figure:
    """Horizontal bars that set figures from several sources side by side.

    Name each source for what it is, such as "measured" or "published", so that a reader can tell
    them apart.

    Args:
        series: The figures, as `series[source][item]`. A source need not have every item.
        unit: What the figures count, for the axis.
        title: A line above the chart.

    Returns:
        The figure.

    Examples:
        >>> from curvescope.workbench.plots import compare
        >>> compare({"measured": {"add": 2}, "published": {"add": 3}}, "cycles").alt
        'Bar chart of cycles. measured: add 2. published: add 3.'
    """
    items = list(dict.fromkeys(item for values in series.values() for item in values))
    sources = {item: [source for source in series if item in series[source]] for item in items}
    most = max(map(len, sources.values()), default=1)
    made, axes = figure(8, 1.3 + len(items) * (0.12 + 0.24 * most))
    height = 0.8 / most

    def row(item: str, source: str) -> float:
        """An item's bars are centred on its name, however many it has."""
        place = sources[item].index(source) - (len(sources[item]) - 1) / 2
        return items.index(item) + place * height

    for index, (source, values) in enumerate(series.items()):
        numbers = [float(value) for value in values.values()]
        rows = [row(item, source) for item in values]
        hatch = nth(HATCHES, index)
        bars = axes.barh(rows, numbers, height * 0.92, label=plain(source), hatch=hatch, ec="white")
        axes.bar_label(bars, list(map(rounded, numbers)), padding=3)
    axes.set_yticks(range(len(items)), list(map(plain, items)))
    axes.invert_yaxis()
    axes.margins(x=0.12)
    axes.xaxis.set_major_formatter("{x:,.10g}")
    axes.set(xlabel=plain(unit), title=plain(title))
    legend_below(made, max(1, min(3, len(series))))
    parts = (
        f"{source}: {listed(f'{item} {rounded(value)}' for item, value in values.items())}."
        for source, values in series.items()
    )
    made.alt = " ".join([f"Bar chart of {unit}{': ' * bool(title)}{title}.", *parts])
    return made


def rounded(value: SupportsFloat) -> str:
    number = float(value)
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"
