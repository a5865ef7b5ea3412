"""Subroutines, and the copies that pass their arguments."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from inspect import Parameter, Signature
from keyword import iskeyword

from curvescope.hdl.base.values import Element

from .graph import PARTS
from .program import Block, Phase, Routine, Statement, Stop, walk
from .towers import Extension


class Subroutine(Phase):
    """Statements that stand in the ROM once, however many places call them.

    Calling it, as in `product("a", "b", into="c")`, gives the statements of a call. They copy each
    argument to its parameter, jump to the body and back, and copy the results. Parameters are
    ordinary variables, so a call changes them, and one that is passed as itself needs no copy. The
    jump takes 3 cycles, or none where the routine before it has room. A subroutine may call others.

    Args:
        name: What the timeline calls it.
        *body: The statements, or lists of them. None may be a `Stop`.
        takes: The variables that are its parameters, as a list or separated by spaces.
        gives: Those that hold its results.

    Raises:
        ValueError: If the body has no routine, has a `Stop`, or does not use those variables.
        TypeError: If part of the body is no statement, or a call has the wrong number of names.

    Examples:
        >>> from curvescope.hdl.base.design import Command
        >>> from curvescope.hdl.microcode import Datapath, Machine, Routine, Subroutine
        >>> from curvescope.hdl.microcode.backend.model import predict
        >>> from curvescope.hdl.units.modular import ModularAdder, SerialMultiplier
        >>> datapath = Datapath(23, [SerialMultiplier(23), ModularAdder(23)])
        >>> body = Routine(lambda a: a * a * a, "a", name="cubing")
        >>> cube = Subroutine("cube", body, takes="a", gives="a")
        >>> program = [cube("x", into="y"), cube("y", into="z")]
        >>> command = Command("toy", {"x": 5}, {"y": 5, "z": 5})
        >>> predict(Machine(datapath, program, [command]), {"x": 2}).outputs
        {'y': 8, 'z': 6}
    """

    def __init__(
        self,
        name: str,
        *body: Block,
        takes: str | Sequence[str] = (),
        gives: str | Sequence[str] = (),
    ) -> None:
        super().__init__(name, *body)
        self.takes, self.gives = _names(takes), _names(gives)
        inside = list(walk(self.body))
        if any(isinstance(each, Stop) for each in inside):
            raise ValueError(f"the subroutine {name!r} must return, so it cannot hold a Stop")
        if not (routines := [each for each in inside if isinstance(each, Routine)]):
            raise ValueError(f"the subroutine {name!r} has no routine")
        self._types = {n: field for each in routines for n, field in each.types.items()}
        leaves = (leaf for each in routines for leaf in each.graph.leaves())
        self._used = {n for leaf in leaves for n in leaf.variables}
        self._used |= {n for each in routines for n in each.graph.outputs}
        stems = {n.partition(".")[0] for n in self._used} | self._used
        if unused := [n for n in (*self.takes, *self.gives) if n not in stems]:
            raise ValueError(f"the subroutine {name!r} does not use the variable {unused[0]}")
        self._copies: dict[str, Routine] = {}

    @cached_property
    def height(self) -> int:
        """The longest chain of calls that it makes."""
        called = (each for each in walk(self.body) if isinstance(each, Subroutine))
        return max((each.height + 1 for each in called), default=0)

    def __call__(self, *arguments: str, into: str | Sequence[str] | None = None) -> list[Statement]:
        results = self.gives if into is None else _names(into)
        if (len(arguments), len(results)) != (len(self.takes), len(self.gives)):
            raise TypeError(
                f"{self.name} takes {len(self.takes)} variables and gives {len(self.gives)}, "
                f"not {len(arguments)} and {len(results)}"
            )
        before = self._copy(self.takes, arguments, self.takes)
        return [*before, self, *self._copy(results, self.gives, self.gives)]

    def _copy(
        self, targets: Sequence[str], sources: Sequence[str], own: Sequence[str]
    ) -> list[Routine]:
        """One routine for all that moves, so that two variables can change places."""
        moves = [move for move in zip(targets, sources, own, strict=True) if move[0] != move[1]]
        if not moves:
            return []
        targets, sources, own = zip(*moves, strict=True)
        name = f"{self.name}: {', '.join(targets)} = {', '.join(sources)}"
        if name not in self._copies:
            reads: dict[str, str] = {}
            types: dict[str, Extension] = {}
            for target, source, parameter in moves:
                halves = [f".{half}" for half in PARTS if f"{parameter}.{half}" in self._used]
                reads |= {target + half: source + half for half in halves or [""]}
                if field := self._types.get(parameter):
                    types |= {target: field, source: field}
            self._copies[name] = _copying(name, reads, types)
        return [self._copies[name]]


def _names(names: str | Sequence[str]) -> tuple[str, ...]:
    return tuple(names.split() if isinstance(names, str) else names)


def _copying(name: str, sources: Mapping[str, str], types: Mapping[str, Extension]) -> Routine:
    """The routine that gives each variable the value of its source."""
    parameters = {
        source if source.isidentifier() and not iskeyword(source) else f"argument{index}": source
        for index, source in enumerate(dict.fromkeys(sources.values()))
    }

    def copy(**values: Element) -> Element:
        by_source = {parameters[parameter]: value for parameter, value in values.items()}
        return [by_source[source] for source in sources.values()]

    signature = Signature([Parameter(each, Parameter.KEYWORD_ONLY) for each in parameters])
    copy.__signature__ = signature  # type: ignore[attr-defined]
    return Routine(copy, list(sources), reads=parameters, name=name, types=types)
