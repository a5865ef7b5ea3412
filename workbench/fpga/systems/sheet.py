"""The register map as tables, and what a data sheet says of a bus."""

from curvescope.hdl.base.design import WORD_BITS, Design
from curvescope.hdl.buses.register_map import (
    ADDRESS_BITS,
    STATE_MEANINGS,
    USES,
    WORDS_SHIFT,
    identity,
    queue_depths,
)
from curvescope.workbench.support.tables import Table

from .wrapper import Wrapper

_BUS = """\
The core is a slave on {title}.

| Pin | Direction | Bits | Meaning |
|---|---|---|---|
{pins}{trigger}
{addresses}

## Registers

{registers}
{state}
IDENTITY is {identity:#010x}. The request queue holds {depth} words.

1. When STATE has READY, write a request's words to REQUEST, but the last to REQUEST_LAST.
2. Wait for DONE, or for the interrupt.
3. Read RESPONSE as many times as STATE says.

No access waits for the core, and none is a bus error. Any other address reads as 0 and ignores
writes. ERROR is set by a write to a queue that is not READY, by a write of only some bytes to it,
and by a read of RESPONSE without DONE. Writing 1 to RESET recovers from that, from a request that
was abandoned, and from a hung core.
"""
#: By the ends of their names.
_IDLE_PINS = {
    **dict.fromkeys(("awprot", "arprot", "cti", "bte"), "Ignored"),
    **dict.fromkeys(("bresp", "rresp", "err"), "Always 0"),
}
_ADDRESSES = {
    "s_axi_awaddr": f"Addresses count bytes, in a page of {2**ADDRESS_BITS:,}.",
    "wb_adr": (
        "`wb_adr` counts words, as in LiteX, so it is a register's offset divided by 4. Only its "
        f"low {ADDRESS_BITS - 2} bits are decoded. Cycles are classic, and never pipelined."
    ),
}


def register_map() -> Table:
    """The registers of any core on a bus, with their offsets in bytes.

    Returns:
        A table with a row for each register.

    Examples:
        >>> from curvescope.workbench.fpga.systems import register_map
        >>> register_map().rows[2][:3]
        ['0x08', 'STATE', 'read']
    """
    rows = [(f"{register.value:#04x}", register.name, *use) for register, use in USES.items()]
    return Table(["Offset", "Register", "Access", "Meaning"], rows)


def state_bits() -> Table:
    """What each bit of the register STATE means.

    Returns:
        A table with a row for each flag, and one for the count of words.

    Examples:
        >>> from curvescope.workbench.fpga.systems import state_bits
        >>> state_bits().rows[1]
        ['1', 'DONE', 'A whole response waits']
    """
    rows = [(f"{flag.bit_length() - 1}", flag.name, text) for flag, text in STATE_MEANINGS.items()]
    words = f"{WORDS_SHIFT} to {WORD_BITS - 1}", "WORDS", "With DONE, the response's unread words"
    return Table(["Bit of STATE", "Name", "Meaning"], [*rows, words])


def bus_section(design: Design, wrapper: Wrapper, trigger_row: str) -> str:
    bus = wrapper.bus
    meanings = {
        bus.CLOCK: "The only clock, rising edge",
        bus.RESET: f"Synchronous, active {'high' if bus.RESET_LEVEL else 'low'}",
        **{pin: _IDLE_PINS.get(pin.rpartition("_")[2], "") for pin in bus.PINS},
        "irq": "The interrupt: a level, active high",
    }
    rows = ((pin, *wrapper.pins[pin], meaning) for pin, meaning in meanings.items())
    return _BUS.format(
        title=bus.TITLE,
        pins="".join("| `{}` | {} | {} | {} |\n".format(*row) for row in rows),
        addresses=next(text for pin, text in _ADDRESSES.items() if pin in wrapper.pins),
        trigger=trigger_row,
        registers=register_map().markdown(),
        state=state_bits().markdown(),
        identity=identity(design),
        depth=queue_depths(design)[0],
    )
