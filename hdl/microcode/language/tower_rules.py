"""Products in an extension field, as formulas on the coefficients in the field below."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from typing import TYPE_CHECKING

from .towers import Extension

if TYPE_CHECKING:
    from .trace import Symbol

Coefficients = Sequence["Symbol"]


def product(field: Extension, a: Coefficients, b: Coefficients, wrap: Symbol) -> Coefficients:
    """`wrap` is the non-residue. Karatsuba gets a_i b_j + a_j b_i from one more product."""
    # Products by numbers are sums, so there is nothing to save.
    trades = field.product == "karatsuba" and not any(_numbers(each) for each in (a, b))
    diagonal = [x * y for x, y in zip(a, b, strict=True)]
    terms = [(2 * i, each) for i, each in enumerate(diagonal)]
    for i, j in combinations(range(field.degree), 2):
        has_zero = any(each.term.is_zero for each in (a[i], a[j], b[i], b[j]))
        if trades and not has_zero:
            cross = (a[i] + a[j]) * (b[i] + b[j]) - diagonal[i] - diagonal[j]
        else:
            cross = a[i] * b[j] + a[j] * b[i]
        terms.append((i + j, cross))
    return _wrapped(field.degree, terms, wrap)


def square(field: Extension, a: Coefficients, wrap: Symbol) -> Coefficients:
    if field.product == "schoolbook" or _numbers(a) or any(each.term.is_zero for each in a):
        terms = [(2 * i, each * each) for i, each in enumerate(a)]
        terms += [(i + j, 2 * (a[i] * a[j])) for i, j in combinations(range(field.degree), 2)]
        return _wrapped(field.degree, terms, wrap)
    if field.degree == 3:
        return product(field, a, a, wrap)
    mixed = a[0] * a[1]
    both = (a[0] + a[1]) * (a[0] + wrap * a[1])
    if field.over is None:  # the numbers fold, and for u^2 = -1 nothing is left to subtract
        return [both - (1 + wrap) * mixed, 2 * mixed]
    return [both - mixed - wrap * mixed, 2 * mixed]


def cyclotomic_square(g: Coefficients, xi: Symbol) -> Coefficients:
    """The square of sum g_i w^i, with w^6 = xi, from three squares in the field of s = w^3.

    For A + B w + C w^2 it is (3 A^2 - 2 A') + (3 s C^2 + 2 B') w + (3 B^2 - 2 C') w^2, where a
    prime marks the conjugate over s.
    """

    def squared(x: Symbol, y: Symbol) -> tuple[Symbol, Symbol]:
        xx, yy, both = x * x, y * y, x + y
        return xx + xi * yy, both * both - xx - yy

    (a0, a1), (b0, b1), (c0, c1) = (squared(g[i], g[i + 3]) for i in range(3))
    squares = [a0, xi * c1, b0, a1, c0, b1]
    return [2 * (t + g[i] if i % 2 else t - g[i]) + t for i, t in enumerate(squares)]


def _numbers(coefficients: Coefficients) -> bool:
    return all(each.term.is_number for each in coefficients)


def _wrapped(degree: int, terms: list[tuple[int, Symbol]], wrap: Symbol) -> Coefficients:
    """The coefficients of sum x g^k over the terms (k, x), with `wrap` for g^degree."""

    def total(power: int) -> Symbol | int:
        return sum(each for k, each in terms if k == power)

    return [total(k) + wrap * total(k + degree) for k in range(degree)]
