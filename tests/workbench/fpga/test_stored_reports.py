"""A stored report counts only while the design, the scripts and the tools are those it had."""

import shutil
from copy import copy
from dataclasses import replace
from functools import lru_cache

import pytest

from curvescope.workbench import core
from curvescope.workbench.cli import main
from curvescope.workbench.fpga import measured, synthesis
from curvescope.workbench.fpga.targets import STATISTICS, TARGETS
from curvescope.workbench.support import tools


@pytest.fixture
def lecture_only(tmp_path, monkeypatch):
    for report in measured.FOLDER.glob("lecture.*"):
        shutil.copy(report, tmp_path)
    monkeypatch.setattr(measured, "FOLDER", tmp_path)


def changes():
    return [set(measured.changes("lecture", target)) for target in ("xc7", "ecp5")]


@pytest.mark.reports
def test_no_stored_report_is_stale(monkeypatch):
    assert tools.available("yosys", synthesis.ROUTER), "a missing tool's version is not compared"
    # A design's reports are neighbours, so each design is elaborated once.
    monkeypatch.setattr(measured, "netlist", lru_cache(1)(measured.netlist))
    found = {job: measured.changes(*job) for job in measured.stored()}
    assert found and {job: changed for job, changed in found.items() if changed} == {}


def test_every_stored_count_follows_from_its_cells():
    for name, target in measured.stored():
        report = measured.measured(name, target)
        assert TARGETS[target].count(report.cells).items() <= vars(report).items(), name


@pytest.mark.reports
def test_each_kind_of_change_makes_a_report_stale(lecture_only, monkeypatch):
    assert changes() == [set(), set()]
    xc7 = TARGETS["xc7"]
    with monkeypatch.context() as patch:
        patch.setitem(TARGETS, "xc7", replace(xc7, script=xc7.script.replace(" -abc9", "")))
        assert changes() == [{"scripts"}, set()]
    with monkeypatch.context() as patch:
        patch.setattr(synthesis, "_ROUTE", synthesis._ROUTE.replace("--freq 80", "--freq 90"))
        assert changes() == [set(), {"scripts"}]
    with monkeypatch.context() as patch:
        patch.setattr(tools, "version", lambda name: f"{name} 9.9")
        assert changes() == [{"yosys"}, {"yosys", "nextpnr"}]
    monkeypatch.setattr(measured, "netlist", lambda name: core(name, multipliers=2).netlist)
    assert changes() == [{"verilog"}, {"verilog"}]


def test_the_command_stores_a_report_and_says_what_has_changed(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(measured, "FOLDER", tmp_path)
    assert main(["measure", "lecture"]) == main(["measure", "--check"]) == 0
    assert measured.measured("lecture") == core("lecture").synthesize()
    monkeypatch.setattr(measured, "netlist", lambda name: core(name, multipliers=2).netlist)
    assert main(["measure", "--check"]) == 1
    assert "lecture on xc7 is stale; changed: verilog" in capsys.readouterr().out
    assert main(["measure", "--check", "fourq"]) == 2


def test_of_several_seeds_the_worst_is_kept_and_renewed(tmp_path, monkeypatch, capsys):
    def figures(routing):
        mhz = {"1": 91.0, "2": 79.5, "3": 88.0}[routing.rpartition("--seed ")[2]]
        return {"routed_mhz": mhz, "clock_mhz": 80, "critical_path": [(routing, "LUT", 1, 1)]}

    monkeypatch.setattr(measured, "FOLDER", tmp_path)
    monkeypatch.setattr(synthesis, "_route", lambda netlist, folder, routing: routing)
    monkeypatch.setattr(synthesis, "routed_figures", figures)
    for flags in (["--seeds", "3"], []):
        assert main(["measure", "lecture", "--target", "ecp5", *flags]) == 0
        report = measured.measured("lecture", "ecp5")
        assert (report.routed_mhz, report.seed_mhz) == (79.5, (91.0, 79.5, 88.0))
        assert "it reaches 79.5 MHz" in report.shortfall and "--seed 2" in report.shortfall
        assert "91.0, 79.5, 88.0" in capsys.readouterr().out
        assert not measured.is_stale("lecture", "ecp5")


@pytest.mark.parametrize(
    ("target", "seeds", "cause"), [("xc7", 3, "only ecp5 is routed"), ("ecp5", 0, "seeds")]
)
def test_seeds_that_mean_nothing_are_refused(target, seeds, cause):
    with pytest.raises(ValueError, match=cause):
        core("lecture").synthesize(target, seeds=seeds)


@pytest.mark.slow
@pytest.mark.parametrize("target", ["xc7", "ecp5"])
def test_measuring_again_gives_the_stored_report(target):
    assert core("lecture").synthesize(target) == measured.measured("lecture", target)


def test_the_exported_text_has_the_cells_of_the_measured_one():
    """Before mapping: the mapper's choice of LUTs depends on the order of names."""
    script = f"proc; flatten; opt -full; memory -nomap; opt_clean -purge; {STATISTICS} -width"
    exported = copy(raw := core("lecture").netlist)
    exported.raw_verilog = raw.verilog
    ours, theirs = (synthesis.run_yosys(each, script) for each in (raw, exported))
    assert ours != theirs and synthesis.cells_in(ours) == synthesis.cells_in(theirs)
