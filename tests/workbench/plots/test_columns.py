"""Every figure of the project can be read at a column's width, and says what it shows."""

import ast
import pkgutil

import pytest

from curvescope.workbench.plots import COLUMN, compare
from support.figure_samples import BARS, SAMPLES
from support.figures import faults, hidden
from support.public import ROOT

DRAWN = [
    ".".join([*path.relative_to(ROOT / "workbench").with_suffix("").parts, node.name])
    for path in sorted((ROOT / "workbench").rglob("*.py"))
    for node in ast.parse(path.read_text()).body
    if isinstance(node, ast.FunctionDef) and node.name.startswith("draw_")
]
#: These name a stretch of time only where it is long enough.
MAY_OMIT = ("draw_switching", "draw_waveform")


@pytest.mark.parametrize("name", ["plots.bars.compare", "results.scoreboard.draw", *DRAWN])
def test_a_figure_fits_a_column(name):
    assert name in SAMPLES, "add it to tests/support/figure_samples.py"
    figure = SAMPLES[name](pkgutil.resolve_name(f"curvescope.workbench.{name}"))
    narrow = figure.at_width(COLUMN)
    assert narrow.get_figwidth() == pytest.approx(COLUMN, abs=0.02)
    assert faults(narrow) == []
    assert name.endswith(MAY_OMIT) or hidden(narrow) == []
    assert len(narrow.alt.split()) >= 5


@pytest.mark.filterwarnings("ignore:constrained_layout")
def test_a_figure_that_is_only_squeezed_is_caught():
    figure = compare(BARS, "cycles")
    figure.set_figwidth(COLUMN)
    figure.text(0, 0, "small print", fontsize=4)
    found = " ".join(faults(figure))
    assert "leaves the page" in found and "4.0 points" in found
    figure.text(0, 0, "on top of it")
    assert "'small print' meets 'on top of it'" in faults(figure)
