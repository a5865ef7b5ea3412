"""Sage's fields for the hardware's. Sage is imported on first use, so that exporting needs none."""

from functools import cache
from typing import Any

from ..hdl.design import Field
from ..reference.threads import collect_in_main_thread_only

#: Above this size a modulus is taken to be prime without a proof, which would take minutes.
_PROVED_BITS = 512

collect_in_main_thread_only()


def sage() -> Any:
    try:
        import sage.all
    except ImportError:
        raise ImportError("this needs SageMath: conda install -c conda-forge sage") from None
    return sage.all


@cache
def sage_field(field: Field, degree: int = 1) -> Any:
    """The field itself, or for `degree` 2 its extension by i, a root of -1."""
    GF, ZZ = sage().GF, sage().ZZ
    if field.binary:
        return GF(2**field.bits, "z", modulus=ZZ(field.modulus).bits())
    options = {} if field.bits <= _PROVED_BITS else {"proof": False}
    if degree == 1:
        return GF(field.modulus, **options)
    return GF((field.modulus, 2), "i", modulus=[1, 0, 1], **options)


def element(field: Field, *parts: int) -> Any:
    """The element with these ints as its value, or as its real and imaginary halves."""
    if field.binary:
        return sage_field(field).from_integer(parts[0] % 2**field.bits)
    return sage_field(field, len(parts))(list(parts) if len(parts) > 1 else parts[0])


def bits_of(value: Any) -> int:
    """The int of an element of a prime or a binary field: the inverse of `element`."""
    return int(value.to_integer() if hasattr(value, "to_integer") else value)
