"""Pictures of simulated power, and of attacks on it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .style import BLUE, GREY, ORANGE, Figure, figure, plain


def draw_power(power: Any, marks: Mapping[int, Any] | None = None, title: str = "") -> Figure:
    """`marks` puts a line and a label at each of its cycles."""
    made, axes = figure(10, 2.6)
    axes.plot(power, color=BLUE, linewidth=0.6)
    for cycle, label in (marks or {}).items():
        if cycle < len(power):
            axes.axvline(cycle, color=GREY, linewidth=0.8)
            place = {"xycoords": axes.get_xaxis_transform(), "textcoords": "offset points"}
            axes.annotate(plain(label), (cycle, 1), (4, -2), va="top", weight="bold", **place)
    axes.set(xlim=(0, len(power)), ylim=(0, 1.25 * np.max(power)), title=plain(title))
    axes.set(xlabel="cycle", ylabel="flip-flops that switch")
    return made


def draw_guesses(scores: Sequence[Sequence[float]], truth: Sequence[int]) -> Figure:
    """For each step, the correlation of the right guess and of the wrong one."""
    made, axes = figure(9, 3)
    steps = np.arange(1, len(scores) + 1)
    for shift, wrong, colour, label in (
        (-0.2, 0, BLUE, "right guess"),
        (0.2, 1, ORANGE, "wrong guess"),
    ):
        heights = [pair[int(bit) ^ wrong] for pair, bit in zip(scores, truth, strict=False)]
        axes.bar(steps + shift, heights, 0.4, color=colour, label=label)
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.set(xticks=steps, xlabel="step of the ladder", ylabel="correlation", ylim=(-0.1, 0.8))
    made.legend(loc="outside upper center", ncols=2, frameon=False)
    return made
