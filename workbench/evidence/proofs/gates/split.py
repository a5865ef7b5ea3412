"""Telling a circuit's control from its data path. Control is all that depends on no data."""

from collections import defaultdict
from collections.abc import Container, Iterable

from .circuit import Bits
from .reading import Hardware


def registers_behind(
    hardware: Hardware, bits: Iterable[int], ends: Container[int] = ()
) -> list[int]:
    """Those that the bits depend on, in any cycle. What feeds one of the `ends` is left out."""
    found: set[int] = set()
    circuit, following, pending = hardware.circuit, hardware.next, list(bits)
    seen: set[int] = set()
    while pending:
        node = pending.pop() >> 1
        if node in following and node not in found:
            found.add(node)
            pending += [] if node in ends else [following[node]]
        elif circuit.owners[node] not in seen:
            seen.add(circuit.owners[node])
            pending.extend(circuit.nodes[node].inputs)
    return sorted(found)


class Split:
    """Of all that `bits` depend on. Data starts at each input and register that is not `known`."""

    def __init__(self, hardware: Hardware, bits: Bits, known: Container[int]) -> None:
        self._circuit = circuit = hardware.circuit
        registers = registers_behind(hardware, bits)
        order, starts = circuit.cone([*bits, *(hardware.next[node] for node in registers)])
        readers: dict[int, list[int]] = defaultdict(list)
        for node in order:
            for source in set(map(self._key, circuit.nodes[node].inputs)):
                readers[source].append(node)
        for node in registers:
            readers[self._key(hardware.next[node])].append(node)
        pending = [node for node in starts if node not in known]
        self._data = data = set(pending)
        while pending:
            pending += (new := [node for node in readers[pending.pop()] if node not in data])
            data.update(new)
        #: The control's registers, and its gates and words in order.
        self.registers = [node for node in registers if node not in data]
        self.order = [node for node in order if node not in data]
        self.data_registers = [node for node in registers if node in data]

    def _key(self, bit: int) -> int:
        circuit = self._circuit
        return bit >> 1 if circuit.nodes[bit >> 1].kind == "input" else circuit.owners[bit >> 1]

    def is_data(self, bit: int) -> bool:
        return self._key(bit) in self._data

    def signals(self, bits: Bits) -> list[int]:
        """The nodes of the control that these bits are, or that their data path reads."""
        parts = (node for node in self._circuit.cone(bits)[0] if node in self._data)
        read = [*bits, *(bit for node in parts for bit in self._circuit.nodes[node].inputs)]
        return sorted({bit >> 1 for bit in read if bit > 1 and not self.is_data(bit)})
