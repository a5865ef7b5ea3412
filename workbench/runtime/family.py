"""The one record through which the workbench knows a family, ours or anyone's."""

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from curvescope.hdl.base.design import Design, Entry, Parameters
from curvescope.hdl.base.generated import Store
from curvescope.hdl.base.pins import Netlist
from curvescope.reference.auditing.check import Check
from curvescope.workbench.support.tables import Table

from .operation import Operation
from .published import Paper, Published
from .rare_path import Built, RarePath
from .search.method import Search

#: For each statement about a core's routines, the function that writes it on a blackboard.
Laws = Mapping[str, Callable[..., None]]
#: Files give names in any letter case, a dot marks a unit, and a colon a user's file.
_NAME = re.compile(r"[a-z0-9][a-z0-9_-]*")


class Subcommand(Protocol):
    """A module that is one command. The first line of its docstring is the command's summary."""

    def configure(self, parser: ArgumentParser) -> None: ...

    def main(self, options: Namespace) -> int | None:
        """Run it, and give the exit status."""


class Provable(Protocol):
    """A claim about gateware, such as `evidence.unit_claim` makes."""

    @property
    def statement(self) -> str: ...

    def prove(self) -> object:
        """A result that is true if the claim holds."""


@dataclass(frozen=True)
class Figures:
    """What is measured of a family, beyond its cores' rows in the scoreboard.

    Args:
        designs: Functions that give the netlists of units and variants, by the names under which
            `curvescope measure` synthesizes them.
        cycles: Functions that each measure a cycle count. `curvescope bench --save` stores those
            of the families that come with curvescope.
        tables: Functions that make the tables which a page's figure marks can name.

    Examples:
        >>> from curvescope.workbench.runtime import Figures
        >>> Figures(cycles={"one round": lambda: 12}).cycles["one round"]()
        12
    """

    designs: Mapping[str, Callable[[], Netlist]] = field(default_factory=dict)
    cycles: Mapping[str, Callable[[], int]] = field(default_factory=dict)
    tables: Mapping[str, Callable[[], Table]] = field(default_factory=dict)


@dataclass(frozen=True)
class StandardCurve:
    """How a family multiplies on a curve that published files name.

    Args:
        operation: The operation's name. Its `group` gives the standard's generator.
        parameters: Gives the parameter set, where that is not the operation's standard one.
        aliases: The curve's other names. Letter case and punctuation never matter.

    Examples:
        >>> from curvescope.workbench.runtime import StandardCurve
        >>> StandardCurve("mine", lambda: {"p": 101}, aliases=("toy101r1",)).parameters()
        {'p': 101}
    """

    operation: str
    parameters: Callable[[], Parameters] | None = None
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True)
class Audit:
    """How a family's parameter sets are audited.

    Args:
        checks: Takes a set and the seconds for each hard step, and gives a `Check` for each line.
        named: Gives the sets that are known by a name, beyond those in `standard_curves`.
        of_pair: Serves `curvescope audit P R`, and gives the exit status. Only a family that comes
            with curvescope is asked.

    Examples:
        >>> from curvescope.workbench.runtime import Audit, Check
        >>> def checks(values, seconds):
        ...     yield Check("odd", "p is odd", values["p"] % 2 == 1, "", "The core halves.")
        >>> [line.verdict for line in Audit(checks).checks({"p": 13}, 5)]
        ['holds']
    """

    checks: Callable[[Parameters, int], Iterable[Check]]
    named: Mapping[str, Callable[[], Parameters]] = field(default_factory=dict)
    of_pair: Callable[[Namespace], int] | None = None


@dataclass(frozen=True, kw_only=True)
class Family:
    """Cores that share their mathematics: all that the workbench knows of a family.

    A package announces one with an entry point in the group `curvescope.families`, and a notebook
    with `register`. Making the record must not import Sage, so that listing and exporting cores
    need none. That is why the members that may need it are functions.

    Args:
        name: The family's name. All names are of lower-case letters, digits, - and _.
        cores: An `Entry` for each core, by name. The first that performs an operation is that
            operation's default.
        operation: Makes an `Operation` from its name and a parameter set, or `None` for the
            standard one. Without it the cores have no oracle.
        store: Where the parameter sets, solved schedules and synthesis reports are kept.
        parameter_sets: Derives the sets that `curvescope generate` writes to the store.
        rare_paths: Gives the paths in a core that an operation's constructed cases are meant to
            reach. By default they are those of its units.
        claims: Gives the claims that `evidence.claims` lists for it, by name.
        laws: Gives what the routines of a design claim, for `curvescope prove`. It takes the
            design and its parameter set, or `None` for the standard one.
        standard_curves: For each curve that published files name, a `StandardCurve`, or just the
            name of the operation that multiplies on it. Of a tuple, the first is preferred.
        searches: Its searches for parameter sets, by the names that `--family` takes.
        audit: The conditions that `curvescope audit` checks of its parameter sets.
        commands: The modules that it adds to the command line, by name.
        paper: The published design that it rebuilds.
        published: That paper's figures, by core.
        figures: Gives its `Figures`.
        position: Families are listed by this, and then by name.

    Raises:
        ValueError: A name is unusable, or a core lists no operations.
        TypeError: A core is no `Entry`.

    Examples:
        >>> from curvescope.hdl.base.design import Entry
        >>> from curvescope.workbench import core
        >>> from curvescope.workbench.runtime import Family
        >>> entry = Entry("A copy", ("copy",), lambda parameters: core("lecture").design)
        >>> Family(name="copies", cores={"twin": entry}).operations
        ['copy']
    """

    name: str
    cores: Mapping[str, Entry]
    operation: Callable[[str, Parameters | None], Operation] | None = None
    store: Store | None = None
    parameter_sets: Callable[[], Mapping[str, Parameters]] = dict
    rare_paths: Callable[[Built, str], Iterable[RarePath]] | None = None
    claims: Callable[[], Mapping[str, Provable]] = dict
    standard_curves: Mapping[str, str | StandardCurve | tuple[StandardCurve, ...]] = field(
        default_factory=dict
    )
    searches: Mapping[str, Search] = field(default_factory=dict)
    audit: Audit | None = None
    commands: Mapping[str, Subcommand] = field(default_factory=dict)
    paper: Paper | None = None
    published: Mapping[str, Published] = field(default_factory=dict)
    figures: Callable[[], Figures] = Figures
    position: int = 100
    laws: Callable[[Design, Parameters | None], Laws] | None = None

    def __post_init__(self) -> None:
        for name, entry in self.cores.items():
            if not isinstance(entry, Entry):
                raise TypeError(f"the core {name!r} must be an Entry(summary, operations, build)")
            if isinstance(entry.operations, str) or not entry.operations:
                raise ValueError(f"the core {name!r} must give a tuple of its operations' names")
        for name in (self.name, *self.cores, *self.operations, *self.searches):
            if not _NAME.fullmatch(name):
                raise ValueError(f"{name!r} must be of lower-case letters, digits, - and _")

    @property
    def operations(self) -> list[str]:
        """The names of its cores' operations."""
        names = (name for entry in self.cores.values() for name in entry.operations)
        return list(dict.fromkeys(names))
