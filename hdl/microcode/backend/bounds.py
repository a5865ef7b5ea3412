"""How large each stored word may be, followed through a whole program for all inputs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, assert_never

from curvescope.hdl.base.design import Command, Field
from curvescope.hdl.microcode.language.graph import Graph, Term
from curvescope.hdl.microcode.language.program import (
    AwaitDigit,
    CommandIs,
    If,
    NextDigit,
    Phase,
    Repeat,
    Routine,
    Statement,
    Stop,
    needs,
)
from curvescope.hdl.microcode.scheduling.datapath import Datapath

if TYPE_CHECKING:
    from .machine import Machine

#: The largest word that each variable may hold.
State = Mapping[str, int]
#: A bound that still grows after this many rounds is taken to grow for ever.
MOST_ROUNDS = 4096
_MOST_MULTIPLES = 99


@dataclass(frozen=True, repr=False)
class Bound:
    """A value has `degree` parts in `field`, each stored as a word of at most `largest`."""

    field: Field
    degree: int
    largest: int

    @property
    def size(self) -> str:
        """Such as "< 2p". It is rounded up."""
        multiple = self.largest // self.field.modulus + 1
        if self.field.binary or multiple > _MOST_MULTIPLES:
            return f"< 2^{self.largest.bit_length()}"
        return f"< {multiple}p" if multiple > 1 else "< p"

    def __repr__(self) -> str:
        order = f"2^{self.field.bits}" if self.field.binary else "p"
        return f"GF({order}{f'^{self.degree}' * (self.degree > 1)}), {self.size}"


class Overflow(ValueError):
    """An operation whose operands or result may be too large."""

    def __init__(self, term: Term, cause: str) -> None:
        super().__init__(cause)
        self.term = term


def _size(datapath: Datapath, largest: int) -> str:
    return Bound(datapath.field, 1, largest).size


def term_bounds(
    graph: Graph, datapath: Datapath, state: State, operators: Mapping[Term, str] | None = None
) -> dict[Term, int]:
    """The largest word of each leaf and operation, with `operators` in place of their own."""
    largest = {
        leaf: max((state[name] for name in leaf.variables), default=datapath.encode(leaf.value))
        for leaf in graph.leaves()
    }
    for term in graph.operations:
        operator = (operators or {}).get(term, term.operator)
        word = datapath.largest_result(operator, *(largest[each] for each in term.operands))
        if word is None:
            sizes = {f"{t.label} {_size(datapath, largest[t])}": None for t in term.operands}
            units = " or ".join(datapath.names[unit] for unit in datapath.units_for(operator))
            known = " and ".join(sizes)
            raise Overflow(term, f"{operator!r} on {units} needs smaller operands than {known}")
        if word >> datapath.bits:
            cause = f"{term.label} may need {word.bit_length()} bits"
            raise Overflow(term, f"{cause}, but the RAM holds {datapath.bits}")
        largest[term] = word
    return largest


def after(graph: Graph, state: State, largest: Mapping[Term, int]) -> dict[str, int]:
    return {**state, **{variable: largest[term] for variable, term in graph.outputs.items()}}


def _within(state: State, limit: State) -> bool:
    return all(word <= limit[name] for name, word in state.items())


def _joined(*states: State) -> State:
    return {name: max(state[name] for state in states) for name in states[0]}


class Bounds:
    """Follows a machine's program, and raises ValueError where a word may be too large."""

    def __init__(self, machine: Machine) -> None:
        self._machine, self._datapath = machine, machine.datapath
        #: For each routine, the states that it may start from, but for those within another.
        self.entries: dict[Routine, list[State]] = defaultdict(list)
        #: The largest word of each term, over all calls.
        self.largest: dict[Term, int] = defaultdict(int)
        self._known: dict[tuple[object, ...], dict[Term, int]] = {}
        # A request finds whatever an earlier one has left, even one that a reset has cut short.
        self._left = {
            name: self._datapath.encode(machine.constants.get(name, 0))
            for name in machine.variables
        }
        for _ in range(MOST_ROUNDS):
            before = dict(self._left)
            for self._command in machine.commands:
                request = self._request(self._command)
                # A request is stored before it can be refused.
                self._leave(dict.fromkeys(request, 2**self._datapath.bits - 1))
                self._answer(self._block(machine.program, before | request))
            if self._left == before:
                return
        raise _grows(self._left, before, "with every request")

    def _request(self, command: Command) -> dict[str, int]:
        datapath, variables = self._datapath, self._machine.fields(incoming=True)
        reduced = datapath.field.size - 1
        return {
            variables[name]: reduced if command.validates else 2 ** min(bits, datapath.bits) - 1
            for name, bits in command.inputs.items()
            if name in variables
        }

    def _leave(self, state: State) -> None:
        self._left |= {name: word for name, word in state.items() if word > self._left[name]}

    def _block(self, statements: Iterable[Statement], state: State | None) -> State | None:
        """The state at the end, or None if every way through has stopped."""
        for statement in statements:
            if state is None:
                break
            match statement:
                case Routine():
                    state = self._routine(statement, state)
                case Phase():
                    state = self._block(statement.body, state)
                case Repeat():
                    state = self._repeat(statement, state)
                case If():
                    state = self._branch(statement, state)
                case Stop():
                    self._need_reduced(needs(statement).variables, state, "a Nonzero test")
                    self._answer(state if statement.may_succeed else None)
                    state = None
                case AwaitDigit() | NextDigit():
                    pass
                case _:
                    assert_never(statement)
        return state

    def _routine(self, routine: Routine, state: State) -> State:
        read = (routine, *(state[n] for leaf in routine.graph.leaves() for n in leaf.variables))
        if (largest := self._known.get(read)) is None:
            try:
                largest = self._known[read] = term_bounds(routine.graph, self._datapath, state)
            except Overflow as error:
                raise ValueError(self._explain(routine, error)) from None
            for term, word in largest.items():
                self.largest[term] = max(self.largest[term], word)
        known = self.entries[routine]
        if not any(_within(state, other) for other in known):
            known[:] = [*(other for other in known if not _within(other, state)), state]
        self._leave(state := after(routine.graph, state, largest))
        return state

    def _explain(self, routine: Routine, error: Overflow) -> str:
        source, place = error.term.source, f"routine {routine.name!r}"
        if source:
            place += f" ({source.function}, line {source.line}: {source.text or error.term})"
        read = {name for operand in error.term.operands for name in operand.variables}
        unchecked = not self._command.validates and read & self._request(self._command).keys()
        hint = "; a request's field is below p only if its Command validates" * bool(unchecked)
        return f"{place} could overflow: {error}{hint}"

    def _repeat(self, loop: Repeat, entry: State) -> State | None:
        state: State | None = entry
        for done in range(1, loop.count + 1):
            state = self._block(loop.body, entry)
            if state is None or _within(state, entry):
                break
            if done == MOST_ROUNDS < loop.count:
                raise _grows(state, entry, "in every round of a Repeat")
            entry = _joined(entry, state)
        return state

    def _branch(self, branch: If, state: State) -> State | None:
        self._need_reduced(needs(branch).variables, state, "a Nonzero test")
        arms = [branch.body, branch.otherwise]
        if isinstance(branch.condition, CommandIs):
            arms = [arms[branch.condition.code != self._command.code]]
        ends = [end for arm in arms if (end := self._block(arm, state)) is not None]
        return _joined(*ends) if ends else None

    def _answer(self, state: State | None) -> None:
        if state is not None:
            variables = self._machine.fields(incoming=False)
            sent = [variables[name] for name in self._command.outputs if name in variables]
            self._need_reduced(sent, state, "the response")

    def _need_reduced(self, variables: Iterable[str], state: State, reader: str) -> None:
        for name in variables:
            if state[name] >= self._datapath.field.size:
                raise ValueError(
                    f"{reader} needs {name} fully reduced, but it is only known to be "
                    f"{_size(self._datapath, state[name])}: pass it through reduce()"
                )


def _grows(state: State, before: State, when: str) -> ValueError:
    names = ", ".join(name for name in state if state[name] > before[name])
    return ValueError(f"the bound of {names} grows {when}, so it could overflow: use reduce()")
