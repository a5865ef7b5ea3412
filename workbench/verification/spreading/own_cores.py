"""A core that is written in Amaranth, on workers.

For its pins they get the Verilog. For Amaranth's simulator, and for a look inside, they must build
the core again.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from uuid import UUID, uuid4

from amaranth import Signal

from curvescope.hdl.base.pins import Netlist
from curvescope.workbench.runtime.core import Core
from curvescope.workbench.runtime.cores import given
from curvescope.workbench.runtime.operation import Values
from curvescope.workbench.runtime.subjects import core_for
from curvescope.workbench.simulation.bench import Bench, Response
from curvescope.workbench.simulation.engine import Engine, open_engine
from curvescope.workbench.simulation.verilator_engine import VerilatorEngine
from curvescope.workbench.support.cache import digest
from curvescope.workbench.vectors import Case, Vectors

from ..step_checking import StepChecker
from ..word_running import Responder, responses
from .parameters import from_text, to_text
from .team import NotSpread, Team


@dataclass(frozen=True)
class _Blueprint:
    """How another process may get a core. Only its Verilog shows whether that is the same one."""

    name: str
    operation: str
    parameters: str
    #: Where a user's core was loaded from.
    origin: str | None
    verilog_digest: str
    #: A cluster's workers outlive an edit of the user's file, so they must load it again.
    run: UUID | None

    @classmethod
    def of(cls, subject: Core, vectors: Vectors) -> _Blueprint:
        origin = subject.origin and subject.origin.absolute
        return cls(
            subject.name,
            vectors.operation.name,
            to_text(subject.parameters or vectors.parameters),
            origin,
            digest(subject.netlist.verilog),
            uuid4() if origin else None,
        )


@lru_cache(maxsize=4)
def _built(plan: _Blueprint) -> Core:
    lack = (
        f"for intermediate values or Amaranth's simulator, workers must build {plan.name} again, "
        "from its name alone or from FILE.py:NAME"
    )
    parameters = from_text(plan.parameters)
    try:
        built = core_for(
            plan.operation, parameters, given(plan.origin) if plan.origin else plan.name
        )
    except (OSError, ValueError) as error:
        raise NotSpread(f"{lack} ({error})" if plan.origin else lack) from None
    if digest(built.netlist.verilog) != plan.verilog_digest:
        raise NotSpread(f"{lack}, and that gives other hardware")
    return built


def responder(team: Team, subject: Core, vectors: Vectors, bench: Bench) -> Responder:
    """The responses that `bench` would give. It has had the model compiled already."""
    engine: Callable[[], Engine]
    if bench.engine.name == "verilator":
        engine = partial(VerilatorEngine, _Outside(subject.netlist), inner=False)
    else:
        engine = partial(_rebuilt_engine, _Blueprint.of(subject, vectors), bench.engine.name)
    server = partial(_respond, engine, bench.patience)
    return partial(team.replies, server, total=team.runs, reach=1)


class _Outside(Netlist):
    """What Verilator's model of the pins needs of a netlist. Unlike the whole, it pickles."""

    def __init__(self, whole: Netlist) -> None:
        self.module, self.verilog = whole.module, whole.verilog
        self.roms, self.input_paths = whole.roms, whole.input_paths
        self.verilog_paths = {
            path: inside
            for path, inside in whole.verilog_paths.items()
            if "." not in inside or path in whole.memories
        }
        self.signals = {
            path: Signal(whole.width(path)) for path in self.verilog_paths if path in whole.signals
        }
        # Only their names count: they are part of the key under which the model is cached.
        self.memories = dict.fromkeys(whole.memories)


def _rebuilt_engine(plan: _Blueprint, name: str) -> Engine:
    return open_engine(_built(plan).netlist, name)


def _respond(
    engine: Callable[[], Engine], patience: int, requests: list[Sequence[int]]
) -> Generator[Response, None, None]:
    bench = Bench(engine())
    bench.patience = patience
    yield from responses(bench, requests)


def observations(
    team: Team, checker: StepChecker, vectors: Vectors, cases: list[Case], engine: str
) -> Iterator[Values | None]:
    """`checker.observations`. Each case has a simulation of its own, so none is repeated."""
    subject = _Blueprint.of(checker.subject, vectors)
    author = None
    if checker.author:
        author = (
            subject if checker.author is checker.subject else _Blueprint.of(checker.author, vectors)
        )
    plain = (Case(case.id, case.inputs, steps=dict.fromkeys(case.steps, 0)) for case in cases)
    return team.replies(partial(_observe, subject, author, engine), plain, len(cases), reach=0)


def _observe(
    subject: _Blueprint, author: _Blueprint | None, engine: str, cases: list[Case]
) -> Generator[Values | None, None, None]:
    checker = StepChecker(_built(subject), _built(author) if author else None, subject.operation)
    yield from checker.observations(cases, engine)
