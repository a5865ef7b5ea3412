"""A loop's gates, read from its Verilog, and where its description's signals lie among them."""

from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

from curvescope.hdl.base.design import Field
from curvescope.hdl.base.pins import Netlist
from curvescope.hdl.base.wired import Loop, Stream

from ..gates.circuit import FALSE, TRUE, Bits, Circuit, constant
from ..gates.reading import read_component
from ..gates.unrolling import Unroller
from ..report import NotProved


class Pins(NamedTuple):
    """A stream's ports. The payload's fields of one bit are flags, and the others elements."""

    valid: int
    ready: int
    flags: dict[str, int]
    elements: dict[str, Bits]


class Multiplier(NamedTuple):
    name: str
    latency: int
    start: int
    clear: int
    a: Bits
    b: Bits
    product: Bits


class Move(NamedTuple):
    """What the loop's neighbours do in a cycle, but for the elements that they offer."""

    valid: int
    ready: int
    flags: tuple[int, ...]


class Wiring:
    def __init__(self, loop: Loop, netlist: Netlist) -> None:
        if loop.protocol is None:
            raise NotProved("its description gives no streams, and no order of its steps")
        if not loop.binary:
            raise NotProved("only a loop over a binary field is covered")
        self.loop, self.protocol = loop, loop.protocol
        self.field = Field(loop.modulus, binary=True)
        self.hardware = hardware = read_component(netlist, loop.path)
        self.reset = self._bit("rst")
        self.takes, self.gives = self._pins(loop.protocol.takes), self._pins(loop.protocol.gives)
        self._check_ports()
        places = (held for step in loop.steps for held in {**step.holds, **step.takes}.values())
        #: The registers in which the description expects its variables.
        self.places = {held.signal: self._element(held.signal) for held in places}
        self.multipliers = [self._multiplier(netlist, name) for name in loop.units]
        #: Whether each step happens, an item is taken, and one is given; then that one's flags.
        self.strobes = [self._condition(step.when) for step in loop.steps]
        streams = (self.takes, self.gives)
        self.strobes += [hardware.circuit.both(each.valid, each.ready) for each in streams]
        self.strobes += self.gives.flags.values()
        self.unroller = Unroller(hardware)
        #: What each register holds after the reset, which may be UNKNOWN.
        self.initial = self._after_reset()

    @property
    def elements(self) -> list[Bits]:
        """All that is compared with a variable."""
        return [*self.places.values(), *self.gives.elements.values()]

    def inputs(self, move: Move) -> dict[int, int]:
        bits = [self.reset, self.takes.valid, self.gives.ready, *self.takes.flags.values()]
        levels = zip(bits, [0, move.valid, move.ready, *move.flags], strict=True)
        return {bit >> 1: level for bit, level in levels}

    def _sized(self, name: str, width: int) -> list[int]:
        if len(bits := self.hardware.wire(name)) != width:
            raise NotProved(f"{name} has {len(bits)} bits, and not {width}")
        return bits

    def _bit(self, name: str) -> int:
        return self._sized(name, 1)[0]

    def _element(self, name: str) -> list[int]:
        return self._sized(name, self.field.bits)

    def _condition(self, levels: Mapping[str, int]) -> int:
        holds = []
        for name, value in levels.items():
            bits = self.hardware.wire(name)
            holds += [x ^ y ^ 1 for x, y in zip(bits, constant(value, len(bits)), strict=True)]
        return reduce(self.hardware.circuit.both, holds, TRUE)

    def _pins(self, stream: Stream) -> Pins:
        names = [f"{stream.name}__{part}" for part in ("valid", "ready", "payload")]
        if missing := [name for name in names if name not in self.hardware.ports]:
            raise NotProved(f"its module has no port {missing[0]}")
        payload = self._sized(names[2], stream.layout.size)
        fields = {str(name): payload[f.offset :][: f.width] for name, f in stream.layout}
        if any(len(bits) not in (1, self.field.bits) for bits in fields.values()):
            raise NotProved(f"{stream.name} carries something that is no element and no flag")
        flags = {name: bits[0] for name, bits in fields.items() if len(bits) == 1}
        elements: dict[str, Bits] = {n: bits for n, bits in fields.items() if n not in flags}
        return Pins(self._bit(names[0]), self._bit(names[1]), flags, elements)

    def _check_ports(self) -> None:
        takes, gives = self.takes, self.gives
        inputs = [self.reset, takes.valid, gives.ready, *takes.flags.values()]
        inputs += [bit for bits in takes.elements.values() for bit in bits]
        if len({2 * node for node in self.hardware.input_nodes} & {*inputs}) < len(inputs):
            raise NotProved("its streams do not come from distinct inputs of its module")
        if not gives.flags.keys() <= takes.flags.keys():
            raise NotProved("it gives a flag that it does not take")
        for step in self.loop.steps:
            offered = takes.elements if step.name == self.protocol.takes.step else {}
            if not step.takes.keys() <= offered.keys():
                raise NotProved(f"{step.name!r} takes a value that no stream brings")

    def _multiplier(self, netlist: Netlist, name: str) -> Multiplier:
        """It must be the module that the third link proves, and have the loop's reset."""
        hardware, (module, ports) = self.hardware, netlist.component(self.loop.signal(name))
        held, *others = set(self.loop.units[name].values())
        result = held.signal.removeprefix(f"{name}.")
        is_plain = ports.keys() >= {"start", "a", "b", result} and "operation" not in ports
        if others or held.after < 1 or not is_plain:
            raise NotProved(f"{name} is no multiplier with one result and one latency")
        wires = {port: f"{name}.{wire}" for port, wire in ports.items()}
        has_own_reset = hardware.has(f"{name}.rst") and self._bit(f"{name}.rst") != self.reset
        if hardware.instances.get(name) != module or has_own_reset:
            raise NotProved(f"{name} is not the module {module}, with the loop's own reset")
        product = self._element(wires[result])
        if any(bit & 1 or bit >> 1 not in hardware.next for bit in product):
            raise NotProved(f"the result of {name} is no register")
        clear = self._bit(wires["clear"]) if "clear" in wires else FALSE
        a, b = self._element(wires["a"]), self._element(wires["b"])
        return Multiplier(name, held.after, self._bit(wires["start"]), clear, a, b, product)

    def _after_reset(self) -> dict[int, int]:
        hardware = self.hardware
        strobes = [bit for each in self.multipliers for bit in (each.start, each.clear)]
        wanted = [(0, list(hardware.next.values())), (0, strobes)]
        given = [hardware.initial | {self.reset >> 1: TRUE}]
        registers, levels = self.unroller.run(Circuit(), given, wanted)
        if any(levels):
            raise NotProved("a multiplier may be started or cleared during the reset")
        return dict(zip(hardware.next, registers, strict=True))
