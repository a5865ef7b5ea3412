"""A machine's formulas and operations, run on rational functions."""

import inspect
from collections.abc import Callable

from sage.all import is_pseudoprime

from curvescope.hdl.base.values import Element
from curvescope.hdl.base.wired import Step
from curvescope.hdl.microcode import Lookup, Machine, Routine, Select, select
from curvescope.hdl.microcode.language.graph import Term
from curvescope.workbench.simulation.wired import graph_of, lines_of
from curvescope.workbench.support.fields import sage_field

from .rational import Rational
from .report import NotProved


class Symbols:
    """The field of a machine, or its quadratic extension if any of its routines works there."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.quadratic = any(routine.quadratic for routine in machine.routines.values())
        field = machine.datapath.field
        if not (field.binary or is_pseudoprime(field.modulus)):
            raise NotProved("the modulus is no prime")
        self.field = sage_field(field, 2 if self.quadratic else 1)

    def number(self, value: int) -> Rational:
        binary = self.machine.datapath.field.binary
        return Rational(self.field.from_integer(value) if binary else self.field(value))

    def variable(self, name: str) -> Rational:
        return Rational.variable(self.field, name)

    def constant(self, name: str) -> Rational | None:
        constants = self.machine.constants
        if self.quadratic and {f"{name}.re", f"{name}.im"} <= constants.keys():
            return Rational(self.field([constants[f"{name}.re"], constants[f"{name}.im"]]))
        return self.number(constants[name]) if name in constants else None

    def halves(self, value: Rational) -> tuple[Rational, Rational]:
        mirror = value.conjugate()
        return (value + mirror) / 2, (value - mirror) / (2 * self.field.gen())

    def results(
        self, routine: Routine, read: Callable[[str], Rational], digit: int
    ) -> dict[str, Rational]:
        """What the routine's Python function gives for each variable that it writes."""
        if routine.types:
            raise NotProved("formulas over a tower of fields are not covered")
        arguments: dict[str, Rational | int] = {}
        for name in inspect.signature(routine.formula).parameters:
            match place := routine.reads.get(name, name):
                case Select():
                    arguments[name] = read(select(digit, place.variables, place.bit))
                case Lookup():
                    entries = place.variables
                    arguments[name] = (
                        read(entries[digit * (len(entries) > 1)]) if entries else digit
                    )
                case _:
                    arguments[name] = read(place)
        given = applied(routine.formula, **arguments)
        values = given if isinstance(given, tuple | list) else [given]
        pairs = zip(routine.writes, values, strict=True)
        return {name: self.number(0) + value for name, value in pairs if name}

    def operation(self, term: Term, operands: list[Rational], digit: int) -> Rational:
        rest = iter(operands)
        arguments = (digit if each.operator == "digit" else next(rest) for each in term.arguments)
        result: Rational = self.number(0) + applied(term.compute, *arguments)
        return result


def applied(function: Callable[..., Element], /, *values: Element, **named: Element) -> Element:
    try:
        return function(*values, **named)
    except (TypeError, AttributeError) as error:
        raise NotProved(f"a formula or a primitive does not run on polynomials: {error}") from None


def step_results(
    step: Step, number: Callable[[int], Element], read: Callable[[str], Element]
) -> dict[str, Element]:
    """What a step of a wired loop gives each variable that it writes."""
    graph = graph_of(step)
    variables = {name: read(name) for leaf in graph.leaves() for name in leaf.variables}
    values = applied(graph.evaluate, number, variables)
    return {name: values[term] for name, term in lines_of(step).items()}


def digits_of(routine: Routine, machine: Machine) -> range:
    """The digits that a routine can meet: the recoder's, if its look-ups have such entries."""
    if not machine.recoder or all(isinstance(each, str) for each in routine.reads.values()):
        return range(1)
    tables = (each for each in routine.reads.values() if isinstance(each, Lookup))
    sizes = (len(table.variables) for table in tables if len(table.variables) > 1)
    return range(min(sizes, default=2**machine.recoder.digit_bits))
