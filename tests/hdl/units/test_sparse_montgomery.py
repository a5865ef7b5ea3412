"""The multiplier for p = 2^j r - 1, and its array of tiles."""

from itertools import product
from random import Random

import pytest

from curvescope.hdl.units.mixed_array import MixedArray
from curvescope.hdl.units.sparse_montgomery import SparseMontgomeryMultiplier
from support.units import run_unit


def sparse(a, b, j):
    return (2**a + 2**b - 1 << j) - 1


def assert_multiplies(unit, pairs):
    p, bits = unit.p, unit.p.bit_length()
    jobs = [("mul", a, b) for a, b in pairs]
    results = run_unit(unit, jobs, bits=bits)
    assert all(result < p for result in results)
    assert [(result << bits + 1) % p for result in results] == [a * b % p for a, b in pairs]
    assert results == [unit.model(*job, 0) for job in jobs]


def test_every_product_of_a_tiny_field():
    assert_multiplies(SparseMontgomeryMultiplier(19), list(product(range(32), range(19))))


@pytest.mark.parametrize(
    ("p", "interval"),
    [
        (sparse(36, 5, 60), None),
        (sparse(36, 5, 60), 1),
        (sparse(70, 3, 33), 5),
        (sparse(60, 59, 7), 2),
        (2**127 - 1, None),
        (2**128 - 2**100 + 2**90 - 2**77 + 2**64 - 1, None),
        (sparse(160, 3, 360), None),
    ],
    ids=["usual", "one-digit", "short-columns", "ten-folds", "mersenne", "five-terms", "521-bits"],
)
def test_full_columns_and_results_at_both_ends(p, interval):
    unit, random = SparseMontgomeryMultiplier(p, interval=interval), Random(p)
    ones = 2 ** p.bit_length() - 1
    pairs = [(ones, p - 1), (ones, ones >> 1), (p - 1, p - 1), (p, p - 1), (0, 0), (1, 1)]
    for result in (1, p - 1, 2 ** (p.bit_length() - 1), ones >> 1):
        b = 2 ** random.randrange(p.bit_length(), 2 * p.bit_length())
        pairs.append((result * unit.factor * pow(b, -1, p) % p, b % p))
    pairs += [(random.randrange(p), random.randrange(p)) for _ in range(8)]
    assert_multiplies(unit, pairs)


def test_no_fold_clears_more_than_j_bits_and_together_they_clear_R():
    for j, a in product([*range(9, 70), 359, 360], (2, 31, 64, 100)):
        unit = SparseMontgomeryMultiplier(sparse(a, 1, j))
        assert sum(unit.folds) == a + j + 2 and 0 < min(unit.folds) <= max(unit.folds) <= j


def test_rows_in_both_directions_save_tiles():
    array = MixedArray(521, 3)
    assert sorted(row.piece for row in array.rows) == [17] * 6 + [24] * 3
    assert array.dsps == 225


@pytest.mark.parametrize(
    ("p", "options", "cause"),
    [
        (101, {}, "multiple of 4"),
        (0x5555_5554 - 1, {}, "at most 8 signed powers"),
        (sparse(100, 3, 2), {}, "only 2 factors of two for its 103 bits"),
        (43, {"interval": 0}, "interval must be"),
    ],
)
def test_what_it_cannot_take_is_named(p, options, cause):
    with pytest.raises(ValueError, match=cause):
        SparseMontgomeryMultiplier(p, **options)
