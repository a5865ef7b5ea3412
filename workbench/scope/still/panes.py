"""Each pane of the scope on a `Canvas`: its title, its height and its picture."""

from __future__ import annotations

from collections.abc import Callable
from itertools import accumulate
from textwrap import fill
from typing import NamedTuple

from matplotlib.ticker import MaxNLocator

from curvescope.workbench.plots.canvas import CHARACTER, DIM, INK, RULE, Canvas, fit, tint
from curvescope.workbench.plots.style import BLUE, GREEN, ORANGE, RED

from ..shapes import Bar, Formula, Frame, Lane, Line, Segment

_GUTTER, _RULER, _LANE, _STRIP, _ROW, _LINE = 140, 16, 15, 9, 28, 19
_MONO = {"family": "monospace", "fontsize": 7}


def _heading(name: Callable[[Frame], str], facts: Callable[[Frame], str]) -> Callable[..., None]:
    def draw(canvas: Canvas, frame: Frame) -> None:
        canvas.lines([[(0, 0.5), (canvas.width - 8, 0.5)]], RULE)
        canvas.text(8, 12, title := name(frame), weight="bold", fontsize=9)
        left = max(_gutter(canvas), 16 + 8.5 * len(title))
        room = canvas.width - 8 - left
        size = 8.5 if 7 * len(facts(frame)) < room else 6
        canvas.text(left, 12, fill(facts(frame), int(room / 0.8 / size)), fontsize=size)

    return draw


def _gutter(canvas: Canvas) -> float:
    return min(_GUTTER, 0.3 * canvas.width)


def _lane_height(lane: Lane) -> int:
    return 4 if lane.get("thin") else 14 if lane["name"] else 20


def _timeline(canvas: Canvas, frame: Frame) -> None:
    run, top = frame["run"], 0
    left = _gutter(canvas) if any(lane["name"] for lane in run["lanes"]) else 8

    def at(cycle: int) -> float:
        return float(left + cycle / max(1, run["length"]) * (canvas.width - 8 - left))

    for lane in run["lanes"]:
        bottom, spans = top + _lane_height(lane), lane["spans"]
        boxes = [(at(s["start"]), top, max(at(s["stop"]) - 1, at(s["start"]) + 1)) for s in spans]
        for parity, share in enumerate(
            [0.6, 0.6] if lane["name"] or lane.get("thin") else [0.17, 0.33]
        ):
            canvas.boxes([(*box, bottom - 1) for box in boxes[parity::2]], tint(BLUE, share))
        canvas.lines([[(at(t), bottom - 1), (at(t), bottom - 4)] for t in lane["ticks"]], BLUE)
        canvas.text(8, (top + bottom) / 2, lane["name"])
        for span, (start, _, stop) in zip(spans, boxes, strict=True):
            if len(span["name"]) * (CHARACTER - 0.4) < stop - start and not lane.get("thin"):
                canvas.text((start + stop) / 2, (top + bottom) / 2 - 1, span["name"], ha="center")
        top = bottom
    for cycles, colour in ((run["flips"], RED), ([frame["moment"]["cycle"]], INK)):
        canvas.lines([[(at(c), -2), (at(c), top + 2)] for c in cycles], colour, linewidth=1.5)


def _math_rows(frame: Frame) -> list[tuple[Formula, Line]]:
    rows = zip(frame["routine"].get("rows", []), frame["moment"]["rows"], strict=True)
    shown = [(formula, line) for formula, line in rows if line["state"] != "absent"]
    return shown or [(Formula(), line) for line in frame["moment"]["labelled"]]


def _math(canvas: Canvas, frame: Frame) -> None:
    right = canvas.width - 14
    for index, (formula, row) in enumerate(_math_rows(frame)):
        top, colour = index * _LINE, DIM if row["state"] == "waiting" else INK
        remarks = [row.get("note", ""), formula.get("bound", ""), row["text"]]
        middle, value = top + _LINE / 2, "  ".join(filter(None, remarks))
        if hue := {"flying": BLUE, "wrong": RED}.get(row["state"]):
            canvas.boxes([(4, top, right + 4, top + _LINE)], tint(hue, 0.2))
        if formula.get("caption"):
            canvas.lines([[(8, top), (right, top)]], RULE)
        if formula:
            nodes = [*formula["left"], *([" = ", *formula["right"]] if formula["right"] else [])]
            indent = 10 * formula.get("depth", 0)
            canvas.math(10 + indent, middle, nodes, right - 16 - indent - len(value) * 5.7, colour)
        else:
            canvas.text(10, middle, row["name"], fontsize=8.5)
        canvas.text(right, middle, value, ha="right", **_MONO)


class _Axis:
    """The visible cycles across a canvas."""

    def __init__(self, canvas: Canvas, frame: Frame, height: float) -> None:
        self.start, self.stop = frame["window"]["start"], frame["window"]["stop"]
        self._canvas, self._height, self._cycle = canvas, height, frame["moment"]["cycle"]
        self._left = _gutter(canvas)
        self.step = (canvas.width - 8 - self._left) / (self.stop - self.start)
        ticks = MaxNLocator(min(8, int(canvas.width / 100)), integer=True).tick_values(
            self.start, self.stop
        )
        for tick in (int(tick) for tick in ticks if self.start <= tick < self.stop):
            self.mark(tick, RULE, top=0, zorder=0)
            if self(tick) + 50 < canvas.width:
                canvas.text(self(tick) + 3, 6, f"{tick:,}", color=DIM, fontsize=7)

    def __call__(self, cycle: float) -> float:
        return float(self._left + (min(max(cycle, self.start), self.stop) - self.start) * self.step)

    def mark(self, cycle: int, colour: str, top: float = _RULER, **style: object) -> None:
        if self.start <= cycle <= self.stop:
            self._canvas.lines([[(self(cycle), top), (self(cycle), self._height)]], colour, **style)

    def cursor(self) -> None:
        if self.start <= self._cycle < self.stop:
            box = self(self._cycle), _RULER - 2, self(self._cycle + 1), self._height
            self._canvas.boxes([box], (0, 0, 0, 0.07), INK)


def _unit_tops(frame: Frame) -> list[int]:
    heights = (lanes * _LANE + _STRIP for lanes in frame["window"]["lanes"])
    return list(accumulate(heights, initial=_RULER))


def _schedule_facts(frame: Frame) -> str:
    form = "{period:,} cycles · lower bound {bound:,} · critical path {chain:,}, in orange"
    return form.format(**frame["routine"]) if frame["routine"] else ""


def _schedule(canvas: Canvas, frame: Frame) -> None:
    window, cycle, tops = frame["window"], frame["moment"]["cycle"], _unit_tops(frame)
    at, bars = _Axis(canvas, frame, tops[-1]), window["bars"] or []
    chosen = frame["moment"]["selected"].get("bars", ())

    def middle(bar: Bar) -> float:
        return float(tops[bar["unit"]] + (bar["lane"] + 0.5) * _LANE)

    for index, unit in enumerate(frame["run"]["units"]):
        strip = tops[index + 1] - _STRIP
        canvas.text(8, (tops[index] + strip) / 2, unit["name"], weight="bold", fontsize=8)
        canvas.boxes([(at(at.start), strip, at(at.stop), strip + 4)], tint(INK, 0.09))
        spans = (span for bar in bars if bar["unit"] == index for span in bar["blocked"])
        canvas.boxes([(at(a), strip, at(b), strip + 4) for a, b in spans], DIM)
    boxes, fills, edges = [], [], []
    for bar in bars:
        left, right, y = at(bar["start"]), at(bar["stop"]), middle(bar)
        flying, hue = bar["start"] <= cycle < bar["stop"], ORANGE if bar["critical"] else BLUE
        boxes.append((left, y - _LANE / 2 + 0.5, max(left + 0.7, right - 1), y + _LANE / 2 - 1))
        fills.append(tint(hue, 1 if flying else 0.24))
        edges.append(INK if bar["key"] in chosen else ORANGE if bar["critical"] else "none")
        colour = "white" if flying and hue == BLUE else INK
        canvas.text(
            (left + right) / 2, y, fit(bar["label"], right - left), ha="center", color=colour
        )
    canvas.boxes(boxes, fills or "none", edges or "none")
    for bar in bars:
        for need in bar["needs"]:
            mine = (bar["key"] in chosen) + (need["key"] in chosen) == min(2, len(chosen) or 2)
            if need["stop"] > at.start and (mine or need["critical"]):
                line = [(at(need["stop"]) - 1, middle(need)), (at(bar["start"]), middle(bar))]
                canvas.lines([line], INK if mine else ORANGE)
    for call in window["calls"]:
        at.mark(call["start"], INK)
        if bars:
            at.mark(call["bound"], GREEN, linestyle="--", linewidth=1.4)
    at.cursor()


def _waveform_height(frame: Frame) -> int:
    return _RULER + _ROW * len(frame["window"]["waves"])


def _waveform(canvas: Canvas, frame: Frame) -> None:
    at = _Axis(canvas, frame, _waveform_height(frame))
    size = 7.5 if _gutter(canvas) == _GUTTER else 6
    for index, wave in enumerate(frame["window"]["waves"]):
        y, segments = _RULER + (index + 0.5) * _ROW, wave["segments"]
        canvas.text(8, y - 5, fit(wave["name"], _gutter(canvas) / size * 7.5 - 6), fontsize=size)
        canvas.text(8, y + 6, frame["moment"]["readings"][index], color=BLUE, **_MONO)
        dense = (s for s in segments if "text" not in s)
        canvas.boxes(
            [(at(s["start"]), y - 8, at(s["stop"]), y + 8) for s in dense], tint(BLUE, 0.5)
        )
        if wave["bits"] > 1:
            _bus(canvas, at, y, [segment for segment in segments if "text" in segment])
            continue
        levels = [(s, y - 7 if s.get("text") == "1" else y + 7) for s in segments]
        line = [(at(s[end]), level) for s, level in levels for end in ("start", "stop")]
        canvas.lines([line] if line else [], BLUE, linewidth=1.1)
    at.cursor()


def _bus(canvas: Canvas, at: _Axis, y: float, segments: list[Segment]) -> None:
    def hexagon(segment: Segment, half: float = 12) -> list[tuple[float, float]]:
        left, right = at(segment["start"]), at(segment["stop"])
        a, b = left + min(3, (right - left) / 3), right - min(3, (right - left) / 3)
        return [(left, y), (a, y - half), (b, y - half), (right, y), (b, y + half), (a, y + half)]

    live = [segment for segment in segments if not segment.get("idle")]
    canvas.polygons([hexagon(s, 3) for s in segments if s.get("idle")], "none", tint(DIM, 0.3))
    tags, fills = [], []
    for segment, following in zip(live, [*live[1:], Segment(start=at.stop)], strict=False):
        left, right = at(segment["start"]), at(segment["stop"])
        x, room, side = (left + right) / 2, right - left - 4, "center"
        beyond = min(at(following["start"]) - right - 5, 72)
        if "label" in segment and room < min(40, beyond):  # labelled in the idle stretch after it
            x, room, side = right + 2, beyond, "left"
        name, value = fit(segment.get("label", ""), room), fit(segment["text"], room)
        canvas.text(x, y - 5 * bool(value), name, ha=side, fontsize=7)
        canvas.text(x, y + 6 * bool(name), value, ha=side, **_MONO)
        if side == "left":
            end = x + 2 + (CHARACTER - 0.5) * max(len(name), len(value))
            tags.append(((left + right) / 2, y - 12, end, y + 12))
        brief = side == "left" or room < 16
        fills.append(tint(BLUE, 0.09 if "label" not in segment else 0.6 if brief else 0.2))
    canvas.boxes(tags, tint(BLUE, 0.13))
    canvas.polygons(map(hexagon, live), fills or "none", BLUE)


def position(frame: Frame) -> str:
    now, total = frame["moment"]["cycle"], frame["run"]["total"]
    cycle = f"cycle {now:,} of {total:,}" if now <= total else f"after {total:,} cycles"
    return " · ".join(filter(None, [cycle, frame["moment"]["phase"], frame["moment"]["position"]]))


class Painter(NamedTuple):
    title: Callable[[Canvas, Frame], None]
    height: Callable[[Frame], float]
    draw: Callable[[Canvas, Frame], None]


PAINTERS = {
    "timeline": Painter(
        _heading(lambda frame: frame["run"]["core"], position),
        lambda frame: sum(map(_lane_height, frame["run"]["lanes"])),
        _timeline,
    ),
    "math": Painter(
        _heading(
            lambda frame: "Math" if frame["routine"] or frame["run"]["microcoded"] else "Values",
            lambda frame: fit(frame["routine"].get("name", ""), 170),
        ),
        lambda frame: _LINE * len(_math_rows(frame)),
        _math,
    ),
    "schedule": Painter(
        _heading(lambda _: "Schedule", _schedule_facts), lambda f: _unit_tops(f)[-1], _schedule
    ),
    "waveform": Painter(_heading(lambda _: "Waveform", lambda _: ""), _waveform_height, _waveform),
}
datapath_title = _heading(lambda _: "Datapath", lambda _: "what works in this cycle is lit")
