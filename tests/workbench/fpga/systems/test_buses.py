"""The exported Verilog of a core on a bus, under masters that others wrote."""

import json
import re

import pytest
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

from curvescope.hdl.base.design import Command
from curvescope.hdl.buses.register_map import Register, State, identity, queue_depths
from curvescope.workbench import core
from curvescope.workbench.fpga import systems
from curvescope.workbench.fpga.systems import SimulatedBus, driver
from curvescope.workbench.simulation.bench import Bench
from curvescope.workbench.simulation.engine import open_engine
from curvescope.workbench.support import tools
from curvescope.workbench.support.errors import CoreFailure
from support.commands import cli
from support.public import ROOT
from support.systems import BUSES, P, X, Y, echo, pair

each_bus = pytest.mark.parametrize("bus", BUSES)
WAIVED = ["-Wno-WIDTHEXPAND", "-Wno-WIDTHTRUNC", "-Wno-CASEINCOMPLETE"]


def words(*values):
    return [word for value in values for word in (value % 2**32, value >> 32)]


@each_bus
def test_cocotbexts_masters_drive_it_under_stalls(bus, tmp_path, monkeypatch):
    tools.find("iverilog")
    monkeypatch.setenv("PATH", tools.search_path())
    exchanges = [
        ([0, *words(X, Y)], [0, *words(X * Y % P, (X + Y) % P)]),
        ([5, *words(Y)], [0, *words(7 * Y % P)]),
        ([0, *words(0, Y)], [1]),
        ([9], [3]),
        ([0, *words(X, Y), 0], [3]),
    ]
    bare = Bench(open_engine(pair().netlist, "amaranth"))
    given = {
        "identity": identity(pair().design),
        "depth": 6,
        "exchanges": [[*each, bare.transact(each[0]).cycles] for each in exchanges],
    }
    (path := tmp_path / "words.json").write_text(json.dumps(given))
    verilog = pair().export(tmp_path, bus=bus)
    runner, top = get_runner("icarus"), {"hdl_toplevel": verilog.stem, "build_dir": tmp_path}
    runner.build(sources=[verilog], timescale=("1ns", "1ps"), **top)
    results = runner.test("support.bus_client", extra_env={"EXCHANGES": str(path)}, **top)
    assert get_results(results) == (8, 0)


@each_bus
def test_it_is_clean_verilog_whose_pins_the_sheet_and_the_scripts_name(bus, tmp_path):
    status, printed, _ = cli(
        "export", "lecture", "--bus", bus, "--trigger", "request", "-o", tmp_path
    )
    verilog = tmp_path / f"lecture_{bus.replace('-', '_')}.v"
    assert (status, printed) == (0, f"{verilog}\n")
    assert "%Warning" not in tools.run("verilator", ["--lint-only", *WAIVED, verilog])
    assert tools.run("iverilog", ["-g2005", "-t", "null", verilog]) == ""
    sheet, constraint, quartus = (
        verilog.with_suffix(end).read_text() for end in (".md", ".xdc", ".quartus.tcl")
    )
    pins = re.findall(r"^  (in|out)put wire (?:\[(\d+):0\] )?(\w+)", verilog.read_text(), re.M)
    assert len(pins) == {"axi-lite": 23, "wishbone": 15}[bus]
    for direction, top, pin in pins:
        assert f"| `{pin}` | {direction} | {int(top or 0) + 1} |" in sheet
    clock, *others = (pin for *_, pin in pins)
    assert f"[get_ports {clock}]" in constraint and f"{{{' '.join(others)}}}" in quartus
    assert systems.register_map().markdown() in sheet


def test_the_manual_has_the_register_map():
    manual = (ROOT / "docs/systems.md").read_text()
    assert systems.register_map().markdown() in manual and systems.state_bits().markdown() in manual


def test_the_trigger_passes_through_and_lasts_as_long_as_the_request():
    subject = pair().with_trigger("request")
    bus = SimulatedBus(subject, "wishbone", record=True, engine="amaranth")
    opened = driver(pair(), bus)
    opened.run(x=X, y=Y)
    assert bus.trace(["trigger"])["trigger"].sum() == opened.cycles + 1


@pytest.mark.slow
def test_a_core_is_given_no_more_requests_than_can_be_counted():
    deep = echo("echo", Command("ping", {}, {}))
    bus = SimulatedBus(deep, "wishbone", engine="amaranth")
    taken = 0
    while taken < 300 and any(bus.read(Register.STATE) & State.READY for _ in range(3)):
        bus.write(Register.REQUEST_LAST, 0)
        taken += 1
    assert taken == 255 + 2  # one more in each queue


def test_the_identity_tells_cores_apart():
    others = [
        pair(),
        pair("other"),
        pair(c=8),
        echo(),
        echo("echo", Command("echo", {"y": 32}, {})),
    ]
    assert len({identity(each.design) for each in others}) == len(others)
    assert identity(pair().with_trigger("request").design) == identity(pair().design)


def test_bad_input_is_refused(tmp_path):
    with pytest.raises(ValueError, match="no bus 'axi'; the buses are axi-lite, wishbone"):
        core("lecture").export(tmp_path, bus="axi")
    assert not list(tmp_path.iterdir())
    with pytest.raises(ValueError, match="up to 32,768 words"):
        queue_depths(echo("long", Command("long", {"x": 32 * 2**15}, {})).design)
    bus = SimulatedBus(pair(), "axi-lite", engine="amaranth")
    for call, cause in [
        (lambda: bus.read(2), "multiple of 4"),
        (lambda: bus.read(4096), "address"),
        (lambda: bus.write(0, 2**32), "value"),
        (lambda: bus.trace(["irq"]), "record=True"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()
    with pytest.raises(CoreFailure, match="no interrupt came in 50 cycles"):
        bus.wait_for_interrupt(50)
