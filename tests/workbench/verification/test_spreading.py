"""Workers and a real Dask cluster give the verdict of one process, whatever that is."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace
from functools import cache
from pathlib import Path

import psutil
import pytest
from amaranth import Module, Signal
from amaranth.lib import wiring

from curvescope.hdl.base.design import CORE_PORTS, Command, Design
from curvescope.reference import kummer, lecture
from curvescope.workbench import BuildError, core, vectors
from curvescope.workbench.runtime.core import Core
from curvescope.workbench.simulation.bench import Bench
from curvescope.workbench.support.cache import entries
from curvescope.workbench.vectors import Case
from curvescope.workbench.vectors.case import Record
from curvescope.workbench.verification import core_for, run, verify
from curvescope.workbench.verification.rtl import Rtl
from curvescope.workbench.verification.spreading import screening
from curvescope.workbench.verification.step_checking import StepChecker
from curvescope.workbench.verification.user_core import UserCore
from support.commands import cli
from support.rtl import CLOCKED, PINS, START_DONE, VHDL, VHDL_PACKAGE, P, products, saved

EXAMPLES = Path(__file__).parents[3] / "examples"
SIMULATING = [
    (Bench, "transact"),
    (UserCore, "transact"),
    (Rtl, "answers"),
    (StepChecker, "observations"),
]


@cache
def lecture_cases(count=40, **options):
    return vectors.make("weierstrass", count, **options)


def spoilt(cases, *places):
    changed = list(cases.cases)
    for at in places:
        name, value = next(iter(changed[at].outputs.items()))
        changed[at] = replace(changed[at], outputs=changed[at].outputs | {name: value ^ 1})
    return replace(cases, cases=changed)


def outcome(*arguments, **options):
    """All that a caller can learn from `verify`."""
    try:
        verdict = verify(*arguments, **options)
    except BuildError as error:
        return type(error), str(error), error.case
    return verdict, repr(verdict), [finding.json() for finding in verdict.findings]


@pytest.fixture
def same(scheduler, caplog, monkeypatch):
    """The verdict, or the error's class, once it has been the same with and without workers."""

    def compared(*arguments, warning="", workers=None, **options):
        here = outcome(*arguments, **options)
        where = {"workers": workers} if workers else {"scheduler": scheduler}
        with monkeypatch.context() as patched:
            if not warning:
                for owner, method in SIMULATING:
                    patched.setattr(owner, method, lambda *_: pytest.fail("it simulates here"))
            caplog.clear()
            assert outcome(*arguments, **options, **where) == here
        said = "".join(r.getMessage() for r in caplog.records if r.name == "curvescope")
        assert warning in said if warning else not said
        return here[0]

    return compared


def test_a_file_that_passes(same, scheduler):
    cases = lecture_cases()
    verdict = same("lecture", cases)
    assert verdict and "refused by the host" in repr(verdict)
    assert run("lecture", cases, scheduler=scheduler) == verdict.results


@pytest.mark.parametrize("workers", [None, 2], ids=["cluster", "processes"])
def test_mismatches_come_in_order_with_their_findings(same, workers):
    cases = lecture_cases()
    finite = [at for at, case in enumerate(cases.cases) if "x" in (case.outputs or {})]
    verdict = same("lecture", spoilt(cases, *finite[::3]), workers=workers)
    assert [id_ for id_, _ in verdict.mismatches] == [cases.cases[at].id for at in finite[::3]]


def test_it_stops_early_at_the_first_mismatch(same):
    verdict = same("lecture", spoilt(lecture_cases(), -20, -2), stop_early=True)
    assert len(verdict.mismatches) == 1 and len(verdict.results.cases) == 33


def test_a_published_record_keeps_its_runs_together(same):
    runs = [case for case in lecture_cases().cases if "x" in (case.outputs or {})][:30]
    records = [
        Record(
            **vars(runs[at]),
            also=tuple(runs[at + 1 : at + 3]),
            conclude=lambda *points: {"sum": sum(point["x"] for point in points)},
            answer={"sum": sum(case.outputs["x"] for case in runs[at : at + 3]) + (at == 15)},
        )
        for at in range(0, 30, 3)
    ]
    verdict = same("lecture", replace(lecture_cases(), cases=records))
    assert [id_ for id_, _ in verdict.mismatches] == [runs[15].id]


def test_the_commands_print_the_same(scheduler, tmp_path):
    (path,) = vectors.write(spoilt(lecture_cases(), -20, -2), tmp_path / "v.csv")
    for command in ["verify", path], ["verify", path, "--json"], ["run", "lecture", path, "--json"]:
        here = cli(*command)
        assert cli(*command, "--scheduler", scheduler) == here
        assert here[0] == (command[0] == "verify")
    assert len(json.loads(here[1])["cases"]) == 52


def test_intermediate_values_are_read_by_the_workers(same):
    cases = lecture_cases(6, constructed=False, intermediates=True)
    last = cases.cases[-1]
    name, value = list(last.steps.items())[20]
    last = replace(last, steps=last.steps | {name: value ^ 1})
    verdict = same("lecture", replace(cases, cases=[*cases.cases[:-1], last]))
    assert [text.partition(":")[0] for _, text in verdict.mismatches] == [name]


@pytest.mark.slow
def test_a_parameter_set_with_intermediate_values(same):
    options = {"parameters": kummer.toy(), "constructed": False, "intermediates": "finish"}
    cases = vectors.make("kummer", 4, **options)
    assert same(core_for(cases), cases).counts["steps_checked"]


@pytest.mark.slow
def test_a_curve_of_ones_own_and_the_hosts_checks_on_workers(same, monkeypatch, scheduler):
    cases = vectors.make("weierstrass", 20, parameters=lecture.derive(p=31, a=2, b=4))
    subject = core_for(cases)
    monkeypatch.setattr(screening, "_WORTH_SECONDS", 0)
    assert same(subject, cases)
    asked, host_refusal = [], Core.host_refusal
    monkeypatch.setattr(Core, "host_refusal", lambda *a: asked.append(a) or host_refusal(*a))
    assert verify(subject, cases, scheduler=scheduler)
    assert len(asked) == sum(bool(case.reject) for case in cases.cases) > 0


def test_a_users_own_check_of_inputs_is_never_left_to_a_worker(same, monkeypatch):
    monkeypatch.setattr(screening, "_WORTH_SECONDS", 0)
    strict = core("lecture", oracle=lambda k, x, y: {}, refuse=lambda k, x, y: k % 2 and "odd")
    assert "(odd) by the host" in repr(same(strict, lecture_cases()))


def test_a_core_from_a_file_even_after_an_edit(same, tmp_path):
    path = Path(shutil.copy(EXAMPLES / "mine.py", tmp_path))
    cases = vectors.make(f"{path}:build", 6, intermediates=True)
    assert same(f"{path}:build", cases, "amaranth").counts["steps_checked"]
    path.write_text(path.read_text().replace("square + 3", "square + 4"))
    assert not same(f"{path}:build", cases, "amaranth")


HANGS, UPSETS_THE_NEXT, UPSETS_ALL_LATER = 1001, 1002, 1003


class Echo(wiring.Component):
    """It sends each request back, but for what some values do to it."""

    def elaborate(self, platform):
        m = Module()
        wiring.connect(m, wiring.flipped(self.request), wiring.flipped(self.response))
        word, last = self.request.payload.data, self.request.payload.last
        upset, broken = Signal(), Signal()
        with m.If(self.request.valid & last):
            m.d.sync += [upset.eq(word == UPSETS_THE_NEXT)]
            m.d.sync += [broken.eq(broken | (word == UPSETS_ALL_LATER))]
            m.d.comb += self.response.payload.data.eq(word ^ (upset | broken))
        with m.If(word == HANGS):
            m.d.comb += [self.response.valid.eq(0), self.request.ready.eq(0)]
        return m


@cache
def echo():
    """As in a notebook: nothing of it pickles."""
    design = Design("echo", (Command("echo", {"x": 32}, {"x": 32}),), lambda: Echo(CORE_PORTS))
    return core(design, oracle=lambda x: {"x": x})


def echoed(special, count=24):
    values = [special.get(at, at) for at in range(count)]
    cases = [Case(f"c{at}", {"x": x}, {"x": x}) for at, x in enumerate(values)]
    return replace(vectors.make(echo(), 1), cases=cases)


@pytest.mark.parametrize("first", [0, 1])
def test_a_fault_that_needs_the_case_before_shows_wherever_the_file_is_cut(same, first):
    verdict = same(echo(), echoed(dict.fromkeys(range(first, 23, 2), UPSETS_THE_NEXT)))
    assert [id_ for id_, _ in verdict.mismatches] == [f"c{n}" for n in range(first + 1, 24, 2)]


def test_a_core_that_workers_cannot_build_runs_here_in_amaranth(same):
    assert same(echo(), echoed({}), "amaranth", warning="workers must build echo again")


@pytest.mark.slow
def test_a_namesake_of_one_of_our_cores_is_not_taken_for_it(same):
    cases = lecture_cases(2, constructed=False, intermediates=True)
    assert same(core("lecture").with_trigger("request"), cases, warning="other hardware")


def test_a_core_with_a_longer_memory_runs_in_one_process(same):
    verdict = same(echo(), echoed({2: UPSETS_ALL_LATER}), warning="depends on more than")
    assert len(verdict.mismatches) == 21


def test_the_first_hang_is_the_error_unless_a_mismatch_stops_it_earlier(same):
    cases = echoed({15: HANGS, 20: HANGS})
    assert issubclass(same(echo(), cases, patience=50), BuildError)
    assert not same(echo(), spoilt(cases, 14), patience=50, stop_early=True)


@pytest.mark.parametrize(
    ("simulator", "mood", "mismatches"),
    [("verilator", 0, 0), ("icarus", 2, 0), ("icarus", 5, 40), ("icarus", 9, 39)],
    ids=["right", "late done", "early done", "wrong after the first"],
)
def test_rtl_with_its_own_pins(same, tmp_path, simulator, mood, mismatches):
    files = saved(tmp_path, "mul.v", START_DONE), saved(tmp_path, "pins.toml", PINS)
    cases = products(40)
    with Rtl(*files, constants={"mood": mood}, simulator=simulator) as link:
        verdict = same(core_for(cases), cases, link=link)
    assert len(verdict.mismatches) == mismatches
    assert verdict.counts["late_done"] == 39 * (mood == 2)


# It takes its modulus from a file, and a result is spoilt by the case that enters three later.
PIPELINE = """module pipe(input clk, rst_n, go, input [88:0] op_a, op_b, output [88:0] res,
    output ready);
  reg [88:0] modulus [0:0], one, two, three, four;
  reg [3:0] busy;
  initial $readmemh("modulus.hex", modulus);
  wire [177:0] product = op_a * op_b % modulus[0];
  always @(posedge clk) begin
    {one, two, three, four} <= {product[88:0], one, two, three ^ (go && op_a[0])};
    busy <= rst_n ? {busy, go} : 0;
  end
  assign {res, ready} = {four, busy[3]};
endmodule"""


@pytest.mark.parametrize(
    "handshake", [{"latency": 4, "start": "go"}, {"in_valid": "go", "out_valid": "ready"}]
)
def test_cases_meet_in_a_pipeline_as_in_one_process(same, tmp_path, monkeypatch, handshake):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path, "modulus.hex", f"{P:x}")
    cases = products(200)
    with Rtl(saved(tmp_path, "p.v", PIPELINE), CLOCKED | handshake, simulator="icarus") as link:
        verdict = same(core_for(cases), cases, link=link)
    assert len(verdict.mismatches) == sum(case.inputs["a"] % 2 for case in cases.cases[3:])


@pytest.mark.slow
def test_vhdl(same, tmp_path):
    files = saved(tmp_path, "m.vhd", VHDL), saved(tmp_path, "a.vhd", VHDL_PACKAGE)
    options = {"constants": {"mood": 0}, "parameters": {"N": 89}}
    with Rtl(files, saved(tmp_path, "pins.toml", PINS), **options) as link:
        assert same(core_for(products()), products(), link=link)


@pytest.mark.slow
def test_a_cocotb_driver(same):
    folder, cases = EXAMPLES / "register-bus", vectors.make("field.mul", 8, modulus="P-256")
    cases = replace(cases, cases=cases.cases[-8:])
    options = {"driver": f"{folder / 'bus.py'}:multiply", "simulator": "icarus"}
    with Rtl(folder / "bus_multiplier.v", folder / "pins.toml", **options) as link:
        assert len(same(core_for(cases), spoilt(cases, 6), link=link).mismatches) == 1


def test_rtl_with_our_pins(same, tmp_path):
    with UserCore(echo().export(tmp_path), simulator="icarus", patience=50) as link:
        cases = echoed(dict.fromkeys(range(1, 23, 2), UPSETS_THE_NEXT))
        assert len(same(echo(), cases, link=link).mismatches) == 11
        assert issubclass(same(echo(), echoed({15: HANGS}), link=link), BuildError)


def test_what_cannot_be_spread_is_refused_at_once(tmp_path):
    class Board:
        name = "a board"

    with pytest.raises(ValueError, match="a board cannot be spread over workers"):
        verify("lecture", lecture_cases(), link=Board(), workers=2)
    with UserCore(echo().export(tmp_path), simulator="icarus", stall=True) as link:
        with pytest.raises(ValueError, match="a stalled stream cannot be spread"):
            run(echo(), echoed({}), link=link, workers=2)
    for options, cause in [
        (["--port", tmp_path / "none", "--workers", 2], "--port is one board"),
        (["--verilog", "none.v", "--stall", "--workers", 2], "--stall needs all cases in one run"),
        (["--workers", 0], "workers must be"),
    ]:
        status, _, err = cli("verify", "none.json", *options)
        assert status == 2 and cause in err


@pytest.mark.slow
def test_workers_compile_nothing_of_their_own(tmp_path, monkeypatch):
    monkeypatch.setenv("CURVESCOPE_CACHE", str(tmp_path))
    assert verify(echo(), echoed({}))
    built = {entry: entry.stat().st_mtime_ns for entry in entries(tmp_path)}
    assert built and verify(echo(), echoed({}), workers=2)
    assert {entry: entry.stat().st_mtime_ns for entry in entries(tmp_path)} == built


@pytest.mark.slow
@pytest.mark.parametrize(
    ("victim", "status", "cause"),
    [
        ("all", 130, "interrupted"),
        ("one", 3, "a worker process died"),
    ],
    ids=["ctrl-c", "a worker is killed"],
)
def test_the_command_ends_cleanly(tmp_path, victim, status, cause):
    """Both workers are in the midst of waiting for a core that never answers."""
    files = saved(tmp_path, "mul.v", START_DONE), saved(tmp_path, "pins.toml", PINS)
    files[1].write_text(PINS + "[constants]\nmood = 3")
    (path,) = vectors.write(products(), tmp_path / "v.json")
    command = [Path(sys.executable).with_name("curvescope"), "verify", path, "--workers", "2"]
    command += ["--verilog", files[0], "--pins", files[1], "--simulator", "icarus"]
    command += ["--patience", str(10**12)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, process_group=0) as process:
        family = []
        try:
            parent, simulators = psutil.Process(process.pid), []
            while len(simulators) < 2 and process.poll() is None:
                time.sleep(0.2)
                family = parent.children(recursive=True)
                simulators = [each for each in family if is_a_workers_simulator(each, parent)]
            if victim == "all":
                os.killpg(process.pid, signal.SIGINT)
            else:
                simulators[0].parent().kill()
            (line,) = process.communicate(timeout=60)[1].splitlines()
            assert process.returncode == status and cause in line
            psutil.wait_procs(family, timeout=10)
            assert not [each for each in family if is_alive(each)]
        finally:
            process.kill()
            for each in filter(is_alive, family):
                each.kill()


def is_a_workers_simulator(process, parent):
    try:
        return process.name() == "vvp" and process.ppid() != parent.pid
    except psutil.NoSuchProcess:
        return False


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
