"""One cycle of a loop's data path on symbols, beside its formulas, from one invariant to the next.

A multiplier's gates run like all others, and give bits of which nothing is known. Only in the cycle
in which its result is due does its register take the product, as the third link has proved.
"""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from ..gates.circuit import UNKNOWN, Bits, Circuit, is_unknown
from ..gates.logic import Evaluation
from ..gates.split import Split, registers_behind
from .forms import Forms, Vector, classes
from .monitor import Events, Monitor, Words
from .wiring import Wiring

_REGISTERS = "the registers"


class Invariant(NamedTuple):
    """Which bits of the registers and the variables are 0, which are 1, and which are equal."""

    #: Each word's name and width.
    layout: tuple[tuple[str, int], ...]
    classes: tuple[int, ...]

    @classmethod
    def of(cls, words: Words) -> "Invariant":
        names = sorted(words)
        layout = tuple((name, len(words[name])) for name in names)
        return cls(layout, classes(bit for name in names for bit in words[name]))

    def words(self) -> Words:
        """The most general values that it allows, in fewer than `max(classes)` symbols."""
        bits = (each if each <= 1 else 1 << each - 1 for each in self.classes)
        return {name: tuple(islice(bits, width)) for name, width in self.layout}

    def joined(self, other: "Invariant") -> "Invariant":
        """What holds in both."""
        assert self.layout == other.layout
        pairs = zip(self.classes, other.classes, strict=True)
        return Invariant(self.layout, classes(pairs, (0, 0), (1, 1)))


class Orders(NamedTuple):
    """All that the control tells the data path and the formulas in a cycle."""

    #: The level of each of the data path's `signals`, one in each bit.
    signals: int
    events: Events
    #: The multipliers that start, and those whose result is there in the next cycle.
    starting: tuple[int, ...]
    finishing: tuple[int, ...]


class _Steered(NamedTuple):
    """What is left of the gates once the control signals are known."""

    circuit: Circuit
    order: list[int]
    #: The node for each register and then for each bit on offer, and the literal for each read bit.
    sources: list[int]
    literals: dict[int, int]


class DataPath:
    def __init__(self, wiring: Wiring, monitor: Monitor, split: Split) -> None:
        self._wiring, self._monitor, hardware = wiring, monitor, wiring.hardware
        units = wiring.multipliers
        seen = [bit for bits in wiring.elements for bit in bits]
        seen += [bit for unit in units for bit in (*unit.a, *unit.b, *unit.product)]
        # What feeds nothing but a product stays unknown, which saves following each digit.
        products = {bit >> 1 for unit in units for bit in unit.product}
        behind = registers_behind(hardware, seen, products)
        self._registers = [node for node in behind if split.is_data(2 * node)]
        self._offered = [bit for bits in wiring.takes.elements.values() for bit in bits]
        self._next = [hardware.next[node] for node in self._registers]
        self._read = [*seen, *self._next]
        #: The nodes of the control that it reads.
        self.signals = split.signals(self._read)
        self._steered: dict[int, _Steered] = {}

    def beginning(self) -> Invariant:
        forms = Forms(self._wiring.field)
        first = (self._wiring.initial[node] for node in self._registers)
        registers = tuple(bit if bit < UNKNOWN else forms.fresh() for bit in first)
        return Invariant.of(self._monitor.variables() | {_REGISTERS: registers})

    def after(self, before: Invariant, orders: Orders) -> Invariant:
        """Raise `Mismatch` unless all that is due in this cycle follows from `before`."""
        words, forms = before.words(), Forms(self._wiring.field, max(before.classes))
        if orders.signals not in self._steered:
            self._steered[orders.signals] = self._steer(orders.signals)
        circuit, order, sources, literals = self._steered[orders.signals]
        held = [*words[_REGISTERS], *(forms.fresh() for _ in self._offered)]
        values = Evaluation(circuit, forms, order, dict(zip(sources, held, strict=True)))

        def read(bits: Bits) -> Vector:
            found = (literals[bit] for bit in bits)
            return tuple(forms.fresh() if is_unknown(x) else values.of([x])[0] for x in found)

        self._monitor.perform(orders.events, words, forms, read)
        registers = dict(zip(self._registers, read(self._next), strict=True))
        for index, unit in enumerate(self._wiring.multipliers):
            if index in orders.starting:
                words[f"inside {unit.name}"] = forms.product(read(unit.a), read(unit.b))
            if index in orders.finishing:
                product = words.pop(f"inside {unit.name}")
                registers |= zip((bit >> 1 for bit in unit.product), product, strict=True)
        words[_REGISTERS] = tuple(registers[node] for node in self._registers)
        return Invariant.of(words)

    def _steer(self, signals: int) -> _Steered:
        nodes = [*self._registers, *(bit >> 1 for bit in self._offered)]
        circuit, bits = Circuit(), [*self._read, *self._offered]
        sources: Sequence[int] = circuit.input(2 ** len(nodes) - 1)
        given = dict(zip(nodes, sources, strict=True))
        given |= {node: signals >> index & 1 for index, node in enumerate(self.signals)}
        (found,) = self._wiring.unroller.run(circuit, [given], [(0, bits)])
        literals = dict(zip(bits, found, strict=True))
        return _Steered(circuit, circuit.cone(found)[0], [bit >> 1 for bit in sources], literals)
