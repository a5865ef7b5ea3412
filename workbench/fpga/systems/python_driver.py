"""A core's Python driver: the text of `bus_driver`, and a subclass that holds the core's layout."""

from collections.abc import Iterable
from pathlib import Path
from typing import SupportsIndex

from curvescope.hdl.base.design import Design, Status
from curvescope.hdl.buses.register_map import MAGIC, WORDS_SHIFT, Register, State, identity
from curvescope.workbench.runtime.core import Core

from . import bus_driver
from .bus_driver import Bus, BusDriver

_SUBCLASS = '''\
class Driver(BusDriver):
    """Written by curvescope, from the core's own layout."""

    CORE = {core!a}
    MAGIC = {magic:#010x}
    IDENTITY = {identity:#010x}
    REGISTERS = {registers}
    STATE = {state}
    WORDS_SHIFT = {shift}
    STATUSES = {statuses}
    COMMANDS = {commands}
'''


def source(design: Design) -> str:
    return f"{Path(bus_driver.__file__).read_text()}\n\n{_subclass(design)}"


def _subclass(design: Design) -> str:
    return _SUBCLASS.format(
        core=design.name,
        magic=MAGIC,
        identity=identity(design),
        registers=_dict(f"{each.name!a}: {each.value:#04x}" for each in Register),
        state=_dict(f"{flag.name!a}: {flag.value}" for flag in State),
        shift=WORDS_SHIFT,
        statuses=_dict(f"{status.value}: {status.name!a}" for status in Status),
        commands=_dict(
            f"{each.operation!a}: Command({each.code}, {dict(each.inputs)!a}, "
            f"{dict(each.outputs)!a}, validates={bool(each.validates)})"
            for each in design.commands
        ),
    )


def _dict(items: Iterable[str]) -> str:
    return "{\n" + "".join(f"        {item},\n" for item in items) + "    }"


def driver(core: Core, bus: Bus, base: SupportsIndex = 0, *, timeout: float = 10) -> BusDriver:
    """Open the Python driver that `export` writes for a core. It is a `link` for `verify`.

    Args:
        core: The core that must be on the bus.
        bus: Anything with `read(address)` and `write(address, value)`, such as PYNQ's `MMIO`,
            LiteX's `RemoteClient` or a `SimulatedBus`.
        base: The address of the first register, in bytes.
        timeout: How many seconds to wait for an answer.

    Returns:
        The driver, with `run`, `run_many`, `start`, `finish`, `cycles` and `reset`.

    Raises:
        ValueError: There is no such core at that address.

    Examples:
        >>> from curvescope.workbench import core
        >>> from curvescope.workbench.fpga.systems import SimulatedBus, driver
        >>> lecture = core("lecture")
        >>> driver(lecture, SimulatedBus(lecture, "axi-lite")).run(k=2, x=2, y=13)
        {'x': 5, 'y': 19}
    """
    names = dict(vars(bus_driver))
    exec(_subclass(core.design), names)
    opened: BusDriver = names["Driver"](bus, base, timeout=timeout)
    return opened
