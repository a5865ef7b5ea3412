"""The tiled multiplier and the wide adder, against Python's integers, at full rate."""

from itertools import product
from random import Random

import pytest

from curvescope.hdl.units.folding import residues
from curvescope.hdl.units.tiled_multiplier import NARROW_TILE, REDUCTIONS, TiledMultiplier
from curvescope.hdl.units.wide_adder import WideAdder
from support.units import run_unit

P192, P224, P521 = 2**192 - 2**64 - 1, 2**224 - 2**96 + 1, 2**521 - 1
P256 = 2**256 - 2**224 + 2**192 + 2**96 - 1
P384 = 2**384 - 2**128 - 2**96 + 2**32 - 1
SECP256K1, P448 = 2**256 - 2**32 - 977, 2**448 - 2**224 - 1
BRAINPOOL = 0xA9FB57DBA1EEA9BC3E660A909D838D726E3BF623D52620282013481D1F6E5377
SPARSE = 2**127 + 2**64 + 2**5 + 1


def results(unit, jobs):
    return run_unit(unit, jobs, bits=unit.p.bit_length())


def assert_multiplies(unit, count=20):
    p, n, random = unit.p, unit.bits, Random(0)
    edges = {each % p for each in (0, 1, p - 1, p // 2 + 1, 2 ** (n - 1) - 1)}
    pairs = list(product(edges, repeat=2))
    for _ in range(count):
        a = random.randrange(1, p)
        # Runs of ones fill the folded sums, and an edge as the result tests the last step.
        runs = [sum(random.choice((0, 2**32 - 1)) << i for i in range(0, n, 32)) % p for _ in "ab"]
        edge = random.choice((1, 2, p - 1, 2**n % p)) * unit.factor * pow(a, p - 2, p) % p
        pairs += [(a, random.randrange(p)), tuple(runs), (a, edge)]
    jobs = [("mul", a, b) for a, b in pairs]
    if unit.short_bits:
        ones = 2**unit.short_bits - 1
        jobs += [("scale", a, random.choice((b & ones, ones))) for a, b in pairs]
        random.shuffle(jobs)
    assert results(unit, jobs) == [a * b * pow(unit.factor, -1, p) % p for _, a, b in jobs]


@pytest.mark.parametrize("reduction", REDUCTIONS)
@pytest.mark.parametrize(
    ("p", "options"),
    [
        (3, {}),
        (251, {}),
        (2**31 - 1, {"tile": (5, 4), "dsps": 21}),
        (2**40 - 87, {"tile": (7, 6), "dsps": 40}),
        (2**40 - 87, {"tile": (7, 6), "dsps": 18, "short_constants": True}),
    ],
)
def test_every_reduction_on_small_primes(p, options, reduction):
    assert_multiplies(TiledMultiplier(p, reduction=reduction, **options))


@pytest.mark.parametrize(
    ("p", "options", "reduction", "dsps", "interval"),
    [
        (P256, {"tile": NARROW_TILE}, "special", 30, 8),
        (SECP256K1, {"tile": NARROW_TILE}, "special", 30, 8),
        (BRAINPOOL, {}, "montgomery", 32, 16),
        (SPARSE, {"dsps": 6}, "barrett", 6, 8),
        *(
            pytest.param(*case, marks=pytest.mark.slow)
            for case in [
                (P192, {}, "special", 32, 3),
                (P224, {}, "special", 28, 5),
                (P384, {"dsps": 48}, "special", 46, 8),
                (P448, {"dsps": 56, "short_constants": True}, "special", 54, 10),
                (P521, {"dsps": 64}, "special", 62, 11),
                (2**255 - 19, {"dsps": 11}, "special", 11, 15),
            ]
        ),
    ],
    ids=lambda value: f"{value.bit_length()} bits" if isinstance(value, int) else None,
)
def test_what_it_picks_for_real_primes(p, options, reduction, dsps, interval):
    unit = TiledMultiplier(p, **options)
    assert (unit.reduction, unit.dsps, unit.interval) == (reduction, dsps, interval)
    assert_multiplies(unit, count=5)


@pytest.mark.parametrize(
    ("p", "options", "dsps", "interval", "without"),
    [
        (2**127 - 1, {"dsps": 11, "short_constants": True}, 11, 4, 6),
        (2**127 - 1, {"dsps": 11, "reduction": "barrett"}, 11, 4, 6),
        (2**31 - 1, {"dsps": 11, "tile": (6, 4)}, 11, 4, 6),
        # The corner would be more than one tile in ten, or more than 8 bits wide.
        (2**79 - 67, {"dsps": 7}, 5, 4, 4),
        (2**129 - 25, {"dsps": 11}, 8, 6, 6),
    ],
)
def test_a_corner_in_luts_saves_a_block(p, options, dsps, interval, without):
    unit = TiledMultiplier(p, lut_corner=True, **options)
    assert (unit.dsps, unit.interval) == (dsps, interval)
    assert TiledMultiplier(p, **options).interval == without
    assert_multiplies(unit)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(60))
def test_any_odd_modulus_budget_and_tile(seed):
    random = Random(seed)
    n = random.randrange(3, 90)
    p = random.choice((2**n - 2 * random.getrandbits(n // 3) - 1, random.getrandbits(n) | 3))
    tile = random.randrange(4, 25), random.randrange(4, 25)
    reduction, short = random.choice((None, None, *REDUCTIONS[1:])), seed % 2 == 0
    assert_multiplies(TiledMultiplier(p, tile=tile, reduction=reduction, short_constants=short))


def test_the_folded_powers_of_two_are_right():
    for p in (P192, P224, P256, P384, P521, SECP256K1, P448):
        for index, terms in enumerate(residues(p)):
            assert (sum(sign * 2**e for sign, e in terms) - 2 ** (p.bit_length() + index)) % p == 0


@pytest.mark.parametrize(
    ("p", "options", "cause"),
    [
        (100, {}, "must be odd"),
        (P256, {"dsps": 10}, "at least 11 DSP blocks, not 10"),
        (BRAINPOOL, {"dsps": 5}, "at least 32 DSP blocks"),
        (BRAINPOOL, {"reduction": "special"}, "no special form"),
        (P256, {"reduction": "quick"}, "must be special, barrett, montgomery"),
        (P256, {"tile": (24,)}, "2 entries"),
    ],
)
def test_what_cannot_be_built_is_refused(p, options, cause):
    with pytest.raises(ValueError, match=cause):
        TiledMultiplier(p, **options)


@pytest.mark.parametrize("p", [3, 251, 2**64 + 13, P256, BRAINPOOL, P521], ids=int.bit_length)
def test_the_wide_adder(p):
    n, random = p.bit_length(), Random(0)
    edges = {0, 1, p - 1, p // 2, p // 2 + 1, 2 ** (n - 1) - 1, 2**n - p, random.randrange(p)}
    jobs, expected = [], []
    for a, b in product(edges, repeat=2):
        jobs += [("add", a, b, 1), ("sub", a, b, 1), ("cswap", a, b, 0), ("cswap", a, b, 1)]
        expected += [(a + b) % p, (a - b) % p, a, b]
    for a in (0, p - 1, p, 2**n - 1):
        jobs.append(("reduce", a, 1, 1))
        expected.append(a % p)
    assert results(WideAdder(p), jobs) == expected
