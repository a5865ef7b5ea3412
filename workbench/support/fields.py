"""Sage's fields for the hardware's. Sage is imported on first use, so that exporting needs none."""

from collections.abc import Iterable, Sequence
from functools import cache
from types import ModuleType

from curvescope.hdl.base.design import Field
from curvescope.hdl.base.integers import WrongType, brief, readable
from curvescope.hdl.microcode.language.towers import Extension
from curvescope.reference.threads import collect_in_main_thread_only
from curvescope.reference.values import Element, Ring, SageValue

#: Above this size a modulus is taken to be prime without a proof, which would take minutes.
PROVED_BITS = 512

collect_in_main_thread_only()


def sage() -> ModuleType:
    try:
        import sage.all
    except ImportError:
        raise ImportError("this needs SageMath: conda install -c conda-forge sage") from None
    return sage.all


@cache
def sage_field(field: Field, degree: int = 1) -> Ring:
    """The field itself, or for `degree` 2 its extension by i, a root of -1."""
    GF, ZZ = sage().GF, sage().ZZ
    if field.binary:
        return GF(2**field.bits, "z", modulus=ZZ(field.modulus).bits())
    options = {} if field.bits <= PROVED_BITS else {"proof": False}
    if degree == 1:
        return GF(field.modulus, **options)
    return GF((field.modulus, 2), "i", modulus=[1, 0, 1], **options)


def element(field: Field, *parts: int) -> Element:
    """The element with these ints as its value, or as its real and imaginary halves."""
    if field.binary:
        return sage_field(field).from_integer(parts[0] % 2**field.bits)
    return sage_field(field, len(parts))(list(parts) if len(parts) > 1 else parts[0])


def sage_tower(p: int, tower: Extension | None) -> Ring:
    if tower is None:
        return sage().GF(p, proof=False)
    from curvescope.reference.towers import extension

    non_residue = tower_element(p, tower.over, tower.non_residue)
    return extension(non_residue.parent(), tower.generator, tower.degree, non_residue)


def tower_element(p: int, tower: Extension | None, numbers: Sequence[int]) -> Element:
    """The element with these coefficients in GF(p)."""
    from curvescope.reference import towers

    return towers.element(sage_tower(p, tower), numbers)


def bits_of(value: Element) -> int:
    """The int of an element of a prime or a binary field: the inverse of `element`."""
    return int(value.to_integer() if hasattr(value, "to_integer") else value)


def adopted(name: str, value: SageValue, field: Ring) -> SageValue:
    """An element of a user's own finite field as one of the Sage field `field`.

    The two may differ in their generator's name and in how Sage stores them, but not in their
    modulus: the same bits would then stand for another element. Any other value stays as it is.
    """
    own = sage().parent(value)
    if own is field or own not in sage().Rings() or not own.is_finite():
        return value
    if own.characteristic() == field.characteristic():
        polynomial = value.polynomial() if hasattr(value, "polynomial") else value.lift()
        if polynomial.degree() <= 0 or own.modulus().monic().list() == field.modulus().list():
            return field(polynomial.list() if polynomial.degree() > 0 else int(polynomial[0]))
    raise WrongType(f"{name} must lie in {_described(field)}, not in {_described(own)}")


def own_field(point: Iterable[Element], field: Ring) -> Ring:
    """The finite field of `field`'s size that a user gave a point's coordinates in, or `field`."""
    fields = (sage().parent(coordinate) for coordinate in point)
    same = (f for f in fields if f in sage().FiniteFields() and f.order() == field.order())
    return next((f for f in same if f.modulus().list() == field.modulus().list()), field)


def _described(ring: Ring) -> str:
    base = ring.characteristic()
    if ring.cardinality() == base:
        return f"the integers modulo {readable(int(base))}"
    modulus = ring.modulus()
    return f"GF({readable(int(base))})[{modulus.variable_name()}] modulo {brief(modulus)}"
