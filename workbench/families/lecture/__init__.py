"""The first lectures' curves. What needs Sage is imported when it is first asked for."""

from collections.abc import Iterable

from curvescope.hdl.base.design import Design, Parameters
from curvescope.hdl.families.lecture import CORES
from curvescope.hdl.families.lecture.data import STORE
from curvescope.reference.auditing.check import Check
from curvescope.workbench.results import comparisons
from curvescope.workbench.runtime import Family, Figures, Operation
from curvescope.workbench.runtime.family import Audit, Laws

from . import claims
from .rare_paths import paths

__all__ = ["FAMILY"]


def _operation(name: str, parameters: Parameters | None) -> Operation:
    from .operations import OPERATIONS

    return OPERATIONS[name](parameters)


def _parameter_sets() -> dict[str, Parameters]:
    from .operations import parameter_sets

    return parameter_sets()


def _checks(values: Parameters, seconds: int) -> Iterable[Check]:
    from .auditing import checks

    return checks(values, seconds)


def _laws(design: Design, parameters: Parameters | None) -> Laws:
    from .laws import laws

    return laws(design, parameters)


FAMILY = Family(
    name="lecture",
    cores=CORES,
    operation=_operation,
    store=STORE,
    laws=_laws,
    parameter_sets=_parameter_sets,
    audit=Audit(_checks),
    rare_paths=paths,
    claims=claims.claims,
    figures=lambda: Figures(comparisons.measured_designs()),
    position=0,
)
