"""`fourq-fast`. Its toys over other fields are tested beside the paper's core's."""

import json
import shutil
from dataclasses import replace

import pytest

from curvescope.hdl.base.generated import Store
from curvescope.hdl.families.fourq import cores
from curvescope.hdl.families.fourq.data import STORE
from curvescope.reference import fourq
from curvescope.workbench import core, vectors, verification
from curvescope.workbench.evidence import constant_time
from curvescope.workbench.families.fourq import FAMILY
from curvescope.workbench.fpga.measured import measured
from curvescope.workbench.runtime import registry
from curvescope.workbench.runtime.unit_operations import unit_core
from curvescope.workbench.verification import rare_paths
from support.commands import cli
from support.pins import assert_keeps_protocol

curve = fourq.derive()
REQUEST = {"k": 2**255 + 12345, "P": curve.G}
FAST = core("fourq-fast")


@pytest.mark.parametrize(("operation", "cycles"), [("fourq", 9_589), ("fourq-cofactor", 10_243)])
def test_every_case_is_right_in_the_same_cycles(operation, cycles):
    verdict = verification.verify(FAST, vectors.make(operation, count=4))
    assert verdict, verdict
    assert {case.cycles for case in verdict.results.cases if case.outputs} == {cycles}
    assert constant_time(FAST)


def test_the_scalar_is_split_before_the_table_is_ready():
    phases = dict(FAST.simulate(REQUEST).phases().rows)
    assert phases["endomorphisms"] + phases["table"] > FAST.machine.recoder.latency


def test_it_keeps_the_protocol():
    assert_keeps_protocol(FAST, FAST.operation().inputs(REQUEST))


def test_lock_step_follows_every_value():
    report = FAST.simulate(REQUEST).lockstep()
    assert report and report.values > 64 * 98


def test_measured_area_and_clock_meet_the_targets():
    assert measured("fourq-fast").dsp <= 27
    assert measured("fourq-fast", "ecp5").routed_mhz >= 80


@pytest.mark.parametrize("operation", ["fourq", "fourq-cofactor"])
def test_constructed_cases_hit_every_path(operation):
    coverage = rare_paths.count(FAST, vectors.make(operation, 0))
    assert coverage and "square_difference: a long carry" in coverage.hits, coverage


@pytest.mark.slow
@pytest.mark.parametrize("operator", ["mul", "square_difference", "twice_product"])
def test_each_product_has_vectors_of_its_own(operator):
    name = f"fourq-fast.{operator}"
    verdict = verification.verify(unit_core(name), vectors.make(name, 20))
    assert verdict, verdict


def test_generate_anneals_one_core_and_leaves_the_others(tmp_path, monkeypatch):
    stored = STORE.schedules()
    others = {key: each for key, each in stored.items() if each["method"] != "annealed"}
    store = Store(tmp_path)
    shutil.copy(STORE.path("fourq"), tmp_path)
    store.path("schedules").write_text(json.dumps(others))
    monkeypatch.setattr(cores, "STORE", store)
    monkeypatch.setattr(registry, "family", lambda name: replace(FAMILY, store=store))

    options = "--seconds", 0, "--anneal", 2000, "--routine", "tau"
    assert cli("generate", "fourq", "--core", "fourq-fast", *options)[0] == 0
    written = store.schedules()
    (new,) = (written.pop(key) for key in written.keys() - others.keys())
    assert (new["routine"], new["method"]) == ("tau", "annealed") and written == others
    status, _, error = cli("generate", "fourq", "--core", "kummer")
    assert status and "has no core kummer" in error
