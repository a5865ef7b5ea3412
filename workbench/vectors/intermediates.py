"""Intermediate values: a core's formulas, run on Sage's field elements. No hardware is involved."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ...hdl.microcode.machine import SCALAR
from ..cores import Core
from ..fields import bits_of
from ..lockstep_model import Model
from ..operation import Values
from .notation import DIGIT


class Intermediates:
    """What each run of `routines` leaves in its variables. No routines stands for all."""

    def __init__(self, core: Core, operation: str, routines: Sequence[str]) -> None:
        self.machine = machine = core.machine
        if unknown := [name for name in routines if name not in machine.routines]:
            known = "; ".join(machine.routines)
            raise ValueError(f"{core.name} has no routine {unknown[0]!r}; it has {known}")
        self.routines = set(routines or machine.routines)
        # In a pipeline, the first machine takes the request under a name of its own.
        own = (command for command in machine.commands if command.operation == operation)
        self.command = next(own, machine.commands[0])

    def __call__(self, inputs: Values) -> Values:
        datapath, model = self.machine.datapath, Model(self.machine)
        if datapath.factor != 1:  # the model takes stored words, and the file's values are plain
            inputs = {n: v if n == SCALAR else datapath.encode(v) for n, v in inputs.items()}
        steps: Values = {}
        runs: Counter[str] = Counter()
        for routine, digit, _ in model.run(self.command, inputs):
            runs[routine.name] += 1
            if routine.name not in self.routines:
                continue
            call = f"{routine.name}#{runs[routine.name]}"
            if routine.consumes_digit or any(term.uses_digit for term in routine.graph.operations):
                steps[call + DIGIT] = digit
            for name in routine.graph.outputs:
                steps[f"{call}.{name}"] = bits_of(model.variables[name])
        return steps
