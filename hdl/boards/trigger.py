"""A pin that is high during one part of a core's work, so that an oscilloscope can find that part.

The pin only listens to signals that the core has anyway, so the core's cycles stay as they are.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import TYPE_CHECKING

from amaranth import Cat, Fragment, Module, Mux, Signal, Value
from amaranth.lib import wiring

from curvescope.hdl.base.design import CORE_PORTS, Design
from curvescope.hdl.base.pipeline import delay
from curvescope.hdl.microcode.backend.assembler import DELAY_SLOTS, Row

if TYPE_CHECKING:
    from curvescope.hdl.microcode import Machine

#: The pin comes straight from a flip-flop, and so follows the work by this many cycles.
DELAY = 1
_PENDING_BITS = 16

#: Adds its logic to a module, and gives a bit that is high while a part of the core's work lasts.
Window = Callable[[Module, wiring.Component, Fragment], Value]


def with_trigger(design: Design, name: str) -> Design:
    """The same design with the port `trigger`, for one of `names(design)`."""
    if design.trigger:
        raise ValueError(f"{design.name} has a trigger already, on {design.trigger!r}")
    windows = _windows(design)
    if name not in windows:
        known = ", ".join(map(repr, names(design)))
        copies = list(dict.fromkeys(copy for _, copy, _ in _parts(design) if copy))
        hint = f"; for one copy alone, put {copies[0] + '.'!r} or the like first" if copies else ""
        raise ValueError(f"{design.name} has no phase {name!r} to trigger on, only {known}{hint}")
    return replace(
        design, gateware=lambda: Triggered(design.gateware(), windows[name]), trigger=name
    )


def names(design: Design) -> list[str]:
    """The whole request, and then the design's stages, flags, phases, subroutines and routines."""
    return list(dict.fromkeys(name for name, _, _ in _parts(design)))


class Triggered(wiring.Component):
    """`core`, whose streams and paths it keeps. `trigger` is high `DELAY` after any window is."""

    def __init__(self, core: wiring.Component, windows: list[Window]) -> None:
        super().__init__(CORE_PORTS | {"trigger": wiring.Out(1)})
        self.core, self.windows = core, windows
        self.request, self.response = core.request, core.response

    def elaborate(self, platform: object) -> Fragment:
        inside = Fragment.get(self.core, platform)
        m = Module()
        m.d.sync += self.trigger.eq(Cat(each(m, self.core, inside) for each in self.windows).any())
        if type(inside) is not Fragment:  # a bare instance of Verilog can hold nothing more
            m.submodules.instance = inside
            return Fragment.get(m, platform)
        inside.add_subfragment(Fragment.get(m, platform), "probe")
        return inside


def _windows(design: Design) -> dict[str, list[Window]]:
    """A name alone means that part in any copy."""
    windows: dict[str, list[Window]] = {}
    for name, copy, window in _parts(design):
        for key in {name, f"{copy}.{name}" if copy else name}:
            windows.setdefault(key, []).append(window)
    return windows


def _parts(design: Design) -> Iterator[tuple[str, str, Window]]:
    """Each part's name, the copy that it lies in, and its window.

    Where two kinds of part share a name, the later is called `KIND:NAME`.
    """
    copies = _copies(design)
    kinds: dict[str, str] = {}
    for kind, name, path, window in _candidates(design, copies):
        copy = next((copy for copy in copies if f"{path}.".startswith(f"{copy}.")), "")
        yield name if kinds.setdefault(name, kind) == kind else f"{kind}:{name}", copy, window


def _candidates(design: Design, copies: list[str]) -> Iterator[tuple[str, str, str, Window]]:
    yield "request", "request", "", _request
    busy = {stage.name: stage.busy for stage in design.stages if stage.busy}
    for kind, signals in (("stage", busy), ("flag", _flags(design, set(busy.values())))):
        for name, signal in signals.items():
            # Stages and labels describe the first copy only.
            tail = signal.removeprefix(f"{copies[0]}.") if copies else signal
            for path in [signal] if tail == signal else [f"{copy}.{tail}" for copy in copies]:
                yield kind, name, path, partial(_flag, path)
    for path, machine in design.machines.items():
        for phase in machine.rom.phases:
            yield "phase", phase, path, partial(_phase, machine, path, phase)
        for name in machine.rom.subroutines:
            yield "subroutine", name, path, partial(_subroutine, machine, path, name)
    for path, machine in design.machines.items():
        for name in dict.fromkeys(row.mark.routine.name for row in machine.rom.rows if row.mark):
            yield "routine", name, path, partial(_routine, machine, path, name)


def _copies(design: Design) -> list[str]:
    """The paths of a multi-core's copies: those of one machine, without the end that they share."""
    for machine in design.distinct_machines.values():
        paths = [path.split(".")[::-1] for path, one in design.machines.items() if one is machine]
        if len(paths) > 1:
            shared = len([*takewhile(lambda part: len(set(part)) == 1, zip(*paths, strict=False))])
            return [".".join(path[shared:][::-1]) for path in paths]
    return []


def _flags(design: Design, taken: set[str]) -> dict[str, str]:
    """The labels of one bit."""
    labels = {name: each.signal for name, each in design.labels.items() if each.signal not in taken}
    if not labels:
        return {}
    inside = Fragment.get(design.gateware(), None)
    found = {name: _find(inside, path) for name, path in labels.items()}
    return {
        name: labels[name] for name, bits in found.items() if bits is not None and len(bits) == 1
    }


def _request(m: Module, core: wiring.Component, inside: Fragment) -> Value:
    """From the first word of a request to the last word of its response."""
    request, response = core.request, core.response
    first = Signal(init=1, name="first")
    pending = Signal(_PENDING_BITS, name="pending")
    taken = request.valid & request.ready
    begins, ends = taken & first, response.valid & response.ready & response.payload.last
    with m.If(taken):
        m.d.sync += first.eq(request.payload.last)
    with m.If(begins & ~ends):
        m.d.sync += pending.eq(pending + 1)
    with m.Elif(ends & ~begins):
        m.d.sync += pending.eq(pending - 1)
    return begins | pending.any()


def _flag(path: str, m: Module, core: wiring.Component, inside: Fragment) -> Value:
    return _signal(inside, path)


def _phase(
    machine: Machine, path: str, name: str, m: Module, core: wiring.Component, inside: Fragment
) -> Value:
    """From its first routine until a routine of another phase begins, or the program stops."""
    rows = list(enumerate(machine.rom.rows))
    heights = {each.height for each in machine.rom.subroutines.values()}
    # Whether the running subroutine of each height was called in this phase.
    called = {height: Signal(name=f"called_in_phase{height}") for height in sorted(heights)}

    def among(places: list[tuple[int, Row, str]], *, wanted: bool) -> Value:
        """At one of these rows whose phase is this one, or else is another."""
        own = [(i, phase) for i, row, phase in places if phase or not row.inside]
        found = _at(inside, path, [i for i, phase in own if (phase == name) == wanted])
        for height, flag in called.items():
            heirs = [i for i, r, p in places if not p and r.inside and r.inside.height == height]
            found |= _at(inside, path, heirs) & (flag == wanted)
        return found

    for height, flag in called.items():
        sites = [
            (i, r, r.site.phase) for i, r in rows if r.site and r.site.subroutine.height == height
        ]
        with m.If(_at(inside, path, [index for index, _, _ in sites])):
            m.d.sync += flag.eq(among(sites, wanted=True))
    marks = [(index, row, row.mark.phase) for index, row in rows if row.mark]
    enters, leaves = among(marks, wanted=True), among(marks, wanted=False)
    within = Signal(name="within_phase")
    now = enters | (within & ~leaves & ~_signal(inside, f"{path}.sequencer.done"))
    m.d.sync += within.eq(now)
    return now


def _subroutine(
    machine: Machine, path: str, name: str, m: Module, core: wiring.Component, inside: Fragment
) -> Value:
    """From each jump into it until the jump back."""
    rows, own = list(enumerate(machine.rom.rows)), machine.rom.subroutines[name]
    calls = _at(inside, path, [i for i, row in rows if row.site and row.site.subroutine is own])
    ends = [i for i, row in rows if row.inside is own and row.flow.kind == "return"]
    running = Signal(name="within_subroutine")
    m.d.sync += running.eq(calls | (running & ~_at(inside, path, ends)))
    return delay(m, running, DELAY_SLOTS, "within_subroutine", reset=True)


def _routine(
    machine: Machine, path: str, name: str, m: Module, core: wiring.Component, inside: Fragment
) -> Value:
    """For the length of its schedule, from each call."""
    rows = enumerate(machine.rom.rows)
    begins = _at(inside, path, [i for i, row in rows if row.mark and row.mark.routine.name == name])
    length = machine.schedule(name).length
    left = Signal(range(length + 1), name="cycles_left")
    with m.If(begins | left.any()):
        m.d.sync += left.eq(Mux(begins, length - 1, left - 1))
    return begins | left.any()


def _at(inside: Fragment, path: str, rows: list[int]) -> Value:
    """The machine at `path` is in the first cycle of one of these rows."""
    row, fresh = (_signal(inside, f"{path}.sequencer.{name}") for name in ("row", "fresh"))
    return fresh & Cat(row == index for index in rows).any()


def _signal(inside: Fragment, path: str) -> Signal:
    path = path.removeprefix(".")
    if (signal := _find(inside, path)) is None:
        raise ValueError(f"the trigger needs the signal {path!r}, which the core does not have")
    return signal


def _find(fragment: Fragment, path: str) -> Signal | None:
    """Of signals with one name, the one that the component drives. Amaranth lists none publicly."""
    *scopes, name = path.split(".")
    for scope in scopes:
        children = {label: child for child, label, _ in fragment.subfragments}
        if scope not in children:
            return None
        fragment = children[scope]
    blocks = fragment.statements.values()
    driven = [signal for block in blocks for signal in block._lhs_signals()]
    read = [signal for block in blocks for signal in block._rhs_signals()]
    return next((signal for signal in driven + read if signal.name == name), None)
