from itertools import product
from random import Random

import pytest

from curvescope.hdl.base.pins import Netlist
from curvescope.hdl.microcode.scheduling.unit import UnitPorts
from curvescope.hdl.units.carry_chain import CarryChainMultiplier
from curvescope.hdl.units.pseudo_mersenne import BoundedPseudoMersenneAdder
from curvescope.workbench.simulation.engine import open_engine
from support.units import run_unit

P = 2**255 - 19


def assert_multiplies(unit, jobs):
    p = unit.modulus.p
    results = run_unit(unit, jobs, bits=p.bit_length() + 1)
    assert results == [a * b % p for _, a, b in jobs]
    assert results == [unit.model(*job, 0) for job in jobs]


def hard_jobs(unit):
    """The largest sums, products that end near 0, p or a limb's edge, and short ones between."""
    p, top, random = unit.modulus.p, 2**unit.modulus.bits, Random(1)
    pairs = [(top - 1, top - 1), (0, top - 1), (top - 1, 0), (p, p - 1), (2, (p + 1) // 2)]
    pairs += [(top - 1, top // 3), (top // 3, top - 1)]
    edges = [2**low - less for low, _ in unit.limbs for less in (0, 1)]
    for target in [*edges, top - p - 1, top - p, 2 * (top - p), p - 1]:
        a = random.randrange(1, p)
        pairs.append((a, target * pow(a, -1, p) % p))
    jobs = [("mul", a, b) for a, b in pairs]
    if short := unit.short_bits:
        jobs += [("scale", a, 2**short - 1) for a in (top - 1, p - 1, p)]
        jobs += [("scale", random.randrange(top), random.getrandbits(short)) for _ in range(3)]
    random.shuffle(jobs)
    return jobs


def test_full_size():
    # `run_unit` starts each job at once and takes its result on time, so these are the gateware's.
    unit = CarryChainMultiplier(P)
    assert (unit.latency, unit.interval, unit.timings) == (26, 16, {"scale": (14, 4)})
    assert_multiplies(unit, hard_jobs(unit))


@pytest.mark.parametrize(
    ("p", "digit_bits"),
    [
        (61, None),
        (509, 1),
        (509, 3),
        (2**31 - 19, None),
        (2**31 - 19, 10),
        (2**89 - 1, 20),
        (2**130 - 5, 5),
        (2**266 - 3, 6),
    ],
)
def test_other_sizes(p, digit_bits):
    unit = CarryChainMultiplier(p, digit_bits=digit_bits)
    assert_multiplies(unit, hard_jobs(unit))


def test_every_string_of_digits():
    jobs = [("mul", a, b) for a, b in product([443, 511], range(512))]
    assert_multiplies(CarryChainMultiplier(509), jobs)


def test_all_ones_fill_each_register_but_stay_within_its_bound():
    unit = CarryChainMultiplier(2**130 - 5)
    simulator = open_engine(Netlist("unit", lambda: UnitPorts(unit, 130)), "amaranth")
    for port, value in {"a": 2**130 - 1, "b": 2**130 - 1, "start": 1}.items():
        simulator.poke(port, value)
    names, seen = ["sum0", "sum1", "sum2", "fold"], []
    for _ in range(unit.latency):
        simulator.advance(1)
        simulator.poke("start", 0)
        seen.append([simulator.peek(name) for name in names])
    for values, most in zip(
        zip(*seen, strict=True), [*unit.most_sums, unit.most_fold], strict=True
    ):
        assert most // 2 < max(values) <= most


@pytest.mark.parametrize(
    ("p", "digit_bits", "message"),
    [(P, 0, "from 1 to 32"), (P, 32, "digits of 32 bits"), (509, 4, "too small"), (37, None, "37")],
)
def test_refuses(p, digit_bits, message):
    with pytest.raises(ValueError, match=message):
        CarryChainMultiplier(p, digit_bits=digit_bits)


def test_the_units_declare_what_they_take():
    multiplier, adder = CarryChainMultiplier(P), BoundedPseudoMersenneAdder(P)
    for unit, operation, a, b in [
        (multiplier, "mul", 2**255 - 1, 2**255 - 1),
        (multiplier, "scale", 2**255 - 1, 2**64 - 1),
        *((adder, operation, P - 1, P - 1) for operation in ("add", "sub", "cswap")),
        *((adder, operation, 2**256 - 1, 2**256 - 1) for operation in ("mask", "reduce")),
    ]:
        assert unit.largest_result(operation, a, b) == P - 1
        assert unit.largest_result(operation, a + 1, b) is None
        assert unit.largest_result(operation, a, b + 1) is None
