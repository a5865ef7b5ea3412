"""The units and the RAM of a machine, and the timing of one operation on them.

    cycle t                the operands' addresses go to the RAM
    t + 1                  the unit starts
    t + 1 + latency        the result is written
    t + 2 + latency        it can be read

A value of several words holds its port for as many cycles, from the same first cycle.

Where the datapath forwards, an operation may start at t + latency or t + 1 + latency, too early for
the RAM. Its unit then takes the operand from the other's result, or from a register behind that.
"""

from __future__ import annotations

import inspect
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from math import gcd

from curvescope.hdl.base.design import Field
from curvescope.hdl.base.integers import flag, integer, readable

from .unit import Contract, Unit

READ_LATENCY = 1
#: Cycles from the pulse that asks for the next digit to the first operation that may use it.
DIGIT_SETTLING = 4
#: A loop's jump stands this many cycles before its end, so overlapping rounds take no fewer.
SHORTEST_PERIOD = 3


class Datapath:
    """The hardware that a program runs on: arithmetic units around one RAM.

    Every operation holds a pair of read ports and writes its result to the RAM, so the ports limit
    how many units can be kept busy. With `forwarding`, it need not wait for an operand to get
    there.

    Args:
        field: A `Field`, or a modulus.
        units: The units. List one twice to have two of it.
        bits: The width of a stored value; by default that of the field.
        words: A value moves as this many equal words, one in each cycle.
        read_ports: An even number, since they work in pairs, one port for each operand.
        write_ports: How many results can be written in one cycle.
        shared_ports: Writes go through the read ports, as in a true dual-port RAM.
        block_ram: `False` keeps the RAM and the ROM in LUTs.
        forwarding: Pairs of units' names, (source, target): the target may take the source's
            result straight from it. `True` stands for all pairs.
        forwarding_saves: The cycles that this may save, 1 or 2. With 1, a result is forwarded only
            from a register behind its unit, which is easier on the clock.

    Raises:
        ValueError: If a number is out of range, a unit is made for another field or width, the
            multipliers disagree on the Montgomery factor, or `forwarding` names no unit.

    Examples:
        >>> from curvescope.hdl.microcode import Datapath
        >>> from curvescope.hdl.units.modular import ModularAdder, SerialMultiplier
        >>> datapath = Datapath(23, [SerialMultiplier(23), ModularAdder(23)])
        >>> datapath
        multiplier (mul): latency 6, interval 5
        adder (add, sub): latency 1, interval 1
        RAM: 1 x 5 bits through read0, read1, write0
    """

    def __init__(
        self,
        field: Field | int,
        units: Iterable[Unit],
        *,
        bits: int | None = None,
        words: int = 1,
        read_ports: int = 2,
        write_ports: int = 1,
        shared_ports: bool = False,
        block_ram: bool = True,
        forwarding: bool | Iterable[tuple[str, str]] = False,
        forwarding_saves: int = 2,
    ) -> None:
        self.field = field if isinstance(field, Field) else Field(field)
        self.units = tuple(units)
        self.bits = integer("bits", self.field.bits if bits is None else bits, self.field.bits)
        self.words = integer("words", words, 1, 64)
        self.read_ports = integer("read_ports", read_ports, 2, 16)
        self.write_ports = integer(
            "write_ports", write_ports, 1, self.read_ports if shared_ports else 8
        )
        self.shared_ports = flag("shared_ports", shared_ports)
        self.block_ram = flag("block_ram", block_ram)
        if self.read_ports % 2:
            raise ValueError(f"read ports work in pairs, so there cannot be {self.read_ports}")
        if self.bits % self.words:
            raise ValueError(f"{self.bits} bits do not split into {self.words} equal words")
        for unit in self.units:
            self._check_contract(unit)
            self._check_timings(unit)
        self.factor = self._common_factor()
        #: Whether stored words are in two's complement.
        self.signed = any(unit.contract and unit.contract.signed for unit in self.units)
        for unit in self.units if self.signed else ():
            needs = unit.contract or Contract()
            if (unit.declares_bounds or needs.takes_unreduced) and not needs.signed:
                raise ValueError(f"{unit.name} cannot take the other units' negative words")
        listed = {operation for unit in self.units for operation in unit.operations}
        #: Whether products are left unreduced, so that the compiler must place each reduction.
        self.defers = listed >= {"lazy_mul", "reduce"} and "mul" not in listed
        self._unfactor = 1 if self.field.binary else pow(self.factor, -1, self.field.modulus)
        self.width = self.bits // self.words

        totals = Counter(unit.name for unit in self.units)
        seen: Counter[str] = Counter()
        #: One distinct name for each unit: copies are numbered from 1.
        self.names: list[str] = []
        for unit in self.units:
            seen[unit.name] += 1
            self.names.append(unit.name + (str(seen[unit.name]) if totals[unit.name] > 1 else ""))

        self.forwarding = (
            tuple(forwarding)
            if isinstance(forwarding, Iterable)
            else flag("forwarding", forwarding)
        )
        self.forwarding_saves = integer("forwarding_saves", forwarding_saves, 1, 2)
        #: (source, target) for each path from a unit's result to a unit's operands, by index.
        self.bypasses = sorted(set(self._bypasses()))

    def _bypasses(self) -> Iterator[tuple[int, int]]:
        if isinstance(self.forwarding, bool):
            yield from product(range(len(self.units) * self.forwarding), repeat=2)
            return
        for pair in self.forwarding:
            if isinstance(pair, str) or len(pair) != 2:
                raise ValueError(f"forwarding takes pairs of names (source, target), not {pair!r}")
            yield from product(*map(self._units_called, pair))

    def _units_called(self, name: str) -> list[int]:
        found = [i for i, unit in enumerate(self.units) if name in (unit.name, self.names[i])]
        if not found:
            raise ValueError(f"there is no unit {name!r}; there are {', '.join(self.names)}")
        return found

    def saving(self, source: int, target: int) -> int:
        """By how many cycles one unit can take another's result sooner than through the RAM."""
        return self.forwarding_saves if (source, target) in self.bypasses else 0

    def _check_timings(self, unit: Unit) -> None:
        for operation, (latency, interval) in unit.timings.items():
            if operation not in unit.operations:
                raise ValueError(f"{unit.name} has a timing for {operation!r}, which it lacks")
            integer(f"the latency of {operation}", latency, 1, 2**16)
            integer(f"the interval of {operation}", interval, 1, 2**16)

    def _check_contract(self, unit: Unit) -> None:
        if (needs := unit.contract) is None:
            return
        if needs.field and needs.field != self.field:
            raise ValueError(
                f"{unit.name} works {needs.field.in_words}, but the datapath {self.field.in_words}"
            )
        if needs.words != self.words:
            raise ValueError(
                f"{unit.name} is made for words={needs.words}, but the datapath has {self.words}"
            )
        if needs.bits and self.bits not in needs.bits:
            raise ValueError(
                f"{unit.name} is made for bits={needs.bits[-1]}, but the datapath has {self.bits}"
            )

    def _common_factor(self) -> int:
        """Every multiplier must keep values in one form. Sums are the same in any."""
        scaling = [unit for unit in self.units if unit.factor != 1 or "mul" in unit.operations]
        factor = max((unit.factor for unit in scaling), default=1)
        if self.field.binary and factor != 1:
            raise ValueError("a binary field's datapath takes no Montgomery factor")
        if gcd(factor, self.field.modulus) != 1:
            raise ValueError(
                f"the Montgomery factor {readable(factor)} has no inverse {self.field.in_words}"
            )
        if any((unit.factor - factor) % self.field.modulus for unit in scaling):
            forms = dict.fromkeys(f"{unit.name} has {readable(unit.factor)}" for unit in scaling)
            raise ValueError(f"the units disagree on the Montgomery factor: {', '.join(forms)}")
        return factor

    def replace(self, **changes: object) -> Datapath:
        """A copy with some of the constructor's arguments changed."""
        names = inspect.signature(Datapath).parameters
        construct: Callable[..., Datapath] = Datapath  # which checks its arguments itself
        return construct(**{name: getattr(self, name) for name in names} | changes)

    @property
    def is_redundant(self) -> bool:
        """Whether a stored word may be as large as 2p - 1."""
        return any(unit.contract and unit.contract.gives_unreduced for unit in self.units)

    @property
    def read_pairs(self) -> int:
        return self.read_ports // 2

    def read_port(self, pair: int, operand: int) -> int:
        return 2 * pair + operand

    def write_port(self, index: int) -> int:
        return index if self.shared_ports else self.read_ports + index

    @property
    def port_names(self) -> list[str]:
        if self.shared_ports:
            return [f"port{index}" for index in range(self.read_ports)]
        reads = [f"read{index}" for index in range(self.read_ports)]
        return reads + [f"write{index}" for index in range(self.write_ports)]

    @property
    def writer_names(self) -> list[str]:
        return [self.port_names[self.write_port(index)] for index in range(self.write_ports)]

    def units_for(self, operator: str) -> list[int]:
        able = [index for index, unit in enumerate(self.units) if operator in unit.operations]
        if not able:
            raise ValueError(f"no unit performs {operator!r}; the units are {self.units}")
        return able

    def largest_result(self, operator: str, a: int, b: int = 0) -> int | None:
        """The largest word for operands up to `a` and `b`, on whichever unit performs `operator`.

        It is None if a unit cannot take such operands.
        """
        largest = 0
        for unit in (self.units[index] for index in self.units_for(operator)):
            if unit.declares_bounds:
                word = unit.largest_result(operator, a, b)
            else:
                word = self._by_contract(unit.contract or Contract(self.field), operator, max(a, b))
            if word is None:
                return None
            largest = max(largest, word)
        return largest

    def _by_contract(self, contract: Contract, operator: str, operand: int) -> int | None:
        if contract.field is None:
            return operand
        size, reduces = self.field.size, operator == "reduce"
        if operand >= size * (2 if contract.takes_unreduced or reduces else 1):
            return None
        return size * (2 if contract.gives_unreduced and not reduces else 1) - 1

    def encode(self, value: int) -> int:
        """The stored word for a field element."""
        return value if self.field.binary else value * self.factor % self.field.modulus

    def decode(self, word: int) -> int:
        """The field element that a stored word stands for, however redundant its form."""
        if self.field.binary:
            return word
        return self.number(word) * self._unfactor % self.field.modulus

    def number(self, word: int) -> int:
        """A stored word with its sign, if it has one."""
        return word - (word >> self.bits - 1 << self.bits) if self.signed else word

    def __repr__(self) -> str:
        ports = f"{self.words} x {self.width} bits through {', '.join(self.port_names)}"
        paths = ", ".join(f"{self.names[a]} to {self.names[b]}" for a, b in self.bypasses)
        forwards = [f"forwarding: {paths}"] * bool(paths)
        return "\n".join([*map(repr, self.units), f"RAM: {ports}", *forwards])
