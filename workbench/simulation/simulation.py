"""A run of a core with a cursor: step either way, and read any value as a Sage value."""

from __future__ import annotations

import sys
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, SupportsIndex, Unpack
from weakref import WeakSet

from curvescope.hdl.base.design import Command
from curvescope.hdl.base.integers import integer
from curvescope.reference.values import SageValue
from curvescope.workbench.runtime.operation import Values
from curvescope.workbench.support.errors import BuildError
from curvescope.workbench.support.fields import element, sage
from curvescope.workbench.support.tables import Table

from .bench import Bench, Response, outputs_of
from .engine import engine_for
from .faults import locate
from .profile import Profile, profile
from .readout import Readout, readable
from .recording import record
from .replay import Flip, Replay
from .timeline import Call, Timeline
from .trace import Trace
from .wired import Wired

if TYPE_CHECKING:
    from curvescope.workbench.runtime.core import Core
    from curvescope.workbench.scope import Scope

    from .lockstep_report import Report
    from .settings import Presentation

_FOREVER = sys.maxsize


class Follower(Protocol):
    def follow(self) -> None:
        """The cursor has moved, or the faults have changed."""


class Simulation:
    """A run of a core in a simulator, with a cursor that moves forwards and backwards.

    `Core.simulate` makes one. The cursor stands in one cycle, and everything that you read has the
    value from before the clock edge that ends that cycle.

    Args:
        core: The core that is simulated.
        command: The kind of request that it gets.
        requests: The input fields of each request. They are sent back to back.
        engine: As for `Core.simulate`. With None it is Verilator, where that is installed.

    Raises:
        ValueError: There is no such engine.

    Examples:
        >>> from curvescope.workbench import core
        >>> sim = core("lecture").simulate(k=5, x=2, y=13)
        >>> sim.until("double", 1)
        lecture at cycle 38: double #1 (doublings)
    """

    def __init__(
        self, core: Core, command: Command, requests: Sequence[Values], engine: str | None
    ) -> None:
        self.core, self.command, self.requests = core, command, list(requests)
        self.operation = core.operation(command.operation)
        self.engine = engine_for(core.design, core.netlist, engine)
        #: One for each microcoded machine. The first is the one that `sim[name]` reads.
        self.timelines = [
            Timeline(machine, f"{path}." if path else "")
            for path, machine in core.design.machines.items()
        ]
        bench = Bench(self.engine, [command.request(inputs) for inputs in requests])
        watched = [signal for timeline in self.timelines for signal in timeline.signals]
        self.replay = Replay(bench, watched, self._watch)
        self.wired = Wired(self.replay, core.design)
        self._cycle = 0
        self.followers: WeakSet[Follower] = WeakSet()

    def _watch(self, trace: Trace) -> None:
        for timeline in self.timelines:
            timeline.watch(trace)

    @property
    def cycle(self) -> int:
        """The cycle in which the cursor stands. Cycle 0 is the first after the reset.

        Examples:
            >>> from curvescope.workbench import core
            >>> sim = core("lecture").simulate(k=5, x=2, y=13)
            >>> sim.cycle, sim.step(3).cycle
            (0, 3)
        """
        return self._cycle

    @property
    def timeline(self) -> Timeline:
        if not self.timelines:
            raise ValueError(f"{self.core.name} has no microcode, so no routines or variables")
        return self.timelines[0]

    def goto(self, cycle: int) -> Simulation:
        """Move the cursor to a cycle, or to the end of the run if that comes first.

        Args:
            cycle: The cycle, which may lie ahead or behind.

        Returns:
            The simulation itself, so that calls can be chained.

        Raises:
            ValueError: The cycle is negative.

        Examples:
            >>> from curvescope.workbench import core
            >>> sim = core("lecture").simulate(k=5, x=2, y=13)
            >>> sim.goto(100).goto(40).cycle
            40
        """
        target, explored = integer("cycle", cycle, 0), self.replay.explored
        try:
            self._cycle = self.replay.go(target)
        except KeyboardInterrupt:
            if self.replay.explored > explored:  # keep the progress, so that one can step on
                self._cycle = self.replay.explored
            raise
        for follower in list(self.followers):
            follower.follow()
        return self

    @contextmanager
    def unfollowed(self) -> Iterator[None]:
        """Hide the moves of a search from the scopes."""
        followers, self.followers = self.followers, WeakSet()
        try:
            yield
        finally:
            self.followers = followers

    def step(self, cycles: int = 1) -> Simulation:
        """Move the cursor forwards, at most to the end of the run.

        Args:
            cycles: How many cycles.

        Returns:
            The simulation itself, so that calls can be chained.

        Raises:
            ValueError: The number is negative.

        Examples:
            >>> from curvescope.workbench import core
            >>> sim = core("lecture").simulate(k=5, x=2, y=13)
            >>> sim.step().step(10).cycle
            11
        """
        return self.goto(self._cycle + integer("cycles", cycles, 0))

    def back(self, cycles: int = 1) -> Simulation:
        """Move the cursor backwards, at most to cycle 0. The run is replayed from a checkpoint.

        Args:
            cycles: How many cycles.

        Returns:
            The simulation itself, so that calls can be chained.

        Raises:
            ValueError: The number is negative.

        Examples:
            >>> from curvescope.workbench import core
            >>> sim = core("lecture").simulate(k=5, x=2, y=13)
            >>> sim.goto(50).back(8).cycle
            42
        """
        return self.goto(max(0, self._cycle - integer("cycles", cycles, 0)))

    def until(
        self, target: str | Callable[[Simulation], object], number: int | None = None
    ) -> Simulation:
        """Move to the start of a routine or a phase, or on until a condition holds.

        Args:
            target: The name of a routine or a phase; or a function of the simulation, which is then
                called in every cycle after the cursor.
            number: Which run of the routine, counted from 1, even if it lies behind the cursor.
                By default the next one.

        Returns:
            The simulation itself, so that calls can be chained.

        Raises:
            ValueError: There is no such routine or run, or the condition never holds.

        Examples:
            >>> from curvescope.workbench import core
            >>> sim = core("lecture").simulate(k=5, x=2, y=13)
            >>> sim.until("double", 1).cycle
            38
            >>> sim.until(lambda now: now["X"] == 22).cycle
            85
        """
        if not callable(target):
            return self.goto(self.call(target, number).start)
        origin = self._cycle
        with self.unfollowed():
            while (before := self._cycle) != self.step().cycle and not target(self):
                pass
        if self._cycle != before:
            return self.goto(self._cycle)
        self.goto(origin)
        raise ValueError(f"the condition never holds from cycle {origin + 1} to {before}")

    def call(self, name: str, number: int | None = None) -> Call:
        """Run `number` of a routine, or the next one after the cursor. The cursor stays."""
        if name not in (names := self.timeline.names()):
            raise ValueError(f"there is no routine or phase {name!r}; there are {', '.join(names)}")
        while True:
            calls = self.timeline.named(name)
            if number is None:
                found = calls[bisect_right(calls, self._cycle, key=lambda call: call.start) :]
            else:
                found = calls[integer("number", number, 1) - 1 :]
            if found:
                return found[0]
            if self.replay.end is not None:
                ahead = "" if number else f", and none is after cycle {self._cycle}"
                raise ValueError(f"{name!r} runs {len(calls)} times{ahead}")
            self.replay.go(self.replay.explored + self.engine.stride // 4)

    def calls(self) -> list[Call]:
        """Every call of the whole run. The cursor stays."""
        self.responses()
        return list(self.timeline.calls)

    def active(self) -> list[Call]:
        """The calls under way at the cursor: two where rounds overlap."""
        if self.replay.explored <= self._cycle:
            self.replay.go(self._cycle + 1)
        return self.timeline.active(self._cycle) if self.timelines else []

    def responses(self) -> tuple[Response, ...]:
        """The core's responses, with their first and last cycles. The cursor stays."""
        if self.replay.end is None:
            self.replay.go(_FOREVER)
        return self.replay.responses

    @property
    def length(self) -> int:
        """The last cycle that the cursor can reach, even in a core that never answers."""
        with suppress(BuildError):
            self.responses()
        return self.replay.explored if self.replay.end is None else self.replay.end

    @property
    def latency(self) -> int:
        """The cycles from the first word of the first request to the last word of its response.

        Examples:
            >>> from curvescope.workbench import core
            >>> sim = core("lecture").simulate(k=5, x=2, y=13)
            >>> sim.latency
            1207
        """
        return self.responses()[0].cycles

    def finish(self) -> SageValue:
        """Run to the end, and read the core's answer.

        Returns:
            The result as a Sage value, such as a point. For several requests, a list of them.

        Raises:
            Refused: The core has refused a request.
            CoreFailure: The core does not answer, or its answer is malformed.

        Examples:
            >>> from curvescope.workbench import core
            >>> sim = core("lecture").simulate(k=5, x=2, y=13)
            >>> sim.finish()
            (7 : 10 : 1)
        """
        self.goto(_FOREVER)
        outputs = [outputs_of(each, self.command, self.operation) for each in self.responses()]
        results = [self.operation.unpack(values) for values in outputs]
        return results[0] if len(results) == 1 else results

    def phases(self) -> Table:
        """Count where the cycles of the run go. Each phase lasts until the next begins.

        Returns:
            A table with the cycles of each phase of the program, and their total.

        Raises:
            ValueError: The core has no microcode, or it has stages that work at the same time.

        Examples:
            >>> from curvescope.workbench import core
            >>> sim = core("lecture").simulate(k=5, x=2, y=13)
            >>> sim.phases().rows[:2]
            [['input', 11], ['load', 21]]
        """
        if len(self.core.design.distinct_machines) > 1:
            raise ValueError(
                f"the stages of {self.core.name} overlap, so its cycles fall into no phases: "
                "sim.scope(machine=False) shows them"
            )
        calls, end = self.calls(), self.responses()[-1].end
        marks = [("input", 0), *((c.phase or c.name, c.start) for c in calls)]
        marks += [("output", calls[-1].stop if calls else end), ("", end)]
        totals: dict[str, int] = {}
        for (name, start), (_, stop) in pairwise(marks):
            totals[name] = totals.get(name, 0) + stop - start
        return Table(["phase", "cycles"], [*totals.items(), ("total", end)])

    def profile(self) -> Profile:
        """Count the cycles of the run by phase and by cause, to see what is worth improving.

        Returns:
            The profile, which shows as a table. The cursor stays.

        Raises:
            ValueError: The run has several requests, or the core describes none of its parts.

        Examples:
            >>> from curvescope.workbench import core
            >>> sim = core("lecture").simulate(k=5, x=2, y=13)
            >>> sim.profile().cycles == sim.latency
            True
        """
        return profile(self)

    def signals(self, containing: str = "") -> list[str]:
        """List the signals that can be read and traced.

        Args:
            containing: Only the paths that contain this text are listed.

        Returns:
            The paths, with a dot after each component that a signal lies in.

        Examples:
            >>> from curvescope.workbench import core
            >>> sim = core("lecture").simulate(k=5, x=2, y=13)
            >>> sim.signals("multiplier.acc")
            ['multiplier.accumulator']
        """
        return [path for path in self.core.netlist.signals if containing in path]

    def peek(self, path: str, row: int = 0, *, cycle: int | None = None) -> int:
        """Read the bare bits of a signal or of a memory's row. The cursor stays.

        Args:
            path: The path of the signal or the memory.
            row: The row, for a memory.
            cycle: The cycle to read in. By default it is the cursor's.

        Returns:
            The bits, as a Python integer.

        Raises:
            ValueError: There is no such signal.

        Examples:
            >>> from curvescope.workbench import core
            >>> sim = core("lecture").simulate(k=5, x=2, y=13)
            >>> sim.peek("sequencer.running"), sim.peek("sequencer.running", cycle=38)
            (0, 1)
        """
        self.replay.go(self._cycle if cycle is None else integer("cycle", cycle, 0))
        return self.engine.peek(path, integer("row", row, 0))

    def readable(self, path: str) -> bool:
        """Whether `path` is a signal that the simulated Verilog has."""
        return readable(self.engine, path)

    def stored(self, register: int, *, cycle: int | None = None) -> int:
        """The word in one of the machine's registers."""
        cycle = self._cycle if cycle is None else integer("cycle", cycle, 0)
        return Readout(self.replay, self.timeline).stored(register, cycle)

    def __getitem__(self, name: str) -> SageValue:
        """Read a value at the cursor, by the name that the mathematics has for it.

        Where rounds overlap, a variable has the value that the newer round starts from, even if the
        older one has yet to write it.

        Args:
            name: A variable, a value of the running routine, a label, the path of a signal, or a
                line of a loop without microcode, such as "main.m4".

        Returns:
            A Sage field element, with any Montgomery factor taken out, or a Sage integer.

        Raises:
            KeyError: Nothing has that name, or the value has not been computed yet.

        Examples:
            >>> from curvescope.workbench import core
            >>> sim = core("lecture").simulate(k=5, x=2, y=13)
            >>> sim.until("double", 1)["X"]
            2
            >>> sim.step(20)["XX"]
            4
        """
        if kept := self.wired.kept.get(name):
            bits = self.wired.value(name, self._cycle)
            if bits is None and name not in self.core.design.labels:
                raise KeyError(f"{name} has not been computed yet")
            return element(kept.field, bits or 0) if kept.field else sage().ZZ(bits or 0)
        if label := self.core.design.labels.get(name):
            bits = self.peek(label.signal)
            return element(label.field, bits) if label.field else sage().ZZ(bits)
        if self.timelines:
            self.active()
            if (value := Readout(self.replay, self.timeline).value(name, self._cycle)) is not None:
                return value
        if name not in self.core.netlist.signals:
            raise KeyError(f"{name!r} is no variable, value of the running routine or signal")
        return sage().ZZ(self.peek(name))

    def flip(
        self, target: str, bit: int = 0, *, cycle: int | None = None, row: int | None = None
    ) -> Simulation:
        """Plant a fault, by inverting one stored bit. A second flip of that bit undoes it.

        Args:
            target: A variable, a value of the running routine, a label, a register's path, or a
                memory's path together with `row`.
            bit: The bit of the stored word, counted from 0.
            cycle: The bit flips as this cycle begins. By default it is the cursor's.
            row: The row, for a memory.

        Returns:
            The simulation itself, so that calls can be chained.

        Raises:
            ValueError: No register holds the target in that cycle, or it has no such bit.

        Examples:
            >>> from curvescope.workbench import core
            >>> sim = core("lecture").simulate(k=5, x=2, y=13)
            >>> sim.until("double", 1).flip("X", 0)["X"]
            3
        """
        cycle = self._cycle if cycle is None else integer("cycle", cycle, 0)
        if not self.replay.flips:
            # A fault can keep a core from ever answering, so wait only as long as is plausible.
            self.replay.bench.patience = 2 * self.length
        flip = locate(self, target, bit, cycle, row)
        return self._inject(sorted({*self.replay.flips} ^ {flip}))

    def heal(self) -> Simulation:
        """Take back every flip, so that the run is the healthy one again.

        Returns:
            The simulation itself, so that calls can be chained.

        Examples:
            >>> from curvescope.workbench import core
            >>> sim = core("lecture").simulate(k=5, x=2, y=13)
            >>> sim.until("double", 1).flip("X", 0).heal()["X"]
            2
        """
        return self._inject([])

    def _inject(self, flips: list[Flip]) -> Simulation:
        self.replay.inject(flips)
        self.wired = Wired(self.replay, self.core.design)
        for timeline in self.timelines:
            timeline.forget(self.replay.explored)
        return self.goto(min(self._cycle, self.length))

    def lockstep(self) -> Report:
        """Run the formulas in Sage beside the hardware, and find the first value that differs.

        A wrong result says little about its cause. This compares every value that is written, and
        then each result with the oracle. The cursor stays.

        Returns:
            A report, which is true when all agrees. Otherwise its `difference` names the variable,
            the cycle, the formula and the unit, and its `scope()` opens the scope there.

        Examples:
            >>> from curvescope.workbench import core
            >>> sim = core("lecture").simulate(k=5, x=2, y=13)
            >>> bool(sim.lockstep())
            True
            >>> sim.until("double", 1).flip("X", 0).lockstep().difference.headline
            'First difference in cycle 50: XX'
        """
        from .lockstep import lockstep

        return lockstep(self)

    def scope(
        self,
        cycle: int | None = None,
        signals: Iterable[str] | None = None,
        zoom: int | None = None,
        **view: Unpack[Presentation],
    ) -> Scope:
        """Open the scope: formulas, schedule, waveform and datapath under this run's cursor.

        Args:
            cycle: Where to move the cursor. By default it stays.
            signals: The rows of the waveform: signals, labels or variables.
            zoom: The number of visible cycles.
            **view: The other settings, which `Scope` lists.

        Returns:
            The widget, which a notebook shows when it is the last value of a cell.

        Raises:
            ValueError: A setting names nothing that exists, or is out of range.

        Examples:
            >>> from curvescope.workbench import core
            >>> sim = core("lecture").simulate(k=5, x=2, y=13)
            >>> sim.scope(cycle=38, signals=["X"], zoom=24)
            Scope of lecture at cycle 38: double #1 (doublings)
        """
        from curvescope.workbench.scope import Scope

        return Scope(self, cycle=cycle, signals=signals, zoom=zoom, **view)

    def trace(self, signals: Iterable[str], start: int = 0, stop: int | None = None) -> Trace:
        """Record values over a stretch of cycles, to compute with them. The cursor stays.

        A variable's row has the field element that the RAM holds, as an integer. The row of a
        routine's value changes when that value has been written, and is 0 before the first time.

        Args:
            signals: Signals' paths, labels, variables, or a routine's named values. A variable in
                GF(p^2) gives two rows, such as `X.re` and `X.im`.
            start: The first cycle.
            stop: The cycle after the last. By default the run's end.

        Returns:
            A trace. `trace[name]` is a NumPy array with one exact value for each cycle, and
            `trace.changes(name)` lists the cycles in which the value is new.

        Raises:
            ValueError: A name is unknown or that of a memory, or the trace would exceed 1 GiB.

        Examples:
            >>> from curvescope.workbench import core
            >>> sim = core("lecture").simulate(k=5, x=2, y=13)
            >>> sim.trace(["X", "multiplier.start"], 0, 100).changes("X")
            [(0, 0), (14, 2), (85, 22)]
        """
        paths = list(dict.fromkeys([signals] if isinstance(signals, str) else signals))
        start = integer("start", start, 0)
        stop = self.responses()[-1].end + 1 if stop is None else integer("stop", stop, start)
        return record(self, paths, start, stop)

    def write_vcd(
        self,
        path: str | Path,
        signals: Iterable[str] | None = None,
        start: int = 0,
        stop: int | None = None,
    ) -> Path:
        """Write a VCD file, which waveform viewers such as GTKWave and Surfer open.

        Args:
            path: The file, which is replaced if it exists.
            signals: Signals' paths, labels, variables, or a routine's named values. A variable in
                GF(p^2) gives two rows, such as `X.re` and `X.im`. By default, the top two levels.
            start: The first cycle.
            stop: The cycle after the last. By default the run's end.

        Returns:
            The path of the file.

        Raises:
            ValueError: A name is unknown or that of a memory, or the trace would exceed 1 GiB.
            OSError: The file cannot be written.

        Examples:
            >>> from curvescope.workbench import core
            >>> sim = core("lecture").simulate(k=5, x=2, y=13)
            >>> sim.write_vcd("run.vcd", ["X", "XX", "multiplier.start"], stop=100).name
            'run.vcd'
        """
        chosen = [s for s in self.signals() if s.count(".") <= 1] if signals is None else signals
        return self.trace(chosen, start, stop).write_vcd(path)

    def write_wavedrom(
        self,
        path: str | Path,
        signals: Iterable[str],
        start: int = 0,
        stop: int | None = None,
        digits: SupportsIndex = 6,
    ) -> Path:
        """Write a stretch as WaveDrom JSON, from which WaveDrom draws a timing diagram.

        Args:
            path: The file, which is replaced if it exists.
            signals: Signals' paths, labels, variables, or a routine's named values. A variable in
                GF(p^2) gives two rows, such as `X.re` and `X.im`.
            start: The first cycle.
            stop: The cycle after the last. By default the run's end.
            digits: Values are hexadecimal. A longer one shows so many last digits, after "…".

        Returns:
            The path of the file.

        Raises:
            ValueError: A name is unknown, or the stretch is empty or longer than 1,000 cycles.
            OSError: The file cannot be written.

        Examples:
            >>> from curvescope.workbench import core
            >>> sim = core("lecture").simulate(k=5, x=2, y=13)
            >>> import json
            >>> path = sim.write_wavedrom("wave.json", ["X"], 83, 88)
            >>> json.loads(path.read_text())["signal"][1]
            {'name': 'X', 'wave': '=.=..', 'data': ['2', '16']}
        """
        return self.trace(signals, start, stop).write_wavedrom(path, digits)

    def __repr__(self) -> str:
        doing = ", ".join(f"{c.name} #{c.number} ({c.phase})" for c in self.active())
        state = "finished" if self._cycle == self.replay.end else doing
        return f"{self.core.name} at cycle {self._cycle:,}" + (f": {state}" if state else "")
