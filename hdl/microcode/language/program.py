"""Programs: routines, and the statements that put them in order."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, assert_never

from curvescope.hdl.base.design import Status
from curvescope.hdl.base.integers import integer

from .graph import Formula, Graph
from .lowering import trace
from .selection import Select
from .towers import Extension
from .trace import Lookup


class Routine:
    """A formula bound to a machine's variables, and scheduled as one block.

    The formula is a plain function of field elements. It is run once on symbols, which records its
    sums, differences and products. So it cannot divide, or branch on a value: use `power` and `If`
    for that.

    Args:
        formula: The function. Each parameter reads the variable or constant of its own name.
        writes: The variable for each result, as a list or separated by spaces; "_" discards one.
        reads: Binds a parameter to another variable, to a `Select`, a `Lookup` or `DIGIT`.
        name: Its name in schedules and on the timeline; by default that of the formula.
        quadratic: All values lie in GF(p^2), and variable `v` is stored as `v.re` and `v.im`.
        consumes_digit: Move on to the scalar's next digit after the last use of this one.
        overlap: A `Repeat` of this routine alone starts each round before the last has ended.
        types: The `Extension` of each variable that is not in GF(p). A key may list several
            names, separated by spaces. A parameter with the name of a generator stands for it.

    Raises:
        ValueError: If `writes`, `reads` or `types` does not fit the formula, or nothing changes.
        TypeError: If the formula divides, branches, or uses a number that is no integer.

    Examples:
        >>> from curvescope.hdl.microcode import Routine
        >>> def parabola(x):
        ...     square = x * x
        ...     return square + 3
        >>> Routine(parabola, "y")
        parabola: 2 operations
          square = x^2
          y = square + 3
    """

    def __init__(
        self,
        formula: Formula,
        writes: str | Sequence[str],
        *,
        reads: Mapping[str, str | Lookup | Select] | None = None,
        name: str | None = None,
        quadratic: bool = False,
        consumes_digit: bool = False,
        overlap: bool = False,
        types: Mapping[str, Extension] | None = None,
    ) -> None:
        names = writes.split() if isinstance(writes, str) else writes
        self.formula = formula
        self.name = name or formula.__name__
        self.reads = dict(reads or {})
        self.writes = tuple(None if variable == "_" else variable for variable in names)
        self.quadratic = quadratic
        self.consumes_digit = consumes_digit
        self.overlap = overlap
        self.types = {n: field for key, field in (types or {}).items() for n in key.split()}
        if wrong := [n for n, field in self.types.items() if not isinstance(field, Extension)]:
            raise TypeError(f"the type of {wrong[0]} must be an Extension")
        if quadratic and self.types:
            raise ValueError("a routine takes either quadratic=True or types, but not both")
        self.graph = trace(formula, self.reads, self.writes, quadratic, types=self.types)
        if not self.graph.operations:
            raise ValueError(f"routine {self.name!r} changes no variable")

    def with_graph(self, graph: Graph) -> Routine:
        """This routine, computed by other operations."""
        if graph is self.graph:
            return self
        routine = copy.copy(self)
        routine.graph = graph
        return routine

    def __repr__(self) -> str:
        lines = [f"  {term!r}" for term in self.graph.terms if term.name and not term.is_leaf]
        return "\n".join([f"{self.name}: {len(self.graph.operations)} operations", *lines])


class Repeat:
    """Run `body` a fixed number of times.

    The ROM holds the body once, and the sequencer counts the rounds.

    Args:
        count: The number of rounds, from 0 to 2^24.
        *body: The statements, or lists of them.

    Raises:
        ValueError: If `count` is out of range.
        TypeError: If part of the body is no statement.

    Examples:
        >>> from curvescope.hdl.base.design import Command
        >>> from curvescope.hdl.microcode import Datapath, Machine, Repeat, Routine
        >>> from curvescope.hdl.microcode.backend.model import predict
        >>> from curvescope.hdl.units.modular import ModularAdder, SerialMultiplier
        >>> datapath = Datapath(23, [SerialMultiplier(23), ModularAdder(23)])
        >>> double = Routine(lambda x: x + x, "x", name="double")
        >>> command = Command("toy", {"x": 5}, {"x": 5})
        >>> predict(Machine(datapath, Repeat(4, double), [command]), {"x": 1}).outputs
        {'x': 16}
    """

    def __init__(self, count: int, *body: Block) -> None:
        self.count = integer("a Repeat's count", count, 0, 2**24)
        self.body = flatten(body)


class Phase:
    """Give `body` a name on the timeline. It costs no cycles.

    The scope draws the phases, and `Simulation.phases` counts the cycles of each.

    Args:
        name: What the timeline calls it.
        *body: The statements, or lists of them.

    Raises:
        TypeError: If part of the body is no statement.

    Examples:
        >>> from curvescope.hdl.microcode import Phase, Repeat, Routine
        >>> double = Routine(lambda x: x + x, "x", name="double")
        >>> phase = Phase("doublings", double, [Repeat(3, double)])
        >>> phase.name, len(phase.body)
        ('doublings', 2)
    """

    def __init__(self, name: str, *body: Block) -> None:
        self.name = name
        self.body = flatten(body)


class If:
    """Run `body` when `condition` holds, and `otherwise` when it does not.

    The two sides may take different times, so a branch on a secret gives that secret away.
    `constant_time` finds such branches.

    Args:
        condition: A `CommandIs`, a `DigitIn` or a `Nonzero`.
        *body: The statements, or lists of them.
        otherwise: A statement, or a list of them.

    Raises:
        TypeError: If `condition` is none of the three, or part of a body is no statement.

    Examples:
        >>> from curvescope.hdl.base.design import Command
        >>> from curvescope.hdl.microcode import Datapath, If, Machine, Nonzero, Routine
        >>> from curvescope.hdl.microcode.backend.model import predict
        >>> from curvescope.hdl.units.modular import ModularAdder, SerialMultiplier
        >>> datapath = Datapath(23, [SerialMultiplier(23), ModularAdder(23)])
        >>> double = Routine(lambda x: x + x, "x", name="double")
        >>> command = Command("toy", {"x": 5}, {"x": 5})
        >>> program = If(Nonzero("x"), double, otherwise=Routine(lambda: 7, "x"))
        >>> machine = Machine(datapath, program, [command])
        >>> [predict(machine, {"x": x}).outputs["x"] for x in (0, 5)]
        [7, 10]
    """

    def __init__(self, condition: Condition, *body: Block, otherwise: Block = ()) -> None:
        if not isinstance(condition, Condition):
            raise TypeError(f"an If tests a CommandIs, a DigitIn or a Nonzero, not {condition!r}")
        self.condition = condition
        self.body = flatten(body)
        self.otherwise = flatten([otherwise])


@dataclass(frozen=True)
class Stop:
    """Answer now, with this status. The end of a program answers with `Status.OK`.

    Args:
        status: The response's first word. Results follow only `Status.OK`.
        unless: If this test holds, the status is `Status.OK` instead. That is no branch: the
            answer begins in the same cycle either way.

    Raises:
        TypeError: If `unless` is no `Nonzero`.

    Examples:
        >>> from curvescope.hdl.base.design import Command, Status
        >>> from curvescope.hdl.microcode import Datapath, Machine, Routine, Stop
        >>> from curvescope.hdl.microcode.backend.model import predict
        >>> from curvescope.hdl.units.modular import ModularAdder, SerialMultiplier
        >>> datapath = Datapath(23, [SerialMultiplier(23), ModularAdder(23)])
        >>> command = Command("toy", {"x": 5}, {"x": 5})
        >>> predict(Machine(datapath, Stop(Status.REFUSED), [command]), {"x": 1}).status.name
        'REFUSED'
    """

    status: Status
    unless: Nonzero | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.unless, Nonzero | None):
            raise TypeError(f"a Stop can only depend on a Nonzero, not {self.unless!r}")

    @property
    def may_succeed(self) -> bool:
        return self.status == Status.OK or self.unless is not None


@dataclass(frozen=True)
class AwaitDigit:
    """Wait until the recoder has a digit ready.

    A recoder starts with the program. If it takes long to find its first digit, do other work
    first, and put this before the first use of a digit.

    Examples:
        >>> from curvescope.hdl.base.design import Command
        >>> from curvescope.hdl.microcode import AwaitDigit, Datapath, Machine, Routine, ScalarBits
        >>> from curvescope.hdl.microcode.backend.model import predict
        >>> from curvescope.hdl.units.modular import ModularAdder, SerialMultiplier
        >>> datapath = Datapath(23, [SerialMultiplier(23), ModularAdder(23)])
        >>> double = Routine(lambda x: x + x, "x", name="double")
        >>> command = Command("toy", {"k": 3, "x": 5}, {"x": 5})
        >>> machine = Machine(datapath, [double, AwaitDigit()], [command], recoder=ScalarBits(3))
        >>> predict(machine, {"k": 5, "x": 1}).outputs
        {'x': 2}
    """


@dataclass(frozen=True)
class NextDigit:
    """Move on to the scalar's next digit.

    It takes 4 cycles. A routine with `consumes_digit` can do the same while it computes.

    Examples:
        >>> from curvescope.hdl.base.design import Command
        >>> from curvescope.hdl.microcode import Datapath, DigitIn, If, Machine, NextDigit
        >>> from curvescope.hdl.microcode import Routine, ScalarBits
        >>> from curvescope.hdl.microcode.backend.model import predict
        >>> from curvescope.hdl.units.modular import ModularAdder, SerialMultiplier
        >>> datapath = Datapath(23, [SerialMultiplier(23), ModularAdder(23)])
        >>> double = Routine(lambda x: x + x, "x", name="double")
        >>> command = Command("toy", {"k": 3, "x": 5}, {"x": 5})
        >>> program = [NextDigit(), If(DigitIn(1), double)]  # only the middle bit counts
        >>> machine = Machine(datapath, program, [command], recoder=ScalarBits(3))
        >>> [predict(machine, {"k": k, "x": 1}).outputs["x"] for k in (0b101, 0b010)]
        [1, 2]
    """


@dataclass(frozen=True)
class CommandIs:
    """The request began with this command's code. With it, one core performs several operations.

    Args:
        code: The `code` of one of the machine's commands.

    Raises:
        ValueError: If `code` is not from 0 to 255.

    Examples:
        >>> from curvescope.hdl.base.design import Command
        >>> from curvescope.hdl.microcode import CommandIs, Datapath, If, Machine, Routine
        >>> from curvescope.hdl.microcode.backend.model import predict
        >>> from curvescope.hdl.units.modular import ModularAdder, SerialMultiplier
        >>> datapath = Datapath(23, [SerialMultiplier(23), ModularAdder(23)])
        >>> double = Routine(lambda x: x + x, "x", name="double")
        >>> x = {"x": 5}
        >>> commands = [Command("keep", x, x), Command("double", x, x, code=1)]
        >>> machine = Machine(datapath, If(CommandIs(1), double), commands)
        >>> [predict(machine, {"x": 3}, name).outputs["x"] for name in ("keep", "double")]
        [3, 6]
    """

    code: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "code", integer("a command's code", self.code, 0, 255))


@dataclass(frozen=True, init=False)
class DigitIn:
    """The current digit is one of `values`.

    Branching on it makes the time depend on the scalar.

    Args:
        *values: Digits, as the recoder gives them.

    Raises:
        ValueError: If a digit is negative.

    Examples:
        >>> from curvescope.hdl.base.design import Command
        >>> from curvescope.hdl.microcode import Datapath, DigitIn, If, Machine, Routine, ScalarBits
        >>> from curvescope.hdl.microcode.backend.model import predict
        >>> from curvescope.hdl.units.modular import ModularAdder, SerialMultiplier
        >>> datapath = Datapath(23, [SerialMultiplier(23), ModularAdder(23)])
        >>> double = Routine(lambda x: x + x, "x", name="double")
        >>> command = Command("toy", {"k": 3, "x": 5}, {"x": 5})
        >>> machine = Machine(datapath, If(DigitIn(1), double), [command], recoder=ScalarBits(3))
        >>> [predict(machine, {"k": k, "x": 1}).outputs["x"] for k in (0b011, 0b100)]
        [1, 2]
    """

    values: tuple[int, ...]

    def __init__(self, *values: int) -> None:
        object.__setattr__(self, "values", tuple(integer("a digit", v, 0) for v in values))


@dataclass(frozen=True, init=False)
class Nonzero:
    """At least one of these variables is not zero.

    It tests the bits of stored words. On units that keep words below 2p, zero may be stored as p,
    so reduce the variables fully first.

    Args:
        *variables: Their names.

    Examples:
        >>> from curvescope.hdl.base.design import Command, Status
        >>> from curvescope.hdl.microcode import Datapath, If, Machine, Nonzero, Routine, Stop
        >>> from curvescope.hdl.microcode.backend.model import predict
        >>> from curvescope.hdl.units.modular import ModularAdder, SerialMultiplier
        >>> datapath = Datapath(23, [SerialMultiplier(23), ModularAdder(23)])
        >>> command = Command("toy", {"x": 5}, {"x": 5})
        >>> machine = Machine(datapath, If(Nonzero("x"), otherwise=Stop(Status.REFUSED)), [command])
        >>> [predict(machine, {"x": x}).status.name for x in (0, 5)]
        ['REFUSED', 'OK']
    """

    variables: tuple[str, ...]

    def __init__(self, *variables: str) -> None:
        object.__setattr__(self, "variables", variables)


# Whatever interprets these ends its `match` in `assert_never`, so mypy finds each place that a new
# kind must reach. A `Subroutine` is a `Phase` to all but the assembler: its body runs in its place.
Condition = CommandIs | DigitIn | Nonzero
Statement = Routine | Repeat | Phase | If | Stop | AwaitDigit | NextDigit
#: A statement, or lists of them nested to any depth.
Block = Statement | Iterable["Block"]


def flatten(blocks: Iterable[Block]) -> tuple[Statement, ...]:
    statements: list[Statement] = []
    for block in blocks:
        if isinstance(block, Statement):
            statements.append(block)
        elif isinstance(block, Iterable) and not isinstance(block, str):
            statements += flatten(block)
        else:
            raise TypeError(
                f"{block!r} is no statement; wrap a formula in Routine(formula, writes)"
            )
    return tuple(statements)


def walk(statements: Iterable[Statement]) -> Iterator[Statement]:
    """Every statement, nested ones included, in the order of the text."""
    for statement in statements:
        yield statement
        match statement:
            case Repeat() | Phase():
                yield from walk(statement.body)
            case If():
                yield from walk((*statement.body, *statement.otherwise))
            case Routine() | Stop() | AwaitDigit() | NextDigit():
                pass
            case _:
                assert_never(statement)


def substituted(
    statements: Iterable[Statement],
    change: Callable[[Routine | Stop], Block],
    done: dict[Phase, Phase] | None = None,
) -> tuple[Statement, ...]:
    """`statements`, with what `change` gives in place of each routine and each stop."""
    blocks: list[Block] = []
    done = {} if done is None else done
    for each in statements:
        match each:
            case Routine() | Stop():
                blocks.append(change(each))
            case AwaitDigit() | NextDigit():
                blocks.append(each)
            case Phase():
                if each not in done:  # a subroutine stays one, wherever it is called
                    done[each] = copy.copy(each)
                    done[each].body = substituted(each.body, change, done)
                blocks.append(done[each])
            case Repeat():
                blocks.append(Repeat(each.count, substituted(each.body, change, done)))
            case If():
                arms = (each.body, each.otherwise)
                body, other = (substituted(arm, change, done) for arm in arms)
                blocks.append(If(each.condition, body, otherwise=other))
            case _:
                assert_never(each)
    return flatten(blocks)


class Needs(NamedTuple):
    """What a statement or a condition itself reads, apart from any formula."""

    variables: tuple[str, ...] = ()
    digit: bool = False


def needs(subject: Statement | Condition) -> Needs:
    match subject:
        case If():
            return needs(subject.condition)
        case Stop():
            return needs(subject.unless) if subject.unless else Needs()
        case Nonzero():
            return Needs(variables=subject.variables)
        case DigitIn() | AwaitDigit():
            return Needs(digit=True)
        case CommandIs() | Routine() | Repeat() | Phase() | NextDigit():
            return Needs()
        case _:
            assert_never(subject)
