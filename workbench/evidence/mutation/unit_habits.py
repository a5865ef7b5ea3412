"""What a unit's netlist does outside its documented timing, where a faulty ROM may take it.

A result may stay after its cycle, and a code that names no operation may still act as one. Both are
shown by running the netlist on symbols, from a state of which nothing is known.
"""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from curvescope.hdl.base.pins import Netlist
from curvescope.hdl.microcode import Unit

from ..proofs.gates.circuit import Circuit, constant, is_unknown
from ..proofs.gates.reading import Hardware, read_component
from ..proofs.gates.unrolling import Unroller
from ..proofs.report import NotProved

#: For how many cycles after its latency a unit is followed.
_FOLLOWED = 8


class _Course(NamedTuple):
    #: The result's bits in each cycle, and whether the unit has come to rest by the last.
    results: list[list[int]]
    rests: bool


class Habits:
    """Those of the unit at `path`, whose values move as `words` words."""

    def __init__(self, netlist: Netlist, path: str, unit: Unit, words: int) -> None:
        self._netlist, self._path, self._unit, self._words = netlist, path, unit, words
        self._names = netlist.component(path)[1]
        #: It has no use for `start`, so it starts an operation in every cycle.
        self.runs_freely = words == unit.interval == 1 and "start" not in self._names
        self._circuit = Circuit()
        self._courses: dict[int, _Course] = {}
        self._performed: dict[tuple[int, int], str | None] = {}

    @cached_property
    def _hardware(self) -> Hardware | None:
        try:
            return read_component(self._netlist, self._path) if self._words == 1 else None
        except NotProved:
            return None

    @cached_property
    def depth(self) -> int:
        """The fewest registers between an input and the result. No start is felt any sooner."""
        if not (hardware := self._hardware):
            return 0
        reset = {bit >> 1 for bit in hardware.wire("rst")} if hardware.has("rst") else set()
        bits = self._port(hardware, "result")
        for depth in range(self._unit.latency):
            starts = hardware.circuit.cone(bits)[1]
            if (hardware.input_nodes - reset).intersection(starts):
                return depth
            bits = [hardware.next[node] for node in starts if node in hardware.next]
        return self._unit.latency

    def _port(self, hardware: Hardware, name: str) -> list[int]:
        return hardware.wire(self._names[name]) if name in self._names else []

    def _run(self, hardware: Hardware, code: int) -> _Course:
        """One start, with none behind it."""
        if code not in self._courses:
            reset = hardware.wire("rst") if hardware.has("rst") else []
            start, operation = (self._port(hardware, name) for name in ("start", "operation"))
            idle = {bit >> 1: 0 for bit in (*reset, *start)}
            first = idle | self._operands | {bit >> 1: 1 for bit in start}
            bits = constant(code, len(operation))
            first |= zip((bit >> 1 for bit in operation), bits, strict=True)
            last, state = self._unit.latency + _FOLLOWED, [2 * node for node in hardware.next]
            wanted = [(cycle, self._port(hardware, "result")) for cycle in range(last + 1)]
            wanted += [(last - 1, state), (last, state)]
            *results, before, after = Unroller(hardware).run(
                self._circuit, [first, *[idle] * last], wanted
            )
            self._courses[code] = _Course(results, before == after)
        return self._courses[code]

    @cached_property
    def _operands(self) -> dict[int, int]:
        assert self._hardware
        ports = (self._port(self._hardware, name) for name in ("a", "b", "digit"))
        return {bit >> 1: self._circuit.input(1)[0] for port in ports for bit in port}

    def performed(self, code: int, cycles: int) -> str | None:
        """The operation whose result it shows so many cycles after a start, if none follows."""
        if (code, cycles) not in self._performed:
            self._performed[code, cycles] = self._find(code, cycles)
        return self._performed[code, cycles]

    def _find(self, code: int, cycles: int) -> str | None:
        if self.runs_freely or not (hardware := self._hardware):
            return None
        unit, (results, rests) = self._unit, self._run(hardware, code)
        if cycles >= len(results) and not rests:
            return None
        shown = results[min(cycles, len(results) - 1)]
        if any(map(is_unknown, shown)):
            return None
        for other, name in sorted(enumerate(unit.operations), key=lambda each: each[0] != code):
            if shown == self._run(hardware, other).results[unit.latency_of(name)]:
                return name
        return None

    @cached_property
    def forgets(self) -> bool:
        """It takes one operation at a time, and whatever came before has no part in the result."""
        unit = self._unit
        return unit.interval >= unit.latency and all(
            self.performed(code, unit.latency_of(name)) for code, name in enumerate(unit.operations)
        )
