"""What every core is to the rest of the project: commands, gateware and labelled values."""

from __future__ import annotations

import enum
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, SupportsIndex

from amaranth.lib import data, stream, wiring

from .integers import WrongType, integer, join, readable, split
from .wired import Loop, Stage

if TYPE_CHECKING:
    from curvescope.hdl.microcode import Machine

WORD_BITS = 32
#: One transfer of a request or a response.
Beat = data.StructLayout({"data": WORD_BITS, "last": 1})
CORE_PORTS = {
    "request": wiring.In(stream.Signature(Beat)),
    "response": wiring.Out(stream.Signature(Beat)),
}
"""The ports of every core's gateware: the streams `request` and `response`, of 32-bit words."""
#: A parameter set: plain ints, and lists of them, by name.
#: Whoever reads a member checks it, with `integer` or `parameter_checks.entries`.
Parameters = Mapping[str, object]


class Status(enum.IntEnum):
    """The first word of a response. Results follow only `OK`.

    `REFUSED` says that the core has found an input invalid, `INFINITY` that the result is the point
    at infinity, and `BAD_REQUEST` that the command is unknown or has the wrong length.

    Examples:
        >>> from curvescope.hdl.base.design import Status
        >>> Status(2).name
        'INFINITY'
    """

    OK = 0
    REFUSED = 1
    INFINITY = 2
    BAD_REQUEST = 3


def parameter_set(given: object) -> Parameters:
    """A parameter set as it is, or that of a family's derivation."""
    if isinstance(given, Mapping):
        return given
    if not hasattr(given, "parameters"):
        raise WrongType(f"parameters must be a derivation or a dict, not {type(given)}")
    return dict(given.parameters())


def word_count(bits: int) -> int:
    return -(-bits // WORD_BITS)


@dataclass(frozen=True)
class Command:
    """One kind of request, and its response.

    A request is the code and then the input fields, each in whole 32-bit words, lowest first.

    Args:
        operation: The name of what it computes.
        inputs: The bits of each field of the request, in the order that they are sent.
        outputs: The same for the response.
        code: The request's first word, from 0 to 255.
        validates: The core itself refuses coordinates that are out of range or off the curve.
        masks: Input fields of which the program keeps only this many low bits, before it computes.

    Raises:
        ValueError: If the code is out of range, or a field has no bits.

    Examples:
        >>> from curvescope.hdl.base.design import Command
        >>> Command("square", {"x": 40}, {"y": 40}, code=1).request({"x": 2**32 + 7})
        [1, 7, 1]
    """

    operation: str
    inputs: Mapping[str, int]
    outputs: Mapping[str, int]
    code: int = 0
    validates: bool = False
    masks: Mapping[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "code", integer("a command's code", self.code, 0, 255))
        for group in ("inputs", "outputs", "masks"):
            widths = getattr(self, group).items()
            plain = {name: integer(f"the bits of {name}", bits, 1) for name, bits in widths}
            object.__setattr__(self, group, plain)

    def request(self, values: Mapping[str, SupportsIndex]) -> list[int]:
        words = [self.code]
        for name, bits in self.inputs.items():
            words += split(integer(name, values[name], 0, 2**bits - 1), WORD_BITS, word_count(bits))
        return words

    def results(self, words: list[int]) -> dict[str, int]:
        """Split the words that follow a status of 0."""
        expected = sum(map(word_count, self.outputs.values()))
        if len(words) != expected:
            raise ValueError(f"a response holds {len(words)} result words, not {expected}")
        values, offset = {}, 0
        for name, bits in self.outputs.items():
            values[name] = join(words[offset : offset + word_count(bits)], WORD_BITS)
            offset += word_count(bits)
        return values


@dataclass(frozen=True)
class Field:
    """The field that a datapath computes in: GF(p), or GF(2^m) in the polynomial basis.

    Args:
        modulus: The prime p, or a polynomial over GF(2) whose bit i is the coefficient of z^i.
        binary: The modulus is such a polynomial. Elements are written by their bits too.

    Raises:
        ValueError: If the modulus is below 2.

    Examples:
        >>> from curvescope.hdl.base.design import Field
        >>> Field(23).bits, Field(2**163 + 2**7 + 2**6 + 2**3 + 1, binary=True).bits
        (5, 163)
    """

    modulus: int
    binary: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "modulus", integer("modulus", self.modulus, 2))

    @property
    def bits(self) -> int:
        return self.modulus.bit_length() - self.binary

    @property
    def size(self) -> int:
        """The number of elements, and so the least word that is none."""
        return 2**self.bits if self.binary else self.modulus

    @property
    def in_words(self) -> str:
        if self.binary:
            return f"modulo the binary polynomial {self.modulus:#x}"
        return f"modulo {readable(self.modulus)}"


@dataclass(frozen=True)
class Label:
    """Names a signal that no microcode describes, so that a simulation can show it as a value.

    Args:
        signal: Its dotted path in the gateware.
        field: The field whose element it holds; without one it is an integer.
        live: A one-bit signal. Once it falls, the label keeps its value, though the register goes
            on to other work.

    Examples:
        >>> from curvescope.hdl.base.design import Field, Label
        >>> labels = {"product": Label("multiplier.accumulator", Field(23))}
        >>> labels["product"].field.modulus
        23
    """

    signal: str
    field: Field | None = None
    live: str = ""


@dataclass(frozen=True, eq=False)
class Design:
    """A core, ready to elaborate.

    `Machine.design` makes one from a program. Make your own for a core that you write in Amaranth.

    Args:
        name: The core's name, and that of its Verilog module.
        commands: The requests that it answers.
        gateware: Makes a fresh component with `CORE_PORTS`.
        machines: The microcoded parts, by their path in that component ("" when the component is
            one).
        labels: Other values worth reading, by name.
        loops: Describes loops that have no microcode, by name.
        stages: The blocks of the core's overview.
        trigger: What the gateware's port `trigger` marks, if it has one. `Core.with_trigger` sets
            it.

    Examples:
        >>> from amaranth import Module
        >>> from amaranth.lib import wiring
        >>> from curvescope.hdl.base.design import CORE_PORTS, Command, Design
        >>> class Echo(wiring.Component):  # the code 0 comes back as the status OK
        ...     def elaborate(self, platform):
        ...         m = Module()
        ...         wiring.connect(m, wiring.flipped(self.request), wiring.flipped(self.response))
        ...         return m
        >>> command = Command("echo", {"x": 32}, {"x": 32})
        >>> Design("echo", (command,), lambda: Echo(CORE_PORTS)).name
        'echo'
    """

    name: str
    commands: tuple[Command, ...]
    gateware: Callable[[], wiring.Component]
    machines: Mapping[str, Machine] = field(default_factory=dict)
    labels: Mapping[str, Label] = field(default_factory=dict)
    loops: Mapping[str, Loop] = field(default_factory=dict)
    stages: tuple[Stage, ...] = ()
    trigger: str = ""

    @property
    def distinct_machines(self) -> dict[str, Machine]:
        """`machines` without the later copies of each."""
        paths: dict[Machine, str] = {}
        for path, machine in self.machines.items():
            paths.setdefault(machine, path)
        return {path: machine for machine, path in paths.items()}


@dataclass(frozen=True)
class Entry:
    """A named core in a `Family`: what it is, and how to build it when it is asked for.

    Args:
        summary: One line for the list of cores.
        operations: The names of the operations that it performs.
        build: `build(parameters, **options)` gives the `Design`. It takes `None` for the standard
            parameters.
        is_template: It is for a user's parameters, and with the standard ones it only repeats
            another core.

    Examples:
        >>> from curvescope.hdl.base.design import Command, Entry
        >>> from curvescope.hdl.microcode import Datapath, Machine, Routine
        >>> from curvescope.hdl.units.modular import ModularAdder, SerialMultiplier
        >>> datapath = Datapath(23, [SerialMultiplier(23), ModularAdder(23)])
        >>> command = Command("toy", {"x": 5}, {"x": 5})
        >>> def build(parameters):
        ...     return Machine(datapath, Routine(lambda x: x + x, "x"), [command]).design("doubler")
        >>> Entry("Doubles modulo 23", ("toy",), build).build(None).name
        'doubler'
    """

    summary: str
    operations: tuple[str, ...]
    build: Callable[..., Design]
    is_template: bool = False
