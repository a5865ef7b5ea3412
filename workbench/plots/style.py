"""The look that all figures share."""

import io
from typing import Any

from matplotlib.figure import Figure as BareFigure

#: Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442")
BLUE, ORANGE, GREEN, PINK, SKY, RED, YELLOW = COLOURS
GREY = "#8C8C8C"
PALE = "#E8E8E8"


class Figure(BareFigure):
    """A figure that a notebook shows without pyplot, so that none is shown twice or leaked."""

    def png(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=2 * self.dpi, facecolor="white")
        return picture.getvalue()

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        # Twice the pixels that it is shown at, for projectors and sharp screens.
        return self.png(), {"width": round(self.get_figwidth() * self.dpi)}


def figure(width: float = 9, height: float = 3.5, **subplots: Any) -> tuple[Figure, Any]:
    """A figure of this size in inches, and its axes, as `Figure.subplots` makes them."""
    made = Figure(figsize=(float(width), float(height)), dpi=96, layout="constrained")
    axes = made.subplots(**subplots)
    for each in made.axes:
        each.set_prop_cycle(color=COLOURS)
        each.spines[["top", "right"]].set_visible(False)
    return made, axes


def legend_below(made: Figure, columns: int, handles: Any = None) -> None:
    made.legend(handles=handles, loc="outside lower center", ncols=columns, frameon=False)


def plain(text: Any) -> str:
    """Text that matplotlib will not read as mathematics."""
    return str(text).replace("$", r"\$")
