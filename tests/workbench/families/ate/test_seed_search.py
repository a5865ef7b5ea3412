import json

import pytest

from curvescope.reference import ate
from curvescope.workbench.runtime import parameter_files
from curvescope.workbench.runtime.search.running import search
from support.commands import cli

#: A file as the search writes it. Every later release must read it.
STORED = """{"format": "curvescope-parameters/1", "family": "bls12",
 "source": "curvescope search --family bls12 --p-bits 6",
 "parameters": {"z": "-0x2", "p": "0x25", "r": "0xd", "b": "0x3", "beta": "-0x2",
                "xi": ["0x0", "0x1"], "twist": "M-type"}}"""


def test_it_finds_the_seed_of_bls12_381():
    found = search("bls12", 381)
    (known,) = (each for each in found if each.name)
    assert (known.name, known.values) == ("BLS12-381", {"z": -0xD201000000010000})
    assert f"BLS12-381 has rank {found.index(known) + 1};" in found.table().caption
    assert known.columns["z"] == "-2^64 + 2^62 - 2^60 - 2^57 - 2^48 - 2^16"
    wanted = {"weight": 6, "bits of r": 255, "twos in r - 1": 32, "b": 4, "v^3": "1 + u"}
    assert wanted.items() <= known.columns.items()


def test_it_finds_the_sparse_bn_curve_of_254_bits():
    found = search("bn", 254, weight=3)
    assert {each.values["z"]: each.name for each in found}[-(2**62 + 2**55 + 1)] == "Fp254BNb"


def test_the_rankings_and_the_count():
    found = search("bn", (30, 34))

    def order(sets, *columns):
        return [tuple(each.columns[column] for column in columns) for each in sets]

    by_weight, by_size = order(found, "weight", "bits of p"), order(found, "bits of p", "weight")
    assert by_weight == sorted(by_weight) and by_size != sorted(by_size)
    assert order(found.by("size"), "bits of p", "weight") == sorted(by_size)
    lightest = min(weight for bits, weight in by_size if bits == 34)
    assert order(search("bn", 34, count=1), "weight") == [(lightest,)]


@pytest.mark.slow
def test_workers_find_the_same():
    assert search("bls12", (60, 64), workers=2) == search("bls12", (60, 64))


def test_a_search_without_end_is_refused():
    with pytest.raises(ValueError, match=r"would take .* years"):
        search("bn", 638, weight=10)


def test_the_file_keeps_its_members(tmp_path):
    assert cli("search", "--family", "bls12", "--p-bits", 6, "-o", tmp_path / "new.json")[0] == 0
    assert json.loads((tmp_path / "new.json").read_text()) == json.loads(STORED)
    (tmp_path / "old.json").write_text(STORED)
    assert parameter_files.load(tmp_path / "old.json") == ate.derive("bls12", -2).parameters()


def test_a_stored_file_gives_vectors(tmp_path):
    (tmp_path / "mine.json").write_text(STORED)
    assert (
        cli("vectors", tmp_path / "mine.json", "--count", 1, "-o", tmp_path / "cases.json")[0] == 0
    )
    assert json.loads((tmp_path / "cases.json").read_text())["operation"] == "bls12"
