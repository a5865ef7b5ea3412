"""The pairing, its Miller loop, and the arithmetic of its tower."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import count
from random import Random

from curvescope.hdl.base.design import Parameters
from curvescope.hdl.families.ate.cores import POINTS, RESULT
from curvescope.hdl.families.ate.layers import Layer, layers
from curvescope.hdl.families.ate.parameters import AteParameters
from curvescope.reference.ate import PairingCurve
from curvescope.reference.ate.pairing import Pairing
from curvescope.reference.values import Curve, Element, Point, SageValue
from curvescope.workbench.runtime.operation import (
    OUT_OF_RANGE,
    Operation,
    Values,
    coordinates_of,
    with_point,
)

from . import conventions

_AXES = {"P": [["px"], ["py"]], "Q": [["qx0", "qx1"], ["qy0", "qy1"]]}


def operation(family: str, name: str, parameters: Parameters | None) -> Operation:
    pairing = _pairing(AteParameters.load(family, parameters, name))
    if layer := layers(family).get(name):
        return TowerArithmetic(name, pairing, layer)
    return (MillerLoop if name == f"{family}-miller" else AtePairing)(name, pairing)


@lru_cache(maxsize=8)
def _pairing(curve: AteParameters) -> Pairing:
    return Pairing(
        PairingCurve(curve.z, curve.p, curve.r, curve.b, curve.beta, curve.xi, curve.twist)
    )


class _InTheTower(Operation):
    """Its result is the coefficients e0, e1, ... of one element."""

    def __init__(self, name: str, pairing: Pairing, inputs: Sequence[str]) -> None:
        self.pairing = pairing
        super().__init__(name, dict.fromkeys(inputs, pairing.curve.p))

    def _outputs(self, value: Element, degree: int = len(RESULT)) -> Values:
        return dict(zip(RESULT[:degree], self.pairing.unflat(value), strict=False))

    def unpack(self, outputs: Values) -> Element:
        return self.pairing.element(_in_order(outputs))

    def relation(self, inputs: Values, expected: Values, got: Values) -> str:
        """Either side may be another library's: a user's core, or the file."""
        if self.refusal(inputs):
            return ""
        if self.normalise(got) != self.oracle(inputs):
            return self._convention(inputs, got)
        theirs = self._convention(inputs, expected)
        return theirs and f"the file follows another convention: {theirs}"

    def _convention(self, inputs: Values, got: Values) -> str:
        raise NotImplementedError


def _in_order(outputs: Values) -> list[int]:
    return [outputs[name] for name in RESULT if name in outputs]


class AtePairing(_InTheTower):
    """e(P, Q), for P on the curve and Q on its twist, both of order r.

    `simulate` takes P and Q as points or as pairs (x, y), and the result is in `pairing.Fp12`.
    """

    def __init__(self, name: str, pairing: Pairing) -> None:
        super().__init__(name, pairing, list(POINTS))
        self._curves = {"P": pairing.E, "Q": pairing.twist}

    def _coordinates(self, inputs: Values, point: str) -> list[Element]:
        return [self.pairing.element(inputs[name] for name in axis) for axis in _AXES[point]]

    def _points(self, inputs: Values) -> list[Point]:
        return [curve(self._coordinates(inputs, name)) for name, curve in self._curves.items()]

    def _fields(self, P: Point, Q: Point) -> Values:
        numbers = (
            n for point in (P, Q) for axis in (0, 1) for n in self.pairing.numbers(point[axis])
        )
        return dict(zip(POINTS, numbers, strict=True))

    def invalid(self, inputs: Values) -> str | None:
        curves = self._curves.items()
        if not all(curve.is_on_curve(*self._coordinates(inputs, name)) for name, curve in curves):
            return "not on curve"
        if any(self.pairing.curve.r * point for point in self._points(inputs)):
            return "not in subgroup"
        return None

    def oracle(self, inputs: Values) -> Values:
        return self._outputs(self.pairing.reduced(*self._points(inputs)) ** self.pairing.power)

    def _convention(self, inputs: Values, got: Values) -> str:
        P, Q = self._points(inputs)
        return conventions.of_pairing(self.pairing, P, Q, _in_order(got))

    def random(self, random: Random) -> Values:
        P, Q, r = self.pairing.P, self.pairing.Q, self.pairing.curve.r
        return self._fields(random.randrange(1, r) * P, random.randrange(1, r) * Q)

    def constructed(self) -> dict[str, Values]:
        e, P, Q = self.pairing, self.pairing.P, self.pairing.Q
        pairs = {
            "generators": (P, Q),
            "minus-P": (-P, Q),
            "minus-Q": (P, -Q),
            "2P-3Q": (2 * P, 3 * Q),
            "P-off-the-curve": ((e.Fp(0), e.Fp(0)), Q),
            "Q-off-the-curve": (P, (e.Fp2(0), e.Fp2(0))),
            "Q-outside-the-group": (P, self._outsider(e.twist, e.u)),
        }
        if not e.is_bn:  # a BN curve has no other points
            pairs["P-outside-the-group"] = self._outsider(e.E, e.Fp(0)), Q
        cases = {name: self._fields(*pair) for name, pair in pairs.items()}
        return cases | {"px=p": cases["generators"] | {"px": e.curve.p}}

    def _outsider(self, curve: Curve, offset: Element) -> Point:
        points = (self.pairing.lift(curve, x + offset) for x in count())
        return next(point for point in points if self.pairing.curve.r * point)

    def pack(self, arguments: dict[str, SageValue]) -> dict[str, SageValue]:
        for name in self._curves.keys() & arguments.keys():
            field = self._curves[name].base_field()
            x, y = coordinates_of(name, arguments[name], field)
            fields: dict[str, SageValue] = {}
            for axis, value in zip(_AXES[name], (x, y), strict=True):
                # A plain number stays as it is, so that one out of range is refused.
                numbers = value.list() if hasattr(value, "frobenius") and axis[1:] else [value, 0]
                fields |= dict(zip(axis, numbers, strict=False))
            arguments = with_point(arguments, name, fields)
        return arguments


class MillerLoop(AtePairing):
    """The pairing before its final exponentiation.

    Each way of writing the lines gives another value, so two count as equal if that exponentiation
    would make them so. The oracle gives the one that is an r-th root of unity.
    """

    def oracle(self, inputs: Values) -> Values:
        return self._outputs(self.pairing.miller(*self._points(inputs)))

    def normalise(self, outputs: Values) -> Values:
        numbers = _in_order(outputs)
        if len(numbers) < len(RESULT) or max(numbers) >= self.pairing.curve.p:
            return outputs
        return self._outputs(self.pairing.miller_class(self.pairing.flat(numbers)))

    def _convention(self, inputs: Values, got: Values) -> str:
        right = _in_order(self.oracle(inputs))
        return conventions.of_miller_value(self.pairing, right, _in_order(got))


class TowerArithmetic(_InTheTower):
    """A product, square, inverse or p-th power. `simulate` takes a and b as the tower's elements.

    The oracle computes in Sage's own GF(p^12), which is made in one step and knows no tower.
    """

    core_refusal = OUT_OF_RANGE

    def __init__(self, name: str, pairing: Pairing, layer: Layer) -> None:
        super().__init__(name, pairing, [field for operand in layer.operands for field in operand])
        self.layer = layer

    def _operands(self, inputs: Values) -> list[list[int]]:
        return [[inputs[name] for name in operand] for operand in self.layer.operands]

    def _compute(self, *operands: Element) -> Element:
        exponents = {"square": 2, "inv": -1, "frobenius": self.pairing.curve.p}
        a, b = operands[0], operands[-1]
        return a * b if self.layer.operator == "mul" else a ** exponents[self.layer.operator]

    def invalid(self, inputs: Values) -> str | None:
        return "no inverse" if self.layer.operator == "inv" and not any(inputs.values()) else None

    def oracle(self, inputs: Values) -> Values:
        operands = map(self.pairing.flat, self._operands(inputs))
        return self._outputs(self._compute(*operands), self.layer.degree)

    def _convention(self, inputs: Values, got: Values) -> str:
        operands = self._operands(inputs)
        return conventions.of_arithmetic(self.pairing, self._compute, operands, _in_order(got))

    def constructed(self) -> dict[str, Values]:
        """Karatsuba's sums are largest where all is p - 1, and its differences where half is 0."""
        p, n = self.pairing.curve.p, self.layer.degree
        patterns = {
            "0": [0] * n,
            "1": [1] + [0] * (n - 1),
            "all-p-1": [p - 1] * n,
            "even-p-1": [p - 1, 0] * (n // 2),
            "odd-p-1": [0, p - 1] * (n // 2),
            "low-p-1": [p - 1] * (n // 2) + [0] * (n // 2),
            "high-p-1": [0] * (n // 2) + [p - 1] * (n // 2),
            **{f"basis-{k}": [int(index == k) for index in range(n)] for k in range(1, n)},
            "a0=p": [p] + [0] * (n - 1),
        }
        # In a product, each pattern meets the largest element.
        rest = patterns["all-p-1"]
        return {
            name: dict(zip(self.limits, numbers + rest, strict=False))
            for name, numbers in patterns.items()
        }

    def pack(self, arguments: dict[str, SageValue]) -> dict[str, SageValue]:
        field = self.pairing.field(self.layer.degree)
        for name, operand in zip("ab", self.layer.operands, strict=False):
            if name in arguments:
                numbers = self.pairing.numbers(field.coerce(arguments[name]))
                arguments = with_point(arguments, name, dict(zip(operand, numbers, strict=True)))
        return arguments
