"""Programs that would assemble for their datapath, and then compute something else."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

from curvescope.hdl.base.design import word_count
from curvescope.hdl.base.parameter_checks import is_prime
from curvescope.hdl.microcode.language.graph import Pick, Term
from curvescope.hdl.microcode.language.program import needs, walk
from curvescope.hdl.microcode.scheduling.unit import Contract

if TYPE_CHECKING:
    from .machine import Machine

_ARITHMETIC = ("add", "sub", "mul")


def refuse_misfits(machine: Machine) -> None:
    checks = (_extension, _binary_constants, _unreduced_operands, _commands, _digits, _picks)
    if cause := next(chain.from_iterable(check(machine) for check in checks), None):
        raise ValueError(cause)


def _extension(machine: Machine) -> Iterator[str]:
    field = machine.datapath.field
    for name, routine in machine.routines.items():
        if routine.quadratic and (
            field.binary or field.modulus % 4 != 3 or not is_prime(field.modulus)
        ):
            yield (
                f"routine {name!r} is quadratic, but i^2 = -1 makes no field {field.in_words}: "
                "that needs a prime that is 3 modulo 4"
            )
        for tower in dict.fromkeys(term.field for term in routine.graph.terms if term.field):
            for each in tower.tower:
                if field.binary or not each.is_field(field.modulus):
                    yield f"in routine {name!r}, {each} is no field {field.in_words}"


def _binary_constants(machine: Machine) -> Iterator[str]:
    field = machine.datapath.field
    if not field.binary:
        return
    for name, routine in machine.routines.items():
        for leaf in routine.graph.leaves():
            if leaf.operator == "constant" and leaf.value not in (0, 1):
                yield (
                    f"routine {name!r} uses the number {leaf.value}, which in a binary field is "
                    f"{leaf.value % 2}; give an element's bits as a named constant"
                )
    for name, value in machine.constants.items():
        if not 0 <= value < 2**field.bits:
            yield f"the constant {name} does not fit the field's {field.bits} bits"


def _unreduced_operands(machine: Machine) -> Iterator[str]:
    """Only what is certain: a variable counts as unreduced when nothing else is written to it.

    A machine that follows bounds has the exact check in place of this one.
    """
    contracts: dict[str, list[Contract]] = defaultdict(list)
    for unit in machine.datapath.units:
        for operator in _ARITHMETIC:
            if unit.contract and operator in unit.operations:
                contracts[operator].append(unit.contract)
    loose = {name for name, found in contracts.items() if any(c.gives_unreduced for c in found)}
    strict = {
        name for name, found in contracts.items() if not all(c.takes_unreduced for c in found)
    }
    if machine.bounded or not (loose and strict):
        return
    writers: dict[str, set[str]] = defaultdict(set)
    for name in chain.from_iterable(command.inputs for command in machine.commands):
        writers[machine.places.get(name, name)].add("request")
    for routine in machine.routines.values():
        for variable, term in routine.graph.outputs.items():
            writers[variable].add(term.operator)

    def is_unreduced(term: Term) -> bool:
        stored = (writers[name] <= loose for name in term.variables if name in writers)
        return term.operator in loose or any(stored)

    for name, routine in machine.routines.items():
        for term in routine.graph.operations:
            for operand in filter(is_unreduced, term.operands if term.operator in strict else ()):
                yield (
                    f"in routine {name!r}, {operand.label} may be as large as 2p - 1, "
                    f"but a unit for {term.operator!r} needs operands below p"
                )


def _commands(machine: Machine) -> Iterator[str]:
    for code, count in Counter(command.code for command in machine.commands).items():
        if count > 1:
            yield f"{count} commands have the code {code}: give each its own with code="
    for command in machine.commands:
        if machine.recoder and (bits := command.inputs.get("k")):
            taken = machine.recoder.scalar_bits
            if word_count(bits) != word_count(taken):
                yield f"{command.operation} sends a k of {bits} bits, but the recoder takes {taken}"


def _digits(machine: Machine) -> Iterator[str]:
    for statement in () if machine.recoder else walk(machine.program):
        if needs(statement).digit:
            yield "the program tests or awaits a digit, but there is no recoder"


def _picks(machine: Machine) -> Iterator[str]:
    bits = machine.recoder.digit_bits if machine.recoder else 0
    for name, routine in machine.routines.items():
        for term in routine.graph.operations:
            if not isinstance(term.meaning, Pick):
                continue
            chooses = f"in routine {name!r}, {term.label} chooses by bit {term.meaning.bit}"
            if term.meaning.bit >= bits:
                yield f"{chooses} of the digit, but the recoder's digits end at bit {bits - 1}"
            if not any(term.operator in unit.operations for unit in machine.datapath.units):
                yield f"{chooses} of the digit, so the datapath needs a Selector({bits})"
