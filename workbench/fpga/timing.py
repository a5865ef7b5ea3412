"""Clocks and critical paths, from nextpnr's JSON report and the log of Yosys's `sta`."""

import re
from collections.abc import Iterable
from itertools import groupby, takewhile
from typing import NamedTuple, TypedDict

from curvescope.workbench.support.errors import CoreFailure

_KINDS = {
    "carry chain": r"CARRY4\..*|FCO|COUT|SUM",
    "DSP": r"DSP48E1\..*|P\d+|O_\d+|DOUT\d+",
    "block RAM": r"RAMB.*|DO[AB]?\d+|RDATA_\d+",
    "LUT RAM": r"(RAM|SRL).*|DO\[\d\]",
    "register": r"FD.*|Q",
}
_CELL_TYPE = re.compile(
    r"_(?:TRELLIS_|SB_|LUT\d|CCU2C|PFUMX|L6MUX|MULT18|DP16KD|DO[AB]\d|RDATA|DFF|ALU_|DO_|DO\b)"
)
#: Yosys names a flip-flop after the signal that it drives, and a RAM after its memory.
_STORAGE = re.compile(r"_(?:TRELLIS_FF|SB_DFF\w*?|DFF[A-Z]*)_Q|(?:\.\d+){2}[._$]")


class Step(NamedTuple):
    """A stretch of a path. `name` is a signal of the design, or else the unit that it lies in."""

    name: str
    kind: str
    logic_ns: float
    routing_ns: float


class Segment(TypedDict):
    type: str
    delay: float
    net: str
    to: dict[str, str]


_Path = TypedDict("_Path", {"from": str, "to": str, "path": list[Segment]})


class RouterReport(TypedDict):
    """What we read of the file that nextpnr's --report writes."""

    fmax: dict[str, dict[str, float]]
    critical_paths: list[_Path]


def routed_clock(report: RouterReport) -> tuple[float, float]:
    """The MHz reached, and those asked for."""
    clock = report["fmax"][_tightest_clock(report)]
    return round(clock["achieved"], 2), round(clock["constraint"], 2)


def routed_path(report: RouterReport) -> tuple[Step, ...]:
    """The slowest path from register to register. A step's routing leads away from its logic."""
    clock = _tightest_clock(report)
    segments = next(
        each["path"]
        for each in report["critical_paths"]
        if each["from"].partition(" ")[2] == each["to"].partition(" ")[2] == clock
    )
    return steps_of(segments)


def steps_of(segments: Iterable[Segment]) -> tuple[Step, ...]:
    steps: list[Step] = []
    for segment in segments:
        role, delay = segment["type"], round(float(segment["delay"]), 2)
        cell, pin = segment["to"]["cell"], segment["to"]["port"]
        if role == "routing":
            last = steps.pop()
            signal = _signal(segment["net"]) if last.kind != "block RAM" else None
            steps.append(last._replace(name=signal or last.name, routing_ns=delay))
        elif role == "setup":
            steps.append(Step(_storage(f"{cell}.{pin}"), "set-up", delay, 0))
        elif role == "clk-to-q":
            kind = "register" if _kind(pin) == "LUT" else _kind(pin)
            steps.append(Step(_storage(f"{cell}.{pin}"), kind, delay, 0))
        elif role == "logic":
            kind = "carry chain" if "$CCU2_COMB" in cell else _kind(pin)
            steps.append(Step(_unit(cell), kind, delay, 0))
    return _merged(steps)


def _tightest_clock(report: RouterReport) -> str:
    if not (clocks := report["fmax"]):
        raise CoreFailure("the design has no path from register to register, and so no clock")
    return str(min(clocks, key=lambda name: clocks[name]["achieved"] / clocks[name]["constraint"]))


def times_registers(log: str) -> bool:
    """In Yosys 0.71, `sta` loses the flip-flops' timing, and follows only paths from the pins."""
    return not re.search(r"Module 'FD\w+' has no timing arcs", log)


def logic_delay(log: str) -> float | None:
    found = re.search(r"Latest arrival time in .* is (\d+)", log)
    return int(found[1]) / 1000 if found else None


def logic_path(log: str) -> tuple[Step, ...]:
    """The path of `sta`, which lists each cell below the net that it drives, the last first."""
    rows = re.findall(r"^ +\\?(\S+).*\n +(\d+) .*\((\S+->\S+)\)$", log, flags=re.MULTILINE)
    steps, before, unit = [], 0, ""
    for net, arrival, arc in reversed(rows):
        if arc.startswith("BUFG"):
            name, kind = "clk", "clock buffer"
        else:
            unit = _unit(net) if not net.startswith("$") else unit
            name, kind = _signal(net) or unit, _kind(arc)
        steps.append(Step(name, kind, (int(arrival) - before) / 1000, 0))
        before = int(arrival)
    if steps and (rest := round((logic_delay(log) or 0) * 1000) - before) > 0:
        steps.append(Step(unit, "set-up", rest / 1000, 0))
    return _merged(steps)


def _kind(pin: str) -> str:
    return next((kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, pin)), "LUT")


def _parts(name: str) -> list[str]:
    """A path as the simulator has it, without what the tools have appended."""
    own = _CELL_TYPE.split(name)[0].partition("[")[0]
    return re.sub(r"^(bridge\.)?core\.", "", own).split(".")


def _is_given(part: str) -> bool:
    return bool(re.fullmatch(r"[^\W\d_]\w*", part))


def _signal(net: str) -> str | None:
    parts = _parts(net)
    return ".".join(parts) if all(map(_is_given, parts)) and not _CELL_TYPE.search(net) else None


def _unit(name: str) -> str:
    return ".".join(takewhile(_is_given, _parts(name)[:-1]))


def _storage(pin: str) -> str:
    found, first_type = _STORAGE.search(pin), _CELL_TYPE.search(pin)
    if found and (first_type is None or found.start() <= first_type.start()):
        return ".".join(takewhile(_is_given, _parts(pin[: found.start()])))
    return _unit(pin.rpartition(".")[0])


def _merged(steps: Iterable[Step]) -> tuple[Step, ...]:
    """One step for each run of cells of one kind, such as a carry chain, named by its end."""
    merged = []
    for kind, group in groupby(steps, lambda step: step.kind):
        names, _, logic, routing = zip(*group, strict=True)
        name = next(filter(None, reversed(names)), "(top level)")
        merged.append(Step(name, kind, round(sum(logic), 3), round(sum(routing), 3)))
    return tuple(merged)
