"""One operation of one arithmetic unit, such as "fourq.mul", and a core that does nothing else."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from curvescope.hdl.base.design import Command, Parameters
from curvescope.hdl.microcode import DIGIT, Datapath, Machine, Routine, ScalarBits, Unit, primitive
from curvescope.hdl.microcode.backend.machine import SCALAR
from curvescope.hdl.microcode.language.graph import Pick, Term
from curvescope.reference.values import Element
from curvescope.workbench.support.fields import bits_of, element

from .core import Core
from .cores import named_core
from .operands.cases import RESULT, Arithmetic
from .operation import Values

_ARITHMETIC = ("add", "sub", "mul")


def is_unit_operation(name: str) -> bool:
    return "." in name


def _stands_alone(term: Term) -> bool:
    """Lazy and short operations, and picks by a higher bit, only make sense inside a program."""
    if isinstance(term.meaning, Pick):
        return term.meaning.bit == 0
    return not (term.stands_for and term.meaning)


def terms_of(subject: Core) -> dict[str, tuple[Datapath, Term]]:
    """One use of each hardware operation in the core's programs, which says what it means."""
    found: dict[str, tuple[Datapath, Term]] = {}
    for machine in subject.design.distinct_machines.values():
        for routine in machine.routines.values():
            for term in filter(_stands_alone, routine.graph.operations):
                found.setdefault(term.operator, (machine.datapath, term))
    return dict(sorted(found.items()))


def unit_operations(name: str, parameters: Parameters | None = None) -> list[str]:
    """The operations of the units of the core `name`."""
    return [f"{name}.{operator}" for operator in terms_of(named_core(name, parameters))]


class UnitOperation(Arithmetic):
    """The fields are the unit's stored words `a` and `b`, the scalar's digit `k`, and `result`.

    So a Montgomery multiplier gives a b / R. Where a datapath keeps its words below 2p, either
    form of a result is right. The unit is that of `own`, or else of the core in `name`.
    """

    def __init__(
        self, name: str, parameters: Parameters | None = None, own: Core | None = None
    ) -> None:
        owner, _, self.operator = name.rpartition(".")
        terms = terms_of(own or named_core(owner, parameters))
        if self.operator not in terms:
            known = ", ".join(f"{owner}.{operator}" for operator in terms)
            raise ValueError(f"there is no operation {name!r}; the units perform {known}")
        self.datapath, self.term = terms[self.operator]
        self.unit: Unit = self.datapath.units[self.datapath.units_for(self.operator)[0]]
        self.field, montgomery = self.datapath.field, self.datapath.factor != 1
        self.factor = self.datapath.factor
        self.is_plain = self.operator in _ARITHMETIC and not montgomery
        self.is_redundant = self.datapath.is_redundant and self.operator != "reduce"

        limit = 2 * self.field.size if self.datapath.is_redundant else self.field.size
        if self.operator in ("mask", "reduce") and not montgomery:
            limit = 2**self.datapath.bits  # these take a request's raw bits
        operands = iter("ab")
        #: The fields, in the order that the operation takes them.
        self.arguments = [
            SCALAR if term.operator == "digit" else next(operands) for term in self.term.arguments
        ]
        super().__init__(name, {n: 2 if n == SCALAR else limit for n in sorted(self.arguments)})

    def oracle(self, inputs: Values) -> Values:
        def meaning(name: str) -> Element:
            if name == SCALAR:
                return inputs[name]
            word = inputs[name] % 2**self.field.bits if self.operator == "mask" else inputs[name]
            return element(self.field, self.datapath.number(word)) / self._factor

        return {RESULT: bits_of(self.term.compute(*map(meaning, self.arguments)) * self._factor)}

    @cached_property
    def _factor(self) -> Element:
        return element(self.field, self.datapath.factor)

    def normalise(self, outputs: Values) -> Values:
        reducible = self.is_redundant and outputs[RESULT] < 2 * self.field.size
        return {RESULT: outputs[RESULT] % self.field.size} if reducible else outputs

    def unpack(self, outputs: Values) -> Element:
        return element(self.field, outputs[RESULT])

    def machine(self, unit: Unit | None = None) -> Machine:
        """The unit, or `unit` in its place, with only a RAM and a front end around it."""
        term, arguments = self.term, self.arguments
        compute = primitive(term.meaning) if term.meaning else term.compute

        def apply(**fields: Element) -> Element:
            return compute(*(fields[name] for name in arguments))

        formulas: dict[tuple[str, ...], Callable[..., Element]] = {
            ("a",): lambda a: apply(a=a),
            ("a", "b"): lambda a, b: apply(a=a, b=b),
            ("a", "b", SCALAR): lambda a, b, k: apply(a=a, b=b, k=k),
        }
        chooses = SCALAR in arguments
        reads = {SCALAR: DIGIT} if chooses else {}
        inputs = {name: (limit - 1).bit_length() for name, limit in self.limits.items()}
        return Machine(
            self.datapath.replace(units=[unit or self.unit], block_ram=False, forwarding=False),
            Routine(formulas[tuple(inputs)], RESULT, name=self.operator, reads=reads),
            [Command(self.name, inputs, {RESULT: inputs["a"]})],
            recoder=ScalarBits(1) if chooses else None,
            convert=False,
            bounded=False,
        )


def unit_core(
    name: str,
    parameters: Parameters | None = None,
    core: str | Core | None = None,
    *,
    unit: Unit | None = None,
) -> Core:
    """A core with the usual pins that performs one operation, such as "fourq.mul", on its unit.

    `core` takes the unit from another core with the same words. `unit` is one of your own.
    """
    operation = source = UnitOperation(name, parameters)
    if core not in (None, name):
        own = core if isinstance(core, Core) else None
        owner = own.name if own else str(core).rpartition(".")[0] or str(core)
        source = UnitOperation(f"{owner}.{operation.operator}", parameters, own)
        forms = [(o.field, o.datapath.factor, o.limits) for o in (operation, source)]
        if forms[0] != forms[1]:
            raise ValueError(f"{source.name} does not work on the same words as {name}")
    title, source.name = source.name, name
    return Core(source.machine(unit).design(title), parameters, [operation])


def own_unit_core(own: Core, operator: str) -> Core:
    """The same for a unit of a user's core, which no family knows."""
    operation = UnitOperation(f"{own.name}.{operator}", own=own)
    return Core(operation.machine().design(operation.name), operations=[operation])
