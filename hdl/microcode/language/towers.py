"""Extension fields as the types of a formula's values."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product as pairs
from typing import SupportsIndex

from curvescope.hdl.base.integers import brief, flag, integer
from curvescope.hdl.base.parameter_checks import is_prime

PRODUCTS = ("karatsuba", "schoolbook")
#: An element as its coefficients in GF(p), in the tower's order.
Numbers = tuple[int, ...]


@dataclass(frozen=True, init=False, repr=False)
class Extension:
    """The field `over`[g] / (g^degree - non_residue), with the rules that lower its products.

    Give it to a `Routine` in `types`. The formula then uses `+`, `-`, `*` and `**` on whole
    elements, reads a coefficient as `f[1]`, and may take the generator as a parameter. Sage's
    elements do all of that too. A sparse element, written as `a + b * w**3`, multiplies in fewer
    products. A variable `f` is stored as `f.0`, `f.1` and so on, and over another
    extension as `f.0.0`, `f.0.1` and so on.

    Args:
        generator: The name of g.
        degree: 2 or 3.
        non_residue: An integer, its coefficients in GF(p), or the name of the generator of `over`.
        over: The field below, if that is not GF(p).
        product: "karatsuba" trades products for sums, and "schoolbook" does not.
        cyclotomic: Square by Granger and Scott's rule, in half the products. This is for a
            quadratic extension of a cubic one by g^2 = v, and only for elements whose order divides
            q^2 - q + 1, where q is the size of the lowest of the three fields. Nothing checks that.

    Raises:
        ValueError: If an argument is none of these. A `Machine` refuses a tower that is no field.

    Examples:
        >>> from curvescope.hdl.microcode import Extension, Routine
        >>> Fp2 = Extension("u", 2, -5)
        >>> Fp6 = Extension("v", 3, "u", over=Fp2)
        >>> def products(field):
        ...     routine = Routine(lambda a, b: a * b, "c", types={"a b c": field})
        ...     steps = [term for term in routine.graph.operations if term.operator == "mul"]
        ...     return sum(all(each.operator != "constant" for each in t.operands) for t in steps)
        >>> products(Fp6), products(Fp6.replace(product="schoolbook"))
        (18, 27)
    """

    generator: str
    degree: int
    non_residue: Numbers
    over: Extension | None
    product: str
    cyclotomic: bool

    def __init__(
        self,
        generator: str,
        degree: int,
        non_residue: SupportsIndex | Iterable[SupportsIndex] | str,
        over: Extension | None = None,
        *,
        product: str = "karatsuba",
        cyclotomic: bool = False,
    ) -> None:
        if not isinstance(over, Extension | None):
            raise TypeError(f"an extension lies over another or over None, not {brief(over)}")
        taken = [each.generator for each in over.tower] if over else []
        if not isinstance(generator, str) or not generator.isidentifier() or generator in taken:
            raise ValueError(f"a generator needs a name of its own, not {brief(generator)}")
        if product not in PRODUCTS:
            raise ValueError(f"the product must be {' or '.join(PRODUCTS)}, not {brief(product)}")
        members = {
            "generator": generator,
            "degree": integer("an extension's degree", degree, 2, 3),
            "non_residue": _numbers(non_residue, over),
            "over": over,
            "product": product,
            "cyclotomic": flag("cyclotomic", cyclotomic),
        }
        for name, value in members.items():
            object.__setattr__(self, name, value)
        is_sextic = over and (self.degree, over.degree, self.non_residue) == (2, 3, over.root)
        if self.cyclotomic and not is_sextic:
            raise ValueError("cyclotomic squares need the square root of a cubic field's generator")

    def replace(self, **rules: object) -> Extension:
        """The same field with another `product`, `cyclotomic` or `over`."""
        return replace(self, **rules)  # type: ignore[arg-type]

    @property
    def size(self) -> int:
        """The degree over GF(p)."""
        return self.degree * len(self.non_residue)

    @property
    def tower(self) -> list[Extension]:
        """The extensions from the lowest up to this one."""
        return [*(self.over.tower if self.over else []), self]

    @property
    def shape(self) -> tuple[tuple[int, Numbers], ...]:
        """Equal for the same field, whatever its rules."""
        return tuple((each.degree, each.non_residue) for each in self.tower)

    @property
    def root(self) -> Numbers:
        """The generator's coefficients."""
        return tuple(int(index == len(self.non_residue)) for index in range(self.size))

    def parts(self, variable: str) -> list[str]:
        """The names under which a variable's coefficients in GF(p) are stored, in order."""
        names = [f"{variable}.{index}" for index in range(self.degree)]
        return [part for name in names for part in self.over.parts(name)] if self.over else names

    def constant(self, variable: str, numbers: Iterable[SupportsIndex]) -> dict[str, int]:
        """An element with these coefficients in GF(p), as a `Machine` takes it in `constants`."""
        return dict(zip(self.parts(variable), _numbers(numbers, self), strict=True))

    def multiply(self, a: Sequence[int], b: Sequence[int], p: int) -> Numbers:
        """A product of constants."""
        step = len(self.non_residue)
        totals = [[0] * step for _ in range(self.degree)]
        for i, j in pairs(range(self.degree), repeat=2):
            term = _product(self.over, a[i * step :][:step], b[j * step :][:step], p)
            if i + j >= self.degree:
                term = _product(self.over, term, self.non_residue, p)
            for index, number in enumerate(term):
                totals[(i + j) % self.degree][index] += number
        return tuple(number % p for total in totals for number in total)

    def power(self, base: Sequence[int], exponent: int, p: int) -> Numbers:
        """A power of a constant."""
        result = _numbers(1, self)
        for bit in f"{exponent:b}":
            result = self.multiply(result, result, p)
            result = self.multiply(result, base, p) if bit == "1" else result
        return result

    def is_field(self, p: int) -> bool:
        return is_prime(p) and all(
            _is_non_residue(each.over, each.non_residue, each.degree, p) for each in self.tower
        )

    def __repr__(self) -> str:
        numbers = list(self.non_residue)
        value = self.over.generator if self.over and self.non_residue == self.over.root else numbers
        return f"GF(p^{self.size}) with {self.generator}^{self.degree} = " + str(
            value if any(numbers[1:]) else numbers[0]
        )


def _numbers(value: object, field: Extension | None) -> Numbers:
    if isinstance(value, str):
        if not field or value != field.generator:
            raise ValueError(f"{brief(value)} is not the generator of the field below")
        return field.root
    given, size = (
        list(value) if isinstance(value, Iterable) else [value],
        field.size if field else 1,
    )
    if len(given) > size:
        raise ValueError(f"an element of that field has {size} coefficients, not {len(given)}")
    return (*(integer("a coefficient", each) for each in given), *[0] * (size - len(given)))


def _product(field: Extension | None, a: Sequence[int], b: Sequence[int], p: int) -> Numbers:
    return field.multiply(a, b, p) if field else (a[0] * b[0],)


@lru_cache
def _is_non_residue(field: Extension | None, value: Numbers, degree: int, p: int) -> bool:
    size = p ** len(value)
    if (size - 1) % degree or not any(number % p for number in value):
        return False
    if field is None:
        return pow(value[0], (p - 1) // degree, p) != 1
    if value == field.root and (p ** len(field.non_residue) - 1) % degree == 0:
        # An element is such a power just if its norm is one, which is far quicker to see.
        norm = tuple((-1) ** (field.degree - 1) * number for number in field.non_residue)
        return _is_non_residue(field.over, norm, degree, p)
    return field.power(value, (size - 1) // degree, p) != _numbers(1, field)
