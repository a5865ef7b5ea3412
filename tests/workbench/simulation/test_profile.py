from dataclasses import replace

import pytest

from curvescope.reference import k163
from curvescope.workbench import core
from curvescope.workbench.plots import draw_profile
from support import toys


@pytest.fixture(scope="module")
def toy():
    return core(toys.machine().design("toy"))


def test_every_cycle_is_counted_once_under_the_phase_that_the_run_had(toy):
    sim = toy.simulate(k=45, x=7, engine="amaranth")
    profile = sim.profile()
    by_phase = [[phase, sum(causes.values())] for phase, causes in profile.phases.items()]
    assert [*by_phase, ["total", profile.cycles]] == sim.phases().rows
    assert profile.cycles == sim.latency and sim.cycle == 0


def test_a_units_work_is_what_the_gateware_started(toy):
    sim = toy.simulate(k=45, x=7, engine="amaranth")
    starts = sim.trace(["multiplier.start", "adder.start"])
    assert sim.profile().work == {
        "multiplier": 2 * starts["multiplier.start"].sum(),
        "adder": starts["adder.start"].sum(),
    }


@pytest.mark.parametrize(
    ("change", "grows"), [({"latency": 16}, "operand"), ({"interval": 6}, "unit")]
)
def test_a_slower_unit_shows_under_its_cause(toy, change, grows):
    slower = core(toys.machine(toys.datapath(**change)).design("toy"))
    before, after = (each.profile(k=45, x=7, engine="amaranth").causes for each in (toy, slower))
    assert max(after, key=lambda cause: after[cause] - before[cause]) == grows


def test_fourq_waits_for_its_multiplier_in_the_loop_and_for_operands_in_the_inversion():
    phases = core("fourq").profile().phases
    assert phases["main loop"]["unit"] >= 64 * 41 * 4  # rounds, products, and cycles for each
    assert phases["inversion"]["operand"] > 2 * phases["inversion"]["unit"]


def test_the_stages_of_a_pipeline_are_its_phases():
    sim = core("k163").simulate(k=3**100, P=k163.derive().G)
    profile = sim.profile()
    assert {"precompute", "main", "post"} < set(profile.phases)
    assert profile.cycles == sim.latency
    main = profile.phases["main"]
    assert sum(main.values()) > main["unit"] > 10 * main["control"]
    assert profile.phases["post"]["operand"] > 0


def test_what_cannot_be_profiled_is_refused(toy):
    with pytest.raises(ValueError, match="one request, and this run has 2"):
        toy.simulate({"k": 1, "x": 2}, {"k": 1, "x": 2}, engine="amaranth").profile()
    with pytest.raises(ValueError, match="no microcode, loops or stages"):
        core(replace(toy.design, machines={})).profile(k=1, x=2, engine="amaranth")


def test_a_request_that_is_refused_at_once_is_all_control(toy):
    profile = toy.profile(k=1, x=0, engine="amaranth")
    assert profile.causes["control"] == profile.cycles > 0


def test_the_bars_are_as_long_as_the_cycles(toy):
    profiles = {k: toy.profile(k=k, x=7, engine="amaranth") for k in (0, 3)}
    for given, cycles in [(profiles[0], [profiles[0]]), (profiles, profiles.values())]:
        drawn = sum(bar.get_width() for bar in draw_profile(given).axes[0].patches)
        assert drawn == sum(profile.cycles for profile in cycles)
