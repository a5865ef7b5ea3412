"""The manual's figures are the stored ones, and say where a paper's figure comes from."""

import re
import shutil
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from curvescope.reference import fourq
from curvescope.workbench import core
from curvescope.workbench.cli import main
from curvescope.workbench.fpga import measured
from curvescope.workbench.results import cycle_counts, page_figures, scoreboard
from curvescope.workbench.runtime.registry import papers, published

ROOT = Path(__file__).parents[3]
PAGES = page_figures.pages([ROOT / "README.md", ROOT / "docs"])
SLOW_COUNTS = ("ed25519", "x25519", "fourq-ladder")


def typed_figures(text):
    """Stored figures outside the marks. Those below 1,000 and powers of two are too common."""
    reports = [measured.measured(*job) for job in measured.stored()]
    theirs = filter(None, map(published, scoreboard.named_cores()))
    known = {
        getattr(source, figure, None)
        for source in [*scoreboard.scores().values(), *reports, *theirs]
        for figure in ("cycles", "cycles_at_mhz", "interval", "lower_bound", "lut", "ff")
    } | set(cycle_counts.counts().values())
    typed = re.findall(r"\b\d+(?:,\d{3})+\b(?![ -]bit)", page_figures.REGION.sub("", text))
    numbers = [int(each.replace(",", "")) for each in typed]
    return [number for number in numbers if number in known and number.bit_count() > 1]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_holds_the_stored_figures_and_no_typed_copy(page):
    text = page.read_text()
    assert text == page_figures.rewritten(text), "run: curvescope bench --pages README.md docs"
    assert typed_figures(text) == []


def test_a_typed_copy_is_seen():
    cycles = scoreboard.scores()["fourq"].cycles
    assert typed_figures(f"It takes {cycles:,} cycles.") == [cycles]


@pytest.mark.parametrize("name", ["README.md", "docs/scoreboard.md"])
def test_the_command_mends_a_changed_figure_and_keeps_the_prose(name, tmp_path, capsys):
    right = (ROOT / name).read_text() + "\nA line of my own.\n"
    wrong = right.replace(f"{scoreboard.scores()['fourq'].cycles:,}", "1")
    assert wrong != right
    (page := tmp_path / "page.md").write_text(wrong)
    assert main(["bench", "--pages", str(tmp_path)]) == 0
    assert page.read_text() == right and str(page) in capsys.readouterr().out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<!-- figure: headline --> mine <!-- figure: headline --><!-- end -->", "needs its own"),
        ("<!-- figure: cycle x --><!-- end -->", "unknown 'cycle'"),
        ("<!-- figure: cycles x --><!-- end -->", "unknown 'x'"),
        ("<!-- figure: cycles --><!-- end -->", "wrong number of words"),
        ("<!-- figure: table lecture x --><!-- end -->", "unknown 'x'"),
        ("<!-- figure: areas x --><!-- end -->", "x has not been measured"),
    ],
)
def test_a_damaged_mark_is_named_and_the_page_is_kept(text, cause, tmp_path, capsys):
    (page := tmp_path / "page.md").write_text(text)
    assert main(["bench", "--pages", str(page)]) == 2
    message = capsys.readouterr().err
    assert cause in message and "page.md" in message and page.read_text() == text


def test_save_stores_the_scores_and_rewrites_a_page_of_the_first_release(tmp_path, monkeypatch):
    for module in (scoreboard, cycle_counts):
        monkeypatch.setattr(module, "DATA", Path(shutil.copy(module.DATA, tmp_path)))
    changed = replace(scoreboard.scores()["kummer-1u-4x34"], cycles=123_456)
    counts = cycle_counts.counts()
    cycle_counts.DATA.write_text("{}")
    monkeypatch.setattr(scoreboard, "score", lambda name: changed)
    page = tmp_path / "page.md"
    page.write_text("Mine.\n<!-- The rest is written by curvescope bench --save. -->\nOutdated.\n")
    assert main(["bench", changed.core, "--save", str(page)]) == 0
    text = page.read_text()
    assert text.startswith("Mine.\n") and "123,456" in text and "Outdated" not in text
    assert cycle_counts.counts() == {name: counts[name] for name in counts if "kummer" in name}


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.slow] * name.startswith(SLOW_COUNTS))
        for name in cycle_counts.counters()
    ],
)
def test_a_fresh_count_equals_the_stored_one(name):
    assert cycle_counts.counters()[name]() == cycle_counts.counts()[name]


@pytest.mark.parametrize(
    ("name", "figure", "cell"),
    [
        ("x25519", "cycles_at_mhz", "(derived) 70,370"),
        ("x25519", "cycles", "(inferred) 281,479"),
        ("x25519", "mhz", "137.5 (multiplier alone 550)"),
        ("ed25519", "cycles", "(inferred) 345,392"),
        ("fourq", "cycles", 29_739),
        ("fourq-x11", "interval", "(derived) 2,704"),
        ("k163", "cycles", "(derived) 2,208"),
        ("k163", "interval", "(derived) 786"),
        ("k163", "lut", "(derived) 15,739"),
        ("k163", "mhz", "266 (converter 120)"),
        ("k163-x5", "interval", "(derived) 157"),
        ("k163-x5", "lut", 78_695),
        ("tate-80", "cycles", "(derived) 34,979"),
        ("kummer-1u-4x34", "lut", "(derived) 875"),
        ("kummer-1u-4x34", "mhz", None),
    ],
)
def test_a_figure_that_the_paper_does_not_print_is_marked(name, figure, cell):
    assert published(name).shown(figure) == cell


def test_the_headline_has_every_design_and_both_closer_comparisons():
    rows = [row[1:] for row in scoreboard.headline().rows]
    assert {name for name, _, _ in rows} == {paper.core for paper in papers().values()}
    assert ["fourq", cycle_counts.counts()["fourq/paper-timing"], 29_739] in rows
    theirs = [cell for name, _, cell in rows if name == "x25519"]
    assert theirs == ["(derived) 70,370", "(inferred) 281,479"]


def test_fourqs_ladder_is_right_outside_the_subgroup_but_for_the_point_of_order_2():
    curve, k = fourq.derive(), 2**255 + 3
    stray, half = curve.G + curve.E(curve.i, 0), curve.E(0, -1)
    assert not curve.in_subgroup(stray)
    requests = [{"k": k, "P": point} for point in (stray, half)]
    assert core("fourq-ladder").simulate(*requests, check=False).finish() == [(k * stray).y, 1]


@pytest.mark.parametrize(("family", "file"), page_figures.plots().items())
def test_the_manuals_plots_are_of_the_stored_scores(family, file):
    title = ElementTree.parse(ROOT / "docs" / file).find("{*}title").text
    assert title == scoreboard.draw(family).alt, "run: curvescope bench --pages README.md docs"
