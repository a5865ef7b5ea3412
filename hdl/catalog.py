"""The named cores.

A family is the package `hdl/NAME`, which defines `CORES`, and `workbench/families/NAME.py`, which
defines `OPERATIONS`.
"""

import importlib
from functools import cache

from .design import Entry

FAMILIES = [
    "lecture",
    "fourq",
    "kummer",
    "tate",
    "k163",
    "curve25519",
]


@cache
def family_cores(family: str) -> dict[str, Entry]:
    return dict(importlib.import_module(f".{family}", __package__).CORES)


def entries() -> dict[str, Entry]:
    return {name: entry for family in FAMILIES for name, entry in family_cores(family).items()}


def entry(name: str) -> Entry:
    if name not in (known := entries()):
        raise ValueError(f"there is no core {name!r}; the cores are {', '.join(known)}")
    return known[name]


def full_name(name: str) -> str:
    """The name that an alias stands for. Any other stays as it is."""
    known = entries()
    same = (n for n, core in known.items() if name in known and core.build is known[name].build)
    return max(same, key=len, default=name)


def operations() -> dict[str, str]:
    """The family of each operation."""
    return {
        name: family
        for family in FAMILIES
        for core in family_cores(family).values()
        for name in core.operations
    }


def first_operation(core: str) -> str:
    """A unit's operation, such as "fourq.mul", names both a core and what it performs."""
    return core if "." in core else entry(core).operations[0]


def family_of(operation: str) -> str:
    if owner := operation.rpartition(".")[0]:
        return family_of(entry(owner).operations[0])
    if operation not in (known := operations()):
        names = ", ".join(known)
        raise ValueError(f"there is no operation {operation!r}; the operations are {names}")
    return known[operation]


def default_core(operation: str) -> str:
    """The first core of its family that performs `operation`."""
    cores = family_cores(family_of(operation))
    return next(name for name, core in cores.items() if operation in core.operations)
