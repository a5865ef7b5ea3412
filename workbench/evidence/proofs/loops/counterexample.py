"""Running all of a loop's gates on numbers, its multipliers' too, where its proof has failed."""

from collections.abc import Sequence
from random import Random

from ..gates.circuit import UNKNOWN, Bits, constant
from ..gates.logic import Evaluation, Lanes
from ..report import Refuted
from .forms import Forms, Vector
from .monitor import Mismatch, Monitor
from .wiring import Move, Wiring

#: The search ends with the run that passes either limit.
MOST_CYCLES, _MOST_GATES = 1000, 12_000_000
#: A run goes on at random for about as long as so many products take.
_PRODUCTS = 12


def refute(wiring: Wiring, moves: Sequence[Move]) -> None:
    """Raise `Refuted` if a run that starts with these moves goes wrong, on random elements."""
    hardware, random = wiring.hardware, Random(0)
    seen = [*wiring.strobes, *(bit for bits in wiring.elements for bit in bits)]
    order, starts = hardware.circuit.cone([*seen, *hardware.next.values()])
    latency = max((unit.latency for unit in wiring.multipliers), default=1)
    cycles = len(moves) + _PRODUCTS * (latency + 1)
    for _ in range(0, min(MOST_CYCLES, 1 + _MOST_GATES // (1 + len(order))), cycles):
        run = _Run(wiring, order, starts, random)
        try:
            for cycle in range(cycles):
                run.cycle(cycle, moves[cycle] if cycle < len(moves) else run.any_move(3 * latency))
        except Mismatch as error:
            inputs = "; ".join(run.history) or "nothing is offered"
            raise Refuted(f"in cycle {cycle} after the reset, {error}. Inputs: {inputs}") from None


class _Run:
    """A bit that is undefined, or an input that belongs to no stream, is random."""

    def __init__(self, wiring: Wiring, order: list[int], starts: list[int], random: Random) -> None:
        self._wiring, self._order, self._random = wiring, order, random
        self._free = [node for node in starts if node not in wiring.initial]
        self._monitor = Monitor(wiring)
        self._progress, self._words = self._monitor.beginning, self._monitor.variables()
        self._registers = {
            node: bit if bit < UNKNOWN else random.getrandbits(1)
            for node, bit in wiring.initial.items()
        }
        self._item: dict[int, int] = {}
        self._wait = 0
        self.history: list[str] = []

    def any_move(self, pause: int) -> Move:
        """Half of the items come after a pause, which is to outlast a round."""
        ready = self._random.getrandbits(1)
        if self._progress.offered is not None:
            self._wait = pause * self._random.getrandbits(1)
            return Move(1, ready, self._progress.offered)
        self._wait -= 1
        flags = (int(self._random.random() < 0.3) for _ in self._wiring.takes.flags)
        return Move(int(self._wait < 0), ready, tuple(flags))

    def cycle(self, number: int, move: Move) -> None:
        wiring, hardware = self._wiring, self._wiring.hardware
        if self._progress.offered is None:
            self._offer(number, move)
        given = {node: self._random.getrandbits(1) for node in self._free}
        given |= self._registers | self._item | wiring.inputs(move)
        values = Evaluation(hardware.circuit, Lanes(1), self._order, given)

        def read(bits: Bits) -> Vector:
            return tuple(values.of(bits))

        if read([wiring.gives.valid])[0] and not move.ready:
            self.history.append(f"{wiring.protocol.gives.name} stalls in cycle {number}")
        self._progress, events = self._monitor.follow(self._progress, move, read(wiring.strobes))
        self._monitor.perform(events, self._words, Forms(wiring.field), read)
        self._registers = dict(zip(hardware.next, read([*hardware.next.values()]), strict=True))

    def _offer(self, number: int, move: Move) -> None:
        takes, fields = self._wiring.takes, []
        for name, bits in takes.elements.items():
            value = self._random.getrandbits(len(bits))
            self._item |= zip((bit >> 1 for bit in bits), constant(value, len(bits)), strict=True)
            fields.append(f"{name} = {value:#x}")
        fields += [f"{name} = {level}" for name, level in zip(takes.flags, move.flags, strict=True)]
        if move.valid:
            self.history.append(f"from cycle {number}, {', '.join(fields)}")
