"""What a unit must do if a request's field may reach the modulus, which the prover rules out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from curvescope.hdl.microcode import If, Machine, Phase, Repeat, Routine
from curvescope.hdl.microcode.language.graph import Term
from curvescope.hdl.microcode.language.program import Statement
from curvescope.workbench.runtime.core import Core

from ..proofs.gates.circuit import Bits
from ..proofs.gates.rewriting import Monomial
from ..proofs.gates.specification import Specification
from ..proofs.units import Demand, unit_demands

#: The operations that give an element for any word.
REDUCING = ("mask", "reduce")


class _Masked(Specification):
    """Only as many of an operand's bits count as the modulus has."""

    def value(self, operands: Sequence[int]) -> int:
        return super().value([each % 2**self.field.bits for each in operands])

    def terms(self, operands: Sequence[Bits]) -> Iterator[tuple[Monomial, int]]:
        return super().terms([each[: self.field.bits] for each in operands])


def raw_variables(core: Core, machine: Machine) -> set[str]:
    """Those in which the host may put a word that is no element."""
    variables, raw = machine.fields(incoming=True), set[str]()
    for command in machine.commands:
        limits = {name: 2**bits for name, bits in command.inputs.items()}
        if command.operation in core.operation_names:
            limits |= core.operation(command.operation).limits
        if not command.validates:
            large = (name for name in command.inputs if limits[name] > machine.datapath.field.size)
            raw |= {variables[name] for name in large if name in variables}
    return raw


def _follow(body: Iterable[Statement], raw: set[str], meeting: set[str]) -> set[str]:
    """The raw variables after `body`. `meeting` collects the operations that may take one."""
    for statement in body:
        match statement:
            case Routine():
                tainted: dict[Term, bool] = {
                    leaf: not raw.isdisjoint(leaf.variables) for leaf in statement.graph.leaves()
                }
                for term in statement.graph.operations:
                    meets = any(tainted[each] for each in term.operands)
                    meeting.update([term.operator] * meets)
                    tainted[term] = meets and term.operator not in REDUCING
                outputs = statement.graph.outputs
                raw = raw - outputs.keys() | {name for name in outputs if tainted[outputs[name]]}
            case Phase():
                raw = _follow(statement.body, raw, meeting)
            case Repeat():
                while not (after := _follow(statement.body, raw, meeting)) <= raw:
                    raw = raw | after
            case If():
                raw = _follow(statement.body, raw, meeting) | _follow(
                    statement.otherwise, raw, meeting
                )
    return raw


def full_demands(core: Core, machine: Machine) -> dict[str, dict[str, list[Demand]]]:
    """As the prover's, but an operation that may meet a raw word must be right for every word."""
    meeting: set[str] = set()
    if not machine.bounded and (raw := raw_variables(core, machine)):
        _follow(machine.program, raw, meeting)

    def widened(operation: str, asked: Specification) -> Specification:
        if operation not in meeting:
            return asked
        wide = replace(asked, operands=(2**machine.datapath.bits - 1,) * len(asked.operands))
        return _Masked(**vars(wide)) if operation == "mask" else wide

    return {
        unit: {op: [(widened(op, each), digit) for each, digit in demands[op]] for op in demands}
        for unit, demands in unit_demands(machine).items()
    }
