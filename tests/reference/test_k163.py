"""Koblitz curves: published constants, the laws of the expansions, and exceptional additions."""

from itertools import pairwise
from random import Random

import pytest
from sage.all import QQ

from curvescope.hdl.families.k163.data import STORE
from curvescope.reference import k163
from curvescope.reference.k163 import exceptional
from curvescope.reference.k163.curve import REDUCTIONS

TOYS = [(5, 0), (5, 1), (7, 0), (7, 1), (11, 1), (13, 0)]


@pytest.mark.parametrize(
    ("m", "a", "exponents", "n"),
    [  # FIPS 186-4, appendix D.1.3
        (163, 1, [7, 6, 3], 0x4000000000000000000020108A2E0CC0D99F8A5EF),
        (233, 0, [74], 0x8000000000000000000000000000069D5BB915BCD46EFB1AD5F173ABDF),
        (
            283,
            0,
            [12, 7, 5],
            0x1FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFE9AE2ED07577265DFF7F94451E061E163C61,
        ),
    ],
)
def test_standard_curves(m, a, exponents, n):
    curve = k163.derive(m)
    assert (curve.a, curve.n, curve.cofactor) == (a, n, 4 - 2 * a)
    assert curve.polynomial == sum(2**i for i in [m, *exponents, 0])
    assert curve.G and curve.in_subgroup(curve.G)
    assert curve.frobenius(curve.G) == curve.eigenvalue * curve.G
    assert curve.delta.norm() == n


@pytest.mark.parametrize(("m", "a"), [(5, 1), (7, 1), (7, 0)])
def test_the_subgroup_is_the_points_of_order_n(m, a):
    curve = k163.derive(m, a)
    assert all(curve.in_subgroup(P) == (curve.n * P).is_zero() for P in curve.E)


def test_generated_data_is_current():
    assert STORE.parameters("k163") == k163.derive().parameters()


@pytest.mark.parametrize(("m", "a"), TOYS[:4])
def test_order_and_equation_hold_for_every_point(m, a):
    curve = k163.derive(m, a)
    points = list(curve.E)
    assert len(points) == curve.order
    assert all(curve.frobenius(P, 2) + 2 * P == curve.mu * curve.frobenius(P) for P in points)


def test_alphas_are_those_of_solinas():
    for mu in (1, -1):
        ring = k163.TauRing(mu)
        tau = ring.tau
        assert ring.alphas(4) == {1: 1, 3: tau**2 - 1, 5: tau**2 + 1, 7: -mu * tau**3 - 1}
    assert k163.TauRing(1).naf(9, 2) == [1, 0, 0, -1, 0, 1]


@pytest.mark.parametrize("width", range(2, 8))
@pytest.mark.parametrize("mu", [1, -1])
def test_naf_is_sparse_and_exact(mu, width):
    ring, random = k163.TauRing(mu), Random(width)
    alphas = ring.alphas(width)
    for _ in range(10):
        r = random.randint(-(2**40), 2**40) + random.randint(-(2**40), 2**40) * ring.tau
        digits = ring.naf(r, width)
        terms = {i: u // abs(u) * alphas[abs(u)] for i, u in enumerate(digits) if u}
        assert sum(alpha * ring.tau**i for i, alpha in terms.items()) == r
        assert ring.value(digits, width) == r
        assert all(after - before >= width for before, after in pairwise(terms))


@pytest.mark.parametrize("method", REDUCTIONS)
def test_reductions_keep_the_product(method):
    curve, random, changed = k163.derive(23, 1), Random(0), False
    outside = curve.G + curve.E(0, 1)
    for k in [0, 1, curve.n, 2**23 - 1, *(random.getrandbits(23) for _ in range(20))]:
        r0, r1 = curve.ring.pair(reduced := curve.reduce(k, method))
        assert r0 * curve.G + r1 * curve.frobenius(curve.G) == k * curve.G
        changed |= r0 * outside + r1 * curve.frobenius(outside) != k * outside
        assert method == "none" or reduced.norm() < 12 * 2**23
    assert changed == (method == "delta")


@pytest.mark.parametrize("left_to_right", [False, True])
@pytest.mark.parametrize(("m", "a"), TOYS)
def test_search_finds_what_trying_every_scalar_finds(m, a, left_to_right):
    curve = k163.derive(m, a)
    every = exceptional.first_exceptions(curve, range(2**m), exceptional.Detour(), left_to_right)
    assert curve.exceptions(left_to_right=left_to_right) == list(every) != []


@pytest.mark.parametrize(("m", "a"), TOYS)
def test_detour_leaves_no_harmful_addition(m, a):
    curve = k163.derive(m, a)
    assert not any(
        e.harmful for e in exceptional.first_exceptions(curve, range(2**m), curve.detour)
    )
    for k in curve.detour.words:
        assert curve.scalar(curve.ring.value(curve.digits(k))) == k % curve.n


def test_exceptions_of_the_standard_curves():
    curve = k163.derive()
    assert curve.exceptions() == [(curve.n, 164, "Q - Q", False)]
    harmful = [e.k for e in curve.exceptions(left_to_right=True) if e.harmful]
    assert harmful == [2 * (curve.eigenvalue - 3) % curve.n]
    assert [e.kind for e in k163.derive(233).exceptions() if e.harmful] == ["Q + Q"]


@pytest.mark.slow
def test_every_curve_has_a_detour():
    curves = []
    for m in range(5, 572):
        for a in (0, 1):
            if k163.curve._has_prime_subgroup(m, a):
                curves.append(k163.derive(m, a))
    assert {163, 233, 283, 409, 571} < {curve.m for curve in curves}
    for curve in curves:
        assert bool(curve.detour.words) == any(e.harmful for e in curve.exceptions())


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((29,), ValueError, "degrees where it is are 5, 7, 11, 13"),
        ((163, 0), ValueError, "not 4 times a prime"),
        ((7, 2), ValueError, "a = 0 or 1"),
        ((1000,), ValueError, "from 5 to 571"),
        ((QQ(15) / 2,), TypeError, "integer"),
    ],
)
def test_bad_curves_are_refused(arguments, error, message):
    with pytest.raises(error, match=message):
        k163.derive(*arguments)
