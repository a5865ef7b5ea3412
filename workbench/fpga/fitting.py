"""Which cores fit a board, as far as the stored reports can tell without a synthesis."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from curvescope.hdl.boards.top import BOARDS
from curvescope.workbench.runtime import registry
from curvescope.workbench.support.tables import Table

from . import measured
from .report import RESOURCES, Report

Counts = Mapping[str, float]


@dataclass(frozen=True)
class Chip:
    """`room` is what a build may use. `lut_ram` gives a chip's own limit on that kind of LUT."""

    name: str
    room: Counts
    lut_ram: int | None = None
    #: A flip-flop that no LUT of its own feeds takes up a LUT all the same.
    flip_flops_take_luts: bool = field(default=False, kw_only=True)


def _counts(*counts: float) -> dict[str, float]:
    return dict(zip(RESOURCES, counts, strict=True))


_ECP5_85 = Chip("ECP5 85F", _counts(83_640, 83_640, 156, 208))
#: The chip of each board.
CHIPS = {
    "ulx3s": _ECP5_85,
    "ulx3s-12f": Chip("ECP5 12F, which nextpnr uses as a 25F", _counts(24_288, 24_288, 28, 56)),
    "ecpix5": _ECP5_85,
    "ecpix5-r03": _ECP5_85,
    "icebreaker": Chip(
        "iCE40 UP5K, with multipliers built of LUTs",
        _counts(5_280, 5_280, 0, 30),
        flip_flops_take_luts=True,
    ),
    "tang-nano-9k": Chip(
        "GW1NR-9C", _counts(8_640, 6_480, 20, 26), 6 * 270, flip_flops_take_luts=True
    ),
    "tang-primer-20k": Chip(
        "GW2A-18C", _counts(20_736, 15_552, 48, 46), 6 * 648, flip_flops_take_luts=True
    ),
    "arty-a7": Chip("Artix-7 35T", _counts(20_800, 41_600, 90, 50), 6_400),
    "arty-a7-100": Chip("Artix-7 100T", _counts(63_400, 126_800, 240, 135), 19_000),
}
#: The most that the bridge adds, for requests and responses of up to 256 words.
BRIDGE = {
    "ecp5": _counts(1_500, 650, 0, 2),
    "gowin": _counts(1_500, 650, 0, 2),
    "ice40": _counts(1_200, 800, 0, 4),
    "xc7": _counts(1_000, 650, 0, 1),
}
#: How many of those LUTs may be RAM.
_BRIDGE_LUT_RAM = 400
#: Placing and routing may fail on a chip whose logic is fuller than this.
_FULL = 0.8
#: The families to estimate from, the closest first, and how many cores must have both reports.
_SOURCES, _LEAST_PAIRS = ("gowin", "ecp5", "xc7"), 3

FITS, TIGHT, TOO_LARGE, UNKNOWN = "fits", "tight", "too large", "unknown"


class Fit(NamedTuple):
    """`least` is what the core needs alone, and `most` what it may need with the bridge."""

    core: str
    verdict: str
    basis: str
    least: Counts | None = None
    most: Counts | None = None


def fits(board: str) -> list[Fit]:
    """A verdict on each core that stands for itself: no alias, and no template."""
    if board not in CHIPS:
        raise ValueError(f"the size of {board!r} is not known; the boards are {', '.join(CHIPS)}")
    reports = _reports()
    return [judge(name, board, reports) for name in registry.distinct_cores()]


def judge(name: str, board: str, reports: Mapping[str, Mapping[str, Report]]) -> Fit:
    """`reports` holds each target's, by the name of the core."""
    chip, target = CHIPS[board], BOARDS[board].target
    least: Counts
    most: Counts
    if report := reports.get(target, {}).get(name):
        least = most = {resource: getattr(report, resource) for resource in RESOURCES}
        basis = f"measured on {target}"
    elif found := estimate(name, target, reports):
        source, least, most = found
        basis = f"estimated from {source}"
    else:
        return Fit(name, UNKNOWN, "no report to go by")
    most = {resource: count + BRIDGE[target][resource] for resource, count in most.items()}
    if most["dsp"] and not chip.room["dsp"]:  # its multipliers become LUTs, of no known number
        least, most = {**least, "dsp": 0}, {**most, "dsp": 0, "lut": math.inf}

    if any(least[resource] > room for resource, room in chip.room.items()):
        verdict = TOO_LARGE
    elif _has_room(chip, most, report):
        verdict = FITS
    else:
        return Fit(
            name, TIGHT if report and most["lut"] < math.inf else UNKNOWN, basis, least, most
        )
    return Fit(name, verdict if report else f"probably {verdict}", basis, least, most)


def _has_room(chip: Chip, most: Counts, report: Report | None) -> bool:
    """Only a report of the chip's own family tells what kinds of LUT a core has."""
    cells = report.cells if report else {}
    carries = cells.get("SB_CARRY", 0)  # an iCE40's may or may not share a LUT's cell
    luts = most["lut"] + (most["ff"] + carries) * chip.flip_flops_take_luts
    # A Gowin's carries lie in the same three quarters of its LUTs as its flip-flops.
    flip_flops = most["ff"] + cells.get("ALU", 0)
    lut_ram = _BRIDGE_LUT_RAM + (report.lut - _without_lut_ram(report) if report else 0)
    return (
        luts <= _FULL * chip.room["lut"]
        and flip_flops <= _FULL * chip.room["ff"]
        and lut_ram <= (chip.lut_ram or chip.room["lut"])
        and all(most[resource] <= chip.room[resource] for resource in ("dsp", "bram"))
    )


def _without_lut_ram(report: Report) -> int:
    logic = {cell: n for cell, n in report.cells.items() if not cell.startswith(("RAM", "SRL"))}
    return Report.of(report.design, report.target, logic).lut


def estimate(
    name: str, target: str, reports: Mapping[str, Mapping[str, Report]]
) -> tuple[str, Counts, Counts] | None:
    """Another family's report, scaled by the least and the greatest ratio among other cores."""
    for source in _SOURCES:
        theirs, ours = reports.get(source, {}), reports.get(target, {})
        pairs = [(theirs[each], ours[each]) for each in theirs.keys() & ours.keys() - {name}]
        if source != target and name in theirs and len(pairs) >= _LEAST_PAIRS:
            least, most = {}, {}
            for resource in RESOURCES:
                seen = [(getattr(a, resource), getattr(b, resource)) for a, b in pairs]
                least[resource], most[resource] = _scaled(getattr(theirs[name], resource), seen)
            return source, least, most
    return None


def _scaled(count: float, seen: list[tuple[float, float]]) -> tuple[float, float]:
    ratios = [ours / theirs for theirs, ours in seen if theirs]
    # One family may put into block RAM what another keeps in LUTs.
    extra = max((ours for theirs, ours in seen if not theirs), default=0)
    if not ratios:
        return 0, math.inf if count else extra
    return math.floor(count * min(ratios)), math.ceil(count * max(ratios)) + extra


def _reports() -> dict[str, dict[str, Report]]:
    cores, reports = registry.distinct_cores(), dict[str, dict[str, Report]]()
    for name, target in measured.stored():
        if name in cores:
            reports.setdefault(target, {})[name] = measured.measured(name, target)
    return reports


def table(board: str) -> Table:
    rows = [
        (fit.core, fit.verdict, fit.basis, *(_span(fit, resource) for resource in RESOURCES))
        for fit in fits(board)
    ]
    chip, target = CHIPS[board], BOARDS[board].target
    needs = [f"{label} of {chip.room[resource]:,}" for resource, label in RESOURCES.items()]
    caption = (
        f"{board} ({chip.name}), by Yosys's counts: from the core alone to the most with the bridge"
        f"\nTo measure a core on this family: curvescope measure CORE --target {target}"
        f"\nOnly a build is sure: curvescope synth CORE --target {board} -o DIR"
    )
    return Table(["core", "verdict", "basis", *needs], rows, caption=caption)


def _span(fit: Fit, resource: str) -> str | None:
    if fit.least is None or fit.most is None:
        return None
    least, most = fit.least[resource], fit.most[resource]
    if most == math.inf:
        return f"{least:,g} or more"
    return f"{least:,g}" if least == most else f"{least:,g} to {most:,g}"
