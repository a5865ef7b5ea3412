"""FourQ's curve over other fields: the derivation, what is refused, and the cores."""

from copy import deepcopy
from dataclasses import replace
from random import Random

import pytest
from sage.all import EllipticCurve, hilbert_class_polynomial

from curvescope.hdl.families.fourq.parameters import FourQParameters
from curvescope.hdl.families.fourq.scalar_products import ByColumns, ByRows
from curvescope.hdl.families.fourq.scalar_unit import ScalarUnit
from curvescope.reference import fourq
from curvescope.workbench import core, vectors, verification
from curvescope.workbench.families.fourq import exchange
from curvescope.workbench.runtime import parameter_files
from curvescope.workbench.runtime.subjects import operation
from curvescope.workbench.verification.rare_paths import count
from support.units import run_recoder

TOY = fourq.derive(127)
#: A prime of no special form, which takes Montgomery's reduction.
DENSE = 13043817825332776847
slow = pytest.mark.slow


@pytest.mark.parametrize(
    ("p", "twist", "order", "N"),
    [
        (2**7 - 1, False, 8 * 23 * 89, 89),
        (2**19 - 1, True, 44 * 6247224601, 6247224601),
        (2**31 - 1, False, 8 * 201809 * 2856467015063, 2856467015063),
        (23, True, 4 * 139, 139),
    ],
)
def test_the_order_is_the_counted_one_and_the_endomorphisms_multiply(p, twist, order, N):
    curve = fourq.derive(p)
    assert (curve.twist, curve.order, curve.N) == (twist, order, N)
    assert EllipticCurve(curve.E.weierstrass.a_invariants()).cardinality_pari() == order
    assert hilbert_class_polynomial(-40)(curve.endomorphisms.E_hat.weierstrass.j_invariant()) == 0
    point, sign = 5 * curve.G, -1 if twist else 1
    assert point.order() == N
    assert curve.psi(point) == curve.lambda_psi * point
    assert curve.phi(point) == curve.lambda_phi * point
    assert curve.psi(curve.psi(point)) == sign * 32 * point
    assert curve.phi(curve.phi(point)) == sign * -80 * point
    assert FourQParameters.load(curve.parameters()).twist == twist


def test_the_toy_has_the_numbers_that_the_lessons_work_by_hand():
    lattice = TOY.decomposition
    assert list(lattice.weights) == [1, 89 - 3, 89 - 11, 33]
    assert lattice.basis.list() == [0, 0, -3, -1, 3, 1, 0, 0, 2, -3, 1, 0, 1, 0, -2, 2]
    assert (list(lattice.offset), list(lattice(50))) == ([7, 9, 9, 9], [11, 8, 6, 12])


def test_every_scalar_of_the_toy_splits_within_its_bounds():
    lattice = TOY.decomposition
    assert (lattice.scalar_bits, lattice.subscalar_bits) == (16, 4)
    splits = {k: lattice(k) for k in range(2**16)}
    assert all((a * lattice.weights - k) % 89 == 0 and a[0] % 2 for k, a in splits.items())
    for values, (low, high) in zip(
        zip(*splits.values(), strict=True), lattice.bounds(), strict=True
    ):
        assert 0 <= low <= min(values) and max(values) <= high < 16


@pytest.mark.parametrize(
    ("p", "twist", "cause"),
    [
        (87, None, "p = 87 is not prime"),
        (-17, None, "is not prime"),
        (13, None, "3 modulo 4"),
        (2**61 - 1, None, "7 or 23 modulo 40, not 31"),
        (2**607 - 1, None, "at most 256 bits"),
        (127, True, "no single subgroup of order 19"),
        (2**127 - 1, True, "no known large subgroup"),
    ],
)
def test_a_field_that_cannot_serve_is_refused(p, twist, cause):
    with pytest.raises(ValueError, match=cause):
        fourq.derive(p, twist=twist)


def changed(parameters, *path):
    """The set with one number one larger."""
    inner = whole = deepcopy(parameters)
    for key in path[:-1]:
        inner = inner[key]
    inner[path[-1]] += 1
    return whole


def numbers_in(value, *path):
    if isinstance(value, int):
        yield path
    else:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from numbers_in(item, *path, key)


@pytest.mark.parametrize("p", [127, 2**19 - 1])
def test_no_number_of_a_set_can_be_changed_unnoticed(p):
    """A longer register is still right, and so may be a rounding constant that is off by one."""
    parameters = fourq.derive(p).parameters()
    paths = [x for x in numbers_in(parameters) if x[0] not in ("rounding", "subscalar_bits")]
    assert len(paths) == 63
    for path in paths:
        with pytest.raises(ValueError):
            FourQParameters.load(changed(parameters, *path))


SET = TOY.parameters()


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        (fourq.derive().parameters() | {"p": 127}, "lacks n, h, generator"),
        ({n: SET[n] for n in ("coefficients", "basis", "rounding", "offset")}, "without p"),
        (SET | {"p": 131}, "7 or 23 modulo 40"),
        (SET | {"p": 167}, "n h is not the order"),
        (SET | {"n": 23, "h": 8 * 89}, "does not have the order n"),
        (SET | {"generator": [[0, 0], [1, 0]]}, "does not have the order n"),
        (SET | {"subscalar_bits": 3}, "could exceed 3 bits"),
        (SET | {"offset": [0, 0, 0, 0]}, "could be negative"),
        (SET | {"rounding": [0, 0, 0, 0]}, "could exceed 4 bits"),
        (changed(SET, "coefficients", "f7", 0), "no endomorphisms"),
        (changed(SET, "basis", 1, 1), "vector 2 of the basis does not stand for the scalar 0"),
    ],
)
def test_a_set_that_cannot_be_right_is_refused_with_its_cause(parameters, cause):
    with pytest.raises(ValueError, match=cause):
        core("fourq", parameters)
    with pytest.raises(ValueError, match=cause):
        operation("fourq", parameters)


def test_what_belongs_to_fourq_itself_is_refused_elsewhere():
    with pytest.raises(ValueError, match="defined on FourQ itself"):
        exchange.public_key(core("fourq", TOY), bytes(32))
    with pytest.raises(ValueError, match="only FourQ itself"):
        fourq.encode(TOY.G)
    with pytest.raises(ValueError, match="time the Mersenne multiplier"):
        core("fourq", fourq.derive(23), interval=7)


@pytest.mark.parametrize("p", [7, 127, 2**19 - 1, 2**31 - 1, 536870767])
@pytest.mark.parametrize("method", [ByRows, ByColumns])
def test_the_scalar_unit_gives_sages_columns(p, method):
    """Their lengths put t in one digit of the row multiplier, and across two."""
    curve, random = fourq.derive(p), Random(p)
    lattice = curve.decomposition
    scalars = [
        0,
        2**lattice.scalar_bits - 1,
        *(random.getrandbits(lattice.scalar_bits) for _ in "abc"),
    ]
    columns = [fourq.recode(lattice(k), lattice.subscalar_bits)[::-1] for k in scalars]
    expected = [[index + 8 * (sign > 0) for sign, index in each] for each in columns]
    unit = ScalarUnit(FourQParameters.load(curve.parameters()), method)
    assert [unit.model(k) for k in scalars] == expected == run_recoder(unit, scalars)


def assert_multiplies(pairs, cofactor=1, **options):
    requests = [{"k": k, "P": point} for k, point in pairs]
    results = core("fourq", TOY).simulate(*requests, **options).finish()
    assert results == [k * cofactor * point for k, point in pairs]


def test_the_toy_core_for_every_scalar_modulo_n_and_every_point_of_the_subgroup():
    scalars = [*range(2 * 89), *range(2**16 - 89, 2**16)]
    assert_multiplies([(k, TOY.G) for k in scalars])
    assert_multiplies([(1000 + n, n * TOY.G) for n in range(89)])


def test_the_toy_core_clears_every_stray_part():
    points = (89 * TOY.E.random_point(Random(seed)) for seed in range(100))
    stray = next(point for point in points if point.order() in (92, 184))
    pairs = [(n + 1, TOY.G + n * stray) for n in range(stray.order())]
    assert_multiplies(pairs, 184, operation="fourq-cofactor")


@pytest.mark.parametrize(
    ("name", "p", "options"),
    [
        ("fourq", 127, {}),
        ("fourq", 23, {}),
        ("fourq-fast", 127, {}),
        pytest.param("fourq-fast", 7, {}, marks=slow),
        pytest.param("fourq-fast", 2**19 - 1, {}, marks=slow),
        pytest.param("fourq-fast", DENSE, {}, marks=slow),
        pytest.param("fourq", 2**19 - 1, {}, marks=slow),
        pytest.param("fourq", 2**31 - 1, {}, marks=slow),
        pytest.param("fourq", DENSE, {}, marks=slow),
        pytest.param("fourq-ladder", 23, {}, marks=slow),
        pytest.param("fourq-x11", 127, {"count": 2}, marks=slow),
    ],
)
def test_a_core_from_a_file_passes_its_vectors_in_constant_time(name, p, options, tmp_path):
    path = parameter_files.save(tmp_path / "set.json", "fourq", fourq.derive(p))
    parameters = parameter_files.load(path)
    subject = core(name, parameters, **options)
    for performed in subject.operation_names:
        cases = vectors.make(performed, count=8, parameters=parameters)
        verdict = verification.verify(subject, cases)
        assert verdict, verdict
        assert len({case.cycles for case in verdict.results.cases if case.outputs}) == 1
        coverage = count(subject, cases)
        assert coverage, coverage


def test_a_wrong_constant_that_escaped_the_checks_would_fail(monkeypatch):
    right = FourQParameters.load(SET)
    wrong = replace(right, offset=(*right.offset[:3], right.offset[3] - 1))
    with monkeypatch.context() as patch:
        patch.setattr(FourQParameters, "load", lambda parameters: wrong)
        subject = core("fourq", TOY)
    request = {"k": 5, "P": TOY.G}
    assert subject.simulate(request, engine="amaranth").finish() != 5 * TOY.G
