"""Koblitz curves. What needs Sage is imported when it is first asked for."""

from collections.abc import Iterable

from curvescope.hdl.base.design import Design, Parameters
from curvescope.hdl.families.k163 import CORES
from curvescope.hdl.families.k163.data import STORE
from curvescope.reference.auditing.check import Check
from curvescope.workbench.runtime import Family, Operation, StandardCurve
from curvescope.workbench.runtime.family import Audit, Laws
from curvescope.workbench.runtime.search import Method, Search

from .figures import FIGURES, MEASURED_DIGIT_SIZES
from .published import PAPER, PUBLISHED
from .rare_paths import paths

__all__ = ["FAMILY", "MEASURED_DIGIT_SIZES", "PUBLISHED"]


def _operation(name: str, parameters: Parameters | None) -> Operation:
    from .operations import OPERATIONS

    return OPERATIONS[name](parameters)


def _parameter_sets() -> dict[str, Parameters]:
    from .operations import parameter_sets

    return parameter_sets()


def _search() -> Method:
    from .search import KoblitzSearch

    return KoblitzSearch()


def _checks(values: Parameters, seconds: int) -> Iterable[Check]:
    from .auditing import checks

    return checks(values, seconds)


def _laws(design: Design, parameters: Parameters | None) -> Laws:
    from .laws import laws

    return laws(design, parameters)


FAMILY = Family(
    name="k163",
    cores=CORES,
    operation=_operation,
    store=STORE,
    laws=_laws,
    parameter_sets=_parameter_sets,
    audit=Audit(_checks),
    rare_paths=paths,
    searches={"koblitz": Search("Koblitz curves of nearly prime order", _search)},
    standard_curves={"K-163": StandardCurve("k163", aliases=("sect163k1",))},
    paper=PAPER,
    published=PUBLISHED,
    figures=lambda: FIGURES,
    position=4,
)
