"""A machine: a program compiled for a datapath."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import SupportsIndex

from curvescope.hdl.base.design import Command, Design, Label
from curvescope.hdl.base.generated import SolvedSchedule
from curvescope.hdl.base.integers import brief, flag, integer, split
from curvescope.hdl.microcode.language.graph import PARTS, Term
from curvescope.hdl.microcode.language.program import (
    Block,
    Routine,
    flatten,
    needs,
    substituted,
    walk,
)
from curvescope.hdl.microcode.language.subroutines import Subroutine
from curvescope.hdl.microcode.language.towers import Extension
from curvescope.hdl.microcode.scheduling.allocator import allocate
from curvescope.hdl.microcode.scheduling.checker import check
from curvescope.hdl.microcode.scheduling.datapath import Datapath
from curvescope.hdl.microcode.scheduling.list_scheduler import list_schedule
from curvescope.hdl.microcode.scheduling.modulo_scheduler import overlapped
from curvescope.hdl.microcode.scheduling.problem import Problem
from curvescope.hdl.microcode.scheduling.schedule import Schedule

from .assembler import Assembler, Rom
from .bounds import Bound, Bounds
from .conversion import INTO, OUT_OF, converted
from .deferring import deferred
from .fitting import fitted
from .misfits import refuse_misfits
from .processor import Processor
from .recoder import Recoder

SCALAR = "k"
SCHEDULERS = ("list", "modulo")


class Machine:
    """A program compiled for a datapath: its schedules, its registers and its ROM.

    Every schedule is checked on the way. A routine takes its schedule from `schedules`, else from
    `solved`, else from the `scheduler`.

    Args:
        datapath: The units and the RAM.
        program: A statement, or lists of them nested to any depth.
        commands: The kinds of request. Each field is the variable of the same name.
        constants: Fixed field elements, as plain values, by name. A pair is an element of GF(p^2).
        recoder: Takes the field "k", and hands out its digits.
        places: The variable of each field that goes by another name in the program.
        schedules: Schedules of your own or of the solver, matched to routines by name.
        solved: Stored schedules, by the digest of the problem that each solves.
        convert: Whether the core takes its inputs into Montgomery form, and gives plain, fully
            reduced results. By default it does so on a `MontgomeryMultiplier`. On any other unit
            with a `factor`, the pins carry stored words by default.
        bounded: Follow how large each stored word may be. The compiler then leaves out the
            reductions that are not needed, and refuses a program that could overflow. By default
            it does so if a unit has its own `largest_result`, and whenever it shortens.
        shorten: Make each product by a short constant from sums, or by a unit's "scale", where that
            is quicker. By default it does so if a unit has `short_bits`.
        scheduler: "list", or "modulo" to go on and search for a shorter period of each routine
            whose rounds overlap. That takes about a second, and always gives the same answer.

    Raises:
        ValueError: If the machine cannot be right, such as when a routine reads what nothing
            writes. The manual's page on the architecture lists the causes.
        TypeError: If part of the program is no statement, or a constant is no integer.

    Examples:
        >>> from curvescope.hdl.base.design import Command
        >>> from curvescope.hdl.microcode import Datapath, Machine, Routine
        >>> from curvescope.hdl.microcode.backend.model import predict
        >>> from curvescope.hdl.units.modular import ModularAdder, SerialMultiplier
        >>> datapath = Datapath(23, [SerialMultiplier(23), ModularAdder(23)])
        >>> parabola = Routine(lambda x, c: x * x + c, "x", name="parabola")
        >>> command = Command("toy", {"x": 5}, {"x": 5})
        >>> machine = Machine(datapath, parabola, [command], constants={"c": 3})
        >>> predict(machine, {"x": 6}).outputs
        {'x': 16}
    """

    def __init__(
        self,
        datapath: Datapath,
        program: Block,
        commands: Iterable[Command],
        *,
        constants: Mapping[str, SupportsIndex | Sequence[SupportsIndex]] | None = None,
        recoder: Recoder | None = None,
        places: Mapping[str, str] | None = None,
        schedules: Iterable[Schedule] = (),
        solved: Mapping[str, SolvedSchedule] | None = None,
        convert: bool | None = None,
        bounded: bool | None = None,
        shorten: bool | None = None,
        scheduler: str = "list",
    ) -> None:
        if scheduler not in SCHEDULERS:
            raise ValueError(
                f"the scheduler must be {' or '.join(SCHEDULERS)}, not {brief(scheduler)}"
            )
        self.scheduler = scheduler
        self.datapath = datapath
        #: The program and the places as given. `program` and `places` add any conversions.
        self.written_program = self.program = flatten([program])
        self.written_places = self.places = dict(places or {})
        self.commands = tuple(commands)
        self.recoder = recoder
        self.solved = solved or {}
        self._given = {schedule.routine.name: schedule for schedule in schedules}
        self.constants: dict[str, int] = {}
        for name, value in (constants or {}).items():
            parts: Iterable[tuple[str, object]] = [(name, value)]
            if isinstance(value, tuple | list):
                parts = zip([f"{name}.{part}" for part in PARTS], value, strict=True)
            for part, number in parts:
                self.constants[part] = integer(f"constant {part}", number)

        self._convert = None if convert is None else flag("convert", convert)
        usual = any(unit.contract and unit.contract.converts for unit in datapath.units)
        #: Whether the core itself takes its inputs into Montgomery form, and its results out.
        self.converts = datapath.factor != 1 and (usual if convert is None else bool(convert))
        if self.converts:
            variables = self.fields(incoming=True) | self.fields(incoming=False)
            whole = converted(datapath, self.program, self.commands, variables)
            self.program, self.places = whole.program, whole.places
            self.constants |= whole.constants

        self._bounded = None if bounded is None else flag("bounded", bounded)
        self._shorten = None if shorten is None else flag("shorten", shorten)
        if self._shorten and self._bounded is False:
            raise ValueError("shorten=True needs the bounds, to know where sums are safe")
        scales = any(unit.short_bits for unit in datapath.units)
        self._shortens = scales if self._shorten is None else self._shorten
        usual = (
            self._shortens
            or datapath.defers
            or any(unit.declares_bounds for unit in datapath.units)
        )
        #: Whether every value's bound is known.
        self.bounded = usual if self._bounded is None else self._bounded

        if datapath.defers and not self.bounded:
            raise ValueError("these units never reduce by themselves, so the bounds are needed")

        self._index()
        # A variant on a plain multiplier has lost its conversions, but not their schedules.
        given = {name for name in self._given if not name.endswith((INTO, OUT_OF))}
        if unknown := given - self.routines.keys():
            raise ValueError(f"the program has no routine {', '.join(sorted(unknown))}")
        refuse_misfits(self)
        #: The largest word of each term, if the machine is `bounded`.
        self.largest = self._fit() if self.bounded else {}
        self._schedules: dict[str, Schedule] = {}
        #: What the scheduler has made. A copy with another formula need not wait for it again.
        self._made: dict[Routine, Schedule] = {}
        self._temporaries: dict[str, dict[Term, int]] = {}

    def _index(self) -> None:
        self.routines: dict[str, Routine] = {}
        subroutines: dict[str, Subroutine] = {}
        for statement in walk(self.program):
            if isinstance(statement, Subroutine):
                if subroutines.setdefault(statement.name, statement) is not statement:
                    raise ValueError(f"two subroutines are called {statement.name!r}")
            elif isinstance(statement, Routine):
                known = self.routines.setdefault(statement.name, statement)
                if known is not statement:
                    raise ValueError(f"two routines are called {statement.name!r}: pass name=")
        #: The register of each variable and constant. Temporaries follow them.
        self.variables = {name: index for index, name in enumerate(self._variable_names())}

    def _fit(self) -> dict[Term, int]:
        """Fit each routine that can run to the datapath, and check the bounds of what results."""
        constants = self.constants if self._shortens else None
        blocks: dict[object, Block]
        if self.datapath.defers:
            largest = self._request_bounds()
            blocks = {r: deferred(r, self.datapath, largest) for r in self.routines.values()}
        else:
            blocks = {
                routine: fitted(routine, self.datapath, entries, constants)
                for routine, entries in Bounds(self).entries.items()
            }
        self.program = substituted(self.program, lambda each: blocks.get(each, each))
        self._index()
        return dict(Bounds(self).largest)

    def _request_bounds(self) -> dict[str, int]:
        """The largest word of each variable that a request may set to p or more."""
        variables, largest = self.fields(incoming=True), dict[str, int]()
        for command in (each for each in self.commands if not each.validates):
            for name in variables.keys() & command.inputs.keys():
                word = 2 ** min(command.inputs[name], self.datapath.bits) - 1
                largest[variables[name]] = max(word, largest.get(variables[name], 0))
        return largest

    def bounds(self, name: str) -> dict[str, Bound]:
        """The field of each value of a routine, and how large its stored words may be.

        Args:
            name: The routine's name.

        Returns:
            A bound for each value, by its label. There are none unless the machine is `bounded`.

        Raises:
            ValueError: If there is no such routine.

        Examples:
            >>> from curvescope.hdl.base.design import Command
            >>> from curvescope.hdl.microcode import Datapath, Machine, Routine
            >>> from curvescope.hdl.units.lazy import LazyAdder
            >>> def total(x, y):
            ...     both = x + y
            ...     return both + x
            >>> datapath = Datapath(23, [LazyAdder(23, 4)], bits=7)
            >>> command = Command("toy", {"x": 5, "y": 5}, {"z": 5}, validates=True)
            >>> Machine(datapath, Routine(total, "z"), [command]).bounds("total")
            {'x': GF(p), < p, 'y': GF(p), < p, 'both': GF(p), < 2p, 'z': GF(p), < p}
        """
        graph, found = self._routine(name).graph, {}
        for term in (*graph.terms, *graph.inner, *graph.leaves(), *graph.operations):
            parts = term.parts or (term,)
            if words := [self.largest[part] for part in parts if part in self.largest]:
                found[term.label] = Bound(self.datapath.field, len(parts), max(words))
        return found

    def _routine(self, name: str) -> Routine:
        if name not in self.routines:
            raise ValueError(f"there is no routine {name!r}; there are {', '.join(self.routines)}")
        return self.routines[name]

    def replace(self, **changes: object) -> Machine:
        """A copy with some of the constructor's arguments changed.

        Args:
            **changes: Arguments of `Machine`. Earlier `schedules` are not carried over.

        Returns:
            The new machine.

        Raises:
            ValueError: If that machine cannot be right.

        Examples:
            >>> from curvescope.hdl.base.design import Command
            >>> from curvescope.hdl.microcode import Datapath, Machine, Routine
            >>> from curvescope.hdl.units.modular import ModularAdder, SerialMultiplier
            >>> datapath = Datapath(23, [SerialMultiplier(23), ModularAdder(23)])
            >>> double = Routine(lambda x: x + x, "x", name="double")
            >>> command = Command("toy", {"x": 5}, {"x": 5})
            >>> machine = Machine(datapath, double, [command])
            >>> list(machine.replace(program=Routine(lambda x: x * x, "x", name="square")).routines)
            ['square']
        """
        arguments = {
            "datapath": self.datapath,
            "program": self.written_program,
            "commands": self.commands,
            "constants": self.constants,
            "recoder": self.recoder,
            "places": self.written_places,
            "solved": self.solved,
            # Another multiplier must not change what the words on the pins mean.
            "convert": self._convert if self.datapath.factor == 1 else self.converts,
            "bounded": self._bounded,
            "shorten": self._shorten,
            "scheduler": self.scheduler,
        }
        construct: Callable[..., Machine] = Machine  # which checks its arguments itself
        changed = construct(**arguments | changes)
        if changed.datapath is self.datapath and changed.scheduler == self.scheduler:
            kept = self._made.keys() & changed.routines.values()
            changed._made = {routine: self._made[routine] for routine in kept}
        return changed

    def design(self, name: str, labels: Mapping[str, Label] | None = None) -> Design:
        """This machine as a whole core, which `core` can simulate, export and synthesize.

        Args:
            name: The core's name, and that of its Verilog module.
            labels: Names for signals that no variable describes.

        Returns:
            The design.

        Examples:
            >>> from curvescope.hdl.base.design import Command
            >>> from curvescope.hdl.microcode import Datapath, Machine, Routine
            >>> from curvescope.hdl.units.modular import ModularAdder, SerialMultiplier
            >>> datapath = Datapath(23, [SerialMultiplier(23), ModularAdder(23)])
            >>> double = Routine(lambda x: x + x, "x", name="double")
            >>> command = Command("toy", {"x": 5}, {"x": 5})
            >>> machine = Machine(datapath, double, [command])
            >>> machine.design("doubler").name
            'doubler'
        """
        return Design(name, self.commands, lambda: Processor(self), {"": self}, labels or {})

    def schedule(self, name: str) -> Schedule:
        """The schedule that the ROM holds for a routine.

        Args:
            name: The routine's name.

        Returns:
            Its schedule. `period` is its cycles, and `lower_bound` the fewest that may be possible.

        Raises:
            ValueError: If there is no such routine, or no unit performs one of its operations.
            ScheduleError: If a given schedule has a conflict.

        Examples:
            >>> from curvescope.hdl.base.design import Command
            >>> from curvescope.hdl.microcode import Datapath, Machine, Routine
            >>> from curvescope.hdl.units.modular import ModularAdder, SerialMultiplier
            >>> datapath = Datapath(23, [SerialMultiplier(23), ModularAdder(23)])
            >>> double = Routine(lambda x: x + x, "x", name="double")
            >>> command = Command("toy", {"x": 5}, {"x": 5})
            >>> machine = Machine(datapath, double, [command])
            >>> machine.schedule("double")
            double: 1 operations in 3 cycles (list schedule, lower bound 3)
        """
        if name not in self._schedules:
            problem = Problem(self._routine(name), self.datapath)
            if given := self._given.get(name):
                if len(given.routine.graph.operations) != len(problem.terms):
                    raise ValueError(
                        f"the schedule of {name!r} is for other operations than this machine's: "
                        "start from its own schedule(name)"
                    )
                slots = [given.slots[term] for term in given.routine.graph.operations]
                schedule = problem.schedule(slots, given.method, given.lower_bound, given.period)
            elif problem.digest in self.solved:
                schedule = problem.load(self.solved[problem.digest])
            elif problem.routine in self._made:
                schedule = self._made[problem.routine]
            else:
                schedule = list_schedule(problem.routine, self.datapath)
                if self.scheduler == "modulo":
                    schedule = overlapped(schedule)
                self._made[problem.routine] = schedule
            self._temporaries[name] = allocate(check(schedule), len(self.variables))
            self._schedules[name] = check(schedule, self._temporaries[name])
        return self._schedules[name]

    def registers(self, routine: Routine, term: Term) -> tuple[int, ...]:
        """Where a GF(p) term is stored: one register, or for a look-up one for each digit."""
        if term.is_leaf:
            return tuple(self.variables[name] for name in term.variables or [str(term.value)])
        self.schedule(routine.name)
        if term in self._temporaries[routine.name]:
            return (self._temporaries[routine.name][term],)
        return tuple(self.variables[v] for v, t in routine.graph.outputs.items() if t is term)

    @cached_property
    def rom(self) -> Rom:
        schedules = {routine: self.schedule(name) for name, routine in self.routines.items()}
        assembler = Assembler(self.datapath, schedules, self.variables, self.registers)
        return assembler.assemble(self.program)

    @cached_property
    def register_count(self) -> int:
        for name in self.routines:
            self.schedule(name)
        used = (register for plan in self._temporaries.values() for register in plan.values())
        return max(used, default=len(self.variables) - 1) + 1

    def initial_ram(self) -> list[int]:
        """The RAM's words at power-up: constants, and zero elsewhere."""
        datapath = self.datapath
        values = [0] * self.register_count
        for name, value in self.constants.items():
            if name in self.variables:
                values[self.variables[name]] = datapath.encode(value)
        return [word for value in values for word in split(value, datapath.width, datapath.words)]

    def type_of(self, variable: str) -> Extension | None:
        """The field of a variable or of a coefficient such as "f.1", if it lies in a tower."""
        for routine in self.routines.values():
            if variable in routine.types:
                return routine.types[variable]
        whole, _, index = variable.rpartition(".")
        field = self.type_of(whole) if index.isdecimal() else None
        return field and field.over

    def field_registers(self) -> dict[str, int]:
        """The register of each field of a request or a response, but for the scalar."""
        fields = self.fields(incoming=True) | self.fields(incoming=False)
        return {name: self.variables[variable] for name, variable in fields.items()}

    def fields(self, *, incoming: bool) -> dict[str, str]:
        """The variable of each field of the requests or of the responses, but for the scalar."""
        names = (n for each in self.commands for n in (each.inputs if incoming else each.outputs))
        return {n: self.places.get(n, n) for n in names if not (n == SCALAR and self.recoder)}

    def _variable_names(self) -> list[str]:
        written = [*self.fields(incoming=True).values()]
        read = dict.fromkeys(self.fields(incoming=False).values(), "the response")
        digits = 2**self.recoder.digit_bits if self.recoder else 0
        for name, routine in self.routines.items():
            written += routine.graph.outputs
            if not digits and any(term.uses_digit for term in routine.graph.operations):
                raise ValueError(f"routine {name!r} uses the digit, but there is no recoder")
            for leaf in routine.graph.leaves():
                if len(leaf.variables) > max(digits, 1):
                    raise ValueError(f"{leaf.label} in {name!r} has more entries than digits")
                if leaf.operator == "constant":
                    self.constants[str(leaf.value)] = leaf.value
                read |= dict.fromkeys(leaf.variables or [str(leaf.value)], f"routine {name!r}")
        for statement in walk(self.program):
            read |= dict.fromkeys(needs(statement).variables, "a Nonzero test")
        for variable, reader in read.items():
            if variable not in written and variable not in self.constants:
                raise ValueError(f"{reader} reads {variable!r}, which nothing writes or defines")
        # A reset does not reload the RAM, so a changed constant would spoil the next request.
        if changed := self.constants.keys() & set(written):
            raise ValueError(f"the constant {', '.join(sorted(changed))} is overwritten")
        return list(dict.fromkeys([*written, *read]))

    def __repr__(self) -> str:
        size = f"{self.register_count} registers, ROM {len(self.rom.rows)} x {self.rom.layout.size}"
        return "\n".join(
            [repr(self.datapath), size, *(repr(self.schedule(n)) for n in self.routines)]
        )
