import json
import subprocess
import sys
from random import Random

import pytest

from curvescope.hdl.base.design import Command
from curvescope.hdl.buses.register_map import Register, State
from curvescope.workbench import core, vectors, verification
from curvescope.workbench.fpga.systems import SimulatedBus, driver, python_driver
from curvescope.workbench.fpga.systems.bus_driver import StatusError
from curvescope.workbench.simulation.whatif import with_stuck_bit
from support.systems import BUSES, DELAY, P, X, Y, echo, pair

RESULT = {"z": X * Y % P, "s": (X + Y) % P}


def simulated(subject):
    return SimulatedBus(subject, "wishbone", engine="amaranth")


class Page:
    """A bus at a base, as strict as PYNQ's MMIO. A `fault` may change what is read."""

    def __init__(self, bus, base=0):
        self.bus, self.base, self.writes, self.fault = bus, base, [], lambda offset, word: word

    def read(self, offset):
        return self.fault(offset - self.base, self.bus.read(offset - self.base))

    def write(self, offset, data):
        assert type(offset) is type(data) is int
        self.writes.append(offset - self.base)
        self.bus.write(offset - self.base, data)


@pytest.mark.parametrize("bus", BUSES)
def test_verify_runs_through_it_and_counts_the_simulations_cycles(bus):
    lecture, cases = core("lecture"), vectors.make("weierstrass", 3)
    verdict = verification.verify(lecture, cases, link=driver(lecture, SimulatedBus(lecture, bus)))
    assert verdict and "on a simulated" in repr(verdict)
    assert verdict.results.cases == verification.run(lecture, cases).cases
    assert {"infinity": True} in [case.outputs for case in verdict.results.cases]


def test_verify_finds_a_faulty_core_through_it():
    faulty = with_stuck_bit(pair(), "multiplier", 35)
    link = driver(faulty, simulated(faulty))
    verdict = verification.verify(pair(), vectors.make(pair(), 6), link=link)
    assert verdict.mismatches and not verdict


@pytest.mark.slow
@pytest.mark.parametrize("name", ["k163", "kummer", "fourq", "tate-toy-32"])
def test_real_cores_take_the_cycles_that_they_take_alone(name):
    subject = core(name)
    link = driver(subject, SimulatedBus(subject, "axi-lite"), timeout=100)
    for operation in subject.operation_names:
        cases = vectors.make(operation, 4, constructed=False)
        verdict = verification.verify(subject, cases, link=link)
        assert verdict and verdict.results.cases == verification.run(subject, cases).cases
    inputs = [case.inputs for case in cases.cases]
    alone = [link.run(operation, **each) for each in inputs]
    assert link.run_many(operation, inputs) == alone
    if name == "k163":  # its pipeline works on several requests at once
        assert link.cycles < 0.7 * sum(case.cycles for case in verdict.results.cases)


def test_each_command_and_status_from_sages_integers_at_a_base():
    from sage.all import GF, ZZ

    opened = driver(pair(), Page(simulated(pair()), 0x8000_0000), ZZ(0x8000_0000))
    assert opened.run(x=ZZ(X), y=GF(P)(Y)) == RESULT
    assert opened.run("scaled", x=Y) == {"z": 7 * Y % P}
    with pytest.raises(StatusError, match="status 1: REFUSED"):
        opened.run(x=0, y=1)
    first, refused, last = opened.run_many("scaled", [{"x": 1}, {"x": 0}, {"x": 2}])
    assert (first, refused.status, last) == ({"z": 7}, 1, {"z": 14})
    assert opened.transact([77]).words == (3,)


def test_start_and_finish_overlap_requests_and_raise_the_interrupt():
    opened = driver(pair(), bus := simulated(pair()))
    opened.enable_interrupt()
    opened.start(x=X, y=Y)
    opened.start("scaled", x=3)
    assert not opened.done and not opened.ready
    bus.wait_for_interrupt(1000)
    assert opened.done
    assert (opened.finish(), opened.finish("scaled")) == (RESULT, {"z": 21})


def test_a_batch_keeps_a_deep_core_full():
    opened = driver(echo(), simulated(echo()))
    batch = [{"x": Random(seed).getrandbits(32)} for seed in range(12)]
    assert opened.run_many(None, batch) == batch
    assert DELAY < opened.cycles < 2 * DELAY


def test_what_was_left_behind_never_passes_for_an_answer():
    opened = driver(pair(), bus := simulated(pair()))
    for leave in (
        lambda: opened.start(x=1, y=1),
        lambda: bus.write(Register.REQUEST, 0),
        lambda: bus.read(Register.RESPONSE),
    ):
        leave()
        assert opened.run(x=X, y=Y) == RESULT


def test_another_core_is_refused_before_anything_is_written():
    page = Page(simulated(pair()))
    with pytest.raises(ValueError, match="another core, or pair for other parameters"):
        driver(pair(c=8), page)
    with pytest.raises(ValueError, match="at 0x100 there is no core"):
        driver(pair(), page, 0x100)
    assert not page.writes


def test_a_failure_names_its_cause_and_leaves_the_core_reset():
    def interrupt(offset, word):
        if offset == Register.RESPONSE:
            raise KeyboardInterrupt
        return word

    opened = driver(pair(), page := Page(simulated(pair())), timeout=0.05)
    with pytest.raises(TimeoutError, match=r"pair on a bus has not answered in 0\.05 s"):
        opened.finish()
    assert page.writes[-2:] == [Register.RESET] * 2
    opened.timeout = 100
    with pytest.raises(OSError, match="lost a word"):
        opened.transact([0] * 9)
    assert page.read(Register.STATE) == State.READY
    page.fault = interrupt
    with pytest.raises(KeyboardInterrupt):
        opened.run(x=X, y=Y)
    assert page.read(Register.STATE) == State.READY
    page.fault = lambda offset, word: word
    opened.start("scaled", x=1)
    with pytest.raises(OSError, match="has 3 words, not 5"):
        opened.finish("product")


def test_bad_input_is_refused_and_not_sent():
    opened = driver(pair(), page := Page(simulated(pair())))
    for call, error, cause in [
        (lambda: opened.run(x=2**40, y=1), ValueError, r"x must be from 0 to 2\^40 - 1"),
        (lambda: opened.run(x=1, y=-1), ValueError, "y must be from 0"),
        (lambda: opened.run(x=1.5, y=1), TypeError, "x must be an integer"),
        (lambda: opened.start(x=1), TypeError, "the fields are x, y, not x"),
        (lambda: opened.finish("sum"), ValueError, "only product, scaled"),
        (lambda: opened.transact([]), ValueError, "at least one word"),
        (lambda: driver(pair(), page, 2), ValueError, "multiple of 4"),
        (lambda: driver(pair(), page, timeout=0), ValueError, "above 0"),
    ]:
        with pytest.raises(error, match=cause):
            call()
    assert page.writes == [Register.RESET]


def test_the_exported_file_stands_alone_whatever_the_names(tmp_path):
    name, fields = '"""\n{é}\\', dict.fromkeys(["self", "operation", "a'b\n", "class"], 8)
    odd = echo(name, Command(name, fields, fields))
    odd.export(tmp_path, bus="wishbone")
    (path,) = tmp_path.glob("*_driver.py")
    script = f"import json, {path.stem} as m; print(json.dumps([m.Driver.CORE, m.Driver.COMMANDS]))"
    printed = subprocess.check_output([sys.executable, "-S", "-c", script], cwd=tmp_path)
    assert json.loads(printed) == [name, {name: [0, fields, fields, False]}]
    names = {}
    exec(python_driver.source(odd.design), names)
    values = dict(zip(fields, range(4), strict=True))
    assert names["Driver"](simulated(odd)).run(name, **values) == values
