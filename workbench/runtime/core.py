"""A core as the notebook sees it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, NamedTuple, SupportsFloat

from curvescope.hdl.base.design import Command, Design, Parameters
from curvescope.hdl.base.integers import WrongType
from curvescope.hdl.base.pins import Netlist
from curvescope.hdl.boards.trigger import with_trigger
from curvescope.hdl.microcode import Machine, Schedule
from curvescope.reference.values import SageValue
from curvescope.workbench.support.errors import Refused
from curvescope.workbench.support.tables import Table, Tabular

from .operation import Operation, Values
from .own_operation import PlainOperation
from .registry import registered_operation

if TYPE_CHECKING:
    from curvescope.workbench.fpga.bitstream import Bitstream
    from curvescope.workbench.fpga.report import Report
    from curvescope.workbench.plots.style import Figure
    from curvescope.workbench.simulation import Profile, Simulation

#: The clock that an export constrains, unless it is given another.
DEFAULT_MHZ = 100
_ROUTINES_SHOWN = 6


class Origin(NamedTuple):
    """FILE.py:NAME as it was typed, and as another process can find it."""

    typed: str
    absolute: str


class Core(Tabular):
    """A design, with the operations that give its words a meaning. Make one with `core`.

    An operation that is not among `operations` is a family's of that name, or passes plain ints.
    """

    def __init__(
        self,
        design: Design,
        parameters: Parameters | None = None,
        operations: Iterable[Operation] = (),
    ) -> None:
        self.design = design
        self.name = design.name
        self.parameters = parameters
        #: Those that were given, and those that have been asked for since.
        self.known_operations = {given.name: given for given in operations}
        self.origin: Origin | None = None

    def with_operations(self, operations: Iterable[Operation]) -> Core:
        """The same hardware, with these operations in place of those of their names."""
        known = [*self.known_operations.values(), *operations]
        return Core(self.design, self.parameters, known)

    def with_trigger(self, phase: str) -> Core:
        """Give the same core with a pin `trigger`, which is high during one part of its work.

        The pin comes from a flip-flop, so it rises and falls one cycle after that part begins and
        ends. The new core simulates, exports and builds as any other, in the same cycles.

        Args:
            phase: The name of a phase, a routine, a stage or a label of one bit; or "request".

        Returns:
            The new core.

        Raises:
            ValueError: The core has no such part. The message lists those that it has.

        Examples:
            >>> from curvescope.workbench import core
            >>> sim = core("lecture").with_trigger("doublings").simulate(k=5, x=2, y=13)
            >>> sim.until("doublings").cycle + 1 == sim.trace(["trigger"]).edges("trigger")[0]
            True
        """
        return Core(
            with_trigger(self.design, phase), self.parameters, self.known_operations.values()
        )

    @cached_property
    def netlist(self) -> Netlist:
        return Netlist.of(self.design)

    @property
    def machine(self) -> Machine:
        """The microcoded machine; of several, the first."""
        if not self.design.machines:
            raise ValueError(f"{self.name} has no microcode")
        return next(iter(self.design.machines.values()))

    def schedule(self, routine: str) -> Schedule:
        """Give the schedule that the core's ROM holds for one routine.

        A schedule says in which cycle, and on which unit, each operation of a formula starts.

        Args:
            routine: The routine's name.

        Returns:
            The schedule, which a notebook shows as a table.

        Raises:
            ValueError: The core has no microcode, or no such routine.

        Examples:
            >>> from curvescope.workbench import core
            >>> lecture = core("lecture")
            >>> schedule = lecture.schedule(next(iter(lecture.machine.routines)))
            >>> schedule.length >= schedule.lower_bound
            True
        """
        return self.machine.schedule(routine)

    def command(self, operation: str | None = None) -> Command:
        """The command that performs `operation`; by default the first."""
        for command in self.design.commands:
            if operation in (None, command.operation):
                return command
        known = ", ".join(self.operation_names)
        raise ValueError(f"{self.name} does not perform {operation!r}, only {known}")

    @property
    def operation_names(self) -> list[str]:
        return [command.operation for command in self.design.commands]

    def operation(self, name: str | None = None) -> Operation:
        command = self.command(name)
        name = command.operation
        if name not in self.known_operations:
            found = registered_operation(name, self.parameters)
            self.known_operations[name] = found or PlainOperation(self.design, command)
        return self.known_operations[name]

    def host_refusal(self, operation: str | None, inputs: Values) -> str | None:
        """Why the host does not send these inputs. What the core checks itself is left to it."""
        meaning, validates = self.operation(operation), self.command(operation).validates
        reason = meaning.refusal(inputs)
        return None if reason and validates and meaning.core_checks(reason, inputs) else reason

    def simulate(
        self,
        *requests: Mapping[str, SageValue],
        operation: str | None = None,
        engine: str | None = None,
        check: bool = True,
        **arguments: SageValue,
    ) -> Simulation:
        """Start a simulation at cycle 0, with a request waiting at the core's pins.

        Nothing runs until you step the simulation or ask for its result.

        Args:
            *requests: Several requests, each a dict of arguments, to be sent back to back.
            operation: Which of the core's operations is asked for; by default the first.
            engine: "verilator" loads the program into a model that is built once for a datapath.
                "exported" compiles the very text that `export` writes. "amaranth" is slower, but
                needs no compiler.
            check: With `False` the host sends even an invalid point, to show what the core makes
                of it.
            **arguments: One request: its fields by name, or Sage's values such as a point `P`.

        Returns:
            The simulation.

        Raises:
            Refused: The host does not accept the input, such as a point off the curve.
            ValueError: A value is out of range, or the core does not perform the operation.
            TypeError: The arguments are not the operation's fields.

        Examples:
            >>> from curvescope.workbench import core
            >>> core("lecture").simulate(k=2, x=2, y=13, engine="amaranth").finish()
            (5 : 19 : 1)
        """
        from curvescope.workbench.simulation import Simulation

        if requests and arguments:
            raise WrongType("give one request as keywords, or several as dicts, but not both")
        requests = requests or (arguments,)
        batch = [self.operation(operation).inputs(dict(request)) for request in requests]
        for inputs in batch:
            if check and (reason := self.host_refusal(operation, inputs)):
                raise Refused(reason, "host")
        simulation = Simulation(self, self.command(operation), batch, engine)
        simulation.operation = simulation.operation.answering(requests[0])
        return simulation

    def profile(
        self, *, operation: str | None = None, engine: str | None = None, **arguments: SageValue
    ) -> Profile:
        """Simulate one request, and count its cycles by phase and by cause.

        Args:
            operation: Which of the core's operations is asked for; by default the first.
            engine: "verilator" or "amaranth".
            **arguments: The request, as for `simulate`. By default it is a seeded random one.

        Returns:
            The profile, which shows as a table, and which `draw_profile` plots.

        Raises:
            ValueError: The core has no microcode, and describes no loops or stages either.

        Examples:
            >>> from curvescope.workbench import core
            >>> causes = core("lecture").profile().causes
            >>> max(causes, key=causes.get)
            'unit'
        """
        request = arguments or self.operation(operation).random(Random(0))
        return self.simulate(request, operation=operation, engine=engine).profile()

    def export(
        self, folder: str | Path, *, clock_mhz: SupportsFloat = DEFAULT_MHZ, bus: str | None = None
    ) -> Path:
        """Write the core as one self-contained Verilog file, with files for vendor tools.

        Beside it go a page on the pins, a clock constraint, a FuseSoC core file, and untried
        scripts for Vivado and Quartus. A file that you have edited is kept.

        Args:
            folder: Where the files go. It is made if need be.
            clock_mhz: The clock that the constraint asks for, from 1 to 1000 MHz.
            bus: "axi-lite" or "wishbone", to put the core behind registers on that bus, and to
                write its drivers in C and Python.

        Returns:
            The path of the Verilog file.

        Raises:
            ValueError: The clock is out of range, there is no such bus, or you have edited the
                Verilog file.

        Examples:
            >>> from curvescope.workbench import core
            >>> core("lecture").export("handoff", clock_mhz=50).name
            'lecture.v'
            >>> core("lecture").export("handoff", bus="wishbone").name
            'lecture_wishbone.v'
        """
        from curvescope.workbench.fpga import handoff

        return next(iter(handoff.export(self, folder, clock_mhz=clock_mhz, bus=bus)))

    def synthesize(self, target: str = "xc7", *, units: bool = False, seeds: int = 1) -> Report:
        """Measure the core's area with Yosys, and on an ECP5 also its routed clock.

        This takes from seconds to many minutes. The result is cached.

        Args:
            target: The chip family: "xc7", "ecp5", "ice40", "gowin" or "cyclonev".
            units: Whether to count the cells of each unit too, in a second run.
            seeds: How many times to route it on an ECP5. The report has the worst clock.

        Returns:
            A report with `lut`, `ff`, `dsp`, `bram` and the timing, which shows as a table.

        Raises:
            ValueError: There is no such target.
            BuildError: A tool is missing or fails, or the core does not fit.

        Examples:
            >>> from curvescope.workbench import core
            >>> report = core("lecture").synthesize("ecp5")  # doctest: +SKIP
            >>> from curvescope.workbench.fpga.measured import measured
            >>> measured("lecture", "ecp5").routed_mhz > 80  # a stored report, with no wait
            True
        """
        from curvescope.workbench.fpga.synthesis import synthesize

        return synthesize(self.netlist, target, units=units, seeds=seeds)

    def bitstream(
        self, board: str, folder: str | Path, *, clock_mhz: SupportsFloat | None = None
    ) -> Bitstream:
        """Build a bitstream that puts the core on a board, behind a serial link.

        Args:
            board: A board that docs/fpga.md lists, such as "ulx3s" or "tang-nano-9k".
            folder: Where the bitstream and the router's log go.
            clock_mhz: A clock that must be met. By default it is lowered until timing is met.

        Returns:
            The bitstream, with its `path`, `clock_mhz`, `report` and `program()`.

        Raises:
            ValueError: The board is unknown or needs Vivado, or the clock is out of range.
            BuildError: A tool is missing or fails, or the core does not fit or misses its clock.

        Examples:
            >>> from curvescope.workbench import core
            >>> core("lecture").bitstream("ulx3s", "build").program()  # doctest: +SKIP
            >>> core("lecture").bitstream("arty-a7", "build")
            Traceback (most recent call last):
            ValueError: arty-a7 needs Vivado; ...
        """
        from curvescope.workbench.fpga.bitstream import build as build_bitstream

        return build_bitstream(self, board, folder, clock_mhz=clock_mhz)

    def diagram(self, part: str | None = None) -> Figure:
        """Draw the core's datapath as a block diagram, which is generated from its machine.

        Args:
            part: In a core of several parts, the name of one machine or loop to draw alone, or
                "overview" for the way in which they are joined. By default all are drawn.

        Returns:
            A figure, which a notebook shows and which saves as SVG or PDF.

        Raises:
            ValueError: If the core has no such part.

        Examples:
            >>> from curvescope.workbench import core
            >>> [text.get_text() for text in core("lecture").diagram().axes[0].texts].count("RAM")
            1
        """
        from curvescope.workbench.plots.block_diagram import draw_diagram

        return draw_diagram(self.design, part)

    def table(self) -> Table:
        operations = ", ".join(self.operation_names)
        rows: list[tuple[str, str]] = [("operations", operations)]
        machines = self.design.distinct_machines
        for path, machine in machines.items():
            owner = f"{path}: " if len(machines) > 1 else ""
            rows += [(owner + part, facts) for part, facts in _parts(machine)]
        if len(machines) > 1:
            rows.append(("labelled registers", ", ".join(self.design.labels)))
        return Table(["core", self.name], rows)


def _parts(machine: Machine) -> Iterator[tuple[str, str]]:
    datapath = machine.datapath
    for name, unit in zip(datapath.names, datapath.units, strict=True):
        yield name, f"latency {unit.latency}, interval {unit.interval}"
    words = f"{machine.register_count * datapath.words} words of {datapath.width} bits"
    yield "RAM", f"{words}; ports {', '.join(datapath.port_names)}"
    yield "ROM", f"{len(machine.rom.rows)} rows of {machine.rom.layout.size} bits"
    names = sorted(machine.routines, key=lambda name: -len(machine.routines[name].graph.operations))
    smaller = [f"and {len(names) - _ROUTINES_SHOWN} smaller ones"] * (len(names) > _ROUTINES_SHOWN)
    yield "routines", "; ".join([*names[:_ROUTINES_SHOWN], *smaller])
