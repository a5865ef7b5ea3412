"""Ed25519 and X25519. What needs Sage is imported when it is first asked for."""

from collections.abc import Iterable
from functools import partial

from curvescope.hdl.base.design import Design, Parameters
from curvescope.hdl.families.curve25519 import CORES
from curvescope.hdl.families.curve25519.data import STORE
from curvescope.reference.auditing.check import Check
from curvescope.workbench.runtime import Family, Figures, Operation, StandardCurve
from curvescope.workbench.runtime.family import Audit, Laws

from . import claims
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


def _checks(values: Parameters, seconds: int) -> Iterable[Check]:
    from .auditing import checks

    return checks(values, seconds)


def _laws(design: Design, parameters: Parameters | None) -> Laws:
    from .laws import laws

    return laws(design, parameters)


FAMILY = Family(
    name="curve25519",
    cores=CORES,
    operation=_operation,
    store=STORE,
    laws=_laws,
    parameter_sets=_parameter_sets,
    audit=Audit(_checks, {"Ed25519": partial(STORE.parameters, "25519")}),
    rare_paths=paths,
    claims=claims.claims,
    standard_curves={
        "Curve25519": StandardCurve("x25519", aliases=("X25519",)),
        "Ed25519": StandardCurve("ed25519", aliases=("edwards25519",)),
    },
    paper=PAPER,
    published=PUBLISHED,
    figures=_figures,
    position=5,
)
