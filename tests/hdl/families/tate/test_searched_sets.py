"""A parameter set with no stored schedule is nearly as quick as one that has them."""

import pytest

from curvescope.hdl.families.tate.cores import coprocessor
from curvescope.hdl.families.tate.parameters import TateParameters
from curvescope.hdl.microcode.backend.model import predict
from curvescope.hdl.microcode.scheduling.solver import improve

#: (a, b, j) of sets that the search finds, and their cycles with every loop at its best period.
SEARCHED = {
    (136, 64, 125): 15_484,
    (163, 20, 314): 28_698,
    (160, 110, 377): 32_166,
    (166, 10, 385): 33_128,
    (163, 20, 410): 33_723,
    (228, 30, 811): 86_750,
}


def searched(form):
    primes = TateParameters(*form)
    return coprocessor("tate", {"p": primes.p, "r": primes.r}).machines[""]


def cycles(machine):
    return predict(machine, dict.fromkeys(["px", "py", "qx", "qy"], 1)).cycles


def assert_close(machine, best):
    assert machine.schedule("doubling").method == "modulo"
    assert cycles(machine) < 1.03 * best
    assert cycles(machine.replace(scheduler="list")) > 1.25 * best


@pytest.mark.parametrize("form", SEARCHED, ids=str)
def test_a_searched_set_is_within_3_percent_of_its_best(form):
    assert_close(searched(form), SEARCHED[form])


@pytest.mark.parametrize("name", ["tate-80", "tate-120", "tate-128"])
def test_a_named_set_hardly_misses_its_stored_schedules(name):
    named = coprocessor(name).machines[""]
    assert_close(named.replace(solved={}), cycles(named))


@pytest.mark.slow
@pytest.mark.parametrize("form", SEARCHED, ids=str)
def test_the_solver_proves_those_periods_the_best(form):
    machine = searched(form)
    loops = [name for name, routine in machine.routines.items() if routine.overlap]
    best = [improve(machine.schedule(name), seconds=300) for name in loops]
    assert all(schedule.period == schedule.lower_bound for schedule in best)
    # Schedules of one period differ in how long their last round takes.
    assert cycles(machine.replace(schedules=best)) == pytest.approx(SEARCHED[form], rel=0.005)
