"""A digest of an elaborated netlist, which takes a tenth of the time that its Verilog would."""

from __future__ import annotations

import enum
from collections.abc import Mapping

import amaranth
from amaranth import Const, Shape, Signal
from amaranth.hdl import MemoryData

from curvescope.hdl.base.pins import Netlist
from curvescope.workbench.support.cache import digest

#: What an object of Amaranth's remembers of the Python that made it.
_NOT_HARDWARE = {"src_loc", "duid", "origins", "generated", "case_src_locs", "_MustUse__context"}


def fingerprint(netlist: Netlist) -> str:
    """Netlists that differ in any gate, name or initial value have different fingerprints."""
    words, numbers = [amaranth.__version__, netlist.module], dict[int, int]()
    # The stack is our own, since a user's expression may be deeper than Python's.
    pending: list[object] = [netlist.fragment, netlist.inputs]
    held = []  # an id names one object only while that lives
    while pending:
        item = pending.pop()
        if item is None or isinstance(item, int | str | float | enum.Enum | Shape):
            words.append(repr(item))
        elif isinstance(item, list | tuple | Mapping):
            words.append(f"[{len(item)}")
            pending += item.items() if isinstance(item, Mapping) else item
        elif id(item) in numbers:
            words.append(f"@{numbers[id(item)]}")
        else:
            numbers[id(item)] = len(numbers)
            held.append(item)
            words.append(type(item).__name__)
            pending.append(_parts(item))
    return digest(*words)


def _parts(item: object) -> object:
    """All attributes of an unknown kind of node count, so a new one cannot be overlooked."""
    if isinstance(item, Signal):
        return item.name, item.shape(), item.init, item.reset_less, item.attrs
    if isinstance(item, Const):
        return item.shape(), item.value
    if isinstance(item, MemoryData):
        return Shape.cast(item.shape), repr(item.init._raw)
    if type(item).__module__.startswith("amaranth.") and hasattr(item, "__dict__"):
        return {name: part for name, part in vars(item).items() if name not in _NOT_HARDWARE}
    return repr(item)
