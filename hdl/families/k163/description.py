"""The pipeline's stages and the main loop's formulas, for the scope, lock-step and the proof."""

from math import prod

from curvescope.hdl.base.design import WORD_BITS
from curvescope.hdl.base.values import Element
from curvescope.hdl.base.wired import Held, Link, Loop, Protocol, Stage, Step, Stream, Turn
from curvescope.hdl.units.binary_field import multiplication_cycles

from . import formulas
from .accumulator import PRODUCTS, sum_layout
from .converter import digit_layout
from .parameters import KoblitzParameters
from .table import point_layout

#: For each stage, a signal that is high while it computes.
BUSY = {
    "converter": "converter.busy",
    "precompute": "precompute.sequencer.running",
    "main": "main.loop.busy",
    "post": "post.sequencer.running",
}
#: A sum's points come first, and then an item with `end`. Each round adds the point before its own.
_ORDER = {
    "idle": [Turn("a new sum", "seed"), Turn("an empty sum", "empty")],
    "seed": [Turn("next point", "first round", {"end": 0})],
    "first round": [Turn("next point", "first round, loaded")],
    "first round, loaded": [Turn("first slot", "first round, half done")],
    "first round, half done": [Turn("in place of m4, in the first round", "half done")],
    "empty": [Turn("next point", "loaded", {"end": 1})],
    "round": [Turn("next point", "loaded")],
    "loaded": [Turn("first slot", "half done")],
    "half done": [Turn("second slot", "closing")],
    "closing": [
        Turn("last half completed", "round", {"end": 0}),
        Turn("last half completed", "done", {"end": 1}),
    ],
    "done": [Turn("delivery", "idle")],
}


def stages(curve: KoblitzParameters, prefix: str) -> tuple[Stage, ...]:
    """Those of the processor at `prefix`. A dispatcher stands before one that has a prefix."""
    busy = {stage: prefix + signal for stage, signal in BUSY.items()}
    source = "dispatcher" if prefix else "request"
    dispatcher = Stage(
        source, "feeds each copy", {"request": Link("request", WORD_BITS, "request")}
    )

    def link(carries: str, stream: str, bits: int = WORD_BITS) -> Link:
        return Link(carries, bits, prefix + stream)

    table = {
        "converter": link("digits", "main.table.digits", digit_layout(curve.degree).size),
        "precompute": link("table", "main.table.words"),
    }
    points = link("points", "main.loop.points", 2 * curve.degree)
    return (
        *([dispatcher] if prefix else []),
        Stage(
            "converter", "k to τ-NAF", {source: link("k", "converter.request")}, busy["converter"]
        ),
        Stage(
            "precompute",
            "four points",
            {source: link("P", "precompute.request")},
            busy["precompute"],
        ),
        Stage("table", "applies τ", table, f"{prefix}main.table.turning"),
        Stage("main", "adds points", {"table": points}, busy["main"]),
        Stage("post", "divides by Z", {"main": link("sum", "post.request")}, busy["post"]),
    )


def main_loop(curve: KoblitzParameters, digit_size: int, path: str) -> Loop:
    """What the `Accumulator` at `path` computes, and in which registers each value can be seen."""
    cycles = multiplication_cycles(curve.degree, digit_size)
    early, late = (
        {
            pair[slot]: Held(f"multiplier{number}.product", cycles, f"multiplier{number}")
            for number, pair in enumerate(PRODUCTS, 1)
        }
        for slot in range(2)
    )
    # The multipliers keep these as their operands, so they have no registers of their own.
    early |= {"A": Held("multiplier4.held_a"), "Z": Held("multiplier1.held_b")}
    late |= {"X": Held("X"), "B": Held("multiplier1.held_a"), "ZZ": Held("multiplier2.held_b")}

    def first(
        m2: Element,
        m3: Element,
        m7: Element,
        m8: Element,
        B: Element,
        x: Element,
        x_before: Element,
    ) -> list[Element]:
        pairs = formulas.first_slot(m2, m3, m7, m8, B, x, x_before, curve.a)[1]
        return list(map(prod, pairs.values()))

    steps = (
        Step("last half completed", {"complete": 1}, _complete, "Y", {"Y": Held("Y")}),
        Step("a new sum", {"clear": 1, "seeding": 1}, lambda: (0, 1, 0, 0), "m2 m3 m7 m8"),
        Step("an empty sum", {"clear": 1, "seeding": 0}, lambda: (0, 0, 0, 0), "m2 m3 m7 m8"),
        Step(
            "next point",
            {"take": 1},
            lambda x, y: (x, y),
            "x_before y_before",
            holds={name: Held(name) for name in ("x_before", "y_before")},
            takes={name: Held(name) for name in "xy"},
        ),
        Step("first slot", {"start": 1, "second": 0}, first, "m1 m4 m5 m6", early),
        Step(
            "in place of m4, in the first round",
            {"start": 1, "second": 1, "seeding": 1},
            lambda x_before: x_before,
            "m4",
        ),
        Step("second slot", {"start": 1, "second": 1}, _second, "m3 m2 m7 m8", late),
        Step(
            "delivery",
            {"sum__valid": 1, "sum__ready": 1},
            holds={"X": Held("X", 0), "Y": Held("Y", 0), "Z": Held("multiplier1.held_b", 0)},
        ),
    )
    points = Stream("points", point_layout(curve.degree), "next point")
    protocol = Protocol(points, Stream("sum", sum_layout(curve.degree), "delivery"), _ORDER)
    return Loop(path, curve.polynomial, True, steps, "first slot", "round", protocol)


def _complete(m7: Element, m8: Element) -> Element:
    return m7 + m8


def _second(
    m1: Element,
    m4: Element,
    m5: Element,
    m6: Element,
    A: Element,
    Z: Element,
    y: Element,
    x_before: Element,
    y_before: Element,
) -> list[Element]:
    pairs = formulas.second_slot(m1, m4, m5, m6, A, Z, y, x_before, y_before)[1]
    return list(map(prod, pairs.values()))
