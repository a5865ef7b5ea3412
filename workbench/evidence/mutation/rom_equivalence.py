"""The proof that a ROM with a changed word gives the same response to every request.

Both ROMs run on symbols, side by side, from one decision to the next. There they must ask the same
question. The variables in which they agree go on as shared symbols, and the others as unrelated
ones. At a stop the response must agree, and the next request starts from what still agrees.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from curvescope.hdl.base.design import Status
from curvescope.hdl.microcode import Machine

from ..proofs.report import NotProved
from ..proofs.rom_run import Control, Rom
from .expressions import Expressions
from .loose_run import LooseRun
from .unit_habits import Habits


class _State(NamedTuple):
    command: int
    healthy: Control
    faulty: Control
    #: The variables that are known to agree.
    equal: frozenset[str]


def _decoded(machine: Machine, word: int) -> defaultdict[str, int]:
    """A word's fields as the gateware takes them, where they hold what no assembler writes."""
    rom = machine.rom
    row = defaultdict(int, {n: word >> f.offset & 2**f.width - 1 for n, f in rom.layout})
    if row["flow"] >= len(rom.flows):
        row["flow"] = row["argument"] = 0
    for name, value in list(row.items()):
        if name.endswith("_indirect") and value:
            row[name.replace("_indirect", "_address")] %= 1 << (len(rom.lookups) - 1).bit_length()
        if name.endswith("_bypass") and all(r.controls.get(name) != value for r in rom.rows):
            row[name] = 0  # only the paths that the healthy ROM uses are built
    return row


def prove_same_responses(
    machine: Machine, habits: Sequence[Habits], address: int, word: int, *, takes_raw: bool
) -> None:
    """For the ROM with `word` at `address`. Raises `NotProved` or `Refuted` if it cannot tell.

    `takes_raw` says that a request's fields may be no elements.
    """
    healthy, faulty = Rom(machine), Rom(machine)
    faulty.rows[address] = _decoded(machine, word)
    taken, given = machine.fields(incoming=True), machine.fields(incoming=False)
    first, written = healthy.beginning(), machine.variables.keys() - machine.constants.keys()

    def requests(equal: frozenset[str]) -> set[_State]:
        return {
            _State(index, first, first, equal | {taken[n] for n in command.inputs if n in taken})
            for index, command in enumerate(machine.commands)
        }

    pending = list(requests(left := frozenset(machine.variables)))
    seen = set(pending)
    while pending:
        state = pending.pop()
        command = machine.commands[state.command]
        # A request that was refused has left its fields behind.
        doubtful = {name for field, name in taken.items() if field not in command.inputs}
        values = Expressions(healthy, written if takes_raw else doubtful)
        right = LooseRun(healthy, state.healthy, values, command, habits)
        for name in written - state.equal:
            values.program.variables[name] = values.junk(f"another {name}")
        wrong = LooseRun(faulty, state.faulty, values, command, habits)
        question, target = right.question()
        wrong.most_steps = 2 * right.steps + len(healthy.rows)
        other, other_target = wrong.question()
        if other != question:
            wrong.refute("it decides something else than the healthy ROM")
        equal = frozenset(
            name
            for name, register in machine.variables.items()
            if right.stored(register) == wrong.stored(register)
            and None not in right.stored(register)
        )
        if question.status is None:
            ways = ((None, None), (target, other_target))
            found = {
                _State(state.command, right.control(x), wrong.control(y), equal) for x, y in ways
            }
        else:
            may_succeed = question.status == Status.OK or question.condition is not None
            if may_succeed and not equal >= {given[name] for name in command.outputs}:
                raise NotProved("the response may differ")
            found = requests(left := left & equal)
        pending += found - seen
        seen |= found
