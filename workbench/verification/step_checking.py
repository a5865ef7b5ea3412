"""Comparing a file's intermediate values with those in the RAM of a simulated core."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from curvescope.workbench.runtime import registry, subjects
from curvescope.workbench.runtime.core import Core
from curvescope.workbench.runtime.operation import Values
from curvescope.workbench.simulation import Call, Simulation
from curvescope.workbench.simulation.engine import for_evidence
from curvescope.workbench.simulation.readout import Readout
from curvescope.workbench.support.tables import shortened
from curvescope.workbench.vectors import Case, Vectors
from curvescope.workbench.vectors.intermediates import (
    Intermediates,
    step_names,
    stored_inputs,
)
from curvescope.workbench.vectors.notation import DIGIT
from curvescope.workbench.vectors.provenance import OWN_CORE

_RUN = re.compile(r"#[1-9][0-9]*(?=\.[^#]*$)")
_MADE = re.compile(r"curvescope vectors .*?(?: --core (\S+))? --intermediates\b")
_NAMED = re.compile(r"[\w-]+(?:\.(?!py$)\w+)?")
_OWN = re.compile(f"{OWN_CORE} (.*) \\(made by")


def core_named(vectors: Vectors) -> str | None:
    """The core that the file's intermediate values were made for with `--core`, if any."""
    made = _MADE.match(vectors.source)
    name = made[1] if made and any(case.steps for case in vectors.cases) else None
    return (
        name
        if name and _NAMED.fullmatch(name) and name.partition(".")[0] in registry.entries()
        else None
    )


def _author(subject: Core, vectors: Vectors) -> Core | None:
    """The core whose routines the file means. `None` is a user's own, which is not at hand."""
    if own := _OWN.search(vectors.source):
        # A unit's core is called CORE.OPERATOR.
        is_meant = any(
            subjects.same_name(own[1], n) for n in (subject.name, subject.name.rpartition(".")[0])
        )
        return subject if is_meant and subject.design.machines else None
    if vectors.own and not _MADE.match(vectors.source):
        return subject if subject.design.machines else None
    if _MADE.match(vectors.source) or not subject.design.machines:
        return subjects.core_for(vectors.operation.name, vectors.parameters, core_named(vectors))
    return subject


class StepChecker:
    """It looks into `subject` for values that are named after the routines of `author`."""

    def __init__(self, subject: Core, author: Core | None, operation: str) -> None:
        self.subject, self.author, self._operation = subject, author, operation

    @classmethod
    def of(cls, subject: Core, vectors: Vectors) -> StepChecker:
        """For a file with intermediate values. Raises `ValueError` if one has an unknown name."""
        if author := _author(subject, vectors):
            _require_names(author, vectors)
        return cls(subject, author, vectors.operation.name)

    def observations(self, cases: Iterable[Case], engine: str | None) -> Iterator[Values | None]:
        """For each case what the hardware holds, or `None` if its names are another core's."""
        return (self._observed(case, engine) if self._applies(case) else None for case in cases)

    def _applies(self, case: Case) -> bool:
        """Whether the names mean on this core what they mean on the one they were made for."""
        if self.author is None or not self.subject.design.machines:
            return False
        if self.author is self.subject or self._refused(case):
            return True
        meant, ours = (
            Intermediates(core, self._operation, ())(case.inputs)
            for core in (self.author, self.subject)
        )
        return all(meant.get(name) == ours.get(name) for name in case.steps)

    def _refused(self, case: Case) -> bool:
        return bool(self.subject.host_refusal(self._operation, case.inputs))

    def _observed(self, case: Case, engine: str | None) -> Values:
        """Those of the case's intermediate values that the hardware reaches, in its order."""
        if self._refused(case):
            return {}
        subject = self.subject
        inputs = stored_inputs(subject.machine, case.inputs)
        simulation = Simulation(
            subject, subject.command(self._operation), [inputs], for_evidence(engine)
        )
        simulation.responses()
        readout = Readout(simulation.replay, simulation.timeline)
        readings = [
            reading
            for call in simulation.timeline.calls
            for reading in _readings(readout, call)
            if reading[1] in case.steps
        ]
        readings.sort(key=lambda reading: reading[0])  # so that one more run serves them all
        return {name: value for cycle, name, read in readings if (value := read(cycle)) is not None}


def _require_names(author: Core, vectors: Vectors) -> None:
    routines = author.machine.routines.values()
    known = {f"{routine.name}#{name}" for routine in routines for name in step_names(routine)}
    for case in vectors.cases:
        for name in case.steps:
            if not _RUN.search(name) or _RUN.sub("#", name) not in known:
                example = min(known).replace("#.", "#1.")
                raise ValueError(
                    f"case {shortened(case.id)!r}: {author.name} has no intermediate value "
                    f"{shortened(name)!r}; its names are like {example!r}"
                )


def _readings(
    readout: Readout, call: Call
) -> Iterator[tuple[int, str, Callable[[int], int | None]]]:
    """For each value of a call: a cycle in which the core holds it, its name and its reader."""
    routine, slots, prefix = (
        call.schedule.routine,
        call.schedule.slots,
        f"{call.name}#{call.number}",
    )

    def variable(name: str, cycle: int) -> int:
        return readout.datapath.decode(readout.stored(readout.machine.variables[name], cycle))

    uses = [call.started(term) for term in slots if term.uses_digit]
    yield min(uses, default=call.start), prefix + DIGIT, readout.digit
    for name, term in routine.graph.outputs.items():
        cycle = call.ready(term) if term in slots else call.stop
        yield cycle, f"{prefix}.{name}", partial(variable, name)
