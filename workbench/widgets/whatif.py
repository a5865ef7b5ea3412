"""Sliders for a core's units and RAM ports, over the schedule that they lead to."""

from __future__ import annotations

from collections import Counter
from random import Random

import ipywidgets

from curvescope.hdl.microcode import Schedule
from curvescope.reference.values import SageValue
from curvescope.workbench.plots.schedule import draw_schedule
from curvescope.workbench.runtime.core import Core
from curvescope.workbench.simulation.lockstep_report import Report
from curvescope.workbench.simulation.whatif import (
    MOST_COPIES,
    Change,
    reconfigured,
    unbuildable,
    variant,
)
from curvescope.workbench.support.tables import Table

from .jobs import Job
from .live import Live

_TIMING = ("count", "latency", "interval")


def _slider(
    description: str, value: int, least: int, most: int, step: int = 1
) -> ipywidgets.IntSlider:
    return ipywidgets.IntSlider(
        value, min=least, max=most, step=step, description=description, continuous_update=False
    )


class WhatIf(Live):
    """Sliders that ask what a core would gain from other units, more RAM ports or forwarding.

    Whenever a slider moves, one routine is scheduled again and drawn, and its cycles are set
    beside those of the core as built. The button builds the changed core and checks it on a random
    input. `controls` holds the sliders: "multiplier_count", "multiplier_latency", "read_ports" and
    so on.

    Args:
        core: A core that runs microcode.
        routine: The name of the routine to schedule. By default it is the longest.

    Raises:
        ValueError: The core has no such routine.

    Examples:
        >>> from curvescope.workbench import core
        >>> from curvescope.workbench.widgets import WhatIf
        >>> what_if = WhatIf(core("lecture"), "double")
        >>> before = what_if.schedule.period
        >>> what_if.controls["multiplier_latency"].value += 4
        >>> what_if.schedule.period > before
        True
    """

    def __init__(self, core: Core, routine: str | None = None) -> None:
        self.core, machine = core, core.machine
        sizes = {name: len(each.graph.operations) for name, each in machine.routines.items()}
        self._built = machine.schedule(routine or max(sizes, key=lambda name: sizes[name]))
        self._again = machine.replace(solved={}).schedule(self._built.routine.name)
        datapath = machine.datapath
        self._counts = Counter(unit.name for unit in datapath.units)
        controls: dict[str, ipywidgets.Widget] = {}
        for unit in {unit.name: unit for unit in reversed(datapath.units)}.values():
            count = self._counts[unit.name]
            controls |= {
                f"{unit.name}_count": _slider("count", count, 1, min(MOST_COPIES, count + 4)),
                f"{unit.name}_latency": _slider("latency", unit.latency, 1, 2 * unit.latency + 8),
                f"{unit.name}_interval": _slider(
                    "interval", unit.interval, 1, 2 * unit.interval + 8
                ),
            }
        reads, writes = datapath.read_ports, datapath.write_ports
        controls |= {
            "read_ports": _slider("read ports", reads, 2, max(8, reads), step=2),
            "write_ports": _slider("write ports", writes, 1, max(4, writes)),
            "shared_ports": ipywidgets.Checkbox(
                datapath.shared_ports, description="writes share the read ports", indent=False
            ),
            "forwarding": ipywidgets.Checkbox(
                bool(datapath.bypasses), description="results are forwarded", indent=False
            ),
        }
        self.job = Job("Build and run", "Building the core…", self._run_at_random)
        self.job.button.tooltip = "on a random input"
        super().__init__(self._schedules, **controls)
        self.row.children = [self._grid(), self.entries]
        self.insert_below_controls(self.job)

    def _grid(self) -> ipywidgets.GridBox:
        rows = {name: [f"{name}_{key}" for key in _TIMING] for name in self._counts}
        rows["RAM"] = ["read_ports", "write_ports", "shared_ports"]
        rows["paths"] = ["forwarding"]
        cells = []
        for title, names in rows.items():
            cells.append(ipywidgets.Label(title, style={"font_weight": "bold"}))
            for name in names:
                self.controls[name].style.description_width = "6.5em"
                self.controls[name].layout.width = "auto"
                cells.append(self.controls[name])
        columns = "max-content repeat(3, minmax(0, 22em))"
        return ipywidgets.GridBox(cells, layout={"grid_template_columns": columns, "width": "100%"})

    @property
    def changes(self) -> dict[str, Change]:
        """The sliders, as `variant` takes them."""
        values = {name: control.value for name, control in self.controls.items()}
        units = {n: {key: values.pop(f"{n}_{key}") for key in _TIMING} for n in self._counts}
        if values["forwarding"]:  # along the core's own paths, if it has any
            values["forwarding"] = self.core.machine.datapath.forwarding or True
        return {**units, **values}

    @property
    def schedule(self) -> Schedule:
        """The routine's schedule with these settings."""
        return reconfigured(self.core.machine, **self.changes).schedule(self._built.routine.name)

    def build(self) -> Core:
        """The core with this configuration."""
        return variant(self.core, **self.changes)

    def run(self, **arguments: SageValue) -> Report:
        """Build the core, simulate it on `simulate`'s arguments, and check it in lock-step."""
        return self.build().simulate(**arguments).lockstep()

    def _schedules(self, **values: int) -> tuple[object, ...]:
        self.job.clear()
        schedule = self.schedule
        rows = {"as built": self._built}
        if self._built.period != self._again.period:  # so that like is compared with like
            rows["as built, scheduled again"] = self._again
        rows["these settings"] = schedule
        table = Table(
            ["datapath", "cycles", "lower bound", "scheduler"],
            [(name, each.period, each.lower_bound, each.method) for name, each in rows.items()],
        )
        reason = unbuildable(schedule.datapath)
        return draw_schedule(schedule), table, *([f"A schedule only: {reason}."] if reason else [])

    def _run_at_random(self) -> Report:
        return self.run(**self.core.operation().random(Random(0)))
