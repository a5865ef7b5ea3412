"""One file on one piece of hardware: our simulated core, or a link in its place."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from curvescope.hdl.base.design import WORD_BITS, Command
from curvescope.hdl.base.integers import integer
from curvescope.workbench.runtime.core import Core
from curvescope.workbench.runtime.operation import Values
from curvescope.workbench.simulation.bench import Bench
from curvescope.workbench.simulation.engine import open_engine
from curvescope.workbench.support.errors import CoreFailure
from curvescope.workbench.support.progress import progress
from curvescope.workbench.support.tables import shortened
from curvescope.workbench.vectors import Case, Layout, Vectors
from curvescope.workbench.vectors.case import Record

from .field_running import FieldRun
from .links import CaseFailure, FieldLink, Link
from .spreading import own_cores, users_rtl
from .spreading.screening import known_valid
from .spreading.team import Team
from .step_checking import StepChecker
from .word_running import WordRun, responses
from .written_command import WrittenCommand


def named(case: Case) -> str:
    return f"case {shortened(case.id)!r}"


class Runner:
    """With a `team`, its workers simulate. All else is done here, in the file's order."""

    def __init__(
        self,
        subject: Core,
        vectors: Vectors,
        engine: str | None,
        link: Link | FieldLink | None,
        team: Team | None,
        patience: int | None = None,
    ) -> None:
        self._subject, self._vectors, self._team, self._layout = subject, vectors, team, Layout()
        #: The name of the simulator, if it is our own core that runs.
        self._engine: str | None = None
        self._pins: WordRun | FieldRun
        command = subject.command(vectors.operation.name)
        valid = known_valid(team, subject, vectors)
        if link is None:
            bench = Bench(open_engine(subject.netlist, engine, inner=False))
            if patience is not None:
                bench.patience = integer("patience", patience, 1)
            self.name, self._engine = subject.name, bench.engine.name
            self._source = f"core {subject.name}, simulated with {self._engine}"
            respond = (
                own_cores.responder(team, subject, vectors, bench)
                if team
                else partial(responses, bench)
            )
            self._pins = WordRun(respond, subject, command, vectors.cases, valid)
            return
        self.name, self._source = link.name, f"results from {link.name}"
        if isinstance(link, FieldLink):
            self._pins = FieldRun(
                users_rtl.shared(team, link) if team else link, subject, vectors, valid
            )
            self._layout = vectors.notation.layout
            return
        if not getattr(link, "runs_the_core", False):
            command = self._as_written(command, getattr(link, "word_bits", WORD_BITS))
        respond = users_rtl.responder(team, link) if team else partial(responses, link)
        self._pins = WordRun(respond, subject, command, vectors.cases, valid)

    def _as_written(self, command: Command, word_bits: int) -> Command:
        notation = self._vectors.notation
        if word_bits not in (WORD_BITS, notation.layout.limb_bits):
            raise ValueError(
                f"{self.name} does not have our pins: s_axis_tdata is a {word_bits}-bit input, "
                f"not a {WORD_BITS}-bit input, and the file has no limbs of {word_bits} bits"
            )
        written = WrittenCommand(**vars(command), notation=notation, word_bits=word_bits)
        if written.is_unusual:
            self._layout = notation.layout
        return written

    def cases(self) -> Iterator[Case]:
        with progress(f"running {self.name}", len(self._vectors.cases), "cases") as bar:
            for case in self._vectors.cases:
                yield case
                bar.update()

    def run(self, given: Case) -> Case:
        """For a published record it gives one too, with each of its runs and the host's answer."""
        try:
            first, *also = results = [self._pins.run(each) for each in given.runs]
        except CoreFailure as error:
            raise CaseFailure(f"{named(given)}: {error}", given.id) from None
        if not (isinstance(given, Record) and given.conclude):
            return first
        answer = given.conclude(*(each.outputs for each in results))
        return Record(**vars(first), also=tuple(also), answer=answer)

    def observations(self) -> Iterator[Values | None] | None:
        """What the core holds for each case with intermediate values, if it can be looked into."""
        cases = [case for case in self._vectors.cases if case.steps]
        if not (cases and self._engine):
            return None
        checker = StepChecker.of(self._subject, self._vectors)
        if self._team:
            return own_cores.observations(self._team, checker, self._vectors, cases, self._engine)
        return checker.observations(cases, self._engine)

    def results(self, cases: list[Case]) -> Vectors:
        return replace(self._vectors, cases=cases, source=self._source, layout=self._layout)
