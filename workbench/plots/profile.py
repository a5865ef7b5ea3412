"""Where a core's cycles go."""

from collections.abc import Mapping

from curvescope.workbench.simulation.profile import CAUSES, Profile

from .style import BLUE, GREEN, GREY, HATCHES, ORANGE, PINK, Figure, figure, legend_below, plain

_COLOURS = (BLUE, ORANGE, GREEN, PINK, GREY)


def draw_profile(profile: Profile | Mapping[str, Profile]) -> Figure:
    """Draw a bar for each phase of a profile, divided by the causes of its cycles.

    Args:
        profile: What `Core.profile` gives. Several, by name, get one bar each.

    Returns:
        The figure.

    Examples:
        >>> from curvescope.workbench import core
        >>> from curvescope.workbench.plots import draw_profile
        >>> draw_profile(core("lecture").profile(k=5, x=2, y=13)).alt
        'Bar chart of simulated cycles by cause. input: 11 (control 11). ...'
    """
    if isinstance(profile, Profile):
        bars, title = profile.phases, f"{profile.core}: {profile.cycles:,} cycles"
    else:
        bars, title = {name: each.causes for name, each in profile.items()}, ""
    if not bars:
        raise ValueError("there is no profile to draw")
    made, axes = figure(9, 1.5 + 0.34 * len(bars))
    rows, totals = range(len(bars)), [0] * len(bars)
    for (cause, words), colour, hatch in zip(CAUSES.items(), _COLOURS, HATCHES, strict=False):
        if any(cycles := [each[cause] for each in bars.values()]):
            look = {"color": colour, "hatch": hatch, "hatchcolor": "white", "linewidth": 0}
            last = axes.barh(rows, cycles, 0.7, left=totals, label=words, **look)
            totals = [total + more for total, more in zip(totals, cycles, strict=True)]
    axes.bar_label(last, [f"{total:,}" for total in totals], padding=3)
    axes.set_yticks(rows, list(map(plain, bars)))
    axes.set(xlabel="simulated cycles", title=plain(title))
    axes.set(xlim=(0, 1.16 * max(totals)), ylim=(len(bars) - 0.4, -0.6))
    axes.xaxis.set_major_formatter("{x:,.10g}")
    legend_below(made, len(CAUSES))
    parts = (f"{name}: {_in_words(each)}." for name, each in bars.items())
    made.alt = " ".join(["Bar chart of simulated cycles by cause.", *parts])
    return made


def _in_words(cycles: Mapping[str, int]) -> str:
    shares = (f"{CAUSES[cause]} {count:,}" for cause, count in cycles.items() if count)
    return f"{sum(cycles.values()):,} ({', '.join(shares)})"
