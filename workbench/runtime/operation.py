"""An operation: what the host checks, what Sage expects, and Sage values in and out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from random import Random
from typing import NamedTuple, SupportsIndex

from curvescope.hdl.base.integers import WrongType, brief, integer
from curvescope.reference.values import Curve, Element, Point, Ring, SageValue
from curvescope.workbench.support.fields import adopted, sage

from . import sec1

#: The fields of a request or a response, as plain ints.
Values = dict[str, int]
INFINITY: Values = {"infinity": True}
"""The outputs of an operation whose result is the point at infinity."""
OUT_OF_RANGE = "out of range"


class Group(NamedTuple):
    """A standard's subgroup. `generator` holds the input fields of that point."""

    generator: Values
    order: int
    cofactor: int
    #: The outputs that stand for the neutral element.
    neutral: Values = INFINITY


class Operation:
    """What a core's words mean: which inputs are valid, and what the right answer is.

    A family subclasses it and overrides `oracle`. It usually overrides `random`, `invalid` and
    `constructed` too, and `pack` and `unpack` if `simulate` should take and give Sage's points.
    For a single core, `core(design, oracle=...)` is shorter.

    Args:
        name: The name that the cores' commands and the vector files use.
        limits: For each input field, the least value that it cannot take.

    Examples:
        >>> from curvescope.workbench.runtime import Operation
        >>> class Square(Operation):
        ...     def oracle(self, inputs):
        ...         return {"x": inputs["x"] ** 2 % 101}
        >>> square = Square("square", {"x": 101})
        >>> square.oracle({"x": 11}), square.refusal({"x": 101})
        ({'x': 20}, 'out of range')
    """

    #: The reason behind status 1, for a core that validates its inputs itself.
    core_refusal: str | None = None
    #: Vector files write its values as little-endian byte strings of this length, not as 0x.
    byte_length: int | None = None
    #: Sage's curve in Weierstrass form, if x and y are a point of one. The host decompresses and
    #: adds points on it.
    elliptic_curve: Curve | None = None
    #: A private key is a seed of this many bytes, from which `seed_scalar` makes the scalar.
    seed_bytes: int | None = None

    def __init__(self, name: str, limits: Mapping[str, SupportsIndex]) -> None:
        self.name = name
        self.limits = {field: int(limit) for field, limit in limits.items()}

    def invalid(self, inputs: Values) -> str | None:
        """Why inputs that are in range have no result, if they have none."""
        return None

    def oracle(self, inputs: Values) -> Values:
        """The outputs for valid inputs, from Sage's own arithmetic."""
        raise ValueError(f"the operation {self.name!r} has no oracle")

    def random(self, random: Random) -> Values:
        """Valid inputs that depend on the state of `random` alone."""
        return {field: random.randrange(limit) for field, limit in self.limits.items()}

    def constructed(self) -> dict[str, Values]:
        """Inputs by name that random ones would never be: edges, rare paths and invalid points."""
        return {}

    def group(self) -> Group:
        """The subgroup that published records mean, for a multiplication on a standard curve."""
        raise ValueError(f"the operation {self.name!r} has no standard generator")

    def decode_point(self, data: bytes) -> Values:
        """The unchecked fields of a point that is given as bytes: SEC 1's, or a byte string."""
        if self.elliptic_curve is not None:
            return dict(zip("xy", sec1.decode(self.elliptic_curve, data), strict=True))
        if not self.byte_length:
            raise ValueError(f"cannot be read: {self.name} has no encoding of its points")
        if len(data) != self.byte_length:
            raise ValueError(f"must be {self.byte_length} bytes, not {len(data)}")
        return dict.fromkeys(self.group().generator, int.from_bytes(data, "little"))

    def encode_point(self, point: Values) -> bytes:
        """The public key of a seed."""
        raise ValueError(f"the private keys of {self.name} are no seeds")

    def seed_scalar(self, seed: bytes) -> int:
        raise ValueError(f"the private keys of {self.name} are no seeds")

    def pack(self, arguments: dict[str, SageValue]) -> dict[str, SageValue]:
        """Replace Sage values among `simulate`'s arguments, such as a point, by their fields."""
        return arguments

    def answering(self, arguments: Mapping[str, SageValue]) -> Operation:
        """This operation, or a copy whose results lie in the field that `arguments` came in."""
        return self

    def unpack(self, outputs: Values) -> SageValue:
        """The result as a Sage value."""
        return {field: sage().ZZ(value) for field, value in outputs.items()}

    def normalise(self, outputs: Values) -> Values:
        """The one form in which results are compared, where a core may return any of several."""
        return outputs

    def relation(self, inputs: Values, expected: Values, got: Values) -> str:
        """The other convention that would explain a wrong result, in words, if there is one."""
        return ""

    def refusal(self, inputs: Values) -> str | None:
        """The reason that a vector file gives for rejecting these inputs, if any."""
        if any(not 0 <= inputs[field] < limit for field, limit in self.limits.items()):
            return OUT_OF_RANGE
        return self.invalid(inputs)

    def core_checks(self, reason: str, inputs: Values) -> bool:
        """Whether a core that validates its inputs must refuse these itself."""
        return reason == self.core_refusal

    def inputs(self, arguments: dict[str, SageValue]) -> Values:
        """Checked fields from `simulate`'s arguments."""
        if isinstance(point := arguments.get("P"), bytes | bytearray):
            try:
                fields = self.decode_point(bytes(point))
            except ValueError as error:
                raise ValueError(f"P {error}") from None
            arguments = with_point(arguments, "P", fields)
        values = self.pack(dict(arguments))
        if values.keys() != self.limits.keys():
            raise WrongType(
                f"{self.name} takes the fields {', '.join(self.limits)}, "
                f"not {', '.join(values) or 'nothing'}"
            )
        return {name: integer(name, values[name], 0, top - 1) for name, top in self.limits.items()}


def coordinates_of(name: str, point: Point, field: Ring, axes: str = "xy") -> list[Element]:
    """A finite point's coordinates, or a tuple's. Those in a user's own field move to `field`."""
    if hasattr(point, "codomain"):  # one of Sage's own points, which are projective
        if point.is_zero():
            raise ValueError(f"{name} is the point at infinity, which has no x and y to send")
        point = point.xy()
    values = list(point) if isinstance(point, Iterable) and not isinstance(point, str) else []
    if len(values) != len(axes):
        form = f"{'a pair' if len(axes) == 2 else 'the coordinates'} ({', '.join(axes)})"
        raise WrongType(f"{name} must be a point or {form}, not {brief(point)}")
    return [adopted(f"the coordinates of {name}", value, field) for value in values]


def with_point(
    arguments: dict[str, SageValue], name: str, fields: Mapping[str, SageValue]
) -> dict[str, SageValue]:
    """`arguments` with `fields` in place of the point `name`."""
    if twice := [field for field in fields if field in arguments]:
        raise WrongType(f"give either {name} or {', '.join(twice)}, but not both")
    return {key: value for key, value in arguments.items() if key != name} | dict(fields)


def from_little_endian(
    arguments: dict[str, SageValue], length: int, field: Ring
) -> dict[str, SageValue]:
    """Strings of `length` bytes become numbers. Any other value but k moves to `field`."""
    for name, value in arguments.items():
        if isinstance(value, bytes | bytearray):
            if len(value) != length:
                raise ValueError(f"{name} must be {length} bytes, not {len(value)}")
            arguments[name] = int.from_bytes(value, "little")
        elif name != "k":
            arguments[name] = adopted(name, value, field)
    return arguments
