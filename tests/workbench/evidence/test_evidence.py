from random import Random

import pytest

from curvescope.hdl.base.design import Command
from curvescope.hdl.microcode import DIGIT, If, Machine, Nonzero, Repeat, Routine, ScalarBits
from curvescope.reference import curve25519
from curvescope.workbench import core
from curvescope.workbench.evidence import claims, constant_time, power
from curvescope.workbench.runtime import registry
from support import toys

#: For each claim, a wire of the gateware and the value that it sticks at.
BUGS = {
    "Mersenne adder": ("unit.wrapped", 127, 0),
    "Mersenne reduction": ("reduced", 126, 0),
    "Kummer adder": ("unit.plain", 34, 0),
    "Kummer reduction": ("unit.decided", 0, 0),
    "CSWAP": ("unit.swaps", 0, 0),
    "hybrid adder": ("unit.wraps", 0, 0),
    "Barrett reduction": ("reducer.quotient", 0, 0),
    "25519 adder": ("unit.total", 255, 0),
    "25519 reduction": ("unit.high", 0, 0),
    "wide adder": ("unit.wraps", 0, 0),
    "lecture adder": ("unit.minus_3", 0, 0),
    "stalls": ("frontend.response__ready", 0, 1),
    "framing": ("frontend.ended", 0, 1),
    "dispatcher": ("dispatcher.answering", 2, 0),
}
TOY_25519 = curve25519.derive(2**31 - 19)


@pytest.mark.parametrize("name", claims())
def test_each_claim_is_proved_and_fails_on_a_planted_bug(name):
    assert claims()[name].prove()
    assert not claims()[name].prove(stuck=BUGS[name])


def test_a_counterexample_shows_the_bug():
    cycles = claims()["Mersenne adder"].prove(stuck=BUGS["Mersenne adder"]).counterexample
    job, p = cycles[2], 2**127 - 1
    assert job["start"] and (job["a"] >= job["b"] if job["operation"] else job["a"] + job["b"] >= p)


@pytest.mark.parametrize(
    ("name", "operation", "looks_up"),
    [
        ("fourq", "fourq", True),
        ("fourq", "fourq-cofactor", True),
        ("fourq-ladder", None, True),
        ("kummer", None, False),
        ("tate-toy-97", None, False),
        ("x25519", "x25519", False),
        ("x25519", "x25519-randomized", False),
    ],
)
def test_constant_time_where_it_is_claimed(name, operation, looks_up):
    timing = constant_time(core(name), operation, keys=2)
    assert timing, timing
    assert bool(timing.lookups) == bool(timing.address_difference) == looks_up


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        n
        for n in registry.entries()
        if n.startswith(("kummer-", "x25519-2m", "fourq-x11", "tate-80"))
    ],
)
def test_constant_time_on_the_larger_cores(name):
    assert constant_time(core(name), keys=2)


@pytest.mark.parametrize("name", ["ed25519", "ed25519-naf", "k163", "lecture"])
def test_both_checks_fail_where_the_time_depends_on_the_scalar(name):
    timing = constant_time(core(name), keys=2)
    assert not timing and timing.branches and timing.control_difference


def test_a_secret_is_followed_round_a_loop_to_a_branch_that_no_run_takes():
    def shift(x, b, c, bit):
        return toys.pick(bit, x, x), b, c

    program = [
        Routine(lambda x: (x, x, x), "b c y", name="start"),
        Repeat(3, Routine(shift, "b c y", reads={"bit": DIGIT})),
        If(Nonzero("y"), Routine(toys.bump, "y", reads={"s": "y"})),
    ]
    command = Command("toy", {"k": 4, "x": 9}, {"y": 10})
    machine = Machine(toys.datapath(), program, [command], recoder=ScalarBits(4))
    timing = constant_time(core(machine.design("toy")))
    assert timing.branches == ["on whether y is zero"] and not timing.control_difference


def test_one_trace_of_double_and_add_gives_the_key_away():
    subject, random = core("ed25519", TOY_25519), Random(0)
    known, secret = (
        subject.simulate(k=2**31 + random.getrandbits(31), P=n * TOY_25519.B) for n in (5, 7)
    )
    digits = [subject.machine.recoder.model(run.requests[0]["k"]) for run in (known, secret)]
    templates = power.profile(known, "double", digits[0])
    trace = power.switching(secret, secret.call("double", 2).start)
    assert power.read_rounds(trace, templates, 30) == digits[1][1:31]
