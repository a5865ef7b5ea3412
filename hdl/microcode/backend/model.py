"""A machine at the CCABA level: critical-cycle accurate, bit accurate. It builds no gateware.

The model plays the machine's own ROM. It visits only the cycles in which something is read, started
or written, and takes each unit's result from its `model`, `latency` cycles after the start.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple, SupportsIndex, assert_never

from curvescope.hdl.base.design import WORD_BITS, Command, Status, word_count
from curvescope.hdl.base.integers import integer
from curvescope.hdl.microcode.language.program import CommandIs, DigitIn, Nonzero
from curvescope.hdl.microcode.scheduling.schedule import Bypass

from .assembler import DELAY_SLOTS, Row, bypass_field, bypass_of
from .machine import SCALAR, Machine

#: Cycles from the front end's launch, which also starts the recoder, to the ROM's first row.
_LAUNCH = 4
#: Cycles from a read of the first port to the zero test of its word.
_TEST = 2


@dataclass(frozen=True)
class Prediction:
    """What the model expects of the hardware. It is no simulation of the gateware."""

    status: Status
    #: The response's fields, exactly as the core sends them.
    outputs: dict[str, int]
    #: From the first request word to the last response word, with no stalls.
    cycles: int
    #: (routine, cycle) for the start of every call.
    calls: list[tuple[str, int]] = field(default_factory=list, repr=False)


class _Events(NamedTuple):
    """One row's work, on whole values: a transfer counts in the cycle of its first word."""

    #: (port, the register for each digit or the only one)
    reads: list[tuple[int, tuple[int, ...]]]
    #: (unit, operation, the port of its first operand)
    starts: list[tuple[int, str, int]]
    #: (unit, register)
    writes: list[tuple[int, int]]
    #: (the port that an operand would have come through, its way around the RAM)
    bypasses: list[tuple[int, Bypass]]


def predict(
    machine: Machine, inputs: Mapping[str, SupportsIndex], operation: str | None = None
) -> Prediction:
    """Work out a machine's answer and its exact cycle count, without building any gateware.

    It plays the ROM on the units' models, so it is quick, but it says nothing of a fault in the
    gateware.

    Args:
        machine: The machine.
        inputs: The request's fields by name.
        operation: The command's operation; by default that of the first.

    Returns:
        The `status`, the `outputs`, the `cycles`, and the cycle at which each of the `calls`
        starts.

    Raises:
        ValueError: If there is no such operation, or an input is too wide.
        TypeError: If the fields are not those of the command.

    Examples:
        >>> from curvescope.hdl.base.design import Command
        >>> from curvescope.hdl.microcode import Datapath, Machine, Routine
        >>> from curvescope.hdl.microcode.backend.model import predict
        >>> from curvescope.hdl.units.modular import ModularAdder, SerialMultiplier
        >>> datapath = Datapath(23, [SerialMultiplier(23), ModularAdder(23)])
        >>> double = Routine(lambda x: x + x, "x", name="double")
        >>> command = Command("toy", {"x": 5}, {"x": 5})
        >>> predict(Machine(datapath, double, [command]), {"x": 20})
        Prediction(status=<Status.OK: 0>, outputs={'x': 17}, cycles=14)
    """
    commands = [c for c in machine.commands if operation in (None, c.operation)]
    if not commands:
        raise ValueError(f"the machine does not perform {operation!r}")
    command, datapath = commands[0], machine.datapath
    if inputs.keys() != command.inputs.keys():
        raise TypeError(f"the fields are {', '.join(command.inputs)}, not {', '.join(inputs)}")
    values = {n: integer(n, inputs[n], 0, 2**bits - 1) for n, bits in command.inputs.items()}
    places = machine.field_registers()
    launch = 1 + sum(word_count(bits) + datapath.words for bits in command.inputs.values())
    stored = {places[name]: value for name, value in values.items() if name in places}
    if command.validates and any(value >= datapath.field.size for value in stored.values()):
        return Prediction(Status.REFUSED, {}, launch + 1)

    run = _Run(machine, command, values.get(SCALAR, 0), launch)
    for register, value in stored.items():
        run.registers[register] = value % 2**datapath.bits
    status, stopped = run.play()
    fields = command.outputs if status == Status.OK else {}
    outputs = {
        name: run.registers[places[name]] % 2 ** (WORD_BITS * word_count(bits))
        for name, bits in fields.items()
    }
    sending = sum(1 + datapath.words + word_count(bits) for bits in fields.values())
    return Prediction(status, outputs, stopped + 1 + sending, run.calls)


class _Run:
    def __init__(self, machine: Machine, command: Command, scalar: int, launch: int) -> None:
        self.machine, self.command, self.launch = machine, command, launch
        self.registers = [0] * machine.register_count
        for name, value in machine.constants.items():
            if name in machine.variables:
                self.registers[machine.variables[name]] = machine.datapath.encode(value)
        self.digits = machine.recoder.model(scalar) if machine.recoder else [0]
        self.calls: list[tuple[str, int]] = []

    def play(self) -> tuple[Status, int]:
        """The status, and the cycle of the row that stops."""
        rows, units, registers = self.machine.rom.rows, self.machine.datapath.units, self.registers
        decoded = [self._decode(*pair) for pair in pairwise([*rows, Row()])]
        digits = iter(self.digits)
        cycle, digit, nonzero = self.launch + _LAUNCH, next(digits), False
        fetched = list(range(DELAY_SLOTS + 1))
        counters: dict[int, int] = {}
        returns: dict[int, int] = {}
        operands: dict[int, int] = {}
        testable: deque[tuple[int, int]] = deque(maxlen=_TEST)
        results: dict[tuple[int, int], int] = {}
        while True:
            row, (reads, starts, writes, bypasses) = rows[fetched[0]], decoded[fetched[0]]
            if row.mark:
                self.calls.append((row.mark.routine.name, cycle))
            for index, operation, port in starts:
                result = units[index].model(
                    operation, operands[port], operands.get(port + 1, 0), digit
                )
                results[index, cycle + units[index].latency_of(operation)] = result
            if "test" in row.controls:
                nonzero |= any(value for read, value in testable if read == cycle - _TEST)
            operands = {port: registers[at[digit if len(at) > 1 else 0]] for port, at in reads}
            if 0 in operands:
                testable.append((cycle, operands[0]))
            for port, (source, held) in bypasses:
                operands[port] = results[source, cycle + 1 - held]
            for index, register in writes:
                registers[register] = results.pop((index, cycle))

            flow, jumps, target = row.flow, False, row.argument
            match flow.kind:
                case "wait":
                    cycle += row.argument
                case "stop":
                    return Status.OK if flow.condition and nonzero else Status(row.argument), cycle
                case "await":
                    assert self.machine.recoder is not None
                    cycle = max(cycle, self.launch + self.machine.recoder.latency)
                case "count":
                    counters[flow.counter] = row.argument
                case "loop":
                    jumps = counters[flow.counter] > 0
                    counters[flow.counter] -= 1
                case "jump":
                    jumps = True
                case "call":
                    jumps, returns[flow.counter] = True, fetched[-1] + 1
                case "return":
                    jumps, target = True, returns[flow.counter]
                case "unless":
                    assert flow.condition is not None
                    match flow.condition:
                        case CommandIs(code=code):
                            jumps = self.command.code != code
                        case DigitIn(values=values):
                            jumps = digit not in values
                        case Nonzero():
                            jumps, nonzero = not nonzero, False
                        case _:
                            assert_never(flow.condition)
                case _:
                    assert_never(flow.kind)
            if "next_digit" in row.controls:
                digit = next(digits, digit)
            fetched = [*fetched[1:], target if jumps else fetched[-1] + 1]
            cycle += 1

    def _decode(self, row: Row, following: Row) -> _Events:
        datapath, controls = self.machine.datapath, row.controls
        events, words = _Events([], [], [], []), datapath.words
        for port, name in enumerate(datapath.port_names):
            address = controls.get(f"{name}_address", 0)
            indirect = f"{name}_indirect" in controls
            addresses = self.machine.rom.lookups[address] if indirect else (address,)
            if addresses[0] % words:
                continue
            if f"{name}_read" in controls:
                events.reads.append((port, tuple(each // words for each in addresses)))
            if f"{name}_write" in controls:
                events.writes.append((controls.get(f"{name}_source", 0), address // words))
        for index, name in enumerate(datapath.names):
            if f"{name}_start" in controls:
                operation = datapath.units[index].operations[controls.get(f"{name}_operation", 0)]
                port = datapath.read_port(controls.get(f"{name}_pair", 0), 0)
                events.starts.append((index, operation, port))
            for operand in range(2) if f"{name}_start" in following.controls else ():
                if code := controls.get(bypass_field(name, operand)):
                    port = datapath.read_port(following.controls.get(f"{name}_pair", 0), operand)
                    events.bypasses.append((port, bypass_of(code)))
        return events
