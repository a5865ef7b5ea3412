"""The shared search: its order, its journal, its refusals, its command and a plug-in's search."""

import json
from itertools import count
from pathlib import Path
from typing import ClassVar

import pytest

from curvescope.workbench import BuildError
from curvescope.workbench.cli import main
from curvescope.workbench.runtime import Family, parameter_files, registry
from curvescope.workbench.runtime.search import Batch, Hit, Method, Option, Search, journal, running
from curvescope.workbench.runtime.search.running import search

ENDLESS = {"name": "montgomery", "p_bits": (60, 61), "count": 2}


@pytest.fixture(autouse=True)
def journals(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "cache_folder", lambda: tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "search"


class Multiples(Method):
    tests: ClassVar = {"no multiple": "It leaves a remainder."}
    rankings: ClassVar = {"least": ("x",), "largest": ("-x",)}
    cost, bits, example_bits, count = "x", (3, 99), (4, 4), 2

    def jobs(self, bits, request):
        return ((x, request.number("of")) for x in count(2 ** (bits - 1)))

    def scan(self, job):
        x, of = job
        return Batch(fell={"no multiple": 1}) if x % of else Batch([Hit({"x": x}, {"x": x}, 1)])

    def seconds(self, bits, request):
        return 2.0**bits

    def parameters(self, hit):
        return hit.values


@pytest.fixture
def plug_in(monkeypatch):
    monkeypatch.setattr(registry, "_added", {})
    record = Search("100% multiples", Multiples, {"of": Option("the factor", 5, least=1)})
    registry.register(Family(name="mine", cores={}, searches={"multiples": record}))


def xs(found):
    return [each.values["x"] for each in found]


def stop_after(jobs):
    def watch(done, total):
        if done == jobs:
            raise KeyboardInterrupt

    return watch


def test_each_size_stops_at_its_count_and_every_candidate_is_accounted_for(plug_in):
    found = search("multiples", (4, 6))
    assert xs(found) == [10, 15, 20, 25, 35, 40]
    assert (found.fell, found.tried) == ({"no multiple": 21}, 8 + 10 + 9)
    assert found.funnel().rows == [["no multiple", 21, 6, "It leaves a remainder."]]
    assert xs(found.by("largest")) == xs(found)[::-1]


def test_a_plug_in_is_searched_from_the_command_line(plug_in, capsys):
    assert (
        main(
            [
                "search",
                "--family",
                "Multiples",
                "--p-bits",
                "5",
                "--of",
                "7",
                "--pick",
                "2",
                "-o",
                "m.json",
            ]
        )
        == 0
    )
    assert parameter_files.load("m.json", "mine") == {"x": 28}
    source = json.loads(Path("m.json").read_text())["source"]
    assert source == "curvescope search --family multiples --p-bits 5 --of 7"
    assert main(["vectors", "m.json", "-o", "cases.json"]) == 2
    assert "mine has no core" in capsys.readouterr().err
    with pytest.raises(SystemExit):
        main(["search", "--help"])
    assert "100%" in capsys.readouterr().out


def test_an_option_cannot_hide_a_common_one():
    with pytest.raises(ValueError, match="cannot be named 'seed'"):
        Search("", Multiples, {"seed": Option("")})


@pytest.mark.parametrize(
    ("damage", "repeated"),
    [
        (lambda text: text, 15),
        (lambda text: text[:-3], 16),
        (lambda t: t.replace("10}", "11}"), 21),
    ],
)
def test_it_resumes_as_far_as_its_journal_is_whole(plug_in, journals, damage, repeated):
    whole, seen = search("multiples", (4, 6)), []
    with pytest.raises(KeyboardInterrupt):
        search("multiples", (4, 6), watch=stop_after(12))
    (path,) = journals.iterdir()
    path.write_text(damage(path.read_text()))
    assert xs(search("multiples", (4, 6), of=3))[:2] == [9, 12]
    again = search("multiples", (4, 6), watch=lambda done, total: seen.append(done))
    assert (again, again.fell) == (whole, whole.fell)
    assert len(seen) == repeated
    assert not list(journals.iterdir())


def test_processes_give_the_same_result():
    here, there = search(**ENDLESS), search(**ENDLESS, workers=2)
    assert len(here) == 4 and (there, there.fell) == (here, here.fell)


def test_it_gives_up_when_workers_keep_dying(plug_in, monkeypatch):
    def dying(method, job):
        raise BuildError("a worker process died")

    monkeypatch.setattr(running, "_scan", dying)
    with pytest.raises(BuildError):
        search("multiples", 4)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--family nothing", "there is no search 'nothing'"),
        ("--family multiples", "give the bits of the field"),
        ("--family multiples --p-bits 20", "about 12 days on one processor"),
        ("--family multiples --p-bits 20 --workers 2", "about 6.1 days on 2 processors"),
        ("--family multiples --p-bits 99", "over a million years"),
        ("--family multiples --p-bits 12 --hours 1", "about 68 minutes"),
        ("--family multiples --p-bits 4 --hours nan", "hours must be above 0"),
        ("--family multiples --p-bits 4..6", "write 521 or 512-543"),
        ("--family multiples --p-bits 4 --level 80", "has no option level; its own are: of"),
        ("--family multiples --p-bits 4 --of x", "of: 'x' is no integer"),
        ("--family multiples --p-bits 4 --count 0", "count must be from 1"),
        ("--family multiples --p-bits 4 --rank terms", "rank by least or largest"),
        ("--family prime --p-bits 20 --form edwards", "form must be random or j0"),
        ("--family prime --p-bits 20 --c 2^20", "lower c"),
        ("--family montgomery --p-bits 1000", "would take about"),
    ],
)
def test_bad_searches_are_named(arguments, cause, plug_in, capsys):
    assert main(["search", *arguments.split()]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    "arguments",
    [
        "--p-bits 12-14",
        "--family koblitz --p-bits 12-16",
        "--family montgomery --p-bits 14",
        "--family prime --p-bits 12",
        "--family prime --p-bits 12 --form j0",
    ],
)
def test_a_search_leads_to_a_verified_core(arguments):
    assert main(["search", *arguments.split(), "-o", "mine.json"]) == 0
    assert main(["vectors", "mine.json", "--count", "2", "-o", "cases.json"]) == 0
    written, saved = (json.loads(Path(f"{each}.json").read_text()) for each in ("cases", "mine"))
    assert written["parameters"] == saved["parameters"]
    assert main(["verify", "cases.json"]) == 0
