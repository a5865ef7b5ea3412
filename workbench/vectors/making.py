"""Making vectors with Sage, in this process or on many."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from importlib.metadata import version
from json import dumps, loads
from random import Random
from typing import Any

from ...hdl import generated
from ...hdl.design import Parameters, parameter_set
from ...hdl.integers import integer
from ..fields import sage
from ..jobs import map_jobs
from ..main_thread import in_main_thread
from ..operation import Operation, Values, operation
from ..unit_operations import UnitOperation
from .cases import Case, Vectors
from .intermediates import Intermediates
from .layout import Layout
from .limits import MOST_RANDOM_CASES, MOST_STEPS
from .notation import Notation
from .subjects import core_for

_MOST_JOBS = 256


@dataclass(frozen=True)
class _Recipe:
    """All that a worker needs, as plain values."""

    operation: str
    #: As JSON, which can be hashed.
    parameters: str
    seed: int
    core: str | None
    routines: tuple[str, ...] | None


def make(
    name: str,
    count: int = 20,
    seed: int = 0,
    parameters: Any = None,
    *,
    constructed: bool = True,
    layout: Layout | None = None,
    intermediates: bool | str | Sequence[str] = False,
    core: str | None = None,
    workers: int | None = 1,
    scheduler: str | None = None,
) -> Vectors:
    """The operation's constructed cases and `count` random ones, with Sage's results.

    `name` is an operation, or a unit's, such as "fourq.mul". `parameters` is a derivation, or its
    `parameters()`. `intermediates` names routines of `core`, or is `True` for all of them.
    """
    count, seed = (
        integer("count", count, 0 if constructed else 1, MOST_RANDOM_CASES),
        integer("seed", seed),
    )
    plain = _plain(parameters)
    subject = operation(name, plain)
    notation = Notation(subject, plain, layout or Layout())
    routines = _routines(intermediates)
    recipe = _Recipe(name, dumps(plain and generated.to_json(plain)), seed, core, routines)
    if core or routines is not None:
        core_for(name, plain, core)

    wanted: list[tuple[str, Values | int]] = []
    for id_, inputs in subject.constructed().items() if constructed else ():
        # A unit's rare cases lie in its words, whatever field elements those stand for.
        decode = notation.plain if isinstance(subject, UnitOperation) else lambda _, value: value
        wanted.append((id_, {field: decode(field, int(value)) for field, value in inputs.items()}))
    wanted += [(f"random-{index + 1}", index) for index in range(count)]

    size = -(-len(wanted) // _MOST_JOBS) or 1
    jobs = [wanted[start : start + size] for start in range(0, len(wanted), size)]
    work = partial(in_main_thread, _cases, recipe) if scheduler else partial(_cases, recipe)
    cases: list[Case] = []
    steps = 0
    for made in map_jobs(work, jobs, workers=workers, scheduler=scheduler, description=name):
        cases += made
        steps += sum(len(case.steps) for case in made)
        if steps * len(wanted) > MOST_STEPS * len(cases):
            raise ValueError(
                f"that would pass the limit of {MOST_STEPS:,} intermediate values: "
                "name fewer routines, or ask for fewer cases"
            )
    made_by = _source(recipe, count, constructed, notation.layout)
    return Vectors(subject, cases, made_by, plain, notation.layout)


def _plain(parameters: Any) -> Parameters | None:
    if parameters is None:
        return None
    return dict(generated.from_json(generated.to_json(dict(parameter_set(parameters)))))


def _routines(intermediates: bool | str | Sequence[str]) -> tuple[str, ...] | None:
    if isinstance(intermediates, bool):
        return () if intermediates else None
    return (intermediates,) if isinstance(intermediates, str) else tuple(intermediates)


def _source(recipe: _Recipe, count: int, constructed: bool, layout: Layout) -> str:
    words = ["curvescope", "vectors", recipe.operation, "--count", count, "--seed", recipe.seed]
    words += [] if constructed else ["--random-only"]
    for choice, value in layout.choices().items():
        words += [f"--{choice.replace('_', '-')}", value]
    words += ["--core", recipe.core] if recipe.core else []
    words += [] if recipe.routines is None else ["--intermediates", *recipe.routines]
    own = "" if recipe.parameters == "null" else " with the parameters in this file"
    tools = f"curvescope {version('curvescope')} and SageMath {sage().sage.version.version}"
    return f"{shlex.join(map(str, words))}{own} (made by {tools})"


@lru_cache(maxsize=4)
def _tools(recipe: _Recipe) -> tuple[Operation, Callable[[Values], Values]]:
    parameters = generated.from_json(loads(recipe.parameters))
    subject = operation(recipe.operation, parameters)
    if recipe.routines is None:
        return subject, lambda inputs: {}
    core = core_for(recipe.operation, parameters, recipe.core)
    return subject, Intermediates(core, recipe.operation, recipe.routines)


def _cases(recipe: _Recipe, wanted: list[tuple[str, Values | int]]) -> list[Case]:
    subject, intermediates = _tools(replace(recipe, seed=0))
    cases = []
    for id_, given in wanted:
        # Each case has a generator of its own, so it depends on no other, nor on who makes it.
        drawn = (
            given if isinstance(given, dict) else subject.random(Random(f"{recipe.seed}/{given}"))
        )
        inputs = {field: int(drawn[field]) for field in subject.limits}
        if reason := subject.refusal(inputs):
            cases.append(Case(id_, inputs, reject=reason))
        else:
            outputs = {n: v if v is True else int(v) for n, v in subject.oracle(inputs).items()}
            cases.append(Case(id_, inputs, outputs, steps=intermediates(inputs)))
    return cases
