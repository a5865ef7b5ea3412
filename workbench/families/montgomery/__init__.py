"""Any Montgomery curve. What needs Sage is imported when it is first asked for."""

from collections.abc import Iterable
from functools import partial

from curvescope.hdl.base.design import Design, Parameters
from curvescope.hdl.families.montgomery import CORES
from curvescope.hdl.families.montgomery.cores import INSTANCE, OPERATION
from curvescope.hdl.families.montgomery.data import STORE
from curvescope.reference.auditing.check import Check
from curvescope.workbench.results.tiled_cores import instances
from curvescope.workbench.runtime import Family, Figures, Operation, StandardCurve
from curvescope.workbench.runtime.family import Audit, Laws
from curvescope.workbench.runtime.search import Method, Option, Search

from .rare_paths import paths

__all__ = ["FAMILY"]


def _operation(name: str, parameters: Parameters | None) -> Operation:
    from .operations import ClampedMultiplication

    return ClampedMultiplication(name, parameters)


def _parameter_sets() -> dict[str, Parameters]:
    from curvescope.reference.montgomery import standard

    return {f"x{size}": standard(f"Curve{size}").parameters() for size in (448, 25519)}


def _generic(name: str) -> StandardCurve:
    return StandardCurve(OPERATION, partial(STORE.parameters, name), (name,))


def _search() -> Method:
    from .search import MontgomerySearch

    return MontgomerySearch()


def _checks(values: Parameters, seconds: int) -> Iterable[Check]:
    from .auditing import checks

    return checks(values, seconds)


def _laws(design: Design, parameters: Parameters | None) -> Laws:
    from .laws import laws

    return laws(design, parameters)


FAMILY = Family(
    name="montgomery",
    cores=CORES,
    operation=_operation,
    store=STORE,
    laws=_laws,
    parameter_sets=_parameter_sets,
    audit=Audit(_checks),
    rare_paths=paths,
    searches={
        "montgomery": Search(
            "primes 2^n - c, and the least A by RFC 7748's rule",
            _search,
            {
                "c": Option("the least c of p = 2^n - c", 1, least=1),
                "start": Option("the least A", 6, least=3),
            },
        )
    },
    standard_curves={
        "Curve448": (StandardCurve("x448"), _generic("x448")),
        "Curve25519": _generic("x25519"),
    },
    figures=lambda: Figures(tables={"instances": partial(instances, [INSTANCE], "step")}),
    position=11,
)
