from itertools import product
from random import Random

import pytest

from curvescope.hdl.families.fourq.parameters import FourQParameters, P
from curvescope.hdl.families.fourq.scalar_products import ByColumns, ByRows
from curvescope.hdl.families.fourq.scalar_unit import ScalarUnit
from curvescope.hdl.units.mersenne import MersenneAdder, MersenneMultiplier
from curvescope.reference import fourq
from support.units import run_recoder, run_unit

EXACT = {"add": int.__add__, "sub": int.__sub__, "mul": int.__mul__}
EDGES = [0, 1, 2, 2**63, 2**64 - 1, 2**64, 2**126 - 1, (P + 1) // 2, P - 2**64, P - 2, P - 1]


def assert_exact(unit, pairs, bits):
    jobs = [(operation, a, b) for a, b in pairs for operation in unit.operations]
    expected = [EXACT[operation](a, b) % (2**bits - 1) for operation, a, b in jobs]
    assert [unit.model(*job, 0) for job in jobs] == expected
    assert run_unit(unit, jobs, bits=bits) == expected


@pytest.mark.parametrize(
    "unit",
    [
        MersenneAdder(127),
        MersenneAdder(127).retimed(latency=5),
        MersenneMultiplier(127),
        MersenneMultiplier(127, depth=3),
        MersenneMultiplier(127, interval=7, depth=7),
    ],
    ids=repr,
)
def test_edges_and_random_operands_come_out_fully_reduced(unit):
    random = Random(1)
    pairs = [(random.randrange(P), random.randrange(P)) for _ in range(60)]
    assert_exact(unit, [*product(EDGES, repeat=2), *pairs], 127)


@pytest.mark.parametrize("unit", [MersenneAdder(5), MersenneMultiplier(5)], ids=repr)
def test_every_pair_modulo_31(unit):
    assert_exact(unit, list(product(range(31), repeat=2)), 5)


@pytest.mark.parametrize("method", [ByRows, ByColumns])
def test_scalar_unit_gives_sages_columns(method):
    curve, random = fourq.derive(), Random(2)
    N = int(curve.N)
    scalars = [0, 1, 2, N - 1, N, 2**256 - 1, *(random.getrandbits(256) for _ in range(6))]
    columns = [fourq.recode(curve.decomposition(k))[::-1] for k in scalars]
    expected = [[index + 8 * (sign > 0) for sign, index in each] for each in columns]
    unit = ScalarUnit(FourQParameters.load(), method)
    assert [unit.model(k) for k in scalars] == expected
    assert run_recoder(unit, scalars) == expected
