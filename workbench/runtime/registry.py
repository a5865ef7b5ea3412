"""The known families: those that packages declare as entry points, and those that a call adds."""

import logging
from collections.abc import Iterable
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import NamedTuple

from curvescope.hdl.base.design import Entry, Parameters

from .family import Family
from .operation import Operation
from .published import Paper, Published

GROUP = "curvescope.families"

_added: dict[str, Family] = {}


class _Installed(NamedTuple):
    families: dict[str, Family]
    broken: dict[str, str]
    built_in: set[str]


@cache
def _installed() -> _Installed:
    found = _Installed({}, {}, set())
    for point in sorted(entry_points(group=GROUP), key=_precedence):
        try:
            family = _checked(point.load(), found.families.values())
        except (Exception, SystemExit) as error:  # nobody's fault may take the other families down
            plug_in = f"{point.name} ({point.value})"
            found.broken[plug_in] = cause = f"{type(error).__name__}: {error}"
            logging.getLogger("curvescope").warning("skipped the plug-in %s: %s", plug_in, cause)
        else:
            found.families[family.name] = family
            if _is_built_in(point):
                found.built_in.add(family.name)
    return found


def _is_built_in(point: EntryPoint) -> bool:
    return point.module.startswith("curvescope.")


def _precedence(point: EntryPoint) -> tuple[bool, str]:
    """Of two that claim one name the first wins, so no plug-in can displace a released core."""
    return not _is_built_in(point), point.name


def _checked(family: object, others: Iterable[Family]) -> Family:
    if not isinstance(family, Family):
        raise TypeError(f"a Family is needed, not a {type(family).__name__}")
    for other in others:
        if taken := _claimed(family) & _claimed(other):
            raise ValueError(f"the family {other.name} already has the {min(taken)}")
    return family


def _claimed(family: Family) -> set[str]:
    kinds: dict[str, Iterable[str]] = {
        "name": [family.name],
        "core": family.cores,
        "operation": family.operations,
        "command": family.commands,
        "search": family.searches,
    }
    return {f"{kind} {name!r}" for kind, names in kinds.items() for name in names}


def register(family: Family) -> Family:
    """Make a family known in this process, as a notebook does that has no package to install.

    It replaces a family that was registered under the same name, so a cell can be run again.

    Args:
        family: The family's record.

    Returns:
        The same family.

    Raises:
        ValueError: Another family already has its name, or one of its cores, operations or
            commands.
        TypeError: It is no `Family`.

    Examples:
        >>> from curvescope.hdl.base.design import Entry, Parameters
        >>> from curvescope.workbench import core
        >>> from curvescope.workbench.runtime import Family, register
        >>> entry = Entry("A copy", ("copy",), lambda parameters: core("lecture").design)
        >>> register(Family(name="copies", cores={"twin": entry})).name  # doctest: +SKIP
        'copies'
        >>> register(Family(name="copies", cores={"fourq": entry}))
        Traceback (most recent call last):
        ValueError: the family fourq already has the core 'fourq'
    """
    others = (each for each in _added.values() if each.name != getattr(family, "name", None))
    _checked(family, [*_installed().families.values(), *others])
    _added[family.name] = family
    return family


def broken() -> dict[str, str]:
    """The plug-ins that were skipped, each with the cause."""
    return dict(_installed().broken)


def families() -> dict[str, Family]:
    known = (_installed().families | _added).values()
    return {each.name: each for each in sorted(known, key=lambda f: (f.position, f.name))}


def built_in() -> dict[str, Family]:
    """The families that come with curvescope. Its stored figures are about these alone."""
    return {name: each for name, each in families().items() if name in _installed().built_in}


def built_in_cores() -> set[str]:
    return {name for each in built_in().values() for name in each.cores}


def is_installed(operation: str) -> bool:
    """Whether another process would know the operation, as it would not a notebook's."""
    return family_of(operation).name not in _added


def family(name: str) -> Family:
    if name not in (known := families()):
        raise ValueError(f"there is no family {name!r}; there are {', '.join(known)}")
    return known[name]


def entries() -> dict[str, Entry]:
    return {name: entry for each in families().values() for name, entry in each.cores.items()}


def entry(name: str) -> Entry:
    if name not in (known := entries()):
        raise ValueError(f"there is no core {name!r}; the cores are {', '.join(known)}")
    return known[name]


def full_name(name: str) -> str:
    """The name that an alias stands for. Any other stays as it is."""
    known = entries()
    same = (n for n, core in known.items() if name in known and core.build is known[name].build)
    return max(same, key=len, default=name)


def distinct_cores() -> list[str]:
    """Each core once: no alias, and no template."""
    return [
        name for name, each in entries().items() if name == full_name(name) and not each.is_template
    ]


def operations() -> dict[str, Family]:
    """The family of each operation."""
    return {name: each for each in families().values() for name in each.operations}


def searches() -> dict[str, Family]:
    """The family of each search."""
    return {name: each for each in families().values() for name in each.searches}


def registered_operation(name: str, parameters: Parameters | None) -> Operation | None:
    """The operation that some family has under this name, if any has."""
    family = operations().get(name)
    return family.operation(name, parameters) if family and family.operation else None


def first_operation(core: str) -> str:
    """A unit's operation, CORE.OPERATOR, names both a core and what it performs."""
    return core if "." in core else entry(core).operations[0]


def family_of(operation: str) -> Family:
    if owner := operation.rpartition(".")[0]:
        return family_of(entry(owner).operations[0])
    if operation not in (known := operations()):
        names = ", ".join(known)
        raise ValueError(f"there is no operation {operation!r}; the operations are {names}")
    return known[operation]


def family_of_core(core: str) -> Family:
    return family_of(first_operation(core))


def default_core(operation: str) -> str:
    """The first core of its family that performs `operation`."""
    cores = family_of(operation).cores
    return next(name for name, core in cores.items() if operation in core.operations)


def published(core: str) -> Published | None:
    """Look up what a core's paper reports, to set beside our own measurements.

    Args:
        core: The name of a core.

    Returns:
        The paper's device, cycles, area and clock, or `None` if no paper has this core.

    Raises:
        ValueError: There is no such core.

    Examples:
        >>> from curvescope.workbench.runtime.registry import published
        >>> published("fourq").cycles > 0, published("lecture")
        (True, None)
    """
    return family_of_core(core).published.get(core)


def papers() -> dict[str, Paper]:
    """List the published designs that curvescope rebuilds. Those of plug-ins are left out.

    Returns:
        By family, the name of the `design`, the `core` that stands for it, and what `differs`.

    Examples:
        >>> from curvescope.workbench.runtime.registry import papers
        >>> papers()["fourq"].core
        'fourq'
    """
    return {name: each.paper for name, each in built_in().items() if each.paper}
