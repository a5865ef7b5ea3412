"""BN and BLS12 curves. What needs Sage is imported when it is first asked for."""

from collections.abc import Iterable
from functools import partial

from curvescope.hdl.base.design import Parameters
from curvescope.hdl.families.ate import CORES
from curvescope.hdl.families.ate.data import STORES
from curvescope.reference.ate import FAMILIES, derive
from curvescope.reference.auditing.check import Check
from curvescope.workbench.runtime import Family, Operation
from curvescope.workbench.runtime.family import Audit
from curvescope.workbench.runtime.search import Method, Option, Search

from .rare_paths import paths

__all__ = ["BLS12", "BN"]

#: The seed of each named core. The second toy has u^2 = -5 and the other kind of twist.
_SEEDS = {
    "bn": {"bn254": 0x44E992B44A6909F1, "bn-toy": -7},
    "bls12": {"bls12-381": -0xD201000000010000, "bls12-toy": -38},
}


def _operation(family: str, name: str, parameters: Parameters | None) -> Operation:
    from .operations import operation

    return operation(family, name, parameters)


def _parameter_sets(family: str) -> dict[str, Parameters]:
    return {name: _parameters(family, z) for name, z in _SEEDS[family].items()}


def _method(name: str) -> Method:
    from .search import Bls12Search, BnSearch

    return BnSearch() if name == "bn" else Bls12Search()


def _checks(name: str, values: Parameters, seconds: int) -> Iterable[Check]:
    from .auditing import checks

    return checks(name, values, seconds)


def _parameters(name: str, z: int) -> Parameters:
    return derive(name, z).parameters()


def _family(name: str) -> Family:
    weight = Option("the most signed powers of two in z; by default up to 6", least=1, most=32)
    summary = f"{name.upper()} curves from seeds z of low weight, with the tower and the twist"
    search = Search(summary, partial(_method, name), {"weight": weight})
    named = {title: partial(_parameters, name, z) for z, title in FAMILIES[name].published.items()}
    audit = Audit(partial(_checks, name), named)
    return Family(
        name=name,
        cores=CORES[name],
        operation=partial(_operation, name),
        store=STORES[name],
        parameter_sets=partial(_parameter_sets, name),
        rare_paths=paths,
        searches={name: search},
        audit=audit,
        position=20 + (name != "bn"),
    )


BN, BLS12 = _family("bn"), _family("bls12")
