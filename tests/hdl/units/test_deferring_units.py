"""The three units that defer reduction, against Python's integers."""

from itertools import product
from random import Random

import pytest

from curvescope.hdl.units.residue_reducer import deferring_datapath
from support.units import run_unit

BN254 = 21888242871839275222246405745257275088696311157297823662689037894645226208583
BLS12_381 = (0xD201000000010000 + 1) ** 2 * (0xD201000000010000**4 - 0xD201000000010000**2 + 1) // 3
BLS12_381 -= 0xD201000000010000
#: Primes just above and just below a power of two, on one step and on several.
CASES = [
    (3, 64),
    (65537, 3),
    (2**61 - 1, 6),
    (2**64 + 13, 32),
    pytest.param(BN254, 64, marks=pytest.mark.slow, id="bn254"),
    pytest.param(BLS12_381, 96, marks=pytest.mark.slow, id="bls12-381"),
]


def results(datapath, name, jobs):
    unit, size = datapath.units[datapath.names.index(name)], 2**datapath.bits
    words = [(operation, a % size, b % size) for operation, a, b in jobs]
    found = run_unit(unit, words, bits=datapath.bits)
    assert found == [unit.model(*job, 0) for job in words]
    return list(map(datapath.number, found))


@pytest.mark.parametrize(("p", "dsps"), CASES)
def test_products_of_either_sign(p, dsps):
    datapath, random = deferring_datapath(p, dsps), Random(0)
    top = 2 ** datapath.units[0].factor_bits - 1
    assert top >= 8 * p
    pairs = [*product([0, 1, -1, top, -top], repeat=2)]
    pairs += [(random.randint(-top, top), random.randint(-top, top)) for _ in range(20)]
    jobs = [("lazy_mul", a, b) for a, b in pairs]
    assert results(datapath, "multiplier", jobs) == [a * b for a, b in pairs]
    assert datapath.largest_result("lazy_mul", top + 1, 1) is None


@pytest.mark.parametrize(("p", "dsps"), CASES)
def test_sums_with_the_longest_carries(p, dsps):
    datapath = deferring_datapath(p, dsps)
    top = 2 ** (datapath.bits - 5) - 1
    forms = {"lazy_add": (1, 1), "lazy_sub": (1, -1), "lazy_add_8a": (8, 1), "lazy_sub_4a": (4, -1)}
    forms |= {"lazy_add_2a": (2, 1)}
    jobs = [*product(forms, [0, -1, top, -top], [1, -1, top])]
    expected = [forms[name][0] * a + forms[name][1] * b for name, a, b in jobs]
    assert results(datapath, "adder", jobs) == expected
    assert datapath.largest_result("lazy_add_8a", 2 ** (datapath.bits - 4), 0) is None


@pytest.mark.parametrize(("p", "dsps"), CASES)
def test_reduction_beside_every_kind_of_multiple(p, dsps):
    datapath, random = deferring_datapath(p, dsps), Random(0)
    top = 2 ** (datapath.bits - 1) - 1
    multiples = [0, 1, -1, 2, p, top // p - 1, 1 - top // p]
    multiples += [random.randint(1 - top // p, top // p - 1) for _ in range(25)]
    numbers = [top, -top, *(k * p + rest for k in multiples for rest in (-1, 0, 1))]
    numbers += [random.randint(-top, top) for _ in range(40)]
    jobs = [("reduce", number, 0) for number in numbers]
    assert results(datapath, "reducer", jobs) == [number % p for number in numbers]


def test_the_budget_is_kept_or_refused():
    for p, dsps, intervals in [(BN254, 64, [5, 1, 6]), (BLS12_381, 96, [6, 1, 12])]:
        multiplier, _, reducer = units = deferring_datapath(p, dsps).units
        assert multiplier.dsps + reducer.dsps <= dsps
        assert [unit.interval for unit in units] == intervals
    with pytest.raises(ValueError, match="at least 22 DSP blocks, not 21"):
        deferring_datapath(BN254, 21)
    with pytest.raises(ValueError, match="odd"):
        deferring_datapath(100)
