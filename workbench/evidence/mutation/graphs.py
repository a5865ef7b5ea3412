"""Graphs of AND gates and inverters, and what Yosys's ABC proves of them."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from curvescope.workbench.support import tools

from ..proofs.report import NotProved

_ABC = "yosys-abc"
_MOST_GATES = 400_000
_PROVED = ("Property proved", "UNSATISFIABLE")


class Graph:
    """A `Logic` whose values are literals. Registers start at 0, and equal gates are made once."""

    true = 1

    def __init__(self) -> None:
        self._count = 1
        self._inputs: list[int] = []
        self._gates: dict[tuple[int, int], int] = {}
        #: What each register takes.
        self.next: dict[int, int] = {}

    def _literal(self) -> int:
        self._count += 1
        if self._count > _MOST_GATES:
            raise NotProved(f"it has more than the limit of {_MOST_GATES:,} gates")
        return 2 * (self._count - 1)

    def input(self) -> int:
        self._inputs.append(self._literal())
        return self._inputs[-1]

    def register(self) -> int:
        self.next[literal := self._literal()] = 0
        return literal

    def both(self, x: int, y: int) -> int:
        x, y = max(x, y), min(x, y)
        if y < 2 or x ^ y < 2:
            return x if y in (1, x) else 0
        if (x, y) not in self._gates:
            self._gates[x, y] = self._literal()
        return self._gates[x, y]

    def choose(self, select: int, high: int, low: int) -> int:
        if high == low:
            return high
        return self.both(self.both(select, high) ^ 1, self.both(select ^ 1, low) ^ 1) ^ 1

    def any(self, bits: Sequence[int]) -> int:
        off = [bit ^ 1 for bit in bits if bit]
        while len(off) > 1:
            off = [*map(self.both, off[::2], off[1::2]), *off[len(off) & ~1 :]]
        return off[0] ^ 1 if off else 0

    def differ(self, xs: Sequence[int], ys: Sequence[int]) -> int:
        """Whether any two that face each other are unequal."""
        return self.any([self.choose(x, y ^ 1, y) for x, y in zip(xs, ys, strict=True) if x != y])

    def _aiger(self, output: int) -> bytes:
        order = [0, *self._inputs, *self.next, *self._gates.values()]
        new = {old + sign: 2 * index + sign for index, old in enumerate(order) for sign in (0, 1)}
        head = f"aig {len(order) - 1} {len(self._inputs)} {len(self.next)} 1 {len(self._gates)}\n"
        data = bytearray(
            (head + "".join(f"{new[x]}\n" for x in [*self.next.values(), output])).encode()
        )
        for inputs, gate in self._gates.items():
            low, high = sorted(new[each] for each in inputs)
            for step in (new[gate] - high, high - low):
                while step > 127:
                    data.append(step & 127 | 128)
                    step >>= 7
                data.append(step)
        return bytes(data)

    def require_never(self, output: int, commands: str) -> None:
        """ABC's `commands` must show that `output` is always 0."""
        if not output:
            return
        if not tools.available(_ABC):
            raise NotProved(f"{_ABC} is not installed")
        with TemporaryDirectory() as name:
            (Path(name) / "miter.aig").write_bytes(self._aiger(output))
            printed = tools.run(_ABC, ["-c", f"read miter.aig; {commands}"], Path(name))
        if not any(sign in printed for sign in _PROVED):
            found = "asserted" in printed or "SATISFIABLE" in printed
            raise NotProved("a difference may be seen" if found else "ABC has reached its limit")
