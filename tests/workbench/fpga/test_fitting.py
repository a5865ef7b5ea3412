"""`cores --fits`: its verdicts, and the sizes and allowances that they rest on."""

import json

import pytest
from amaranth import Module
from amaranth.lib import wiring

from curvescope.hdl.base.design import CORE_PORTS, Command, Design
from curvescope.hdl.base.pins import Netlist
from curvescope.hdl.boards.bridge import Bridge
from curvescope.hdl.boards.top import BOARDS
from curvescope.workbench.fpga import fitting, synthesis
from curvescope.workbench.fpga.report import RESOURCES, Report
from curvescope.workbench.fpga.targets import TARGETS
from curvescope.workbench.support import tools
from support.commands import cli


def verdict(board, **cells):
    target = BOARDS[board].target
    return fitting.judge("x", board, {target: {"x": Report.of("x", target, cells)}}).verdict


@pytest.mark.parametrize(
    ("board", "cells", "expected"),
    [
        ("tang-nano-9k", {"LUT4": 2000, "DFF": 1000, "MULT18X18": 20, "SDPB": 24}, "fits"),
        ("tang-nano-9k", {"LUT4": 8641}, "too large"),
        ("tang-nano-9k", {"MULT18X18": 21}, "too large"),
        ("tang-nano-9k", {"LUT4": 8000}, "tight"),  # only without the bridge
        ("tang-nano-9k", {"SDPB": 26}, "tight"),
        ("tang-nano-9k", {"LUT4": 3000, "DFF": 3000}, "tight"),  # flip-flops take LUTs too
        ("tang-nano-9k", {"RAM16SDP4": 271}, "tight"),
        ("ulx3s-12f", {"LUT4": 15000, "TRELLIS_FF": 15000}, "fits"),
        ("icebreaker", {"SB_LUT4": 900}, "fits"),
        ("icebreaker", {"SB_LUT4": 900, "SB_MAC16": 1}, "unknown"),  # it would be built of LUTs
        ("icebreaker", {"SB_LUT4": 5281, "SB_MAC16": 1}, "too large"),
        ("arty-a7", {"LUT6": 9000, "RAMB18E1": 101}, "too large"),
    ],
)
def test_a_verdict_from_the_boards_own_family(board, cells, expected):
    assert verdict(board, **cells) == expected


def test_another_family_gives_only_an_estimate_and_only_when_it_is_calibrated():
    def reports(target, **luts):
        return {name: Report.of(name, target, {"LUT4": count}) for name, count in luts.items()}

    ecp5 = reports("ecp5", a=100, b=100, c=100, small=1000, middle=5000, large=20000)
    known = {"ecp5": ecp5, "gowin": reports("gowin", a=50, b=100, c=200)}
    found = [fitting.judge(name, "tang-nano-9k", known) for name in ("small", "middle", "large")]
    assert [fit.verdict for fit in found] == ["probably fits", "unknown", "probably too large"]
    assert found[0].basis == "estimated from ecp5"
    assert (found[0].least["lut"], found[0].most["lut"]) == (
        500,
        2000 + fitting.BRIDGE["gowin"]["lut"],
    )
    del known["gowin"]["c"]
    assert fitting.judge("small", "tang-nano-9k", known)[1:3] == ("unknown", "no report to go by")


@pytest.mark.parametrize("board", BOARDS)
def test_no_estimate_contradicts_the_report_that_it_was_made_without(board):
    reports, target = fitting._reports(), BOARDS[board].target
    assert reports[target]
    for name in reports[target]:
        others = {each: report for each, report in reports[target].items() if each != name}
        guess = fitting.judge(name, board, reports | {target: others}).verdict
        truth = fitting.judge(name, board, reports).verdict
        assert (guess, truth) not in [
            ("probably fits", "too large"),
            ("probably too large", "fits"),
        ]


def test_the_command_runs_no_tool(monkeypatch):
    monkeypatch.setattr(tools, "search_path", lambda: "")
    status, out, _ = cli("cores", "--fits", "Tang-Nano-9K")
    lines = {line.split()[0]: " ".join(line.split()) for line in out.splitlines()}
    assert status == 0 and "LUTs of 8,640" in lines["core"]
    assert lines["lecture"].startswith("lecture fits measured on gowin")
    assert lines["fourq"].startswith("fourq too large measured on gowin")
    assert lines["tate-128"].startswith("tate-128 probably too large estimated from xc7")
    status, _, error = cli("cores", "--fits", "zedboard")
    assert status == 2 and "tang-primer-20k" in error


@pytest.mark.parametrize("board", BOARDS)
def test_every_board_has_verdicts_in_plain_json(board):
    answer = json.loads(cli("cores", "--fits", board, "--json")[1], parse_constant=pytest.fail)
    for fit in answer["cores"]:
        if fit["verdict"] == "fits":
            assert fit["basis"] == f"measured on {BOARDS[board].target}"
            assert all(fit["most"][key] <= room for key, room in answer["available"].items())
    assert answer["cores"][0]["verdict"] == "fits"


class Echo(wiring.Component):
    def elaborate(self, platform):
        m = Module()
        wiring.connect(m, wiring.flipped(self.request), wiring.flipped(self.response))
        return m


@pytest.mark.slow
@pytest.mark.parametrize("target", fitting.BRIDGE)
@pytest.mark.parametrize("words", [4, 45, 253])
def test_the_bridge_stays_within_its_allowance(target, words):
    """With 100 LUTs and flip-flops to spare, for the LEDs' counter and a trigger."""
    command = Command("echo", {"x": 32 * words}, {"x": 32 * words})
    design = Design("a-core-whose-name-has-32-letters", (command,), lambda: Echo(CORE_PORTS))
    netlist = Netlist("bridge", lambda: Bridge(design, 80e6))
    cells = synthesis.cells_in(synthesis.run_yosys(netlist, TARGETS[target].script))
    report = Report.of("bridge", target, cells)
    spare = {"lut": 100 + cells.get("SB_CARRY", 0), "ff": 100}
    for resource in RESOURCES:
        assert (
            getattr(report, resource) + spare.get(resource, 0) <= fitting.BRIDGE[target][resource]
        )
    assert report.lut - fitting._without_lut_ram(report) <= fitting._BRIDGE_LUT_RAM


@pytest.mark.slow
@pytest.mark.parametrize(
    ("board", "tool", "chip", "cells"),
    [
        ("ulx3s", "ecp5", "--85k", "TRELLIS_COMB TRELLIS_FF MULT18X18D DP16KD"),
        ("ulx3s-12f", "ecp5", "--12k", "TRELLIS_COMB TRELLIS_FF MULT18X18D DP16KD"),
        ("icebreaker", "ice40", "--up5k", "ICESTORM_LC ICESTORM_LC - ICESTORM_RAM"),
        (
            "tang-nano-9k",
            "himbaechel-gowin",
            "--device GW1NR-LV9QN88PC6/I5 --vopt family=GW1N-9C",
            "LUT4 DFF MULT18X18 BSRAM",
        ),
        (
            "tang-primer-20k",
            "himbaechel-gowin",
            "--device GW2A-LV18PG256C8/I7 --vopt family=GW2A-18C",
            "LUT4 DFF MULT18X18 BSRAM",
        ),
    ],
)
def test_a_chips_size_is_nextpnrs(board, tool, chip, cells, tmp_path):
    (tmp_path / "empty.json").write_text('{"modules": {"top": {"attributes": {"top": "1"}}}}')
    flags = [*chip.split(), "--json", "empty.json", "--pack-only", "--report", "sizes.json"]
    tools.run(f"yowasp-nextpnr-{tool}", flags, tmp_path)
    sizes = json.loads((tmp_path / "sizes.json").read_text())["utilization"]
    available = [sizes[cell]["available"] if cell != "-" else 0 for cell in cells.split()]
    assert available == list(fitting.CHIPS[board].room.values())
