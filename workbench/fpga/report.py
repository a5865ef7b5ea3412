"""What synthesis measured, as tables and pictures."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from curvescope.workbench.support.tables import Table, Tabular

from .targets import TARGETS
from .timing import Step

if TYPE_CHECKING:
    from curvescope.workbench.plots.style import Figure

RESOURCES = {"lut": "LUTs", "ff": "flip-flops", "dsp": "DSPs", "bram": "block RAMs"}


@dataclass(frozen=True, repr=False)
class Report(Tabular):
    """Measured figures. `logic_delay_ns` has no routing in it, so it ranks designs and no more.

    `clock_mhz` is what the router was asked for. `units` come from a run that keeps the hierarchy
    and so cannot optimise across it: they need not add up to the whole. `seed_mhz` has the clock
    that each of the router's seeds gave; `routed_mhz` and the path are those of the slowest.
    """

    design: str
    target: str
    lut: int
    ff: int
    dsp: int
    bram: float
    cells: Mapping[str, int]
    routed_mhz: float | None = None
    logic_delay_ns: float | None = None
    clock_mhz: float | None = None
    critical_path: Sequence[Step] = ()
    units: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    board: str | None = None
    seed_mhz: Sequence[float] = ()

    def __post_init__(self) -> None:
        steps = tuple(Step(*step) for step in self.critical_path)  # JSON gives lists
        object.__setattr__(self, "critical_path", steps)
        alone = () if self.routed_mhz is None else (self.routed_mhz,)
        object.__setattr__(self, "seed_mhz", tuple(self.seed_mhz) or alone)

    @classmethod
    def of(cls, design: str, target: str, cells: Mapping[str, int]) -> Report:
        """The area alone."""
        used = TARGETS[target].count(cells)
        whole = int(used["lut"]), int(used["ff"]), int(used["dsp"])
        return cls(design, target, *whole, used["bram"], cells)

    @property
    def title(self) -> str:
        return f"{self.design} on {self.board or TARGETS[self.target].device}"

    @property
    def shortfall(self) -> str | None:
        """In words and numbers, how the routed design misses its clock, if it does."""
        if self.routed_mhz is None or self.routed_mhz >= (self.clock_mhz or 0):
            return None
        text = f"{self.title} misses {self.clock_mhz:.4g} MHz: it reaches {self.routed_mhz:.4g} MHz"
        if path := self.critical_path:
            text += f", limited by the path from {path[0].name} to {path[-1].name}"
        return text

    def table(self) -> Table:
        rows: list[tuple[str, object]] = [
            *((label, getattr(self, resource)) for resource, label in RESOURCES.items()),
            ("routed clock, MHz", self.routed_mhz),
            ("logic delay without routing, ns", self.logic_delay_ns),
        ]
        if len(self.seed_mhz) > 1:
            clocks = ", ".join(f"{mhz:.1f}" for mhz in self.seed_mhz)
            rows.append((f"which is the worst of {len(self.seed_mhz)} seeds, MHz", clocks))
        measured = [row for row in rows if row[1] is not None]
        return Table([self.title, "measured"], measured, caption=self.shortfall or "")

    def unit_table(self) -> Table:
        rows = [(name, *map(used.get, RESOURCES)) for name, used in self._units().items()]
        return Table(["unit", *RESOURCES.values()], rows)

    def path_table(self) -> Table:
        """The critical path, from the register that launches it to the one that captures it."""
        rows, arrival = [], 0.0
        for name, kind, logic, routing in self._path():
            arrival += logic + routing
            rows.append((name, kind, logic, routing if self.routed_mhz else None, arrival))
        return Table(["signal or unit", "cell", "logic, ns", "routing, ns", "so far, ns"], rows)

    def draw_units(self) -> Figure:
        from curvescope.workbench.plots.fpga import draw_units

        return draw_units(self._units(), RESOURCES, self.title)

    def draw_path(self) -> Figure:
        from curvescope.workbench.plots.fpga import draw_path

        return draw_path(self._path(), self.clock_mhz, self.title)

    def _units(self) -> Mapping[str, Mapping[str, float]]:
        if not self.units:
            raise ValueError("this report has no units: synthesize with units=True, or --units")
        return self.units

    def _path(self) -> Sequence[Step]:
        if not self.critical_path:
            raise ValueError(f"the report of {self.title} has no critical path")
        return self.critical_path
