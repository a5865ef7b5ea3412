"""The exported files, in the hands of tools that know nothing of Amaranth."""

import json
import re

import pytest
from cocotb_tools.runner import get_runner

from curvescope.hdl.base.design import Status
from curvescope.workbench import core, vectors
from curvescope.workbench.cli import main
from curvescope.workbench.fpga import handoff
from curvescope.workbench.runtime import registry
from curvescope.workbench.simulation.verilating import exported_model
from curvescope.workbench.support import tools

WAIVED = ["-Wno-WIDTHEXPAND", "-Wno-WIDTHTRUNC", "-Wno-CASEINCOMPLETE"]
LINTED = ["lecture", "fourq", "kummer", "tate-toy-32", "k163", "x25519"]


def export(folder, *more):
    return main(["export", "lecture", "-o", str(folder), *more])


@pytest.mark.parametrize(
    "name",
    [n if n in LINTED else pytest.param(n, marks=pytest.mark.slow) for n in registry.entries()],
)
def test_passes_verilators_lint_and_compiles_as_verilog_2005(name, tmp_path):
    verilog, *_ = handoff.export(core(name), tmp_path)
    assert "%Warning" not in tools.run("verilator", ["--lint-only", *WAIVED, verilog])
    assert tools.run("iverilog", ["-g2005", "-t", "null", verilog]) == ""


def test_cocotbext_axi_drives_it_under_icarus(tmp_path, monkeypatch):
    tools.find("iverilog")
    monkeypatch.setenv("PATH", tools.search_path())
    command = core("lecture").command()
    cases = [case for case in vectors.make("weierstrass", count=2).cases if case.outputs]
    requests = [[7, 7], *(command.request(case.inputs) for case in cases)]
    (exchanges := tmp_path / "words.json").write_text(json.dumps(requests))
    verilog, *_ = handoff.export(core("lecture"), tmp_path)
    runner, top = get_runner("icarus"), {"hdl_toplevel": "lecture", "build_dir": tmp_path}
    runner.build(sources=[verilog], timescale=("1ns", "1ps"), **top)
    runner.test("support.axi_client", extra_env={"EXCHANGES": str(exchanges)}, **top)
    assert json.loads(exchanges.read_text()) == [
        [Status.BAD_REQUEST],
        *(
            [Status.OK, out["x"], out["y"]] if "x" in out else [Status.INFINITY]
            for out in (case.outputs for case in cases)
        ),
    ]


def test_the_sheet_has_every_pin_and_each_fields_words(tmp_path):
    handoff.export(core("fourq"), tmp_path)
    sheet, verilog = ((tmp_path / f"fourq.{end}").read_text() for end in ("md", "v"))
    top = re.search(r"^module fourq\(.*?^endmodule", verilog, re.MULTILINE | re.DOTALL)[0]
    pins = re.findall(r"^ *(in|out)put (\[31:0\] )?(\w+);", top, re.MULTILINE)
    assert len(pins) == 10
    for direction, wide, pin in pins:
        assert f"| `{pin}` | {direction} | {32 if wide else 1} |" in sheet
    for text in ("| 1 to 8 | k | 256 |", "| 21 to 24 | y1 |", "Command 1: fourq-cofactor"):
        assert text in sheet


@pytest.mark.parametrize("inner", [False, True])
def test_the_simulator_compiles_the_exported_text(tmp_path, inner):
    compiled = exported_model(core("lecture").netlist, inner=inner) / "top.v"
    assert compiled.read_text() == core("lecture").export(tmp_path).read_text()


def test_memories_have_quartuss_attributes_where_they_hold():
    def styles(name):
        memories = r"^ *reg \S+ (\w+) \[\d+:0\](?: /\* synthesis (.*) \*/)?;$"
        return dict(re.findall(memories, core(name).netlist.verilog, re.MULTILINE))

    assert styles("lecture") == {
        "ram": 'ramstyle = "MLAB, no_rw_check"',
        "rom": 'romstyle = "logic"',
    }
    assert styles("kummer") == {
        "ram": 'ramstyle = "no_rw_check"',
        "a_store": 'ramstyle = "M10K, no_rw_check"',
        "b_store": 'ramstyle = "M10K, no_rw_check"',
        "rom": "",
    }
    assert styles("fourq")["lifo"] == 'ramstyle = "MLAB"'


def test_edits_are_never_overwritten(tmp_path, capsys):
    export(tmp_path)
    (constraint := tmp_path / "lecture.xdc").write_text("mine")
    assert export(tmp_path, "--clock", "50") == 0
    assert constraint.read_text() == "mine" and "kept your edited" in capsys.readouterr().err
    assert all("20.000" in (tmp_path / f"lecture.{end}").read_text() for end in ("sdc", "xdc.new"))
    verilog = tmp_path / "lecture.v"
    verilog.write_text(edited := verilog.read_text() + "// mine")
    assert export(tmp_path) == 2 and verilog.read_text() == edited


def test_the_arty_build_has_pins_a_pll_and_the_bridge(tmp_path, capsys):
    assert main(["synth", "lecture", "--target", "arty-a7", "-o", str(tmp_path)]) == 0
    assert "untried" in capsys.readouterr().out
    script, pins = ((tmp_path / f"lecture_arty_a7.{end}").read_text() for end in ("tcl", "xdc"))
    assert "Untried" in script and "xc7a35ti" in script and "write_bitstream" in script
    for pin, port in (("E3", "clk100"), ("A9", "uart_0__rx"), ("D10", "uart_0__tx"), ("H5", "led")):
        assert f'LOC {pin} [get_ports "{port}' in pins
    # Yosys knows the primitives' ports and parameters, and refuses any other.
    check = (
        "read_verilog -lib +/xilinx/cells_sim.v +/xilinx/cells_xtra.v; "
        "read_verilog lecture_arty_a7.v; hierarchy -check -top lecture_arty_a7; "
        "select -assert-count 1 t:PLLE2_BASE; select -assert-any *.bridge.core"
    )
    tools.run("yosys", ["-q", "-p", check], tmp_path)
