"""Factors that put a chosen value inside a modular multiplier. One is drawn, one is solved for.

Designs differ, but the values that they pass through are few, and the operands fix them all: the
sum of the first rows, the whole product, the multiple of p that is taken away, and what is left.
"""

from collections.abc import Iterator

from . import solinas
from .corrections import before_addition, before_subtraction
from .limbs import Pair, Pairs, Shape, Words, first, limbs_of, ones, shapes_of

#: A quotient fixes only the top bits of a product. This many of them must lie below the limb.
_GUARD_BITS = 16


def for_products(words: Words) -> Pairs:
    p, bits = words.field.modulus, words.field.bits
    terms = {} if _is_montgomery(words) else solinas.terms_of(p)
    for name, t in _last_values(words):
        if _can_leave(words, t):
            folding = first(solinas.leaving, words, terms, t) if terms else None
            yield name, folding or first(_leaving, words, t)
    for width in words.widths:
        for shape in shapes_of(limbs_of(bits + width, width)) if 2 * width < bits else ():
            yield from _both_ways(
                f"rows of {width}: {shape}", first(_with_rows, words, shape, width)
            )
    for shape in shapes_of(words.limbs(2 * bits)):
        yield f"ab: {shape}", first(with_product, words, shape)
    for shape in shapes_of(words.limbs(bits)):
        if shape.is_run:
            yield f"quotient: {shape}", first(with_quotient, words, shape)
    if _is_montgomery(words):
        # Every digit of b and of the quotient is all ones, so the running sum is at its largest.
        for high in sorted({limb.high for limb in words.limbs(bits)}):
            yield from _both_ways(f"largest sum at {high}", (p - 2 * p % 2**high, ones(high)))
        # A wrong carry out of the top limb can vanish in the last subtraction, but not earlier.
        for width in (width for width in words.widths if width < bits):
            for shape in shapes_of(limbs_of(bits, width)[-1:]):
                pair = first(_with_first_round, words, shape, width)
                yield from _both_ways(f"first round of {width}: {shape}", pair)
    if terms:
        yield from solinas.for_sums(words, terms)


def _is_montgomery(words: Words) -> bool:
    return words.factor > words.field.modulus


def _both_ways(name: str, pair: Pair | None) -> Pairs:
    yield name, pair
    yield f"{name} swapped", pair and (pair[1], pair[0])


def _last_values(words: Words) -> Iterator[tuple[str, int]]:
    p, bits = words.field.modulus, words.field.bits
    yield from before_subtraction(words, p)
    if not _is_montgomery(words):
        yield from before_addition(words, p)
    for shape in shapes_of(words.limbs(bits)):
        if (t := words.topped(shape.limb, shape.bits, p)) < p:
            yield f"t<p: {shape}", t
        yield f"t>p: {shape}", p + (shape.bits - p - 1) % 2**shape.limb.high + 1
    # What overflows whole limbs is folded back in, and may then overflow once more.
    for top in sorted({width * -(-bits // width) for width in words.widths}):
        for offset in (-1, 0, 1):
            yield f"result=2^{top}{offset:+}".removesuffix("+0"), (2**top + offset) % p


def _can_leave(words: Words, t: int) -> bool:
    p = words.field.modulus
    return -p < t < 2 * p and t % p != 0 and (t - p) * words.factor < p * p


def _leaving(words: Words, t: int) -> Pair | None:
    """Factors for which t, and not just its residue, comes before the last correction.

    Montgomery's t is (ab + mp) / R for an m below R, so it passes p just if ab > (t mod p) R.
    An estimated quotient is likeliest to be one off for large factors.
    """
    p = words.field.modulus
    a, b = words.factors(t, is_large=t > p)
    if _is_montgomery(words):
        return (a, b) if (a * b <= t % p * words.factor) == (t < p) else None
    return (a, b) if t < p or 2 * a * b > p * p else None


def _with_rows(words: Words, shape: Shape, width: int) -> Pair | None:
    """A b of two words. The shape is in the sum of its two rows, above the word that drops out.

    Between the rows, Montgomery's method adds the multiple of p that clears that word.
    """
    random, p = words.random, words.field.modulus
    b = random.getrandbits(2 * width) | 1
    if shape.is_ones and shape.limb.high == words.field.bits + width:
        b |= ones(width) << width  # no smaller word fills the top limb
    added = random.getrandbits(width) * p * _is_montgomery(words)
    return _solved(words, shape, b, added, width)


def _with_first_round(words: Words, shape: Shape, width: int) -> Pair | None:
    """A b of one word, after which Montgomery's running sum is the shape, just around 2^n."""
    p = words.field.modulus
    total = shape.bits + 2**words.field.bits * (not shape.is_ones) << width
    b = 2**width - 1 - words.random.getrandbits(width - 2)
    multiple = total * pow(p, -1, b) % b
    a = (total - multiple * p) // b
    return (a, b) if 0 < a < p else None


def with_product(words: Words, shape: Shape) -> Pair | None:
    limit, limb = words.field.modulus, shape.limb
    if limb.high > words.field.bits:
        limit = min(limit, 2 << max(0, limb.low - _GUARD_BITS))
    return _solved(words, shape, words.random.randrange(limit) | 1, 0, 0)


def _solved(words: Words, shape: Shape, b: int, added: int, shift: int) -> Pair | None:
    """The a for which a b + `added` is the shape, shifted up. This b is odd.

    Division modulo a power of two fixes the low half of a product, and plain division the high.
    """
    p, limb = words.field.modulus, shape.limb
    top = limb.high + shift
    if top <= words.field.bits:
        lower = ((shape.bits << shift) - added) * pow(b, -1, 2**top) % 2**top
        a = words.topped(limb._replace(high=top), lower, p)
    else:
        total = words.topped(limb, shape.bits, p * b + added >> shift) << shift
        a = (total - added) // b
        a -= (a + added * pow(b, -1, 2**shift)) % 2**shift
        a += 2**shift * (not shape.over_ones)
    has_shape = limb.of(a * b + added >> shift) == limb.of(shape.bits)
    return (a, b) if has_shape and 0 < a < p and b < p else None


def with_quotient(words: Words, shape: Shape) -> Pair | None:
    """The shape is in the multiple of p that Montgomery's method adds, or another subtracts."""
    p, limb = words.field.modulus, shape.limb
    a = words.random.randrange(p) | 1
    if _is_montgomery(words):
        b = words.topped(limb, -shape.bits * p * pow(a, -1, 2**limb.high) % 2**limb.high, p)
    else:
        b = words.topped(limb, shape.bits, a) * p // a + 1
    return (a, b) if max(a, b) < p else None
