import json
from dataclasses import replace

import pytest

from curvescope.workbench.cli import installation as doctor
from curvescope.workbench.fpga import measured
from curvescope.workbench.results import scoreboard
from curvescope.workbench.support import tools


def test_the_stored_scores_repeat_the_stored_reports():
    scores, stored = scoreboard.scores(), measured.stored()
    assert list(scores) == scoreboard.named_cores()
    for name, score in scores.items():
        assert score.lower_bound is None or score.lower_bound <= score.cycles
        assert not score.misses()
        area = measured.measured(name) if name != "tate-191" else None
        for figure in ("lut", "ff", "dsp", "bram", "logic_delay_ns"):
            assert getattr(score, figure) == getattr(area, figure, None)
        routed = measured.measured(name, "ecp5").routed_mhz if (name, "ecp5") in stored else None
        assert score.routed_mhz == routed


def test_a_fresh_score_equals_the_stored_one():
    speeds = {"verilator_cycles_per_second": 0, "amaranth_cycles_per_second": 0}
    assert replace(scoreboard.score("fourq"), **speeds) == replace(
        scoreboard.scores()["fourq"], **speeds
    )


def test_misses_are_named():
    slow = replace(scoreboard.scores()["fourq"], cycles=29_740, routed_mhz=79.9)
    assert slow.misses() == ["more cycles than the paper", "routes below 80 MHz"]


def test_the_doctor_passes_here_and_sees_what_is_wrong(monkeypatch, tmp_path):
    def failures():
        return [f.subject for f in doctor.examine() if f.essential and not f.ok]

    assert failures() == []
    setting = tmp_path / "lab/user-settings/@jupyterlab/apputils-extension"
    setting.mkdir(parents=True)
    own = json.dumps({"commsOverSubshells": "perComm"})
    (setting / "kernels-settings.jupyterlab-settings").write_text(own)
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path))
    assert failures() == ["widget setting"]
    monkeypatch.setattr(tools, "search_path", lambda: "")
    tools.version.cache_clear()
    assert {"Yosys", "Verilator", "Sage kernel"} <= set(failures())


@pytest.mark.parametrize("name", ["fourq", "kummer-1u-1x136", "k163", "x25519", "p256"])
def test_the_main_cores_hold_their_clock_on_the_worst_of_three_seeds(name):
    score, clocks = scoreboard.scores()[name], measured.measured(name, "ecp5").seed_mhz
    assert len(clocks) == score.seeds == 3
    assert score.routed_mhz == min(clocks) >= scoreboard.LEAST_MHZ


def test_a_familys_plot_keeps_the_papers_points_apart_and_gives_the_time():
    score, paper = scoreboard.scores()["x25519"], scoreboard.published("x25519")
    (axes,) = scoreboard.draw("curve25519").axes
    kinds = {tuple(mark.get_offsets()[0]): mark.get_label() for mark in axes.collections}
    assert kinds[score.lut, score.cycles].startswith("measured")
    assert kinds[paper.lut, paper.cycles_at_mhz].startswith("published")
    assert "fastest clock" in kinds[paper.lut, paper.cycles]
    time = f"x25519, {score.cycles / score.routed_mhz:,.0f} µs"
    assert time in [text.get_text() for text in axes.texts]
    with pytest.raises(ValueError, match="no scores of 'x25519', only of"):
        scoreboard.draw("x25519")
