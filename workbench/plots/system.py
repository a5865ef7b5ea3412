"""A picture of a core beside a processor."""

from functools import partial
from typing import Literal

from curvescope.hdl.base.design import WORD_BITS, Design
from curvescope.hdl.buses.peripherals import peripheral_for
from curvescope.hdl.buses.register_map import Register, queue_depths
from curvescope.workbench.runtime.core import Core

from .block_diagram import in_words, paint
from .block_layout import Block, Bus, Diagram, Point
from .canvas import DPI, Canvas
from .style import Figure

_WIDTH_INCHES = 6
_MARGIN = 6
#: The top and the bottom of each row of blocks, in pixels.
_HOSTS, _BUS, _REGISTERS, _WRAPPED = (0, 42), (70, 94), (122, 164), (202, 248)


def draw_system(core: Core, bus: str) -> Figure:
    """A block diagram of a core on a bus, with a processor and its memory.

    Args:
        core: The core.
        bus: "axi-lite" or "wishbone".

    Returns:
        The figure. All that lies below the bus is what `core.export(folder, bus=bus)` writes.

    Raises:
        ValueError: There is no such bus.

    Examples:
        >>> from curvescope.workbench import core
        >>> from curvescope.workbench.plots.system import draw_system
        >>> draw_system(core("lecture"), "wishbone").alt
        'Block diagram of lecture beside a processor. Blocks: processor (runs the driver), ...'
    """
    return _drawn(core.design, bus, _WIDTH_INCHES)


def _drawn(design: Design, bus: str, inches: float) -> Figure:
    diagram = _layout(design, peripheral_for(bus).TITLE, inches * DPI - 2 * _MARGIN)
    canvas = Canvas(inches * DPI, diagram["height"] + 2 * _MARGIN)
    paint(canvas.at(_MARGIN, _MARGIN, diagram["width"]), diagram)
    canvas.figure.alt = f"Block diagram of {design.name} beside a processor. {in_words(diagram)}"
    canvas.figure.redraw = partial(_drawn, design, bus)
    return canvas.figure


def _layout(design: Design, title: str, width: float) -> Diagram:
    """Places across the page are shares of its `width`."""

    def block(
        name: str,
        details: list[str],
        role: Literal["plain", "store", "unit"],
        across: tuple[float, float],
        row: tuple[int, int],
    ) -> Block:
        (left, right), (top, bottom) = across, row
        return Block(
            key=name,
            name=name,
            details=details,
            role=role,
            x=left * width,
            y=top,
            width=(right - left) * width,
            height=bottom - top,
        )

    def wire(start: Point, end: Point, name: str = "", bits: int = 0, both: bool = False) -> Bus:
        route = [(share * width, y) for share, y in (start, end)]
        return Bus(
            key=name,
            name=name,
            bits=str(bits or ""),
            control=bits == 1,
            routes=[route, route[::-1]] if both else [route],
            x=route[0][0] + 5,
            y=(start[1] + end[1]) / 2,
            room=0,
            beside=bool(name),
        )

    requests, responses = queue_depths(design)
    offsets = f"at the offsets {min(Register):#04x} to {max(Register):#04x}"
    above, below, middle = _REGISTERS[1], _WRAPPED[0], sum(_WRAPPED) / 2
    blocks = [
        block("processor", ["runs the driver"], "unit", (0, 0.44), _HOSTS),
        block("memory", ["program and data"], "store", (0.56, 1), _HOSTS),
        block(f"{title} bus", [], "plain", (0.2, 1), _BUS),
        block("registers", [offsets], "plain", (0, 1), _REGISTERS),
        block("request queue", [f"{requests:,} words"], "store", (0, 0.3), _WRAPPED),
        block(design.name, ["the core"], "unit", (0.37, 0.63), _WRAPPED),
        block("response queue", [f"{responses:,} words"], "store", (0.7, 1), _WRAPPED),
    ]
    wires = [
        wire((0.32, _HOSTS[1]), (0.32, _BUS[0]), both=True),
        wire((0.78, _HOSTS[1]), (0.78, _BUS[0]), both=True),
        wire((0.5, _BUS[1]), (0.5, _REGISTERS[0]), both=True),
        wire((0.06, _REGISTERS[0]), (0.06, _HOSTS[1]), "irq", 1),
        wire((0.06, above), (0.06, below), Register.REQUEST.name, WORD_BITS),
        wire((0.45, above), (0.45, below), Register.RESET.name, 1),
        wire((0.75, below), (0.75, above), Register.RESPONSE.name, WORD_BITS),
        wire((0.3, middle), (0.37, middle)),
        wire((0.63, middle), (0.7, middle)),
    ]
    return Diagram(width=width, height=_WRAPPED[1], blocks=blocks, buses=wires)
