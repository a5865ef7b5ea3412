"""A loop's description, run beside its gates cycle by cycle, on symbols or on numbers."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from curvescope.hdl.base.integers import join
from curvescope.workbench.simulation.wired import graph_of, lines_of

from ..gates.circuit import Bits
from ..symbols import step_results
from .forms import Forms, Value, Vector
from .wiring import Move, Wiring

#: The variables, and under other names whatever else outlasts a cycle.
Words = dict[str, Vector]


class Mismatch(Exception):
    """The gates and the description differ. On symbols, that may be for want of knowledge."""


class Check(NamedTuple):
    """After this many more cycles, a register must hold what a step has given a variable."""

    wait: int
    step: int
    variable: str

    @property
    def word(self) -> str:
        return f"{self.variable} of step {self.step}"


class Progress(NamedTuple):
    """The description's own control."""

    #: The state in the order of the steps.
    state: str
    #: The flags of the latest item, and those of one that has been offered but not yet taken.
    flags: tuple[int, ...]
    offered: tuple[int, ...] | None = None
    checks: tuple[Check, ...] = ()


class Events(NamedTuple):
    """What a cycle asks of the data path."""

    due: tuple[Check, ...]
    steps: tuple[int, ...]


class Monitor:
    def __init__(self, wiring: Wiring) -> None:
        self._wiring, self._protocol, self._steps = wiring, wiring.protocol, wiring.loop.steps
        self._places = [{**step.holds, **step.takes} for step in self._steps]
        self.beginning = Progress(next(iter(self._protocol.order)), (0,) * len(wiring.takes.flags))

    def variables(self) -> Words:
        names = [*self._wiring.takes.elements, *self._wiring.gives.elements]
        for step, places in zip(self._steps, self._places, strict=True):
            names += [name for leaf in graph_of(step).leaves() for name in leaf.variables]
            names += [*lines_of(step), *places]
        return dict.fromkeys(names, (0,) * self._wiring.field.bits)

    @staticmethod
    def allows(progress: Progress, move: Move) -> bool:
        """An item stays on offer until it is taken."""
        return progress.offered is None or (move.valid, move.flags) == (1, progress.offered)

    def follow(
        self, progress: Progress, move: Move, strobes: Sequence[int]
    ) -> tuple[Progress, Events]:
        """One cycle of the control. `strobes` has the level of each of the wiring's."""
        steps = tuple(index for index in range(len(self._steps)) if strobes[index])
        taken, given, *shown = strobes[len(self._steps) :]
        names = [self._steps[index].name for index in steps]
        for stream, passes in ((self._protocol.takes, taken), (self._protocol.gives, given)):
            if (stream.step in names) != passes:
                cause = "passes without" if passes else "does not pass in"
                raise Mismatch(f"an item of {stream.name} {cause} the step {stream.step!r}")
        state, flags = progress.state, progress.flags
        checks = [check._replace(wait=check.wait - 1) for check in progress.checks]
        due = tuple(check for check in checks if not check.wait)
        checks = [check for check in checks if check.wait]
        for index, name in zip(steps, names, strict=True):
            flags = move.flags if name == self._protocol.takes.step else flags
            levels = dict(zip(self._wiring.takes.flags, flags, strict=True))
            state = self._turn(state, name, levels)
            for flag, level in zip(self._wiring.gives.flags, shown, strict=True):
                if name == self._protocol.gives.step and level != levels[flag]:
                    raise Mismatch(f"{name!r} gives {flag} = {level}, and not {levels[flag]}")
            if any(check.step == index for check in checks):
                raise Mismatch(f"{name!r} comes again before its results have arrived")
            places = self._places[index].items()
            checks += [Check(held.after, index, each) for each, held in places if held.after]
        offered = move.flags if move.valid and not taken else None
        return Progress(state, flags, offered, tuple(checks)), Events(due, steps)

    def _turn(self, state: str, step: str, flags: Mapping[str, int]) -> str:
        turns = [t for t in self._protocol.order[state] if t.flags.items() <= flags.items()]
        for turn in turns:
            if turn.step == step:
                return turn.then
        levels = "".join(f", {name} = {level}" for name, level in flags.items())
        raise Mismatch(f"the step {step!r} comes out of turn (in {state!r}{levels})")

    def perform(
        self, events: Events, words: Words, forms: Forms, read: Callable[[Bits], Vector]
    ) -> None:
        """One cycle of the formulas, on `words`. `read` gives what the gates hold in it."""
        wiring = self._wiring

        def compare(step: int, variable: str, place: str, bits: Bits, wanted: Vector) -> None:
            if (found := read(bits)) != wanted:
                what = f"{variable} of {self._steps[step].name!r}"
                if max(found + wanted) > 1:
                    raise Mismatch(f"{place} was not shown to hold {what}")
                numbers = f"{join(found, 1):#x}, and not {what}, which is {join(wanted, 1):#x}"
                raise Mismatch(f"{place} holds {numbers}")

        def value(variable: str) -> Value:
            return Value(forms, words[variable])

        def check(step: int, variable: str, wanted: Vector) -> None:
            signal = self._places[step][variable].signal
            compare(step, variable, signal, wiring.places[signal], wanted)

        for each in events.due:
            check(each.step, each.variable, words.pop(each.word))
        for index in events.steps:
            step = self._steps[index]
            results = step_results(step, forms.number, value)
            words |= {name: value.bits for name, value in results.items()}
            if step.name == self._protocol.takes.step:
                words |= {name: read(bits) for name, bits in wiring.takes.elements.items()}
            if step.name == self._protocol.gives.step:
                for name, bits in wiring.gives.elements.items():
                    compare(index, name, self._protocol.gives.name, bits, words[name])
            for name, held in self._places[index].items():
                if held.after:
                    words[Check(held.after, index, name).word] = words[name]
                else:
                    check(index, name, words[name])
