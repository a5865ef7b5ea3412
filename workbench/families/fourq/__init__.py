"""FourQ. What needs Sage is imported when it is first asked for."""

from collections.abc import Iterable, Iterator
from functools import partial

from curvescope.hdl.base.design import Design, Parameters
from curvescope.hdl.families.fourq import CORES
from curvescope.hdl.families.fourq.data import STORE
from curvescope.reference.auditing.check import Check
from curvescope.workbench.runtime import Family, Figures, Operation
from curvescope.workbench.runtime.family import Audit, Laws
from curvescope.workbench.runtime.rare_path import Built, RarePath
from curvescope.workbench.runtime.search import Method, Option, Search

from . import claims
from .published import PAPER, PUBLISHED

__all__ = ["FAMILY", "PUBLISHED"]


def _operation(name: str, parameters: Parameters | None) -> Operation:
    from .operations import OPERATIONS

    return OPERATIONS[name](parameters)


def _parameter_sets() -> dict[str, Parameters]:
    from .operations import parameter_sets

    return parameter_sets()


def _rare_paths(core: Built, operation: str) -> Iterator[RarePath]:
    from .rare_paths import paths

    return paths(core, operation)


def _figures() -> Figures:
    from .figures import FIGURES

    return FIGURES


def _search() -> Method:
    from .search import FieldSearch

    return FieldSearch()


def _checks(values: Parameters, seconds: int) -> Iterable[Check]:
    from .auditing import checks

    return checks(values, seconds)


def _laws(design: Design, parameters: Parameters | None) -> Laws:
    from .laws import laws

    return laws(design, parameters)


FAMILY = Family(
    name="fourq",
    cores=CORES,
    operation=_operation,
    store=STORE,
    laws=_laws,
    parameter_sets=_parameter_sets,
    audit=Audit(_checks, {"FourQ": partial(STORE.parameters, "fourq")}),
    rare_paths=_rare_paths,
    claims=claims.claims,
    paper=PAPER,
    published=PUBLISHED,
    figures=_figures,
    searches={
        "fourq": Search(
            "fields for FourQ's curve, with its four-way split",
            _search,
            {
                "c": Option("the least c of p = 2^n - c", 1, least=1),
                # Up to here, `derive` finds every factor of a cofactor.
                "cofactor": Option("the largest cofactor", 1000, least=4, most=2**22),
            },
        )
    },
    position=1,
)
