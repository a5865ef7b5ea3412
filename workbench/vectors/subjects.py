"""Which core an operation's vectors are for."""

from ...hdl import catalog
from ...hdl.design import Parameters
from ..cores import Core, core
from ..unit_operations import is_unit_operation, unit_core


def core_for(operation: str, parameters: Parameters | None, name: str | None = None) -> Core:
    """The core `name`, or the operation's default. For a unit's operation, that core's unit."""
    if is_unit_operation(operation):
        return unit_core(operation, parameters, name)
    name = name or catalog.default_core(operation)
    if operation not in (performed := catalog.entry(name).operations):
        raise ValueError(f"{name} does not perform {operation}: {', '.join(performed)}")
    return core(name, parameters)
