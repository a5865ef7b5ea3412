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


def family_of(operation: str) -> str:
    for family in FAMILIES:
        if any(operation in core.operations for core in family_cores(family).values()):
            return family
    known = dict.fromkeys(name for core in entries().values() for name in core.operations)
    raise ValueError(f"there is no operation {operation!r}; the operations are {', '.join(known)}")


def default_core(operation: str) -> str:
    """The first core of its family that performs `operation`."""
    cores = family_cores(family_of(operation))
    return next(name for name, core in cores.items() if operation in core.operations)
