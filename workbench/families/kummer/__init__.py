"""Genus-2 Kummer surfaces. What needs Sage is imported when it is first asked for."""

from collections.abc import Iterable
from functools import partial

from curvescope.hdl.base.design import Design, Parameters
from curvescope.hdl.families.kummer import CORES
from curvescope.hdl.families.kummer.data import STORE
from curvescope.hdl.families.kummer.parameters import STANDARD
from curvescope.reference.auditing.check import Check
from curvescope.workbench.runtime import Family, Figures, Operation
from curvescope.workbench.runtime.family import Audit, Laws
from curvescope.workbench.runtime.search import Method, Option, Search

from . import claims, explore_command
from .published import PAPER, PUBLISHED
from .rare_paths import paths

__all__ = ["FAMILY", "PUBLISHED"]


def _operation(name: str, parameters: Parameters | None) -> Operation:
    from .operations import OPERATIONS

    return OPERATIONS[name](parameters)


def _parameter_sets() -> dict[str, Parameters]:
    from .operations import parameter_sets

    return parameter_sets()


def _figures() -> Figures:
    from .figures import FIGURES

    return FIGURES


def _method() -> Method:
    from .search import SurfaceSearch

    return SurfaceSearch()


_SEARCH = Search(
    "Genus-2 surfaces with small theta constants, and a large prime in both groups",
    _method,
    {"cofactor": Option("the largest cofactor of either group", default=16, least=16, most=1024)},
)


def _checks(values: Parameters, seconds: int) -> Iterable[Check]:
    from .auditing import checks

    return checks(values, seconds)


def _laws(design: Design, parameters: Parameters | None) -> Laws:
    from .laws import laws

    return laws(design, parameters)


FAMILY = Family(
    name="kummer",
    cores=CORES,
    operation=_operation,
    store=STORE,
    laws=_laws,
    parameter_sets=_parameter_sets,
    audit=Audit(_checks, {"Gaudry-Schost": partial(STORE.parameters, STANDARD)}),
    rare_paths=paths,
    claims=claims.claims,
    searches={"kummer": _SEARCH},
    commands={"explore": explore_command},
    paper=PAPER,
    published=PUBLISHED,
    figures=_figures,
    position=2,
)
