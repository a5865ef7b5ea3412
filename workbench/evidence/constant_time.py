"""Can a secret change what a core does when? Asked of the microcode, and of simulated runs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import assert_never

import numpy as np

from curvescope.hdl.base.integers import integer
from curvescope.hdl.microcode import (
    AwaitDigit,
    CommandIs,
    DigitIn,
    If,
    Machine,
    NextDigit,
    Nonzero,
    Phase,
    Repeat,
    Routine,
    Stop,
)
from curvescope.hdl.microcode.language.graph import Term
from curvescope.hdl.microcode.language.program import Condition, Statement
from curvescope.workbench.runtime.cores import CoreLike
from curvescope.workbench.runtime.cores import core as find_core
from curvescope.workbench.simulation import Simulation
from curvescope.workbench.simulation.engine import for_evidence
from curvescope.workbench.support.tables import Table, Tabular

_HANDSHAKES = ["s_axis_tready", "m_axis_tvalid"]


@dataclass(frozen=True, repr=False)
class Timing(Tabular):
    """True when no secret reaches the control flow. Secret addresses are reported apart."""

    core: str
    secrets: tuple[str, ...]
    #: From the microcode, for all inputs.
    branches: list[str]
    lookups: list[str]
    #: From the runs: the first difference between two keys, if there is one.
    control_difference: str | None
    address_difference: str | None
    #: From the microcode: where a secret chooses among values that are all read.
    selections: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return not self.branches and not self.control_difference

    def table(self) -> Table:
        rows = [
            ("branches on a secret", "; ".join(self.branches) or "none"),
            ("control across keys", self.control_difference or "the same"),
            ("addresses from a secret", "; ".join(self.lookups) or "none"),
            ("addresses across keys", self.address_difference or "the same"),
        ]
        if self.selections:
            rows.append(("selections that read every entry", "; ".join(self.selections)))
        verdict = "constant time" if self else "NOT constant time"
        return Table([self.core, f"{verdict} in {', '.join(self.secrets)}"], rows)


def constant_time(
    core: CoreLike,
    operation: str | None = None,
    secrets: Sequence[str] | None = None,
    keys: int = 4,
) -> Timing:
    """Check that no secret changes what a core does when.

    There are two checks. The first follows the secrets through the microcode, and holds for all
    inputs. The second compares simulated runs: it sees the whole core, but only for the keys that
    it tries.

    Args:
        core: A core, a design, a core's name, or "FILE.py:NAME".
        operation: Which of the core's operations; by default the first.
        secrets: The secret inputs. By default it is k, or without a k every input.
        keys: How many random keys to run, from 2 to 1000. The least and the largest k run too,
            unless the host refuses them.

    Returns:
        A report that is true if no secret reaches the control flow. It lists addresses that depend
        on a secret apart.

    Raises:
        ValueError: If a secret is no input of the operation, or `keys` is out of range.

    Examples:
        >>> from curvescope.workbench.evidence import constant_time
        >>> timing = constant_time("lecture", keys=2)
        >>> bool(timing), timing.branches[0]
        (False, "on the scalar's digit")
    """
    core = find_core(core)
    command, meaning = core.command(operation), core.operation(operation)
    hidden = tuple(secrets or (["k"] if "k" in command.inputs else command.inputs))
    if unknown := set(hidden) - command.inputs.keys():
        raise ValueError(f"{command.operation} has no input {', '.join(sorted(unknown))}")
    public = {name for each in core.design.commands for name in each.inputs} - set(hidden)
    flows = [_Flow(machine, public) for machine in core.design.distinct_machines.values()]

    random = Random(0)
    drawn = [meaning.random(random) for _ in range(integer("keys", keys, 2, 1000))]
    requests = [drawn[0] | {name: each[name] for name in hidden} for each in drawn]
    if "k" in hidden:
        edges = [drawn[0] | {"k": k} for k in (0, meaning.limits["k"] - 1)]
        requests += [inputs for inputs in edges if not core.host_refusal(operation, inputs)]
    runs = [Simulation(core, command, [inputs], for_evidence(None)) for inputs in requests]
    timelines = runs[0].timelines
    control = [*_HANDSHAKES, *(signal for timeline in timelines for signal in timeline.signals)]
    addresses = [
        f"{timeline.prefix}{port}_address"
        for timeline in timelines
        for port in timeline.machine.datapath.port_names
    ]
    return Timing(
        core.name,
        hidden,
        [branch for flow in flows for branch in flow.branches],
        [lookup for flow in flows for lookup in flow.lookups],
        _first_difference(runs, control),
        _first_difference(runs, addresses),
        [selection for flow in flows for selection in flow.selections],
    )


def _first_difference(runs: list[Simulation], signals: list[str]) -> str | None:
    first, found = runs[0].trace(signals), []
    for run in runs[1:]:
        other = run.trace(signals)
        shared = min(len(first), len(other))
        for signal in signals:
            cycles = np.flatnonzero(first[signal][:shared] != other[signal][:shared])
            found += [(int(cycle), signal) for cycle in cycles[:1]]
    return "{1} differs in cycle {0:,}".format(*min(found)) if found else None


class _Flow:
    """Which variables may hold something of a secret, statement by statement."""

    def __init__(self, machine: Machine, public: set[str]) -> None:
        self.branches: dict[str, None] = {}
        self.lookups: dict[str, None] = {}
        self.selections: dict[str, None] = {}
        self._secret_digit = "k" not in public
        # Whatever the request does not set may be left over from the last key.
        places = machine.places, machine.written_places
        given = {each.get(name, name) for each in places for name in public}
        self._follow(machine.program, machine.variables.keys() - machine.constants.keys() - given)

    def _follow(self, statements: Iterable[Statement], secret: set[str]) -> set[str]:
        for statement in statements:
            match statement:
                case Routine():
                    secret = self._routine(statement, secret)
                case Phase():
                    secret = self._follow(statement.body, secret)
                case Repeat():
                    while not (later := self._follow(statement.body, secret)) <= secret:
                        secret = secret | later
                case If():
                    self._branch(statement.condition, secret)
                    taken = self._follow(statement.body, secret)
                    secret = taken | self._follow(statement.otherwise, secret)
                case Stop():
                    pass  # its status may follow a secret, but is sent in the same cycle
                case AwaitDigit() | NextDigit():
                    pass  # they read no variable, and a recoder's latency is fixed
                case _:
                    assert_never(statement)
        return secret

    def _branch(self, condition: Condition, secret: set[str]) -> None:
        match condition:
            case CommandIs():
                pass  # the command is public
            case DigitIn():
                if self._secret_digit:
                    self.branches["on the scalar's digit"] = None
            case Nonzero():
                if secret & set(condition.variables):
                    self.branches[f"on whether {', '.join(condition.variables)} is zero"] = None
            case _:
                assert_never(condition)

    def _routine(self, routine: Routine, secret: set[str]) -> set[str]:
        graph = routine.graph
        tainted: set[Term] = {leaf for leaf in graph.leaves() if secret & set(leaf.variables)}
        for term in graph.operations:
            if (term.uses_digit and self._secret_digit) or tainted.intersection(term.operands):
                tainted.add(term)
        if self._secret_digit and any(len(leaf.variables) > 1 for leaf in graph.leaves()):
            self.lookups[f"a look-up by digit in {routine.name!r}"] = None
        if self._secret_digit and any(term.entries for term in graph.operations):
            self.selections[f"in {routine.name!r}"] = None
        written = {variable for variable, term in graph.outputs.items() if term in tainted}
        return secret - graph.outputs.keys() | written
