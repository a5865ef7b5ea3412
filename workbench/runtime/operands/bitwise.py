"""Cases for a fault in a single bit of a test that nearly always fails, which no limb's case shows.

A fast adder hands a carry across a word if every bit of that word would pass it on. Were one bit
left out of that test, only a carry that stops in just this bit would tell. Its sum has zeros below
the bit, and ones from there to the top of the word.
"""

from itertools import product

from .limbs import MOST_BITS_FOR_ALL_WIDTHS, USUAL_WIDTHS, Limb, Pairs, Shape, Words, first
from .products import with_product, with_quotient
from .sums import with_difference, with_sum

#: The addends inside a design stop the carry in that very bit only half of the time.
_DRAWS = 3
#: Below a modulus such as 2^255 - 19, a short comparison of the low bits decides the last step.
_NEAR = 64


def for_operator(operator: str, words: Words) -> Pairs:
    if words.field.binary or words.field.bits > MOST_BITS_FOR_ALL_WIDTHS:
        return
    if operator == "mul":
        yield from _for_products(words)
    elif operator in ("add", "sub"):
        yield from _for_sums(words, subtracts=operator == "sub")


def _stop(bit: int, bits: int) -> Shape:
    return Shape(Limb(bit, min(bit + max(USUAL_WIDTHS), bits)), is_ones=True, over_ones=False)


def _for_sums(words: Words, *, subtracts: bool) -> Pairs:
    p, bits = words.limit, (words.limit - 1).bit_length()
    for small in range(1, _NEAR):
        if subtracts:
            yield from ((f"a-b={t}", with_difference(words, t)) for t in (small, -small))
        else:
            sums = {f"p-{small}": p - small, f"p+{small}": p + small, f"2p-{small}": 2 * p - small}
            yield from ((f"a+b={n}", with_sum(words, t)) for n, t in sums.items())
    for bit, draw in product(range(bits), range(1, _DRAWS + 1)):
        shape, name = _stop(bit, bits), f"carry stops at bit {bit} ({draw})"
        kept = words.topped(shape.limb, shape.bits, p)
        if subtracts:
            differences = {"a-b": kept, "t+p": kept - p, "a near b": -(2**bit)}
            yield from ((f"{n}: {name}", with_difference(words, t)) for n, t in differences.items())
        else:
            sums = {"a+b": kept, "t>p": kept + p, "t<p": p - 2**bit}
            yield from ((f"{n}: {name}", with_sum(words, t)) for n, t in sums.items())


def _for_products(words: Words) -> Pairs:
    p, bits = words.field.modulus, words.field.bits
    for small in range(1, min(_NEAR, p)):
        yield f"result={small}", words.factors(small, is_large=True)
        yield f"result=p-{small}", words.factors(p - small)
    for bit, draw in product(range(bits), range(1, _DRAWS + 1)):
        shape, name = _stop(bit, bits), f"carry stops at bit {bit} ({draw})"
        # A small result of large factors is the likeliest to have needed the last subtraction.
        yield f"t>p: {name}", words.factors(shape.bits, is_large=True)
        yield f"result: {name}", words.factors(words.topped(shape.limb, shape.bits, p))
        yield f"t<p: {name}", words.factors(p - 2**bit)
        yield f"quotient: {name}", first(with_quotient, words, shape)
    for bit in range(2 * bits):
        yield f"ab: carry stops at bit {bit}", first(with_product, words, _stop(bit, 2 * bits))
