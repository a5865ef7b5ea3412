"""Any short Weierstrass curve. What needs Sage is imported when it is first asked for."""

from collections.abc import Iterable
from functools import partial

from curvescope.hdl.base.design import Design, Parameters
from curvescope.hdl.families.prime import CORES
from curvescope.hdl.families.prime.cores import INSTANCES, OPERATION
from curvescope.hdl.families.prime.data import STORE
from curvescope.reference.auditing.check import Check
from curvescope.workbench.results.tiled_cores import instances
from curvescope.workbench.runtime import Family, Figures, Operation, StandardCurve
from curvescope.workbench.runtime.family import Audit, Laws
from curvescope.workbench.runtime.search import Method, Option, Search

from . import claims
from .rare_paths import paths

__all__ = ["FAMILY"]

#: For each standard curve, the name of its parameter set and of any core, and then its aliases.
_STANDARDS = {
    "P-192": ("p192", "secp192r1", "prime192v1"),
    "P-224": ("p224", "secp224r1"),
    "P-256": ("p256", "secp256r1", "prime256v1"),
    "P-384": ("p384", "secp384r1"),
    "P-521": ("p521", "secp521r1"),
    "secp256k1": ("secp256k1",),
    "brainpoolP256r1": ("brainpool256",),
}


def _operation(name: str, parameters: Parameters | None) -> Operation:
    from .operations import ScalarMultiplication

    return ScalarMultiplication(name, parameters)


def _parameter_sets() -> dict[str, Parameters]:
    from curvescope.reference.prime import standard

    return {own: standard(name).parameters() for name, (own, *_) in _STANDARDS.items()}


def _ways(own: str, *aliases: str) -> tuple[StandardCurve, ...]:
    generic = StandardCurve(OPERATION, partial(STORE.parameters, own), (own, *aliases))
    return (StandardCurve(own), generic) if own in CORES else (generic,)


def _search() -> Method:
    from .search import PrimeOrderSearch

    return PrimeOrderSearch()


def _checks(values: Parameters, seconds: int) -> Iterable[Check]:
    from .auditing import checks

    return checks(values, seconds)


def _laws(design: Design, parameters: Parameters | None) -> Laws:
    from .laws import laws

    return laws(design, parameters)


FAMILY = Family(
    name="prime",
    cores=CORES,
    operation=_operation,
    store=STORE,
    laws=_laws,
    parameter_sets=_parameter_sets,
    audit=Audit(_checks),
    rare_paths=paths,
    claims=claims.claims,
    searches={
        "prime": Search(
            "short Weierstrass curves of prime order",
            _search,
            {
                "form": Option("a = -3 with b from the seed, or a = 0", "random", ("random", "j0")),
                "c": Option("the least c of p = 2^n - c", 1, least=1),
            },
        )
    },
    standard_curves={name: _ways(*names) for name, names in _STANDARDS.items()},
    figures=lambda: Figures(tables={"instances": partial(instances, INSTANCES, "step")}),
    position=10,
)
