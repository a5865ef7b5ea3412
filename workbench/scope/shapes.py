"""What the panes hand to the browser and to matplotlib. Every wide value in it is text.

A key is absent where its pane is hidden, or where it does not apply to what is on show.
"""

from __future__ import annotations

from typing import TypedDict

from curvescope.workbench.plots.block_diagram import LitBus
from curvescope.workbench.plots.block_layout import Diagram
from curvescope.workbench.plots.canvas import Node


class Span(TypedDict):
    name: str
    start: int
    stop: int


class CallSpan(Span):
    bound: int


class Lane(TypedDict, total=False):
    name: str
    spans: list[Span]
    ticks: list[int]
    thin: bool


class UnitRow(TypedDict):
    name: str
    lanes: int
    latency: int
    interval: int


class WholeRun(TypedDict, total=False):
    core: str
    length: int
    total: int
    lanes: list[Lane]
    signals: list[str]
    machines: list[str]
    machine: str | bool
    labelled: bool
    flips: list[int]
    microcoded: bool
    subroutines: bool
    targets: list[str]
    units: list[UnitRow]
    #: The most rows that the math pane needs, and the diagram at two widths.
    lines: int
    diagrams: list[Diagram]


class Formula(TypedDict, total=False):
    name: str
    left: list[Node]
    right: list[Node] | None
    source: str
    #: How large its stored word may be, such as "< 2p".
    bound: str
    #: What a click selects, if not a term; and a heading above the row.
    kind: str
    caption: str
    #: In a tower: how many rows it is a step of, and if it has steps itself, whether they show.
    depth: int
    unfolded: bool


class RoutineFacts(TypedDict, total=False):
    name: str
    length: int
    period: int
    bound: int
    chain: int
    method: str
    overlaps: bool
    blocked: list[list[tuple[int, int]]]
    busy: list[int]
    rows: list[Formula]


class Bar(TypedDict, total=False):
    key: str
    unit: int
    lane: int
    start: int
    stop: int
    name: str
    label: str
    meaning: str
    critical: bool
    blocked: list[tuple[int, int]]
    needs: list[Bar]


class Segment(TypedDict, total=False):
    """One without "text" stands for many changes. An "idle" one carries nothing."""

    start: int
    stop: int
    text: str
    label: str
    term: str
    idle: bool


class Wave(TypedDict):
    name: str
    bits: int
    segments: list[Segment]


class Window(TypedDict, total=False):
    start: int
    stop: int
    calls: list[CallSpan]
    bars: list[Bar] | None
    lanes: list[int]
    waves: list[Wave]


class Line(TypedDict, total=False):
    """How far a row of the math pane has come."""

    name: str
    state: str
    note: str
    text: str
    whole: str


class Register(TypedDict):
    index: int
    name: str
    text: str
    whole: str
    last: bool
    unused: bool


class Work(TypedDict):
    """An operation inside a unit."""

    key: str
    kind: str
    name: str
    label: str
    meaning: str
    progress: float


class Activity(TypedDict, total=False):
    """The blocks and buses that work, by their keys in the diagram, and what they work on."""

    blocks: dict[str, str]
    buses: dict[str, LitBus]
    units: list[list[Work]]
    registers: list[Register]
    everything: bool


class Selected(TypedDict, total=False):
    title: str
    detail: str
    forms: dict[str, str]
    copies: dict[str, str]
    line: str
    #: The rows from that line down to the value's own.
    path: list[str]
    bars: list[str]
    register: int
    signal: str


class Notice(TypedDict, total=False):
    kind: str
    text: str
    expected: str
    actual: str


class Moment(TypedDict, total=False):
    cycle: int
    began: int
    phase: str
    position: str
    panes: list[str]
    available: list[str]
    labelled: list[Line]
    rows: list[Line]
    readings: list[str]
    datapath: Activity
    selected: Selected
    serial: int
    reply: str
    notice: Notice
    difference: int | None
    breakpoints: list[str]
    view: str


class Frame(TypedDict):
    run: WholeRun
    routine: RoutineFacts
    window: Window
    moment: Moment
