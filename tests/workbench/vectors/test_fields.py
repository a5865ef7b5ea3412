"""Vectors for any field: the modulus as typed, the files, and what each constructed case claims."""

import re
from itertools import product

import pytest

from curvescope.hdl.base.design import Field
from curvescope.workbench import vectors, verification
from curvescope.workbench.runtime.moduli import field_from
from curvescope.workbench.vectors import Layout
from support.commands import cli

P256 = 2**256 - 2**224 + 2**192 + 2**96 - 1
P25519 = 2**255 - 19
B233 = Field(2**233 + 2**74 + 1, binary=True)
WIDTHS = (16, 17, 18, 24, 26, 32, 34, 51, 52, 64)


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        *((text, Field(P25519)) for text in (P25519, str(P25519), hex(P25519), f"{P25519:X}")),
        *((text, Field(P25519)) for text in ("2^255-19", " 2**255 - 19", "2²⁵⁵ − 19")),
        *((text, Field(P25519)) for text in ("2^{255}-19", "(1<<255)-0x13", f"255'h{P25519:x}")),
        ("FFFFFFFF 00000001 00000000 00000000 00000000 FFFFFFFF FFFFFFFF FFFFFFFF", Field(P256)),
        ("(2^5+1)/3", Field(11)),
        ("2*3^2+1", Field(19)),
        *((text, B233) for text in ("x^233+x^74+1", "Z**233 + Z**74 + 1", "1+t^{74}+t^233")),
        ("x^8+x^4+x^3+x+x^0", Field(0x11B, binary=True)),
        ("k163", Field(2**163 + 0xC9, binary=True)),
    ],
)
def test_a_modulus_as_people_type_it(typed, field):
    assert field_from(typed) == field


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("2^255-18", "no odd prime"),
        ("2", "no odd prime"),
        ("-7", "no odd prime"),
        ("x^4+x^2+1", "reducible"),
        ("x^3+x+x+1", "a term twice"),
        ("x^99999999999+1", "limit of 4,096 bits"),
        ("2^4253-1", "limit of 4,096 bits"),
        ("9" * 5000, "limit of 4,096 bits"),
        ("9^9^9^9", "at most 4,096 bits"),
        ("1<<10^20", "at most 4,096 bits"),
        ("23/2", "whole number"),
        ("(" * 3000 + "7" + ")" * 3000, "is no number"),
        ("1+" * 3000 + "1", "is no number"),
        ("7.0", "is no number"),
        ("", "is no number"),
        ("B164", "none of the curves .*K-163"),
        ("x^3+y+1", "is no number"),
        ("len('abc')", "is no number"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_modulus_is_refused_with_its_cause(typed, cause):
    with pytest.raises(ValueError, match=cause):
        field_from(typed)


def test_the_results_are_the_field_s():
    def results(operator, modulus):
        cases = vectors.make(f"field.{operator}", 5, modulus=modulus).cases
        return [(*c.inputs.values(), c.outputs["result"]) for c in cases if not c.reject]

    assert all((a + b) % P256 == r for a, b, r in results("add", P256))
    assert all((a - b) % P256 == r for a, b, r in results("sub", P256))
    assert all(a * b % P256 == r for a, b, r in results("mul", P256))
    assert all(a * r % P256 == 1 for a, r in results("inv", P256))
    assert all(a ^ b == r for a, b, r in results("sub", "x^233+x^74+1"))
    inverses = vectors.make("field.inv", 2000, modulus="x^8+x^4+x^3+x+1").cases
    table = {case.inputs["a"]: case.reject or case.outputs["result"] for case in inverses}
    assert (table[0x53], table[0]) == (0xCA, "zero has no inverse")  # FIPS 197's example


def words(operator, p, **layout):
    made = vectors.make(f"field.{operator}", 0, modulus=p, layout=Layout(**layout))
    assert len(made.cases) < 4000 and len({case.id for case in made.cases}) == len(made.cases)
    stored = made.notation.stored
    return [[stored(name, value) for name, value in case.inputs.items()] for case in made.cases]


def crossings(pairs, width, bits):
    """For each limb of x - y: by how much x's exceeds y's, if by 1 at most, and the borrow in."""
    found = set()
    for (x, y), low in product(pairs, range(0, bits, width)):
        size = 2 ** min(width, bits - low)
        if abs(excess := (x >> low) % size - (y >> low) % size) <= 1:
            found.add((low, excess, x % 2**low < y % 2**low))
    return found


def every_crossing(width, bits):
    states = ((0, True), (0, False), (1, True), (-1, False))
    return {(low, *s) for low, s in product(range(0, bits, width), states) if low or not s[1]}


#: It has no limb of zeros or of ones, so that every crossing can happen.
BRAINPOOL = 0xA9FB57DBA1EEA9BC3E660A909D838D726E3BF623D52620282013481D1F6E5377


@pytest.mark.parametrize(("widths", "limb_bits"), [(WIDTHS, None), ([29], 29)])
def test_every_crossing_happens_in_every_limb(widths, limb_bits):
    p, r = BRAINPOOL, 2**256
    sums, differences = (words(name, p, limb_bits=limb_bits) for name in ("add", "sub"))
    products = words("mul", p, limb_bits=limb_bits, montgomery=256)
    inverse = pow(-p, -1, r)
    before = [(a * b + a * b * inverse % r * p) // r for a, b in products]
    chains = {
        "a + b": [(~a, b) for a, b in sums],
        "a + b - p": [(a + b, p) for a, b in sums if a + b >= p],
        "a - b": differences,
        "a - b + p": [(~(a - b), p) for a, b in differences if a < b],
        "t - p": [(t, p) for t in before if t >= p],
    }
    for (name, pairs), width in product(chains.items(), widths):
        # The operands' range rules out some crossings at the top: t - p is below p^2 / R.
        lacking = every_crossing(width, 256) - crossings(pairs, width, 256)
        assert all(2 ** (low + width) > p * p // r for low, _, _ in lacking), (name, width)
    for width in widths:
        for low in range(0, 256 - width, width):
            assert {p + 2**low, p - 2**low} <= set(before)


def test_an_unusual_limb_needs_its_option():
    sums = [(~a, b) for a, b in words("add", BRAINPOOL)]
    assert (87, -1, False) in every_crossing(29, 256) - crossings(sums, 29, 256)


@pytest.mark.slow
def test_the_cases_of_a_large_field_fit_a_file():
    made = vectors.make("field.mul", 0, modulus="2^3217-1")
    assert len(made.to_json()) * (4096 / 3217) ** 2 < 64 * 2**20


def test_a_unit_of_ours_gets_the_same_cases_and_more():
    parameters = {"p": 2**61 - 1, "a": 1, "b": 1, "scalar_bits": 6}
    own = vectors.make("lecture.mul", 0, parameters=parameters)
    shared = vectors.make("field.mul", 0, modulus="2^61-1").cases
    assert own.cases[: len(shared)] == shared and len(own.cases) > len(shared)
    assert any(re.match("t>p: borrow through bits 16-31", case.id) for case in own.cases)


@pytest.mark.parametrize("suffix", ["json", "csv", "rsp"])
@pytest.mark.parametrize(
    ("name", "modulus", "layout"),
    [
        ("field.mul", "2^61-1", Layout(montgomery=True, limb_bits=17)),
        ("field.inv", "x^41+x^3+1", Layout()),
    ],
)
def test_a_file_stands_alone(tmp_path, suffix, name, modulus, layout):
    made = vectors.make(name, 2, modulus=modulus, layout=layout)
    read = vectors.read(*vectors.write(made, tmp_path / f"cases.{suffix}"))
    assert (read.cases, read.parameters, read.layout) == (made.cases, made.parameters, made.layout)
    assert not read.passed_over


@pytest.mark.slow
def test_workers_make_the_same_cases():
    made = [vectors.make("field.sub", 3, modulus=65537, workers=n).cases for n in (1, 2)]
    assert made[0] == made[1]


def test_the_commands(tmp_path):
    path, mine = tmp_path / "cases.json", tmp_path / "mine.csv"
    assert cli("vectors", "field.mul", "--modulus", "23", "-o", path)[0] == 0
    status, _, error = cli("verify", path)
    assert status == 2 and "belongs to no core of ours" in error
    on_a_unit = ("--core", "lecture", "--engine", "amaranth")
    assert "cases pass on lecture.mul" in cli("verify", path, *on_a_unit)[1]
    assert "same words" in cli("verify", path, "--core", "fourq")[2]
    assert "other parameters" in cli("verify", path, "--modulus", "29")[2]

    mine.write_text("a,b,result\n0x5,0x5,0x2\n")
    assert "give --modulus" in cli("verify", mine, "--operation", "field.mul", *on_a_unit)[2]
    assert cli("verify", mine, "--operation", "field.mul", "--modulus", "23", *on_a_unit)[0] == 0
    mine.write_text(
        "# operation: field.mul\n# parameters.modulus: 2^4+7\na,b,result\n0x5,0x5,0x3\n"
    )
    assert cli("verify", mine, *on_a_unit)[0] == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["field.mul"], "give --modulus"),
        (["field.mul", "--parameters", "K-163"], "from --modulus"),
        (["field.div", "--modulus", "23"], "field.add, field.sub, field.mul, field.inv"),
        (["fourq.mul", "--modulus", "23"], "not for fourq.mul"),
        (["field.mul", "--modulus", "x^2+x+1", "--montgomery"], "its field is binary"),
    ],
)
def test_bad_usage(tmp_path, arguments, cause):
    status, _, error = cli("vectors", *arguments, "-o", tmp_path / "cases.json")
    assert status == 2 and cause in error


def test_a_unit_passes_a_field_s_cases():
    cases = vectors.make("field.sub", 2, modulus="2^127-1")
    assert verification.verify("fourq", cases)
