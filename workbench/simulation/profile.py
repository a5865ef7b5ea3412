"""Where the cycles of a simulated request go: by phase, and by cause."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from curvescope.hdl.base.wired import Loop
from curvescope.hdl.microcode.scheduling.causes import Cause, causes, work
from curvescope.workbench.support.tables import Table, Tabular

from .timeline import Timeline
from .wired import condition_of

if TYPE_CHECKING:
    from .simulation import Simulation

#: Each cause's key in a profile, with its words in a table or a legend.
CAUSES = {
    "unit": "a unit is busy",
    "operand": "an operand is late",
    "port": "a port is taken",
    "slack": "slack in the schedule",
    "control": "control",
}


@dataclass(frozen=True, repr=False)
class Profile(Tabular):
    """The cycles of one request, each counted once, under its phase and its cause.

    A routine is judged by its busiest unit. While that works, the cause is "unit". While it idles,
    the cause is whatever its next operation waits for: an "operand" that is still being computed,
    another "unit", a "port" of the RAM, or nothing at all, which is "slack". Outside the routines
    it is "control".

    Attributes:
        core: The core's name.
        phases: The cycles, as `phases[phase][cause]`.
        work: For each unit, the cycles in which the microcode keeps it from taking a further
            operation. The largest is a bound for any schedule of these operations.

    Examples:
        >>> from curvescope.workbench import core
        >>> profile = core("lecture").profile(k=5, x=2, y=13)
        >>> profile.cycles, sum(profile.causes.values()), profile.phases["input"]["control"]
        (1207, 1207, 11)
    """

    core: str
    phases: Mapping[str, Mapping[str, int]]
    work: Mapping[str, int]

    @property
    def causes(self) -> dict[str, int]:
        """The cycles of each cause, over all phases."""
        return {cause: sum(each[cause] for each in self.phases.values()) for cause in CAUSES}

    @property
    def cycles(self) -> int:
        return sum(self.causes.values())

    def table(self) -> Table:
        counts = [*self.phases.items(), ("total", self.causes)]
        rows = [(phase, sum(each.values()), *each.values()) for phase, each in counts]
        shares = (f"{unit} {cycles / self.cycles:.0%}" for unit, cycles in self.work.items())
        busy = f" Kept busy by the microcode: {', '.join(shares)}." if self.work else ""
        caption = f"One simulated request to {self.core}.{busy}"
        return Table(["phase", "cycles", *CAUSES.values()], rows, caption=caption)


@dataclass(frozen=True)
class _Part:
    """For each cycle, whether a part of the core is at work, in which phase, and for what cause."""

    active: np.ndarray
    phase: np.ndarray
    cause: np.ndarray

    @classmethod
    def idle(cls, cycles: int, phase: str) -> _Part:
        phases = np.empty(cycles, object)
        phases[:] = phase
        return cls(np.zeros(cycles, bool), phases, np.full(cycles, Cause.CONTROL))

    def ends(self) -> np.ndarray:
        """For each cycle, the one in which the work in hand is over."""
        rests = np.flatnonzero(np.append(~self.active, True))
        return rests[np.searchsorted(rests, np.arange(len(self.active)))]


def profile(sim: Simulation) -> Profile:
    if len(sim.requests) != 1:
        raise ValueError(f"a profile is of one request, and this run has {len(sim.requests)}")
    cycles = sim.responses()[0].end
    if not (parts := list(_parts(sim, cycles))):
        raise ValueError(f"{sim.core.name} has no microcode, loops or stages to divide its cycles")
    whole = _Part.idle(cycles, "")
    # Of the parts that work side by side, the one that finishes last holds the others up.
    leader = np.argmax([part.ends() for part in parts], axis=0)
    for index, part in enumerate(parts):
        leads = part.active & (leader == index)
        whole.active[leads] = True
        whole.phase[leads], whole.cause[leads] = part.phase[leads], part.cause[leads]
    worked = np.flatnonzero(whole.active)
    phases = whole.phase[np.maximum.accumulate(np.arange(cycles) * whole.active)]
    phases[: worked[0] if len(worked) else cycles] = "input"
    phases[worked[-1] + 1 if len(worked) else cycles :] = "output"
    counts = Counter(zip(phases, whole.cause.tolist(), strict=True))
    counted = {
        phase: {cause.name.lower(): counts[phase, cause] for cause in Cause} for phase, _ in counts
    }
    return Profile(sim.core.name, counted, _work(sim))


def _parts(sim: Simulation, cycles: int) -> Iterator[_Part]:
    design = sim.core.design
    if len(design.distinct_machines) == 1 and not design.loops:
        yield from (_machine(timeline, cycles) for timeline in sim.timelines)
        return
    described = {
        **{timeline.prefix: _machine(timeline, cycles) for timeline in sim.timelines},
        **{loop.signal(""): _loop(sim, name, loop, cycles) for name, loop in design.loops.items()},
    }
    if not (stages := [stage for stage in design.stages if stage.busy]):
        yield from described.values()
    for stage in stages:
        part = _Part.idle(cycles, stage.name)
        part.active[:] = sim.trace(stage.busy, 0, cycles)[stage.busy] == 1
        inside = [prefix for prefix in described if stage.busy.startswith(prefix)]
        # A stage of which nothing more is known counts as one unit.
        part.cause[:] = described[max(inside, key=len)].cause if inside else Cause.UNIT
        yield part


def _machine(timeline: Timeline, cycles: int) -> _Part:
    part, explain = _Part.idle(cycles, ""), cache(causes)
    for call, following in pairwise([*timeline.calls, None]):
        assert call is not None
        followed = following is not None and following.follows
        reasons = explain(call.schedule, follows=call.follows, followed=followed)
        part.cause[call.start : call.start + len(reasons)] = reasons
        span = slice(call.start, following.start if following else call.stop)
        part.active[span], part.phase[span] = True, call.phase or call.name
    return part


def _loop(sim: Simulation, name: str, loop: Loop, cycles: int) -> _Part:
    part, begun = _Part.idle(cycles, name), list[int]()
    for step in loop.steps:
        lasts = max((held.after for held in step.holds.values() if held.unit), default=0)
        for cycle in sim.wired.strobes(condition_of(loop, step), 0, cycles):
            part.cause[cycle : cycle + lasts] = Cause.UNIT
            begun += [cycle, cycle + lasts] * bool(lasts)
    part.active[min(begun, default=0) : max(begun, default=0)] = True
    return part


def _work(sim: Simulation) -> dict[str, int]:
    totals: Counter[str] = Counter()
    running = [timeline for timeline in sim.timelines if timeline.calls]
    for timeline in running:
        owner = timeline.prefix if len(running) > 1 else ""
        for schedule, count in Counter(call.schedule for call in timeline.calls).items():
            for unit, cycles in work(schedule).items():
                totals[owner + schedule.datapath.names[unit]] += count * cycles
    return dict(totals.most_common())
