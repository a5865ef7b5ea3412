"""What each of Yosys's word-level cells computes."""

from collections.abc import Callable, Mapping, Sequence

from ..report import NotProved
from .circuit import FALSE, TRUE, Bits, Circuit, resized


def _tree(join: Callable[[int, int], int], bits: Bits, empty: int) -> int:
    if len(bits) < 2:
        return bits[0] if bits else empty
    return join(
        _tree(join, bits[: len(bits) // 2], empty), _tree(join, bits[len(bits) // 2 :], empty)
    )


def _inverted(bits: Bits) -> list[int]:
    return [bit ^ 1 for bit in bits]


class Cell:
    """`undefined` makes a bit of which nothing is known, where Verilog has an x."""

    def __init__(
        self,
        circuit: Circuit,
        parameters: Mapping[str, int],
        ports: Mapping[str, list[int]],
        origin: str,
        undefined: Callable[[], int],
    ) -> None:
        self._circuit, self._ports, self._origin = circuit, ports, origin
        self._parameters, self._undefined = parameters, undefined
        self._width = parameters.get("Y_WIDTH", len(ports.get("A", ())))

    def output(self, kind: str) -> list[int]:
        return resized(self._output(kind.removeprefix("$")), self._width)

    def _extended(self, port: str, width: int, signed: bool | None = None) -> list[int]:
        bits = self._ports[port]
        if signed is None:
            signed = all(self._parameters.get(f"{name}_SIGNED") for name in self._ports)
        return resized(bits, width, bits[-1] if signed and bits else FALSE)

    def _any(self, bits: Bits) -> int:
        return _tree(self._circuit.either, bits, FALSE)

    def _sum(self, *rows: Bits) -> list[int]:
        return self._circuit.arithmetic("sum", rows, self._width, self._origin)

    def _output(self, kind: str) -> list[int]:
        circuit, ports, width = self._circuit, self._ports, self._width
        match kind:
            case "mux":
                pairs = zip(ports["B"], ports["A"], strict=True)
                return [circuit.choose(ports["S"][0], *pair) for pair in pairs]
            case "pmux":
                return self._one_of(ports["S"], ports["B"], ports["A"])
            case "reduce_and":
                return [self._any(_inverted(ports["A"])) ^ 1]
            case "reduce_or" | "reduce_bool" | "logic_not":
                return [self._any(ports["A"]) ^ (kind == "logic_not")]
            case "reduce_xor" | "reduce_xnor":
                return [_tree(circuit.differ, ports["A"], FALSE) ^ (kind == "reduce_xnor")]
            case "logic_and" | "logic_or":
                join = circuit.both if kind == "logic_and" else circuit.either
                return [join(self._any(ports["A"]), self._any(ports["B"]))]
            case "eqx" | "nex":
                return [self._comparison(kind[:2])]
            case "eq" | "ne" | "lt" | "le" | "gt" | "ge":
                return [self._comparison(kind)]
            case "shl" | "sshl" | "shr" | "sshr" | "shift" | "shiftx":
                return self._shifted(kind)
            case "pos" | "buf":
                return self._extended("A", width)
            case "not":
                return _inverted(self._extended("A", width))
            case "neg":
                return self._sum(_inverted(self._extended("A", width)), [TRUE])
            case "and" | "or" | "xor" | "xnor" | "add" | "sub" | "mul":
                return self._binary(kind, self._extended("A", width), self._extended("B", width))
        raise NotProved(f"the cell ${kind} ({self._origin}) is not covered")

    def _binary(self, kind: str, a: list[int], b: list[int]) -> list[int]:
        circuit = self._circuit
        if kind == "mul":
            return circuit.arithmetic("product", [a, b], self._width, self._origin)
        if kind == "sub":
            return self._sum(a, _inverted(b), [TRUE])
        if kind == "add":  # one bit below both operands is the usual way to feed a carry in
            return [FALSE, *self._sum(a[1:], b[1:], a[:1])] if a[:1] == b[:1] else self._sum(a, b)
        join = {"and": circuit.both, "or": circuit.either}.get(kind, circuit.differ)
        return [join(x, y) ^ (kind == "xnor") for x, y in zip(a, b, strict=True)]

    def _one_of(self, selects: Bits, choices: Sequence[int], default: Bits) -> list[int]:
        """Yosys makes it only of cases that exclude one another, or that are said to."""
        bits = list(default)
        for index, select in reversed(list(enumerate(selects))):
            choice = choices[index * len(bits) :][: len(bits)]
            bits = [self._circuit.choose(select, *pair) for pair in zip(choice, bits, strict=True)]
        return bits

    def _comparison(self, kind: str) -> int:
        width = 1 + max(len(self._ports[port]) for port in "AB")
        a, b = self._extended("A", width), self._extended("B", width)
        if kind in ("eq", "ne"):
            return self._any(list(map(self._circuit.differ, a, b))) ^ (kind == "eq")
        a[-1], b[-1] = a[-1] ^ 1, b[-1] ^ 1  # with the signs inverted, both are unsigned
        a, b = (a, b) if kind in ("ge", "lt") else (b, a)
        return self._circuit.at_least(a, b, self._origin) ^ (kind in ("lt", "gt"))

    def _shifted(self, kind: str) -> list[int]:
        distance, signed = self._ports["B"], bool(self._parameters["A_SIGNED"])
        if kind in ("shift", "shiftx") and self._parameters["B_SIGNED"] and distance[-1] != FALSE:
            raise NotProved(f"a shift by a signed distance ({self._origin}) is not covered")
        width = max(self._width, len(self._ports["A"]))
        bits = self._extended("A", width, signed)
        sign = bits[-1] if signed and kind == "sshr" else FALSE

        def fill(count: int) -> list[int]:
            """Each x is a bit of its own, or two of them would cancel."""
            return [self._undefined() if kind == "shiftx" else sign for _ in range(count)]

        if kind == "shiftx":
            bits = self._ports["A"] + fill(width - len(self._ports["A"]))
        for index, select in enumerate(distance):
            step = min(2**index, width)
            moved = [FALSE] * step + bits if kind.endswith("l") else bits[step:] + fill(step)
            bits = [self._circuit.choose(select, *pair) for pair in zip(moved, bits, strict=False)]
        return bits
