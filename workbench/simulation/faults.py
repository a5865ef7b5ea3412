"""Finding the bit that a user means to flip."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from curvescope.hdl.base.integers import integer
from curvescope.hdl.base.pins import Netlist

from .places import Place
from .readout import Readout
from .replay import Flip

if TYPE_CHECKING:
    from .simulation import Simulation


def register_path(netlist: Netlist, path: str) -> str | None:
    """The path at which a signal is clocked, if it is: other modules see it through wires."""
    signal = netlist.signals.get(path)
    return next((own for own in netlist.register_paths if netlist.signals[own] is signal), None)


def locate(simulation: Simulation, target: str, bit: int, cycle: int, row: int | None) -> Flip:
    netlist, labels = simulation.core.netlist, simulation.core.design.labels
    cycle = integer("cycle", cycle, 0, simulation.length)
    if target in netlist.memories:
        if row is None:
            raise ValueError(f"{target} is a memory: say which row")
        row = integer("row", row, 0, netlist.memories[target].depth - 1)
        return Flip(cycle, target, 1 << integer("bit", bit, 0, netlist.width(target) - 1), row)
    if row is not None:
        raise ValueError(f"{target!r} is no memory, so it has no rows")
    if target in simulation.wired.kept and target not in labels:
        target = simulation.wired.holder(target, cycle)
    elif simulation.timelines and target not in labels:
        readout = Readout(simulation.replay, simulation.timeline)
        if (register := _register(readout, target, cycle)) is not None:
            datapath = readout.datapath
            word, bit = divmod(integer("bit", bit, 0, datapath.bits - 1), datapath.width)
            return Flip(cycle, f"{readout.prefix}ram", 1 << bit, register * datapath.words + word)
    path = simulation.engine.known(labels[target].signal if target in labels else target)
    if (own := register_path(netlist, path)) is None:
        raise ValueError(f"{target} is a wire, which holds nothing: flip a register or a RAM word")
    return Flip(cycle, own, 1 << integer("bit", bit, 0, netlist.width(own) - 1))


def _register(readout: Readout, name: str, cycle: int) -> int | None:
    parts = readout.parts(name)
    try:
        places = [] if parts else readout.term_places(name, cycle)
    except KeyError as error:
        raise ValueError(error.args[0]) from None
    if len(parts or places) > 1:
        if any(routine.types for routine in readout.machine.routines.values()):
            raise ValueError(f"{name} has several coefficients: flip one, down from {name}.0")
        raise ValueError(f"{name} is stored in two halves: flip {name}.re or {name}.im")
    if parts:
        return readout.machine.variables[parts[0]]
    return holder(name, places, cycle) if places else None


def holder(name: str, places: Sequence[Place], cycle: int) -> int:
    """The register of the first half of a value that the RAM holds in `cycle`."""
    for place in places:
        if place.holds(cycle):
            return place.register
    first, last = min(place.first for place in places), max(place.last for place in places)
    raise ValueError(f"the RAM holds {name} only from cycle {first:,} to {last:,}")
