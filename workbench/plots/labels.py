"""Labels that find their own room, each time that a figure is drawn at some size."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Annotation, Text
from matplotlib.transforms import Bbox

#: The smallest type that a figure uses, in points.
SMALLEST = 6.0
_SIDES = ((1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1), (0, 1), (0, -1))
_ACROSS: dict[int, Literal["left", "center", "right"]] = {1: "left", 0: "center", -1: "right"}
_UP: dict[int, Literal["bottom", "center", "top"]] = {1: "bottom", 0: "center", -1: "top"}
#: Distances from a marker, in points. Beyond the first, a line leads to the name.
_DISTANCES = (6, 16, 28, 42, 60)


class BarLabel(Text):
    """Text in the middle of a bar: the first of `choices` that fits, in smaller type if need be."""

    def __init__(
        self,
        axes: Axes,
        span: tuple[float, float],
        y: float,
        choices: Sequence[str],
        *,
        size: float = 9,
        colour: str = "black",
        family: str = "sans-serif",
    ) -> None:
        super().__init__((span[0] + span[1]) / 2, y, choices[0], color=colour)
        self.span, self.choices, self.size = span, choices, size
        self.set(fontsize=size, fontfamily=family, ha="center", va="center")
        self.set(in_layout=False, clip_on=False)
        axes.add_artist(self)

    def draw(self, renderer: RendererBase) -> None:
        (left, _), (right, _) = self.get_transform().transform([(x, 0) for x in self.span])
        self.set_visible(True)
        for text, size in product(self.choices, (self.size, (self.size + SMALLEST) / 2, SMALLEST)):
            self.set_text(text)
            self.set_fontsize(size)
            if self.get_window_extent(renderer).width <= abs(right - left):
                super().draw(renderer)
                return
        self.set_visible(False)


class PointLabel(Annotation):
    """A marker's name, in the nearest place where it covers no named marker and no other name."""

    def __init__(
        self, axes: Axes, text: str, point: tuple[float, float], size: float = 9, side: int = 0
    ) -> None:
        leader = {"arrowstyle": "-", "linewidth": 0.4, "shrinkA": 0, "shrinkB": 3, "relpos": (0, 0)}
        super().__init__(text, point, (0, 0), textcoords="offset points", arrowprops=leader)
        self.side = side
        #: Markers without a name, which it must not cover either.
        self.avoids: Sequence[Sequence[float]] = ()
        paper = {"facecolor": "white", "edgecolor": "none", "pad": 0.3, "alpha": 0.75}
        self.set(fontsize=size, in_layout=False, clip_on=False, bbox=paper, zorder=4)
        axes.add_artist(self)

    def draw(self, renderer: RendererBase) -> None:
        axes = self.axes
        assert isinstance(axes, Axes)
        point = renderer.points_to_pixels(1.0)
        names = [text for text in axes.texts if isinstance(text, PointLabel)]
        markers = axes.transData.transform([*(name.xy for name in names), *self.avoids])
        taken = [Bbox([marker, marker]).padded(2.5 * point) for marker in markers]
        # Names are drawn in order, so those before this one have their places.
        earlier = (name for name in names[: names.index(self)] if name.get_visible())
        taken += [Text.get_window_extent(name, renderer).padded(point) for name in earlier]
        for box in self._places(renderer):
            if axes.bbox.count_contains(box.corners()) == 4 and not box.count_overlaps(taken):
                super().draw(renderer)
                return
        self.set_visible(False)

    def _places(self, renderer: RendererBase) -> Iterator[Bbox]:
        """Move to each place in turn, nearest first."""
        assert self.arrow_patch and self.arrowprops
        self.set_visible(True)
        self.update_positions(renderer)  # this anchors the offsets to where the marker now is
        for distance in _DISTANCES:
            self.arrow_patch.set_visible(distance > _DISTANCES[0])
            for across, up in _SIDES[self.side :] + _SIDES[: self.side]:
                reach = distance * (0.7 if across and up else 1)
                self.xyann = (across * reach, up * reach)
                self.arrowprops["relpos"] = ((1 - across) / 2, (1 - up) / 2)
                self.set(ha=_ACROSS[across], va=_UP[up])
                yield Text.get_window_extent(self, renderer)
