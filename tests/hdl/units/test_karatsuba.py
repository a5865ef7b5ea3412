"""The Karatsuba multiplier and the striding squarer, against Sage."""

from random import Random

import pytest
from amaranth.sim import Simulator
from sage.all import GF, ZZ

from curvescope.hdl.base.design import Field
from curvescope.hdl.microcode.scheduling.unit import UnitPorts
from curvescope.hdl.units.binary_units import StridingSquarer
from curvescope.hdl.units.karatsuba import KaratsubaMultiplier

K163 = 2**163 + 0xC9


def fields(polynomial):
    field = Field(polynomial, binary=True)
    return field, GF(2**field.bits, "z", modulus=GF(2)["z"](ZZ(polynomial).bits())).from_integer


def simulate(unit, bench):
    ports = UnitPorts(unit, unit.field.bits)
    simulator = Simulator(ports)
    simulator.add_clock(1e-6)

    async def run(context):
        await bench(context, ports)

    simulator.add_testbench(run)
    simulator.run()


@pytest.mark.parametrize(
    ("polynomial", "piece"), [(0b111, 2), (0b111101, 2), (0x11B, 3), (0x201B, 2), (K163, 24)]
)
def test_machine_and_guest_get_a_product_in_each_cycle(polynomial, piece):
    field, element = fields(polynomial)
    unit, random, m = KaratsubaMultiplier(field, piece), Random(0), field.bits
    edges = [0, 1, 2 ** (m - 1), 2**m - 1]
    pairs = [(a, b) for a in edges for b in edges]
    pairs += [(random.getrandbits(m), random.getrandbits(m)) for _ in range(20)]
    results = []

    async def bench(context, ports):
        for a, b in [*pairs, (0, 0), (0, 0)]:
            lent = random.getrandbits(1)
            context.set(ports.start, not lent)
            for own, guest, value in ((ports.a, unit.guest_a, a), (ports.b, unit.guest_b, b)):
                context.set(own, random.getrandbits(m) if lent else value)
                context.set(guest, value * lent)
            await context.tick()
            results.append(context.get(ports.result))

    simulate(unit, bench)
    expected = [(element(a) * element(b)).to_integer() for a, b in pairs]
    assert results[unit.latency - 1 :] == expected
    assert [unit.model("mul", a, b, 0) for a, b in pairs] == expected


@pytest.mark.parametrize(
    ("stride", "cycles"),
    [(1, [1, 2, 3, 4, 5, 81]), (3, [1, 2, 3, 2, 3, 29]), (4, [1, 2, 3, 4, 2, 21])],
)
def test_runs_of_squarings_follow_each_other_without_a_gap(stride, cycles):
    field, element = fields(2**17 + 9)
    counts, random = [1, 2, 3, 4, 5, 81], Random(0)
    unit = StridingSquarer(field, counts, stride)
    assert [unit.latency_of(name) for name in unit.operations] == cycles

    async def bench(context, ports):
        for index in [*range(len(counts)), *random.choices(range(len(counts)), k=12)]:
            a = random.getrandbits(field.bits)
            context.set(ports.a, a)
            context.set(ports.operation, index)
            for cycle in range(cycles[index]):
                context.set(ports.start, cycle == 0)
                await context.tick()
                context.set(ports.a, random.getrandbits(field.bits))
            expected = (element(a) ** 2 ** counts[index]).to_integer()
            assert context.get(ports.result) == expected
            assert unit.model(unit.operations[index], a, 0, 0) == expected

    simulate(unit, bench)


def test_what_cannot_be_built_is_refused():
    field = Field(0x11B, binary=True)
    with pytest.raises(ValueError, match="reducible"):
        KaratsubaMultiplier(Field(0x11A, binary=True))
    with pytest.raises(ValueError, match="the longest piece"):
        KaratsubaMultiplier(field, 1)
    with pytest.raises(ValueError, match="the stride must be from 1 to 8"):
        StridingSquarer(field, [1], 0)
