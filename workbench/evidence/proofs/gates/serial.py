"""The proof of a `SerialMultiplier`, by an invariant: each step doubles and adds modulo p."""

from collections.abc import Mapping

from curvescope.hdl.units.modular import SerialMultiplier

from ..report import NotProved
from .arithmetic import Question
from .circuit import FALSE, Bits, resized
from .lemmas import congruence_fails, shape


class SerialOutline:
    def __init__(self, unit: SerialMultiplier) -> None:
        self.signals = {str(step): ("accumulator", step + 2) for step in range(unit.bits - 1)}

    def prove(self, question: Question, seen: Mapping[str, Bits]) -> str:
        circuit, specification = question.circuit, question.specification
        p, steps = specification.field.modulus, [*seen.values(), question.result]
        if specification.polynomial != (((1, 1), 1),) or len(question.operands[1]) > len(steps):
            raise NotProved("it is no plain product of as many bits as it has steps")
        (a, b), before, proved = question.operands, list[int](), set()
        for bit, after in zip(reversed(resized(b, len(steps))), steps, strict=True):
            rows = [[FALSE, *before], [circuit.both(bit, each) for each in a]]
            value = circuit.arithmetic("sum", rows, 2 + max(map(len, rows)))
            places = {x >> 1: at for row in (before, a) for at, x in enumerate(row) if x > 1}
            places[bit >> 1] = len(steps)
            limits = [(before, p - 1), (a, specification.operands[0])]
            if (step := shape(circuit, [after, value, before, a], places)) not in proved:
                if congruence_fails(circuit, after, value, p, p - 1, places, limits) is not None:
                    raise NotProved("a step does not always double and add modulo p")
                proved.add(step)
            before = list(after)
        if specification.largest < p - 1:
            raise NotProved("its result is only known to be below p")
        return "an invariant of each step"
