"""One unit's netlist, with what drives its ports, ready to be asked about each operation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

from ..report import NotProved
from ..timing import Occupancy
from .arithmetic import Question
from .circuit import TRUE, UNKNOWN, Bits, Circuit, constant, is_unknown, resized
from .control import Control, Move
from .reading import Hardware
from .specification import Specification
from .unrolling import Unroller


class Outline(Protocol):
    """A proof in lemmas, which needs to see some inner signals, each in one cycle."""

    #: By its own name for each, the signal and the cycle.
    signals: dict[str, tuple[str, int]]

    def prove(self, question: Question, seen: Mapping[str, Bits]) -> str: ...


@dataclass(frozen=True)
class Ports:
    """The bits of each port. One that the hardware lacks has none."""

    a: Bits
    b: Bits
    result: Bits
    start: Bits = ()
    operation: Bits = ()
    digit: Bits = ()
    clear: Bits = ()
    #: Inputs and the values that they keep, and those that differ during a reset.
    held: Sequence[tuple[Bits, int]] = ()
    reset: Sequence[tuple[Bits, int]] = ()
    #: In how many cycles a value moves.
    words: int = 1
    #: For how many cycles operands of one word stay, and a bit that must be set with the result.
    holding: int = 1
    done: Bits = ()


@dataclass(frozen=True)
class Start:
    """An operation that the unit may be given."""

    latency: int
    occupancy: Occupancy = field(default_factory=Occupancy)
    code: int = 0
    #: It pulses `clear` in place of `start`.
    clears: bool = False


class Bench:
    def __init__(self, hardware: Hardware, ports: Ports, starts: Mapping[str, Start]) -> None:
        self._hardware, self._ports, self._starts = hardware, ports, starts
        inputs = [ports.a, ports.b, ports.start, ports.operation, ports.digit, ports.clear]
        inputs += [bits for bits, _ in ports.held]
        nodes = [bit >> 1 for port in inputs for bit in port if bit > 1]
        if len(hardware.input_nodes.intersection(nodes)) < len(nodes):
            raise NotProved("its ports are not distinct inputs of its module")
        if any(bit > 1 and hardware.output_bits.isdisjoint((bit, bit ^ 1)) for bit in ports.result):
            raise NotProved("its result is no output of its module")
        held = self._set(*ports.held, (ports.clear, 0))
        free = [bit for bit in ports.operation if bit > 1]
        moves = [
            Move(held | self._set((ports.start, 0), (free, code)), Occupancy())
            for code in range(2 ** len(free))
        ]
        self._moves = {name: index for index, name in enumerate(starts, len(moves))}
        for start in starts.values():
            pulses = (ports.start, not start.clears), (ports.clear, start.clears)
            begun = self._set(*pulses, (ports.operation, start.code))
            moves.append(Move(held | begun, start.occupancy))
        self._unroller = Unroller(hardware)
        reset = {**moves[0].inputs, **self._set(*ports.reset)}
        self.control = Control(hardware, self._unroller, [*ports.result, *ports.done], moves, reset)

    def _set(self, *values: tuple[Bits, int]) -> dict[int, int]:
        pairs = ((bits, constant(value, len(bits))) for bits, value in values)
        return self._driven(
            [pair for bits, levels in pairs for pair in zip(bits, levels, strict=True)]
        )

    def _driven(self, pairs: Sequence[tuple[int, int]]) -> dict[int, int]:
        if any(bit <= 1 and bit != value for bit, value in pairs):
            raise NotProved("an input of its module is tied to a constant")
        return {bit >> 1: value ^ bit & 1 for bit, value in pairs if bit > 1}

    def prove(
        self,
        operation: str,
        specification: Specification,
        digit: int | None = None,
        outline: Outline | None = None,
    ) -> str:
        """Name the methods that prove it, or raise `Refuted` or `NotProved`."""
        ports, latency = self._ports, self._starts[operation].latency
        circuit, cycles = Circuit(), latency + ports.words
        operands = [circuit.input(largest) for largest in specification.operands]
        data: list[dict[int, int]] = [{} for _ in range(cycles)]
        for port, bits in zip((ports.a, ports.b), operands, strict=False):
            if port and len(bits) > len(port) * ports.words:
                raise NotProved("an operand may be wider than its port")
            for word in range(ports.words):
                values = resized(bits[word * len(port) :], len(port))
                data[word] |= self._driven(list(zip(port, values, strict=True)))
        for cycle in range(1, min(cycles, ports.holding)):
            data[cycle] = data[0]
        if digit is not None:
            data[0] |= self._set((ports.digit, digit))
        inner = outline.signals if outline else {}
        wanted: list[tuple[int, Bits]]
        wanted = [(cycle, self._hardware.wire(name)) for name, cycle in inner.values()]
        wanted += [(latency + word, ports.result) for word in range(ports.words)]
        wanted.append((latency, ports.done))

        def follow(states: Sequence[int]) -> tuple[tuple[int, ...], ...] | None:
            if not (signals := self.control.signals(states, self._moves[operation], cycles)):
                return None
            given = [each | more for each, more in zip(signals, data, strict=True)]
            found = self._unroller.run(circuit, given, wanted)
            return tuple(tuple(UNKNOWN if is_unknown(b) else b for b in bits) for bits in found)

        runs = [follow(range(len(self.control.states)))]
        if runs[0] and any(UNKNOWN in bits for bits in runs[0]):
            runs = [follow(group) for group in self.control.groups(2 * cycles)]
        methods: dict[str, None] = {}
        for run in dict.fromkeys(filter(None, runs)):
            if any(UNKNOWN in bits for bits in run):
                raise NotProved(
                    f"after {latency} cycles, its result may depend on more than its operands"
                )
            if set(run[-1]) - {TRUE}:
                raise NotProved(f"done was not shown to be on after {latency} cycles")
            result = [bit for bits in run[len(inner) : -1] for bit in bits]
            question = Question(circuit, operands, result, specification)
            seen = dict(zip(inner, run, strict=False))
            lemmas = partial(outline.prove, question, seen) if outline else None
            methods[question.decide(lemmas)] = None
        if not methods:
            raise NotProved("it can never start")
        return " and ".join(methods)
