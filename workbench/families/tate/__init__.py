"""The Tate pairing on Edwards curves. What needs Sage is imported when it is first asked for."""

from collections.abc import Iterable
from functools import partial

from curvescope.hdl.base.design import Design, Parameters
from curvescope.hdl.families.tate import CORES
from curvescope.hdl.families.tate.data import STORE
from curvescope.hdl.families.tate.parameters import NAMED
from curvescope.reference.auditing.check import Check
from curvescope.workbench.runtime import Family, Figures, Operation
from curvescope.workbench.runtime.family import Audit, Laws

from . import audit_command, claims
from .published import PAPER, PUBLISHED, RECORDS
from .rare_paths import paths
from .search_options import SEARCH

__all__ = ["FAMILY", "PUBLISHED", "RECORDS"]


def _operation(name: str, parameters: Parameters | None) -> Operation:
    from .operations import OPERATIONS

    return OPERATIONS[name](parameters)


def _parameter_sets() -> dict[str, Parameters]:
    from .operations import parameter_sets

    return parameter_sets()


def _figures() -> Figures:
    from .figures import FIGURES

    return FIGURES


def _checks(values: Parameters, seconds: int) -> Iterable[Check]:
    from .auditing import checks

    return checks(values, seconds)


def _laws(design: Design, parameters: Parameters | None) -> Laws:
    from .laws import laws

    return laws(design, parameters)


FAMILY = Family(
    name="tate",
    cores=CORES,
    operation=_operation,
    store=STORE,
    laws=_laws,
    parameter_sets=_parameter_sets,
    audit=Audit(
        _checks, {name: partial(STORE.parameters, name) for name in NAMED}, audit_command.main
    ),
    rare_paths=paths,
    claims=claims.claims,
    searches={"tate": SEARCH},
    paper=PAPER,
    published=PUBLISHED,
    figures=_figures,
    position=3,
)
