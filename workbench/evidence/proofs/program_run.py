"""A program run on symbols, from one decision to the next. It knows nothing of time."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple, assert_never

from curvescope.hdl.base.design import Status
from curvescope.hdl.microcode import Machine
from curvescope.hdl.microcode.language.graph import Term
from curvescope.hdl.microcode.language.program import (
    AwaitDigit,
    If,
    NextDigit,
    Phase,
    Repeat,
    Routine,
    Statement,
    Stop,
)


class Place(NamedTuple):
    """What is left to run: `body` from `position`, then `rounds` more times, and then `after`."""

    body: tuple[Statement, ...]
    position: int = 0
    rounds: int = 0
    after: Place | None = None


class ProgramRun:
    """Each value is a number that stands for its expression, so equal ones have equal numbers."""

    def __init__(self, machine: Machine) -> None:
        self.numbers: dict[Hashable, int] = {}
        self.labels: list[str] = []
        #: How many digits have been consumed.
        self.digit = 0
        self._datapath = machine.datapath
        self.variables = {
            name: self._constant(machine.constants[name])
            if name in machine.constants
            else self.number(("variable", name), name)
            for name in machine.variables
        }

    def number(self, expression: Hashable, label: str) -> int:
        if expression not in self.numbers:
            self.numbers[expression] = len(self.labels)
            self.labels.append(label)
        return self.numbers[expression]

    def _constant(self, value: int) -> int:
        field = self._datapath.field
        word = value if field.binary else value * self._datapath.factor % field.modulus
        return self.number(("word", word), f"the constant {value}")

    def until_decision(self, place: Place | None) -> tuple[If | Stop, Place | None]:
        while place:
            body, position, rounds, after = place
            if position == len(body):
                place = Place(body, 0, rounds - 1, after) if rounds else after
                continue
            place = Place(body, position + 1, rounds, after)
            match statement := body[position]:
                case Routine():
                    self._run(statement)
                case Phase():
                    place = Place(statement.body, after=place)
                case Repeat():
                    if statement.count:
                        place = Place(statement.body, 0, statement.count - 1, place)
                case If() | Stop():
                    return statement, place
                case NextDigit():
                    self.digit += 1
                case AwaitDigit():
                    pass
                case _:
                    assert_never(statement)
        return Stop(Status.OK), None

    def _run(self, routine: Routine) -> None:
        values: dict[Term, int] = {}
        for term in routine.graph.operations:
            operands = [values[t] if t in values else self._leaf(t) for t in term.operands]
            digit = self.digit if len(operands) < len(term.arguments) else None
            label = f"{term.label} of {routine.name!r}"
            values[term] = self.number((term.operator, digit, *operands), label)
        self.variables |= {name: values[term] for name, term in routine.graph.outputs.items()}
        self.digit += routine.consumes_digit

    def _leaf(self, leaf: Term) -> int:
        entries = [self.variables[name] for name in leaf.variables]
        if len(entries) > 1:
            return self.number(("look-up", self.digit, *entries), f"the entry {leaf.label}")
        return entries[0] if entries else self._constant(leaf.value)
