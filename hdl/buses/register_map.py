"""The registers of a core on a bus. The gateware, the drivers and the data sheet follow from it."""

import enum
import zlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from curvescope.hdl.base.design import Design, word_count

#: The letters "CSB", and the version of this map.
MAGIC = 0x43534201
#: The registers lie in a page of 4 KiB, which is the least that Vivado assigns.
ADDRESS_BITS = 12
#: STATE counts the unread words of a response from this bit up.
WORDS_SHIFT = 16
MOST_WORDS = 2**15


class Register(enum.IntEnum):
    """Each register's offset in bytes."""

    MAGIC = 0x00
    IDENTITY = 0x04
    STATE = 0x08
    CYCLES = 0x0C
    RESET = 0x10
    INTERRUPT = 0x14
    REQUEST = 0x18
    REQUEST_LAST = 0x1C
    RESPONSE = 0x20


class State(enum.IntFlag):
    """The low bits of STATE."""

    READY = 1
    DONE = 2
    BUSY = 4
    ERROR = 8


class Use(NamedTuple):
    access: str
    meaning: str


USES = {
    Register.MAGIC: Use("read", f"Always {MAGIC:#x}, which names this register map"),
    Register.IDENTITY: Use("read", "A checksum of the core's name, commands, moduli and constants"),
    Register.STATE: Use("read", "What the queues and the core are doing"),
    Register.CYCLES: Use("read", "The cycles that the core has worked since it was last idle"),
    Register.RESET: Use("write", "Bit 0 resets the core, empties both queues and clears ERROR"),
    Register.INTERRUPT: Use("read, write", "Bit 0 lets DONE and ERROR raise the pin irq"),
    Register.REQUEST: Use("write", "Takes the next word of a request"),
    Register.REQUEST_LAST: Use(
        "write", "Takes a request's last word, and sends it all to the core"
    ),
    Register.RESPONSE: Use("read", "Gives the next word of the response, and removes it"),
}
STATE_MEANINGS = {
    State.READY: "The request queue takes words",
    State.DONE: "A whole response waits",
    State.BUSY: "A request has been begun, and its response has not been read to its end",
    State.ERROR: "A word was lost, so no request is taken until a reset",
}


def identity(design: Design) -> int:
    """What IDENTITY holds. A trigger pin or another schedule does not change it."""
    commands = [
        (each.code, each.operation, [*each.inputs.items()], [*each.outputs.items()])
        for each in design.commands
    ]
    # In hexadecimal, since Python limits the length of a decimal number.
    numbers = [
        sorted(f"{number:x}" for number in (each.datapath.field.modulus, *each.constants.values()))
        for each in design.distinct_machines.values()
    ]
    return zlib.crc32(ascii((design.name, commands, numbers)).encode())


def queue_depths(design: Design) -> tuple[int, int]:
    """The words that each queue holds: one too many for any command, so that excess is seen."""
    return (
        _depth(command.inputs for command in design.commands),
        _depth(command.outputs for command in design.commands),
    )


def _depth(messages: Iterable[Mapping[str, int]]) -> int:
    words = max(1 + sum(map(word_count, fields.values())) for fields in messages)
    if words > MOST_WORDS:
        raise ValueError(f"a bus carries messages of up to {MOST_WORDS:,} words, not {words:,}")
    return words + 1
