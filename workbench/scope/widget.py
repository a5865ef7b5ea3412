"""The scope as a widget: its settings, and how they stay in step with the simulation."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, SupportsIndex

import anywidget
import traitlets

from curvescope.hdl.base.integers import integer
from curvescope.workbench.plots.block_layout import layout
from curvescope.workbench.plots.style import Figure
from curvescope.workbench.simulation import Simulation
from curvescope.workbench.simulation.settings import Breakpoint
from curvescope.workbench.support.progress import reporting
from curvescope.workbench.widgets.entries import Entries

from . import actions, assets, breakpoints, moves
from .actions import LEAST_ZOOM, MOST_ZOOM
from .frame import PANES, Frames, View
from .pasting import simulation_name
from .probes import default_signals, probes
from .recorded.page import save_page
from .run import Run, Selection
from .shapes import Frame, Notice
from .still.figure import draw_scope

if TYPE_CHECKING:
    from curvescope.workbench.simulation.lockstep_report import Report

#: A cell that moves the cursor faster than this redraws only so often, and once more at its end.
_REDRAW_SECONDS = 0.1
_SETTINGS = ("cycle", "start", "zoom", "signals", "panes", "breakpoints", "machine", "unfolded")
#: What outlives a restart of the kernel. The cursor does not, since later cells depend on it.
_ENTRIES = ("machine", "signals", "breakpoints", "panes")


class Scope(anywidget.AnyWidget):
    """A widget that shows a run's formulas, schedule, waveform and datapath under one cursor.

    `Simulation.scope` makes one. Each setting but `select` is also a trait, which can be set,
    linked and observed.

    Args:
        simulation: The run. Its cursor and the scope's are one.
        cycle: Where to move the cursor.
        signals: The waveform's rows, at most 32: signals, labels or variables.
        zoom: The number of visible cycles, from 4 to 65,536.
        start: The first visible cycle.
        select: A value of the running routine, or a signal, to show in full.
        panes: Those on show, of "math", "schedule", "waveform" and "datapath".
        breakpoints: Where playing stops, such as "inversion", "loop #17", "X",
            "sequencer.digit == 3", or a function of the simulation.
        machine: The machine or the loop on show, in a core that has several; or False, for the
            labelled registers and the overview.
        unfolded: The lines that show their steps in the field below, in a tower.

    Raises:
        ValueError: A setting names nothing that exists, or is out of range.

    Examples:
        >>> from curvescope.workbench import core
        >>> sim = core("lecture").simulate(k=5, x=2, y=13)
        >>> scope = sim.scope(signals=["X"])
        >>> scope.cycle = 38
        >>> sim.cycle
        38
    """

    _esm = assets.script()
    _css = assets.style()
    _run, _routine, _window, _moment = (traitlets.Dict().tag(sync=True) for _ in range(4))
    _progress = traitlets.Unicode().tag(sync=True)
    cycle, start, zoom, signals, panes, breakpoints, machine, unfolded = (
        traitlets.Any() for _ in _SETTINGS
    )

    def __init__(
        self,
        simulation: Simulation,
        *,
        cycle: int | None = None,
        signals: Iterable[str] | None = None,
        zoom: int | None = None,
        start: int | None = None,
        select: str | None = None,
        panes: Iterable[str] = PANES,
        breakpoints: Iterable[Breakpoint] | Breakpoint = (),
        machine: str | bool | None = None,
        unfolded: Iterable[str] = (),
    ) -> None:
        self.simulation = simulation
        self.selection: Selection | None = None
        self.all_registers = False
        #: The line of text above the panes, and the lock-step report that it may come from.
        self.notice: Notice = {}
        self.report: Report | None = None
        self._frames: Frames | None = None
        self._holds, self._serial, self._reply = 1, 0, ""
        self._drawn_at, self._due, self._hidden = 0.0, False, False
        super().__init__(_view_count=0, layout={"width": "100%"})
        first = next(iter(simulation.core.design.machines), False)
        self.machine = first if machine is None else machine
        self._defaults = tuple(default_signals(self.run))
        self.signals = self._defaults if signals is None else signals
        self.zoom = self._default_zoom() if zoom is None else zoom
        self.panes, self.breakpoints, self.unfolded = panes, breakpoints, unfolded
        self.cycle = simulation.cycle if cycle is None else cycle
        self.start = max(0, self.cycle - self.zoom // 4) if start is None else start
        self.select(select)
        simulation.followers.add(self)
        self._entries = Entries(self, {name: (self, name) for name in _ENTRIES})
        self.on_msg(self._receive)
        self._holds = 0
        self._draw()
        self.open()

    def open(self) -> None:
        """The browser hears of a scope only once its settings have been accepted."""
        if self._serial:
            super().open()

    @property
    def run(self) -> Run:
        return self._current().run

    def _current(self) -> Frames:
        frames, flips = self._frames, self.simulation.replay.flips
        if frames is None or (frames.run.flips, frames.run.machine) != (flips, self.machine):
            if frames and frames.run.flips != flips:
                self.notice, self.report = {}, None
            self._frames = frames = Frames(Run(self.simulation, self.machine))
        return frames

    def _default_zoom(self) -> int:
        if not self.run.microcoded:
            return 96
        datapath = self.run.readout.datapath
        longest = max(unit.latency for unit in datapath.units) + datapath.words + 1
        return min(MOST_ZOOM, max(24, (3 if datapath.words == 1 else 2) * longest))

    @traitlets.validate(*_SETTINGS)
    def _check(self, proposal: traitlets.Bunch) -> object:
        name, value = proposal.trait.name, proposal.value
        if name == "zoom":
            return integer("zoom", value, LEAST_ZOOM, MOST_ZOOM)
        if name in ("cycle", "start"):
            return min(integer(name, value, 0), self.run.length)
        if name == "machine":
            design = self.simulation.core.design
            paths = [*design.machines, *design.loops]
            if value is not False and value not in paths:
                raise ValueError(f"there is no machine {value!r}; the paths are {paths}")
            return value
        values = (value,) if isinstance(value, str) or callable(value) else tuple(value)
        if name == "signals":
            return tuple(probe.name for probe in probes(self.run, values))
        if name == "panes" and (unknown := [pane for pane in values if pane not in PANES]):
            raise ValueError(f"there is no pane {unknown[0]!r}; the panes are {', '.join(PANES)}")
        for each in values if name == "unfolded" else ():
            if not _unfolds(self.run, each):
                raise ValueError(f"no routine has a line {each!r} with steps to unfold")
        for each in values if name == "breakpoints" else ():
            breakpoints.parse(self.run, each)
        return tuple(dict.fromkeys(values))

    @traitlets.observe(*_SETTINGS)
    def _changed(self, change: traitlets.Bunch) -> None:
        with self._holding():
            if change.name == "cycle" and self.cycle != self.simulation.cycle:
                self.simulation.goto(self.cycle)
            if change.name == "cycle":
                actions.withdraw_notice(self)
            if change.name in ("cycle", "zoom") and self.start is not None:
                self._reveal_cursor()
            if change.name == "machine" and self.signals is not None:
                self._adapt_to_machine()

    def _adapt_to_machine(self) -> None:
        """Drop the names that meant something only in the machine before."""
        run, untouched = self.run, self.signals == self._defaults
        self._defaults, self.selection = tuple(default_signals(run)), None
        kept = [name for name in self.signals if _accepts(probes, run, [name])]
        self.signals = self._defaults if untouched or not kept else kept
        self.unfolded = [label for label in self.unfolded if _unfolds(run, label)]
        self.breakpoints = [b for b in self.breakpoints if _accepts(breakpoints.parse, run, b)]

    def _reveal_cursor(self) -> None:
        if self.cycle >= self.start + self.zoom:
            self.start = self.cycle - self.zoom // 4
        elif self.cycle < self.start:
            near = self.cycle >= self.start - self.zoom  # stepping back: leave room to go on
            self.start = max(0, self.cycle - self.zoom * (3 if near else 1) // 4)

    def follow(self) -> None:
        """Called by the simulation when it has moved."""
        with self._holding():
            self.cycle = self.simulation.cycle

    def select(self, name: str | None) -> None:
        """Show a value whole: a term of the current routine, or anything that `signals` takes."""
        with self._holding():
            if name is None:
                self.selection = None
            elif self.run.find(name, self.cycle):
                self.selection = Selection("term", name)
                self._unfold_to(name)
            else:
                self.selection = Selection("signal", probes(self.run, [name])[0].name)

    def _unfold_to(self, label: str) -> None:
        if found := self.run.find(label, self.cycle):
            call, term = found
            above = self.run.sheet(call.name).above(term)
            self.unfolded = [*self.unfolded, *(each.label for each in above)]

    def step_call(self, way: str) -> None:
        """Move among the calls of subroutines, as a debugger does.

        Args:
            way: "into" leads to the start of the next call. "over" leads to the next routine that
                lies in no new call, and "out" to the first after the running subroutine has
                returned. Where there is none, the cursor goes to the end of the run.

        Raises:
            ValueError: It is none of the three, or no machine is on show.

        Examples:
            >>> from curvescope.workbench import core
            >>> sim = core("lecture").simulate(k=5, x=2, y=13)
            >>> sim.scope(cycle=38).step_call("over")
            >>> sim.active()[0].start == sim.cycle > 38
            True
        """
        self.cycle = moves.across_calls(self.run, self.cycle, way)

    def resume(self, cycles: int | None = None) -> bool:
        """Run on to the next breakpoint.

        Args:
            cycles: The most cycles to move. By default the run's end is the limit.

        Returns:
            Whether a breakpoint was met.

        Examples:
            >>> from curvescope.workbench import core
            >>> sim = core("lecture").simulate(k=5, x=2, y=13)
            >>> sim.scope(breakpoints=["double"]).resume(), sim.cycle
            (True, 38)
        """
        limit = self.run.length if cycles is None else self.cycle + integer("cycles", cycles, 0)
        with self._holding():
            self.cycle, hit = breakpoints.first_hit(
                self.run, self.breakpoints, self.cycle, min(limit, self.run.length)
            )
            if hit is not None:
                self.notice = {"kind": "stop", "text": f"Stopped at {breakpoints.describe(hit)}."}
        return hit is not None

    def show(self, report: Report) -> None:
        """Put a lock-step report above the panes, and the cursor on its difference."""
        with self._holding():
            self._current()  # a later change of faults withdraws the report, not an earlier one
            self.report, self.notice = report, actions.verdict(report)
            if difference := report.difference:
                design = self.simulation.core.design
                if difference.machine in (*design.machines, *design.loops):
                    self.machine = difference.machine
                self.cycle = difference.cycle
                self.start = max(0, self.cycle - 3 * self.zoom // 4)
                self.selection = Selection("term", difference.variable) if difference.unit else None
                self._unfold_to(difference.variable)
                if self.run.loop and difference.variable in self.run.labels:
                    self.selection = Selection("signal", difference.variable)

    def view(self) -> str:
        """Give the call that opens the scope as it is now, to paste into a cell.

        Returns:
            The call as text, on the notebook's own name for the simulation.

        Examples:
            >>> from curvescope.workbench import core
            >>> sim = core("lecture").simulate(k=5, x=2, y=13)
            >>> sim.scope(cycle=38, signals=["X"], zoom=24).view()
            "sim.scope(cycle=38, signals=['X'], zoom=24, start=32)"
        """
        settings = {"cycle": self.cycle, "signals": list(self.signals), "zoom": self.zoom}
        settings["start"] = self.start
        kind, name = self.selection or ("", "")
        if kind == "signal" or (kind == "term" and self.run.find(name, self.cycle)):
            settings["select"] = name
        if set(self.panes) != set(PANES):
            settings["panes"] = list(self.panes)
        if written := [each for each in self.breakpoints if isinstance(each, str)]:
            settings["breakpoints"] = written
        if self.unfolded:
            settings["unfolded"] = list(self.unfolded)
        if self.machine != next(iter(self.run.readouts), False):
            settings["machine"] = self.machine
        arguments = ", ".join(f"{name}={value!r}" for name, value in settings.items())
        return f"{simulation_name(self.simulation)}.scope({arguments})"

    def figure(self, pane: str | None = None) -> Figure:
        """Draw the scope as it is now as a still figure, for a paper or a slide.

        Args:
            pane: One pane to draw alone, or "timeline". By default all that are on show.

        Returns:
            A figure, with a text alternative in `alt`. Its `save` writes PDF, SVG or PNG.

        Raises:
            ValueError: The core has no such pane.

        Examples:
            >>> from curvescope.workbench import core
            >>> sim = core("lecture").simulate(k=5, x=2, y=13)
            >>> sim.scope(cycle=38).figure("timeline").alt
            'The scope on lecture, cycle 38 of 1,207 · doublings · double, round 1 of 14.'
        """
        if pane not in (None, "timeline", *PANES):
            raise ValueError(f"there is no pane {pane!r}; there are timeline, {', '.join(PANES)}")
        diagram = partial(layout, self.simulation.core.design, self.run.part or "")
        return draw_scope(self._frame((pane,) if pane else self.panes), diagram, pane)

    def save(
        self,
        path: str | Path,
        start: SupportsIndex | None = None,
        stop: SupportsIndex | None = None,
    ) -> Path:
        """Write the scope, with a stretch of its run, as one HTML file for a slide or a bug report.

        The file needs no kernel and no network. Its reader steps, clicks and copies values within
        the stretch. docs/book.md says what is recorded.

        Args:
            path: The file. One that `save` did not write, or that was edited since, is refused.
            start: The first recorded cycle. By default the stretch lies around the cursor.
            stop: The cycle after the last recorded one, at most 2,048 after `start`.

        Returns:
            The path of the file.

        Raises:
            ValueError: The stretch is empty, too long or outside the run, or the file is edited.
            OSError: The file cannot be written.

        Examples:
            >>> from curvescope.workbench import core
            >>> sim = core("lecture").simulate(k=5, x=2, y=13)
            >>> sim.scope(cycle=20).save("run.html", 10, 40).name
            'run.html'
        """
        return save_page(self, Path(path), start, stop)

    def _frame(self, panes: tuple[str, ...]) -> Frame:
        where = self.cycle, self.start, self.zoom
        view = View(*where, self.signals, panes, self.selection, self.all_registers, self.unfolded)
        return self._current().frame(view)

    @contextmanager
    def _holding(self) -> Iterator[None]:
        """Draw once, after all the changes within."""
        self._holds += 1
        try:
            yield
        finally:
            self._holds -= 1
        if self._holds or self._hidden:
            return
        if time.monotonic() - self._drawn_at > _REDRAW_SECONDS or not (loop := _event_loop()):
            self._draw()
        elif not self._due:
            self._due = True
            loop.call_soon(lambda: self._draw() if self._due else None)

    def _draw(self) -> None:
        frame = self._frame(self.panes)
        self._serial += 1
        difference = None if self.report is None else self.report.difference
        frame["moment"] |= {
            "serial": self._serial,
            "reply": self._reply,
            "notice": self.notice,
            "difference": difference.cycle if difference else None,
            "breakpoints": [breakpoints.describe(each) for each in self.breakpoints],
            "view": self.view(),
        }
        with self.hold_sync():
            for part, data in frame.items():
                setattr(self, f"_{part}", data)
        self._drawn_at, self._due = time.monotonic(), False

    @traitlets.observe("_view_count")
    def _shown(self, change: traitlets.Bunch) -> None:
        """A scope whose output is gone, as after its cell has run again, costs nothing."""
        was_hidden, self._hidden = self._hidden, change.new == 0 and bool(change.old)
        if was_hidden and not self._hidden:
            self._draw()

    def _receive(self, _: object, message: Mapping[str, object], buffers: object = None) -> None:
        """The browser sends its next action only when this one has been answered."""
        self._holds += 1
        try:
            with reporting(self._report):
                actions.perform(self, message)
        finally:
            self._holds -= 1
            self._reply = str(message.get("id"))
            self._draw()

    def _report(self, text: str, fraction: float | None) -> None:
        self._progress = text

    def close(self) -> None:
        self.simulation.followers.discard(self)
        super().close()

    def __repr__(self) -> str:
        return f"Scope of {self.simulation!r}"

    def _repr_mimebundle_(self, **options: object) -> tuple[dict[str, object], dict[str, object]]:
        """Where there is no kernel, the figure takes the widget's place."""
        bundle, metadata = super()._repr_mimebundle_() or ({}, {})
        picture, details = self.figure()._repr_png_()
        still = {"image/png": picture, "text/plain": details["alt"]}
        return bundle | self._entries.beneath(self) | still, metadata | {"image/png": details}


def _unfolds(run: Run, label: str) -> bool:
    sheets = map(run.sheet, run.readout.machine.routines) if run.microcoded else ()
    return any(sheet.terms.get(label) in sheet.steps for sheet in sheets)


def _accepts(check: Callable[..., object], *arguments: object) -> bool:
    try:
        check(*arguments)
    except ValueError:
        return False
    return True


def _event_loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None
