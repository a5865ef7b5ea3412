"""Operands for a modular sum or difference, with each crossing in each limb of each step."""

from itertools import product

from .corrections import before_addition, before_subtraction
from .limbs import CROSSINGS, Crossing, Limb, Pair, Pairs, Words, first, ones


def for_sums(words: Words) -> Pairs:
    yield from _chains(words, "a+b")
    for name, t in before_subtraction(words, words.limit):
        yield name, with_sum(words, t)
    for name, t in before_addition(words, words.limit):  # for a design that subtracts p at once
        yield name, with_sum(words, t + words.limit)


def for_differences(words: Words) -> Pairs:
    p = words.limit
    for limb, crossing in product(words.limbs(), CROSSINGS):
        name = f"borrow {crossing.verb} {limb}"
        yield f"a-b: {name}", first(_facing, words, limb, crossing, False)
        yield f"a near b: {name}", first(_level, words, limb, crossing)
        # p - b is ~b - ~p.
        if (lower := crossing.against(~p, limb, words.random)) is not None:
            yield f"p-b: {name}", (_any(words), words.topped(limb, ~lower & ones(limb.high), p))
    for name, t in before_addition(words, p):
        yield name, with_difference(words, t)
    # Other designs add p - b, and go on as for a sum.
    for name, pair in _chains(words, "a+(p-b)"):
        yield name, pair and (pair[0], p - pair[1])
    for name, t in before_subtraction(words, p):
        yield name, with_difference(words, t - p)


def _any(words: Words) -> int:
    return words.random.randrange(words.limit)


def _chains(words: Words, title: str) -> Pairs:
    for limb, crossing in product(words.limbs(), CROSSINGS):
        yield f"{title}: carry {crossing.verb} {limb}", first(_facing, words, limb, crossing, True)


def _facing(words: Words, limb: Limb, crossing: Crossing, adds: bool) -> Pair | None:
    b = _any(words)
    if (lower := crossing.against(b, limb, words.random)) is None:
        return None
    a = words.topped(limb, lower ^ ones(limb.high) * adds, words.limit)
    return (a, b) if a < words.limit else None


def _level(words: Words, limb: Limb, crossing: Crossing) -> Pair | None:
    """The higher limbs are equal, so that this one and those below it decide the sign."""
    if not (pair := _facing(words, limb, crossing, False)):
        return None
    a = Limb(0, limb.high).put(pair[1], pair[0] & ones(limb.high))
    return (a, pair[1]) if a < words.limit else None


def with_sum(words: Words, total: int) -> Pair | None:
    least, most = max(0, total - words.limit + 1), min(total, words.limit - 1)
    if least > most:
        return None
    a = words.random.randint(least, most)
    return a, total - a


def with_difference(words: Words, difference: int) -> Pair | None:
    pair = with_sum(words, difference + words.limit - 1)
    return pair and (pair[0], words.limit - 1 - pair[1])
