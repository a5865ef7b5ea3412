"""All the constructed cases of one arithmetic operation: its edges, and then those of each limb."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from random import Random

from curvescope.hdl.base.design import Field
from curvescope.hdl.microcode import Unit
from curvescope.hdl.units.barrett import BarrettMultiplier
from curvescope.workbench.runtime.operation import Operation, Values
from curvescope.workbench.support.fields import bits_of, element

from . import bitwise, polynomials
from .corrections import before_subtraction
from .limbs import Pair, Pairs, Words, widths_for
from .products import for_products
from .sums import for_differences, for_sums

RESULT = "result"
_BARRETT_TRIES = 2000


class Arithmetic(Operation):
    """One operation on a field's elements, with the fields `a`, perhaps `b`, and `result`."""

    field: Field
    operator: str
    #: A word w stands for w / factor.
    factor = 1
    #: The hardware, where it is known.
    unit: Unit | None = None

    def constructed(self) -> dict[str, Values]:
        return self.constructed_words()

    def constructed_words(
        self, limb_bits: int | None = None, montgomery: int | None = None
    ) -> dict[str, Values]:
        """The operands as the hardware gets them, where a file has these limbs and this form."""
        widths = widths_for(self.field, limb_bits)
        factor = self.factor << (montgomery or 0)
        words = Words(self.field, self.limits["a"], factor, widths, Random(0))
        edges = _edges(self)
        if "k" in self.limits:
            ones = 2 ** (words.limit.bit_length() - 1) - 1
            return {
                f"{name} k={k}": {"a": word, "b": ones ^ word % (ones + 1), "k": k}
                for (name, word), k in product(edges.items(), (0, 1))
            }
        found: list[tuple[str, tuple[int, ...] | None]]
        if "b" in self.limits:
            found = [*_edge_pairs(self, words, edges).items(), *_limb_pairs(self.operator, words)]
            found += bitwise.for_operator(self.operator, words) if self.unit else []
        else:
            found = [(f"a={name}", (word,)) for name, word in edges.items()]
            found += [(name, (word,)) for name, word in _single_words(self.operator, words)]
        names: dict[tuple[int, ...], str] = {}
        for name, operands in found:
            if operands and min(operands) >= 0 and max(operands) < words.limit:
                names.setdefault(operands, name)
        return {name: dict(zip("ab", operands, strict=False)) for operands, name in names.items()}


def _cofactor(words: Words, a: int, result: int) -> int:
    """The b for which a multiplier gives `result`."""
    field = words.field
    return bits_of(element(field, result) * element(field, words.factor) / element(field, a))


def _edge_pairs(operation: Arithmetic, words: Words, edges: dict[str, int]) -> dict[str, Pair]:
    pairs = {f"a={x} b={y}": (edges[x], edges[y]) for x, y in product(edges, repeat=2)}
    if operation.operator == "mul":
        return pairs | _products(operation, words, edges)
    return pairs if words.field.binary else pairs | _sums(operation, words.random)


def _limb_pairs(operator: str, words: Words) -> Pairs:
    if words.field.binary and operator == "mul":
        return polynomials.for_products(words, lambda a, result: _cofactor(words, a, result))
    if words.field.binary:
        return polynomials.for_sums(words)
    makers = {"add": for_sums, "sub": for_differences, "mul": for_products}
    return makers[operator](words) if operator in makers else iter(())


def _single_words(operator: str, words: Words) -> Iterator[tuple[str, int]]:
    field = words.field
    rare = list(
        polynomials.elements(words) if field.binary else before_subtraction(words, field.modulus)
    )
    yield from ((f"a: {name}", word) for name, word in rare)
    if operator != "inv":
        return
    # Euclid's binary algorithm shifts longest for these, and its first step compares a with p.
    for exponent in range(field.bits):
        yield f"a=2^{exponent}", 2**exponent
        if not field.binary:
            yield f"a=p-2^{exponent}", field.modulus - 2**exponent
    for name, word in rare:
        if element(field, word):
            yield f"result: {name}", _cofactor(words, word, words.factor)


def _edges(operation: Arithmetic) -> dict[str, int]:
    p, n, limit = operation.field.size, operation.field.bits, operation.limits["a"]
    half = (n + 1) // 2
    words = {"0": 0, "1": 1, "2": 2}
    for exponent in (half, n - 1):
        words |= {f"2^{exponent}-1": 2**exponent - 1, f"2^{exponent}": 2**exponent}
    words["0101..."] = 2 ** (n - 1) // 3
    if not operation.field.binary:
        words |= {"(p+1)/2": (p + 1) // 2, "p-2": p - 2, "p-1": p - 1, "p": p, "p+1": p + 1}
        words |= {f"2^{n}": 2**n, f"2^{n}+p": 2**n + p, "2p-1": 2 * p - 1, "2p": 2 * p}
    words["largest"] = limit - 1
    names = {word: name for name, word in reversed(words.items()) if word < limit}
    return {names[word]: word for word in sorted(names)}


def _sums(operation: Arithmetic, random: Random) -> dict[str, Pair]:
    """Operands that look random, with a sum or difference on each side of each correction."""
    limit, pairs = operation.limits["a"], {}
    modulus, top = "p" if limit == operation.field.size else "2p", limit.bit_length()
    if operation.operator == "sub":
        for difference in (-1, 0, 1):
            b = random.randrange(1, limit - 1)
            pairs[f"a-b={difference}"] = b + difference, b
        return pairs
    for (name, total), offset in product({modulus: limit, f"2^{top}": 2**top}.items(), (-1, 0, 1)):
        if (least := max(0, total + offset - limit + 1)) < limit:
            a = random.randrange(least, limit)
            pairs[f"a+b={name}{offset:+}".removesuffix("+0")] = a, total + offset - a
    return pairs


def _products(operation: Arithmetic, words: Words, edges: dict[str, int]) -> dict[str, Pair]:
    """Operands that look random, with an edge as their product: only the last steps can tell."""
    p, random, pairs = operation.field.size, words.random, {}
    for (name, result), index in product(edges.items(), (1, 2, 3)):
        if 0 < result < p:
            a = random.randrange(1, p)
            pairs[f"result={name} ({index})"] = a, _cofactor(words, a, result)
    if isinstance(operation.unit, BarrettMultiplier):
        # The estimate falls furthest short for a large product just above a multiple of p.
        for _ in range(_BARRETT_TRIES):
            a = p - 1 - random.randrange(p // 8 + 1)
            b = random.randrange(1, min(p, 2**16)) * pow(a, -1, p) % p
            pairs.setdefault(f"corrections={operation.unit.barrett.corrections(a * b)}", (a, b))
    return pairs
