from itertools import product
from random import Random

import pytest

from curvescope.hdl.microcode import Routine
from curvescope.hdl.microcode.language.lowering import trace
from curvescope.hdl.units.mersenne_array import QUADRATIC_STEPS, MersenneArray
from support.units import run_unit

EXACT = {
    "mul": lambda a, b: a * b,
    "square_difference": lambda a, b: a**2 - b**2,
    "twice_product": lambda a, b: 2 * a * b,
}


def assert_exact(bits, pairs):
    unit = MersenneArray(bits)
    jobs = [(operation, a, b) for a, b in pairs for operation in EXACT]
    expected = [EXACT[operation](a, b) % (2**bits - 1) for operation, a, b in jobs]
    assert [unit.model(*job, 0) for job in jobs] == expected
    assert run_unit(unit, jobs, bits=bits) == expected


def test_every_pair_modulo_31():
    assert_exact(5, product(range(31), repeat=2))


@pytest.mark.parametrize("bits", [19, 64, 127])
def test_edges_and_random_operands_come_out_fully_reduced(bits):
    p, half, random = 2**bits - 1, 2 ** (bits // 2 + 1), Random(bits)
    edges = [0, 1, half - 1, half, p // 2, p // 2 + 1, p - half, p - 1]
    pairs = [(random.randrange(p), random.randrange(p)) for _ in range(30)]
    assert_exact(bits, [*product(edges, repeat=2), *pairs])


def test_products_that_reach_p_only_with_their_last_carries():
    p, random = 2**127 - 1, Random(0)
    factors = [random.randrange(1, p) for _ in range(8)]
    wanted = [1, 2, 2**32 - 1, 2**96, p - 1]
    assert_exact(127, [(a, pow(a, -1, p) * result % p) for a in factors for result in wanted])


@pytest.mark.parametrize("bits", [4, 128])
def test_a_width_out_of_range_is_refused(bits):
    with pytest.raises(ValueError, match="bits"):
        MersenneArray(bits)


def test_the_steps_compute_in_gf_p2_and_keep_the_formulas_lines():
    def formula(x, y):
        square = x**2
        return square * y

    graph = trace(formula, {}, ("z",), True, QUADRATIC_STEPS)
    values = graph.evaluate(int, {"x.re": 2, "x.im": 3, "y.re": 5, "y.im": -7})
    real, imaginary = (values[graph.outputs[name]] for name in ("z.re", "z.im"))
    assert complex(real, imaginary) == formula(2 + 3j, 5 - 7j)
    lines = [term.source.text for term in graph.operations]
    assert lines == ["square = x**2"] * 2 + ["return square * y"] * 6
    assert len(Routine(formula, "z", quadratic=True).graph.operations) == 5 + 8
