"""Any curve over a binary field. What needs Sage is imported when it is first asked for."""

from collections.abc import Iterable
from functools import partial

from curvescope.hdl.base.design import Design, Parameters
from curvescope.hdl.families.binary import CORES
from curvescope.hdl.families.binary.core import OPERATION
from curvescope.hdl.families.binary.data import STORE
from curvescope.reference.auditing.check import Check
from curvescope.workbench.runtime import Family, Operation, StandardCurve
from curvescope.workbench.runtime.family import Audit, Laws
from curvescope.workbench.runtime.standard_curves import key

from .rare_paths import paths

__all__ = ["FAMILY"]

_DEGREES = (163, 233, 283, 409, 571)
#: NIST's names, and those of SEC 2. Its sect163r1 is another curve.
_NAMES = {f"K-{m}": f"sect{m}k1" for m in _DEGREES} | {
    f"B-{m}": f"sect{m}r{2 if m == 163 else 1}" for m in _DEGREES
}


def _operation(name: str, parameters: Parameters | None) -> Operation:
    from .operations import ScalarMultiplication

    return ScalarMultiplication(parameters)


def _parameter_sets() -> dict[str, Parameters]:
    from curvescope.reference.binary import derive

    return {key(name): derive(name).parameters() for name in _NAMES}


def _checks(values: Parameters, seconds: int) -> Iterable[Check]:
    from .auditing import checks

    return checks(values, seconds)


def _laws(design: Design, parameters: Parameters | None) -> Laws:
    from .laws import laws

    return laws(design, parameters)


FAMILY = Family(
    name="binary",
    cores=CORES,
    operation=_operation,
    store=STORE,
    laws=_laws,
    parameter_sets=_parameter_sets,
    audit=Audit(_checks),
    rare_paths=paths,
    standard_curves={
        name: StandardCurve(OPERATION, partial(STORE.parameters, key(name)), (alias,))
        for name, alias in _NAMES.items()
    },
    position=20,
)
