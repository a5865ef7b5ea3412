"""FuseSoC itself runs the targets of an export's core file."""

import os
import subprocess
import sys

import pytest

from curvescope.workbench import core
from curvescope.workbench.simulation.whatif import with_stuck_bit
from curvescope.workbench.support import tools
from support.systems import BUSES, echo, pair

each_export = pytest.mark.parametrize("bus", [None, *BUSES])


def fusesoc(verilog, *arguments):
    tools.find("iverilog")
    folder = verilog.parent
    done = subprocess.run(
        [tools.find("fusesoc"), "--cores-root", ".", *arguments],
        cwd=folder,
        env=os.environ | {"PATH": tools.search_path(), "HOME": str(folder)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    return done.returncode, done.stdout


def simulate(verilog, target="sim"):
    name = f"curvescope:cores:{verilog.stem}"
    return fusesoc(verilog, "run", "--target", target, name, "--stall")


@each_export
def test_its_simulation_passes_and_fails_on_a_planted_fault(bus, tmp_path):
    status, printed = simulate(pair().export(tmp_path / "sound", bus=bus))
    assert status == 0 and "PASS: 2 cases" in printed, printed
    faulty = with_stuck_bit(pair(), "adder", 0)
    status, printed = simulate(faulty.export(tmp_path / "faulty", bus=bus))
    assert status != 0 and " of 2 cases" in printed and "FAIL" in printed, printed


@pytest.mark.parametrize("bus", [None, pytest.param("wishbone", marks=pytest.mark.slow)])
def test_a_users_second_command_under_an_odd_name(bus, tmp_path):
    verilog = pair('25519: "é" $x\n#').export(tmp_path, bus=bus)
    status, printed = simulate(verilog, "sim_of_scaled")
    assert status == 0 and "PASS: 2 cases" in printed, printed
    assert "00000005 // command" in (tmp_path / f"sim/{verilog.stem}_5.mem").read_text()


@pytest.mark.slow
@each_export
def test_verilator_runs_it_too(bus, tmp_path):
    status, printed = simulate(core("lecture").export(tmp_path, bus=bus), "sim_verilator")
    assert status == 0 and "PASS: 2 cases" in printed, printed


def test_without_an_oracle_there_is_no_simulation_that_could_pass(tmp_path):
    verilog = echo().export(tmp_path)
    assert "# There is no target sim: echo has no oracle" in (tmp_path / "echo.core").read_text()
    status, printed = fusesoc(verilog, "core-info", "curvescope:cores:echo")
    assert status == 0 and "default" in printed, printed
    assert simulate(verilog)[0] != 0


def test_a_bus_and_its_drivers_need_no_sage(tmp_path):
    script = (
        "import sys; sys.modules['sage'] = None; from curvescope.workbench.cli import main; "
        "sys.exit(main(['export', 'lecture', '--bus', 'wishbone', '-o', '.']))"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert len(list(tmp_path.glob("lecture_driver.*"))) == 3
    note = (tmp_path / "lecture_wishbone.core").read_text()
    assert "# There is no target sim: it needs SageMath" in note
