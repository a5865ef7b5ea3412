"""All that the scope shows at one moment, in four parts that change at different rates."""

from __future__ import annotations

from functools import cached_property, lru_cache
from typing import NamedTuple

from curvescope.workbench.plots.block_layout import layout

from . import datapath_pane, loop_panes, math_pane, schedule_pane, timeline_pane, wave_pane
from .inspector import inspect
from .probes import choices, probes
from .run import Run, Selection
from .shapes import Frame, Moment, RoutineFacts, Segment, WholeRun, Window

PANES = ("math", "schedule", "waveform", "datapath")
#: The browser interpolates between the diagram's layouts at these widths.
_DIAGRAM_WIDTHS = (700, 1400)


class View(NamedTuple):
    cycle: int
    start: int
    zoom: int
    signals: tuple[str, ...]
    panes: tuple[str, ...]
    selection: Selection | None
    all_registers: bool
    unfolded: tuple[str, ...] = ()


class Frames:
    """A step changes only the "moment", so the other parts are kept."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._routine = lru_cache(maxsize=256)(self._describe_routine)
        self._window = lru_cache(maxsize=2)(self._describe_window)

    def frame(self, view: View) -> Frame:
        calls = self.run.calls(view.cycle)
        window = self._window(view.start, view.start + view.zoom, view.signals, view.panes)
        return {
            "run": self._whole_run,
            "routine": self._routine(calls[-1].name, view.unfolded) if calls else self._loop,
            "window": window,
            "moment": self._moment(view, window) | {"began": calls[-1].start if calls else 0},
        }

    @cached_property
    def _loop(self) -> RoutineFacts:
        if not (loop := self.run.loop):
            return {}
        return {"name": str(self.run.machine), "rows": loop_panes.formulas(loop)}

    @cached_property
    def _whole_run(self) -> WholeRun:
        run, design, part = self.run, self.run.simulation.core.design, self.run.part
        whole: WholeRun = {
            "core": run.simulation.core.name,
            "length": run.length,
            "total": run.simulation.replay.total,
            "lanes": timeline_pane.lanes(run),
            "signals": choices(run),
            "machines": [*run.readouts, *design.loops],
            "machine": run.machine,
            "labelled": bool(run.own_labels),
            "flips": [flip.cycle for flip in run.flips],
            "microcoded": run.microcoded,
            "lines": self._most_lines(),
            "diagrams": [
                layout(design, part, w, live=True) for w in _DIAGRAM_WIDTHS if part is not None
            ],
        }
        if not run.microcoded:
            return whole | {"targets": list(run.labels), "units": []}
        machine = run.readout.machine
        written = (name for routine in machine.routines.values() for name in routine.graph.outputs)
        return whole | {
            "targets": list(dict.fromkeys([*run.readout.timeline.names(), *written])),
            "units": schedule_pane.units(run),
            "subroutines": bool(machine.rom.subroutines),
        }

    def _most_lines(self) -> int:
        """A loop's labelled registers repeat its lines, so they need no room of their own."""
        run = self.run
        if run.loop:
            return loop_panes.usual_rows(run.loop)
        sheets = map(run.sheet, run.readout.machine.routines) if run.microcoded else ()
        formulas = max((len(sheet.inputs) + len(sheet.lines) for sheet in sheets), default=0)
        return formulas + len(run.own_labels) + bool(formulas and run.own_labels)

    def _describe_routine(self, name: str, unfolded: tuple[str, ...]) -> RoutineFacts:
        sheet = self.run.sheet(name)
        bounds = self.run.readout.machine.bounds(sheet.schedule.routine.name)
        return schedule_pane.overview(sheet) | {"rows": math_pane.formulas(sheet, bounds, unfolded)}

    def _describe_window(
        self, start: int, stop: int, signals: tuple[str, ...], panes: tuple[str, ...]
    ) -> Window:
        run = self.run
        window: Window = {"start": start, "stop": stop, "calls": [], "bars": [], "waves": []}
        if "schedule" in panes and run.microcoded:
            window |= schedule_pane.window(run, start, stop)
        if "waveform" in panes:
            window["waves"] = wave_pane.window(run, probes(run, signals), start, stop)
        return window

    def _moment(self, view: View, window: Window) -> Moment:
        run, cycle = self.run, view.cycle
        offered = (bool(run.microcoded or run.labels), run.microcoded, True, run.part is not None)
        available = [pane for pane, has in zip(PANES, offered, strict=True) if has]
        panes = [pane for pane in available if pane in view.panes]
        moment = timeline_pane.position(run, cycle) | {
            "cycle": cycle,
            "panes": panes,
            "available": available,
        }
        if "math" in panes:
            moment["labelled"] = math_pane.labelled(run, cycle)
            moment["rows"] = (
                loop_panes.progress(run, run.loop, cycle)
                if run.loop
                else math_pane.progress(run, cycle, view.unfolded)
            )
        if "waveform" in panes:
            rows = probes(run, view.signals)
            moment["readings"] = wave_pane.readings(run, rows, window["waves"], cycle)
        if "datapath" in panes and run.loop:
            moment["datapath"] = loop_panes.activity(run, run.loop, cycle)
        elif "datapath" in panes and not run.microcoded:
            moment["datapath"] = datapath_pane.stages(run, cycle)
        elif "datapath" in panes:
            moment["datapath"] = datapath_pane.activity(run, cycle) | {
                "registers": datapath_pane.registers(run, cycle, view.all_registers),
                "everything": view.all_registers,
            }
        return moment | {"selected": inspect(run, view.selection, cycle, _segment(view, window))}


def _segment(view: View, window: Window) -> Segment:
    """The selected row's segment at the cursor."""
    for wave in window["waves"]:
        if view.selection == ("signal", wave["name"]):
            return wave_pane.at_cursor(wave, view.cycle)
    return {}
