"""The compiled operations equal the formulas as they were written, as polynomials.

This covers the tracer, the steps of GF(p^2), shared terms, and short and lazy operations.
"""

from collections.abc import Iterator

from curvescope.hdl.microcode import Machine, Routine
from curvescope.hdl.microcode.language.graph import PARTS, Term
from curvescope.hdl.microcode.language.program import walk

from .rational import Rational
from .report import NotProved, Refuted
from .symbols import Symbols, digits_of


def written_routines(machine: Machine) -> dict[str, Routine]:
    """With the conversions that the machine has added, and any routine that it has dropped."""
    written = (each for each in walk(machine.written_program) if isinstance(each, Routine))
    return machine.routines | {routine.name: routine for routine in written}


def prove_compiled(machine: Machine) -> str:
    symbols, routines = Symbols(machine), written_routines(machine)
    for name, routine in routines.items():
        for digit in digits_of(routine, machine):
            for variable, difference in _differences(symbols, routine, digit):
                if difference.scale:
                    cause = f"{name!r} gives {variable} another polynomial, with the digit {digit}"
                    # Unlike polynomials can be one function on a small field.
                    raise (Refuted if symbols.field.order() > 2**64 else NotProved)(cause)
    return f"{len(routines)} routines, expanded for every digit"


def _differences(symbols: Symbols, routine: Routine, digit: int) -> Iterator[tuple[str, Rational]]:
    def whole(name: str) -> Rational:
        known = symbols.constant(name)
        return symbols.variable(f"<{name}>") if known is None else known

    def part(name: str) -> Rational:
        stem, _, half = name.rpartition(".")
        if routine.quadratic and half in PARTS:
            return symbols.halves(whole(stem))[PARTS.index(half)]
        # A variable of GF(p) is its own conjugate.
        return symbols.halves(whole(name))[0] if symbols.quadratic else whole(name)

    wanted = symbols.results(routine, whole if routine.quadratic else part, digit)
    if routine.quadratic:
        wanted = {
            f"{name}.{half}": value
            for name, both in wanted.items()
            for half, value in zip(PARTS, symbols.halves(both), strict=True)
        }
    found = {}
    if compiled := symbols.machine.routines.get(routine.name):
        values: dict[Term, Rational] = {
            leaf: part(leaf.variable(digit)) if leaf.variables else symbols.number(leaf.value)
            for leaf in compiled.graph.leaves()
        }
        for term in compiled.graph.operations:
            values[term] = symbols.operation(term, [values[t] for t in term.operands], digit)
        found = {name: values[term] for name, term in compiled.graph.outputs.items()}
    for name in wanted | found:
        yield name, found.get(name, part(name)) - wanted.get(name, part(name))
