"""The audit: published values, planted faults, and what it must leave unknown."""

import json
from itertools import product
from math import prod

import pytest
from sage.all import GF, ZZ, EllipticCurve, Mod, fundamental_discriminant

from curvescope.reference import ate, binary, curve25519, fourq, k163, kummer, montgomery, prime
from curvescope.reference.auditing import effort, security, validity
from curvescope.reference.auditing.groups import elliptic
from curvescope.workbench.runtime import Family, parameter_files, registry, standard_curves
from curvescope.workbench.runtime.audit import audit
from curvescope.workbench.runtime.search.running import search
from support.commands import cli

PATIENT = 600  # so that no verdict here depends on the machine's load

# SEC 2, RFC 7748 and Costello and Longa give the orders. The other figures are those of SafeCurves
# and of the FourQ paper: cofactor, rho, (n - 1) / embedding degree, and CM discriminant.
PUBLISHED = {
    "P-256": (
        0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551,
        (1, 127.8, 3),
        -455213823400003756884736869668539463648899917731097708475249543966132856781915,
        "3 * 5 * 13 * 179 * a prime of 241 bits",
    ),
    "secp256k1": (
        0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141,
        (1, 127.8, 6),
        -3,
        "3^2 * 13^2 * 3319 * 22639 * a prime of 220 bits",
    ),
    "Curve25519": (
        2**252 + 27742317777372353535851937790883648493,
        (8, 125.8, 6),
        -45581865488086735760375465490143625275457651809622790057958535113426043391588,
        "2^2 * a prime of 253 bits",
    ),
    "FourQ": (
        0x29CBC14E5E0A72F05397829CBC14E5DFBD004DFE0F79992FB2540EC7768CE7,
        (392, 122.5, 2),
        -40,
        "a prime of 158 bits",
    ),
}


def failed(report):
    return {check.key for check in report.checks if check.verdict == "FAILS"}


def stored(family, name):
    return registry.family(family).store.parameters(name)


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_values(name):
    n, (cofactor, rho, index), discriminant, twist = PUBLISHED[name]
    report = audit(name, seconds=PATIENT)
    assert report.valid is True
    assert (report["subgroup"].value, report["order"].value) == (n, n * cofactor)
    assert (report["cofactor"].value, round(report["rho"].value, 1)) == (cofactor, rho)
    assert report["embedding"].value * index == n - 1
    assert report["discriminant"].value == discriminant
    assert report["twist"].finding.endswith(twist)
    assert report["twist"].holds is (name != "FourQ")
    assert report["discriminant"].holds is (discriminant < -40)
    assert all(check.purpose.endswith(".") for check in report.checks)


def test_small_curves_agree_with_sage():
    for p, a, b in product((5, 13, 101, 1009), (0, 1, 3), (0, 1, 2, 5)):
        singular = (4 * a**3 + 27 * b**2) % p == 0
        lines = registry.family("prime").audit.checks({"p": p, "a": a, "b": b}, PATIENT)
        report = {check.key: check for check in lines}
        assert report["curve"].holds is not singular
        if singular or (order := EllipticCurve(GF(p), [a, b]).order()) == 1:
            continue
        n = order.factor()[-1][0]
        assert (report["order"].value, report["cofactor"].value) == (order, order // n)
        assert report["anomalous"].holds is (n != p)
        degree = None if n == p else Mod(p, n).multiplicative_order()
        assert report["embedding"].value == degree
        assert report["embedding"].holds is (n == p or bool(degree > 100))
        trace = p + 1 - order
        assert report["discriminant"].value == fundamental_discriminant(trace**2 - 4 * p)


def test_points_never_prove_a_false_order_nor_refute_the_true_one():
    verdicts = set()
    for p, b in product((11, 61, 109), range(1, 8)):  # with j = 0, many groups are not cyclic
        curve = EllipticCurve(GF(p), [0, b])
        for claim in range(1, 2 * p):
            verdict = elliptic(curve).has_order(ZZ(claim), effort.factors(claim, PATIENT))
            assert verdict in (None, claim == curve.order())
            verdicts.add(verdict)
    assert verdicts == {True, False, None}


SETS = {
    "lecture": lambda: stored("lecture", "lecture"),
    "prime": lambda: prime.derive(65521, -3, 26).parameters(),
    "montgomery": lambda: montgomery.derive(65521, 10).parameters(),
    "curve25519": lambda: curve25519.derive(509).parameters(),
    "binary": lambda: binary.derive(17, 1, 9).parameters(),
    "k163": lambda: k163.derive(13).parameters(),
    "kummer": lambda: kummer.toy().parameters(),
    "fourq": lambda: fourq.derive(127).parameters(),
    "tate": lambda: stored("tate", "tate-toy-32"),
    "bn": lambda: ate.derive("bn", 5).parameters(),
    "bls12": lambda: ate.derive("bls12", -5).parameters(),
}


def test_every_family_is_covered():
    assert SETS.keys() == registry.built_in().keys()


@pytest.mark.parametrize("family", SETS)
def test_a_sound_file_is_valid(family, tmp_path):
    report = audit(parameter_files.save(tmp_path / "set.json", family, SETS[family]()))
    assert report.valid is True
    asked = {"field", "order", "cofactor", "twist", "embedding", "discriminant", "rho"}
    assert all(report[key].holds is not None for key in asked)
    assert report["rho"].holds is False  # all are toys


@pytest.mark.parametrize(
    ("family", "change", "key"),
    [
        ("lecture", {"p": 21}, "field"),
        ("lecture", {"a": 0, "b": 0}, "curve"),
        ("lecture", {"scalar_bits": 0}, "core"),
        ("prime", {"b": 27}, "order"),
        ("prime", {"gy": 1}, "generator"),
        ("prime", {"h": -1}, "order"),
        ("prime", {"n": 0}, "subgroup"),
        ("prime", {"beta": 2, "lambda": 2}, "endomorphism"),
        ("montgomery", {"A": 2}, "curve"),
        ("montgomery", {"A": 14}, "order"),
        ("montgomery", {"u": 0}, "generator"),
        ("curve25519", {"d": 4}, "complete"),
        ("curve25519", {"a24": 4}, "core"),
        ("binary", {"polynomial": 2**17 + 1}, "field"),
        ("binary", {"b": 0}, "curve"),
        ("k163", {"a": 1}, "subgroup"),
        ("k163", {"detour_words": [7]}, "detour"),
        ("kummer", {"theta": [1, 1, 1, 1]}, "curve"),
        ("fourq", {"h": 176}, "order"),
        ("fourq", {"p": 101}, "extension"),
        ("fourq", {"offset": [1, 1, 1, 1]}, "endomorphism"),
        ("fourq", {"generator": [[0, 0], [1, 0]]}, "generator"),
        ("tate", {"r": 11}, "subgroup"),
        ("tate", {"G": [1, 0]}, "generator"),
        ("tate", {"p": 13}, "p = 3 mod 4"),
        ("bn", {"z": 6}, "seed"),
        ("bn", {"b": 1}, "order"),
        ("bn", {"beta": 4}, "tower"),
        ("bls12", {"xi": [1, 0]}, "tower"),
    ],
)
def test_a_planted_fault_fails_its_line(family, change, key):
    report = audit(SETS[family]() | change, family)
    assert key in failed(report)
    assert report.valid is False


def test_the_other_sextic_twist_fails():
    values = ate.derive("bn", 5).parameters()
    other = {"D-type": "M-type", "M-type": "D-type"}[values["twist"]]
    assert failed(audit(values | {"twist": other}, "bn")) == {"sextic twist", "core"}


def test_a_false_order_that_the_core_takes_is_caught():
    values = stored("prime", "p256")
    lie = values | {"n": int(ZZ(values["n"]).next_probable_prime())}
    report = audit(lie, "prime", seconds=1)
    assert report["core"].holds
    assert {"order", "generator"} <= failed(report)
    assert report["order"].value in (None, values["n"])


def test_a_composite_subgroup_fails():
    curve = EllipticCurve(GF(65521), [-3, 26])
    assert not curve.order().is_prime()
    values = SETS["prime"]() | {"n": int(curve.order()), "h": 1}
    assert failed(audit(values, "prime")) == {"subgroup"}


def test_fourqs_own_lattice_is_checked():
    values = stored("fourq", "fourq")
    values["basis"][0][0] += 2
    assert failed(audit(values, "fourq")) == {"endomorphism"}


def test_weak_curves_miss_the_right_goal():
    anomalous = next(b for b in range(1, 101) if EllipticCurve(GF(101), [1, b]).order() == 101)
    assert audit({"p": 101, "a": 1, "b": anomalous}, "prime")["anomalous"].verdict == "not met"
    assert not audit(stored("montgomery", "x25519") | {"cleared_bits": 2}, "montgomery")[
        "clamping"
    ].holds
    assert audit(binary.derive(15, 1, 9), "binary")["degree"].holds is False
    assert audit("tate-80")["sieve"].holds is False


def test_an_order_out_of_reach_is_unknown_with_all_that_rests_on_it(tmp_path):
    path = parameter_files.save(tmp_path / "set.json", "kummer", stored("kummer", "generic"))
    report = audit(path)
    assert report.valid is None
    assert {check.verdict for check in report.checks if check.kind == "security"} == {"unknown"}
    assert cli("audit", path)[0] == 3


def test_a_long_count_is_cut_off():
    report = audit({"p": 2**521 - 1, "a": -3, "b": 12345}, "prime", seconds=1)
    assert (report.valid, report["order"].verdict) == (None, "unknown")


def test_what_was_not_factored_is_no_pass(monkeypatch):
    monkeypatch.setattr(effort, "HINTS", ())
    group, n = elliptic(prime.standard("P-256").E), prime.standard("P-256").n
    lines = {check.key: check for check in security.checks(group, n, n, None, 0)}
    assert (lines["discriminant"].holds, lines["discriminant"].value) == (None, None)
    curve = fourq.derive()
    lines = security.checks(elliptic(curve.E.weierstrass), curve.order, None, None, 0)
    assert {check.key for check in lines if check.holds is not None} == {"discriminant"}


def test_a_wrong_hint_changes_nothing():
    primes = [ZZ(2**bits).next_prime() for bits in (30, 31, 200)]
    number = prod(primes) * primes[0]
    found = effort.factors(number, PATIENT, hints=(0, 1, 15, primes[0] * primes[1], number))
    assert found == (dict(zip(primes, (2, 1, 1), strict=True)), 1)


def test_a_jacobian_agrees_with_sage():
    frobenius = kummer.toy().jacobian.curve.frobenius_polynomial()
    report = audit(kummer.toy(), "kummer")
    assert report["order"].value == frobenius(1)
    assert report["discriminant"].value == frobenius.root_field("pi").discriminant()
    published = audit("Gaudry-Schost", seconds=1)
    assert (published.valid, published["cofactor"].value) == (True, 16)
    assert published["twist"].finding.endswith("2^4 * a prime of 251 bits")


def test_a_wrong_embedding_degree_fails():
    group = elliptic(EllipticCurve(GF(43), [1, 0]))
    for degree in (2, 12):
        lines = validity.examine(group, validity.Claims(44, 11, None, degree), PATIENT)
        assert next(c for c in lines if c.key == "embedding").holds is (degree == 2)


def test_a_search_result_and_an_alias_are_taken():
    assert audit(search("prime", 16, count=1)[0])["cofactor"].value == 1
    assert audit(" NIST p_256 ").subject == audit("prime256v1").subject == "P-256"
    assert audit("bls12_381", seconds=1)["embedding"].value == 12


def test_a_family_that_states_no_conditions_gets_no_pass(monkeypatch):
    monkeypatch.setitem(registry._added, "silent", Family(name="silent", cores={}))
    assert audit({"p": 5}, "silent").valid is None


@pytest.mark.slow
@pytest.mark.parametrize("name", [*standard_curves.names(), "BN254", "BN462", "tate-191"])
def test_every_standard_curve_is_valid(name):
    assert audit(name, seconds=2).valid is True


def test_the_command(tmp_path):
    toy = parameter_files.save(tmp_path / "toy.json", "prime", SETS["prime"]())
    status, out, _ = cli("audit", toy)
    assert (status, "not met" in out, "Pollard's rho" in out) == (0, True, True)
    assert (cli("audit", toy, "--strict")[0], cli("audit", "P-256", "--strict")[0]) == (1, 0)
    lines = {line["key"]: line for line in json.loads(cli("audit", "FourQ", "--json")[1])}
    assert (lines["cofactor"]["value"], lines["twist"]["holds"]) == ("0x188", False)
    wrong = parameter_files.save(tmp_path / "wrong.json", "prime", SETS["prime"]() | {"b": 27})
    status, out, _ = cli("audit", wrong)
    assert (status, "FAILS" in out, "NOT VALID" in out) == (1, True, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["P-257"], "is no file, and none of the curves"),
        (["43"], "curvescope audit P R"),
        (["9" * 5000], "is no file, and none of the curves"),
        (["P-256", "--seconds", "0"], "seconds"),
        (["43", "11", "--strict"], "--strict is for a file"),
    ],
)
def test_bad_arguments_name_their_cause(arguments, cause):
    status, _, err = cli("audit", *arguments)
    assert (status, cause in err) == (2, True)


@pytest.mark.parametrize("family", SETS)
def test_any_member_may_be_missing_or_nonsense(family):
    values = SETS[family]()
    for name, nonsense in product(values, (None, "x", -1, 0, 2, 3, [1], 2**5000)):
        changed = {k: v for k, v in (values | {name: nonsense}).items() if v is not None}
        try:
            lines = list(registry.family(family).audit.checks(changed, 1))
        except (ValueError, TypeError) as error:
            assert type(error).__name__ in ("ValueError", "WrongType"), (name, nonsense)
        else:
            assert all(type(line.holds) is bool for line in lines if line.holds is not None)
