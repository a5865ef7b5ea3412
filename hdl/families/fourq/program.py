"""The program of the `fourq` core."""

import re
from collections.abc import Callable, Mapping
from functools import cache

from curvescope.hdl.base.design import Status
from curvescope.hdl.base.values import Element
from curvescope.hdl.microcode import (
    AwaitDigit,
    CommandIs,
    If,
    Lookup,
    Nonzero,
    Phase,
    Repeat,
    Routine,
    Stop,
    power,
)
from curvescope.hdl.microcode.language.inversion import inversion
from curvescope.hdl.microcode.language.program import Block

from . import formulas
from .parameters import P

COFACTOR_COMMAND = 1
TABLE_SIZE = 8


def _step(
    formula: Callable[..., Element],
    writes: str,
    name: str = "",
    *,
    reads: Mapping[str, str | Lookup] | None = None,
    consumes_digit: bool = False,
    overlap: bool = False,
) -> Routine:
    return Routine(
        formula,
        writes,
        reads=reads,
        name=name,
        quadratic=True,
        consumes_digit=consumes_digit,
        overlap=overlap,
    )


def _point(prefix: str, coordinates: str = "XYZT") -> dict[str, str]:
    return {coordinate: prefix + coordinate for coordinate in coordinates}


def _entry(index: int) -> dict[str, str]:
    return {coordinate: f"{coordinate}{index}" for coordinate in "SDWU"}


def _entry_variables(index: int) -> str:
    return f"S{index} D{index} W{index} U{index} V{index}"


def _signed_entry(coordinates: str) -> dict[str, Lookup]:
    """The digit is the index, plus 8 for a positive sign. Negation is only a choice of address."""
    negated = {"S": "D", "D": "S", "W": "W", "U": "V"}
    return {
        name: Lookup(f"{c}{index}" for c in (negated[name], name) for index in range(TABLE_SIZE))
        for name in coordinates
    }


def invert(variable: str, result: str, p: int = P) -> list[Block]:
    """Give the part of a program that inverts an element of GF(p^2).

    The inverse is the conjugate divided by the norm. The norm lies in GF(p), so one power in that
    smaller field is enough. The variables `norm` and `inverse` are overwritten.

    Args:
        variable: The variable to invert.
        result: The variable that gets the inverse.
        p: The prime, by default 2^127 - 1.

    Returns:
        Three blocks for a program: the norm, its inversion, and the two products.

    Examples:
        >>> from curvescope.hdl.families.fourq.program import invert
        >>> invert("Z", "Zinv")[-1].writes
        ('Zinv.re', 'Zinv.im')
    """
    return _invert(variable, result, power("norm", p - 2, "inverse"))


def _invert(variable: str, result: str, invert_norm: Block) -> list[Block]:
    halves = {"z0": f"{variable}.re", "z1": f"{variable}.im"}
    return [
        Routine(formulas.norm, "norm", reads=halves),
        invert_norm,
        Routine(formulas.reciprocal, f"{result}.re {result}.im", reads=halves),
    ]


def _validate_and_clear_cofactor(first_entry: Routine, cofactor: int) -> list[Block]:
    double = _step(formulas.double, "X Y Z T")
    double_add = _step(formulas.double_and_add, "X Y Z _", "double, add P", reads=_entry(0))
    # Double-and-add. Every cofactor is even, so the last step is a doubling, which gives T.
    chain: list[Block] = []
    for run in re.findall("1|0+", f"{cofactor:b}"[1:]):
        chain.append(double_add if run == "1" else Repeat(len(run), double))
    return [
        Phase(
            "validation",
            _step(formulas.curve_equation, "residue"),
            If(Nonzero("residue.re", "residue.im"), Stop(Status.REFUSED)),
        ),
        Phase("cofactor", first_entry, *chain),
    ]


def _endomorphisms(twist: bool) -> list[Block]:
    tau = formulas.twisted_tau if twist else formulas.tau
    tau_dual = formulas.twisted_tau_dual if twist else formulas.tau_dual
    hat, image = _point("hat_", "XYZ"), _point("image_", "XYZ")

    def written(point: dict[str, str]) -> str:
        return " ".join(point.values())

    def back(name: str) -> Routine:
        point = written(_point(f"{name}_"))
        return _step(tau_dual, point, f"tau_dual to {name}", reads=image)

    chi = _step(formulas.chi, written(image), reads=hat)
    return [
        _step(tau, written(hat), "tau"),
        _step(formulas.upsilon, written(image), reads=hat),
        back("phi"),
        chi,
        back("psi"),
        _step(tau, written(hat), "tau of phi", reads=_point("phi_", "XYZ")),
        chi,
        back("psiphi"),
    ]


def _table(first_entry: Routine) -> list[Block]:
    """Entry v is P, plus phi(P), psi(P) and psi(phi(P)) for the bits of v from the lowest."""
    entries: list[Block] = [first_entry]
    for bit, name in enumerate(["phi_", "psi_", "psiphi_"]):
        for lower in range(2**bit):
            index = 2**bit + lower
            reads = _point(name) | _entry(lower)
            entries.append(
                _step(formulas.add_entry, _entry_variables(index), f"entry {index}", reads=reads)
            )
    return entries


@cache
def scalar_multiplication(
    p: int, cofactor: int, subscalar_bits: int, twist: bool, *, latency_bound: bool = False
) -> list[Block]:
    """With `latency_bound`, the inversion spends more products so that fewer have to wait."""
    invert_norm = (
        inversion("norm", p, "inverse") if latency_bound else power("norm", p - 2, "inverse")
    )
    first_entry = _step(formulas.to_entry, _entry_variables(0), "entry 0")
    first_digit = _step(
        formulas.from_entry, "X Y Z", "first digit", reads=_signed_entry("SDW"), consumes_digit=True
    )
    loop = _step(
        formulas.double_and_add,
        "X Y Z _",
        "loop",
        reads=_signed_entry("SDWU"),
        consumes_digit=True,
        overlap=True,
    )
    return [
        Phase("load", _step(formulas.one, "Z", "Z = 1"), _step(formulas.product, "T", "T = XY")),
        If(CommandIs(COFACTOR_COMMAND), _validate_and_clear_cofactor(first_entry, cofactor)),
        Phase("endomorphisms", _endomorphisms(twist)),
        Phase("table", _table(first_entry)),
        Phase("main loop", AwaitDigit(), first_digit, Repeat(subscalar_bits, loop)),
        Phase("inversion", _invert("Z", "Zinv", invert_norm)),
        Phase("affine", _step(formulas.affine, "X Y")),
    ]
