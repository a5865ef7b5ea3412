"""The parameter search, the audit, and parameter-set files."""

import json
import multiprocessing
from pathlib import Path

import pytest
from sage.all import is_prime

from curvescope.hdl.base import generated
from curvescope.reference import tate
from curvescope.reference.tate import conditions
from curvescope.workbench.cli import main
from curvescope.workbench.families.tate.search import search
from curvescope.workbench.families.tate.widgets import ParameterSearch
from curvescope.workbench.fpga.measured import measured
from curvescope.workbench.runtime import parameter_files
from curvescope.workbench.runtime.search import journal

SMALL = {"r_bits": (3, 14), "p_bits": (5, 40)}
#: A file as the first release wrote it.
FORMAT_1 = """{"format": "curvescope-parameters/1", "family": "tate", "source": "",
 "parameters": {"p": "0x2b", "r": "0xb", "mu": "0x5f", "G": ["0x12", "0x18"]}}"""


@pytest.fixture
def journals(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "cache_folder", lambda: tmp_path)
    return tmp_path / "search"


def test_it_finds_exactly_what_trying_everything_finds(journals):
    forms = [(a, b, j) for a in range(2, 14) for b in range(1, a) for j in range(2, 40 - a)]
    expected = [
        (a, b, j) for a, b, j in forms if is_prime(r := 2**a + 2**b - 1) and is_prime(2**j * r - 1)
    ]
    found = search(**SMALL)
    assert sorted((each.a, each.b, each.j) for each in found) == expected
    assert [each.terms for each in found] == sorted(each.terms for each in found)
    by_cycles = [each.cycles for each in search(**SMALL, rank="cycles")]
    assert by_cycles == sorted(each.cycles for each in found)


@pytest.mark.parametrize("level", [80, 120, 128, pytest.param(191, marks=pytest.mark.slow)])
def test_a_level_leads_to_the_published_set(level, journals):
    assert f"tate-{level}" in [each.name for each in search(level)]


def test_the_published_set_is_the_cheapest_of_its_size(journals):
    found = search(r_bits=(161, 176), p_bits=(512, 543))
    assert (len(found), found[0].name, found[0].cycles) == (4, "tate-80", 19_290)


def test_processes_give_the_same_result(journals):
    assert search(**SMALL, workers=2) == search(**SMALL)


def test_it_resumes_after_an_interruption(journals):
    def interrupt(done, total):
        if done == 5:
            raise KeyboardInterrupt

    whole, seen = search(**SMALL), []
    with pytest.raises(KeyboardInterrupt):
        search(**SMALL, watch=interrupt)
    assert search(**SMALL, watch=lambda done, total: seen.append(done)) == whole
    assert seen[0] == 6
    assert not list(journals.iterdir())


def test_it_goes_on_after_a_worker_is_killed(journals):
    others, killed = set(multiprocessing.active_children()), []

    def kill_a_worker(done, total):
        if not killed:
            killed.append(next(iter(set(multiprocessing.active_children()) - others)))
            killed[0].kill()

    assert search(80, workers=2, watch=kill_a_worker) == search(80)
    assert killed[0].exitcode < 0


def test_the_command_prints_the_first_releases_json(capsys, journals):
    assert main(["search", "--r-bits", "4", "--p-bits", "6", "--json"]) == 0
    (record,) = json.loads(capsys.readouterr().out)
    assert record.pop("rough_security").keys() == {"classic", "today"}
    expected = {"a": 3, "b": 2, "j": 2, "p": "0x2b", "r": "0xb"}
    assert record.keys() - expected.keys() == {"terms", "cycle_floor", "name"}
    assert record.items() >= expected.items()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "give a security level"),
        ("--level 500", "level must be from 20 to 192"),
        ("--r-bits 20-10 --p-bits 50", "must run upwards"),
        ("--r-bits 20 --p-bits 5000", "the bits of p must be from"),
        ("--r-bits 50 --p-bits 20", "more than r"),
        ("--r-bits 4 --p-bits 7 -o unused.json", "no set of rank 1"),
    ],
)
def test_bad_searches_are_named(arguments, cause, capsys, journals):
    assert main(["search", *arguments.split()]) == 2
    assert cause in capsys.readouterr().err


def test_the_audit_command(capsys):
    assert main(["audit", "2^520 + 2^363 - 2^360 - 1", "2^160 + 7"]) == 0
    assert "12 terms" in capsys.readouterr().out
    assert main(["audit", "2^3955 + 2^3581 + 2^3573 - 1", "2^382 + 2^8 - 1", "--json"]) == 1
    failed = [c["statement"] for c in json.loads(capsys.readouterr().out) if not c["holds"]]
    assert failed[0] == "p is prime"


def test_the_audit_command_tests_each_number_once(monkeypatch, capsys):
    tested, primality = [], conditions._primality
    monkeypatch.setattr(conditions, "_primality", lambda *n: tested.append(n) or primality(*n))
    monkeypatch.setattr(tate.curve, "_curve", tate.PairingCurve)  # no curve from an earlier test
    conditions._audit.cache_clear()
    assert main(["audit", "43", "11"]) == 0
    assert "distortion map" in capsys.readouterr().out
    assert tested == [("p", 43), ("r", 11)]


def test_the_widget_ranks_again_at_once_and_saves_its_choice(tmp_path, journals):
    finder = ParameterSearch(80)
    assert finder.chosen.terms == min(found.terms for found in finder.found)
    finder.rank.value = "cycles"
    assert finder.chosen.cycles == min(found.cycles for found in finder.found)
    finder.pick.value, finder.file.value = 2, str(tmp_path / "set.json")
    finder.save()
    assert parameter_files.load(tmp_path / "set.json")["p"] == finder.found[1].p

    finder.sizes["p_bits"][1].value = 9
    finder.run()
    assert "must run upwards" in finder.message.value and finder.found


def test_a_found_set_becomes_a_verified_core(tmp_path, monkeypatch, capsys, journals):
    monkeypatch.chdir(tmp_path)
    for command in [
        "search --r-bits 6 --p-bits 10-20 -o mine.json",
        "vectors tate --parameters mine.json --count 2 -o cases.json",
        "verify cases.json",
        "export tate --parameters mine.json -o .",
    ]:
        assert main(command.split()) == 0
    cases = json.loads(Path("cases.json").read_text())
    assert generated.from_json(cases.pop("parameters")) == parameter_files.load("mine.json")
    Path("bare.json").write_text(json.dumps(cases))
    capsys.readouterr()
    assert main(["run", "tate", "bare.json", "--parameters", "mine.json", "--json"]) == 0
    results = json.loads(capsys.readouterr().out)["cases"]
    assert [case.get("out") for case in results] == [case.get("out") for case in cases["cases"]]
    assert "module tate(" in Path("tate.v").read_text()
    assert main(["synth", "tate", "--parameters", "mine.json", "--json"]) == 0
    assert 0 < json.loads(capsys.readouterr().out)["lut"] < measured("tate-toy-32").lut

    parameter_files.save("other.json", "tate", tate.derive(p=43, r=11))
    assert main(["run", "tate", "cases.json", "--parameters", "other.json"]) == 2
    assert main(["synth", "fourq", "--parameters", "mine.json"]) == 2
    assert "for tate, not for fourq" in capsys.readouterr().err


def test_the_first_format_opens(tmp_path):
    (tmp_path / "set.json").write_text(FORMAT_1)
    assert parameter_files.load(tmp_path / "set.json") == tate.derive(p=43, r=11).parameters()


def test_saving_never_overwrites_other_text(tmp_path):
    path, curve = tmp_path / "set.json", tate.derive(p=43, r=11)
    for _ in range(2):
        parameter_files.save(path, "tate", curve)
    path.write_text("my notes")
    with pytest.raises(ValueError, match="already holds something else"):
        parameter_files.save(path, "tate", curve)
    assert path.read_text() == "my notes"
    parameter_files.save(path, "tate", curve, replace=True)
    assert parameter_files.load(path, "tate") == curve.parameters()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("/1", "/2", '"format" must be'),
        ('"tate"', '["tate"]', '"family" must be one of'),
        ('"parameters"', '"numbers"', '"parameters" must be an object'),
        ('"r":', '"p":', "'p' is given twice"),
        ("0x2b", "0xzz", "0xzz"),
        ("}}", "}", "not valid JSON"),
    ],
)
def test_bad_files_are_named(old, new, cause, tmp_path):
    (tmp_path / "set.json").write_text(FORMAT_1.replace(old, new))
    with pytest.raises(ValueError, match=f"set.json: .*{cause}"):
        parameter_files.load(tmp_path / "set.json")
