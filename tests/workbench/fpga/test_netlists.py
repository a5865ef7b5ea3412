"""What synthesis made of one core from each family, against Sage's results."""

from random import Random

import pytest
from amaranth import Module
from amaranth.lib import memory, wiring

from curvescope.hdl.base.design import CORE_PORTS, Command, Design
from curvescope.reference import curve25519, k163, kummer
from curvescope.workbench import BuildError, core
from curvescope.workbench.fpga import ecp5_cells
from curvescope.workbench.fpga.icarus import IcarusBench
from curvescope.workbench.simulation.bench import outputs_of

SUBJECTS = {
    "lecture": lambda: core("lecture"),
    "fourq": lambda: core("fourq"),
    "kummer": lambda: core("kummer-1u-2x68", kummer.toy(), scalar_bits=5),
    "tate": lambda: core("tate-toy-32"),
    "k163": lambda: core("k163", k163.derive(7, 0)),
    "curve25519": lambda: core("x25519", curve25519.derive(509)),
}


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def assert_right(subject, bench, count):
    command, operation = subject.command(), subject.operation()
    for seed in range(count):
        inputs = operation.random(Random(seed))
        inputs = {name: value % 2 ** command.inputs[name] for name, value in inputs.items()}
        response = bench.transact(command.request(inputs))
        assert outputs_of(response, command, operation) == operation.oracle(inputs)
    # The same cycles as before synthesis, too.
    with IcarusBench(subject) as source:
        assert response == source.transact(command.request(inputs))


@pytest.mark.parametrize(
    ("family", "target", "inferred", "count"),
    [
        ("lecture", "ecp5", ["TRELLIS_DPR16X4"], 2),
        ("kummer", "ecp5", ["DP16KD", "MULT18X18D"], 1),
        ("k163", "ecp5", [], 3),
        ("curve25519", "ecp5", [], 3),
        slow("kummer", "xc7", ["DSP48E1"], 2),
        slow("kummer", "ice40", ["SB_RAM40_4K", "SB_MAC16"], 2),
        slow("lecture", "gowin", ["ALU", "RAM16SDP4"], 2),
        slow("kummer", "gowin", ["MULT18X18"], 1),
        slow("tate", "ecp5", ["DP16KD"], 1),
        slow("fourq", "ecp5", ["DP16KD", "MULT18X18D", "TRELLIS_DPR16X4"], 1),
    ],
)
def test_the_netlist_keeps_the_behaviour(family, target, inferred, count):
    subject = SUBJECTS[family]()
    with IcarusBench(subject, target, patience=200_000) as bench:
        assert set(inferred) <= bench.cells.keys()
        assert_right(subject, bench, count)


class Collider(wiring.Component):
    """Writes a row of a block RAM, and answers with what the row `word >> 9` read meanwhile."""

    def __init__(self):
        super().__init__(CORE_PORTS)

    def elaborate(self, platform):
        m = Module()
        m.submodules.ram = ram = memory.Memory(
            shape=32, depth=512, init=range(100, 612), attrs={"no_rw_check": 1}
        )
        write, read, word = ram.write_port(), ram.read_port(), self.request.payload.data
        m.d.comb += [
            write.addr.eq(word),
            write.data.eq(word),
            write.en.eq(self.request.valid),
            read.addr.eq(word >> 9),
            self.request.ready.eq(1),
            self.response.payload.data.eq(read.data),
            self.response.payload.last.eq(1),
        ]
        m.d.sync += self.response.valid.eq(self.request.valid)
        return m


COLLIDER = Design("collider", (Command("collide", {}, {}),), Collider)


def test_a_collision_that_only_the_real_ram_minds_is_caught():
    with IcarusBench(core(COLLIDER)) as bench:
        assert bench.transact([5 << 9 | 5]).words == (105,)
    with IcarusBench(core(COLLIDER), "ecp5") as bench:
        assert bench.transact([511 << 9 | 7 | 1 << 31]).words == (611,)
        assert bench.transact([7 << 9 | 8]).words == (511 << 9 | 7 | 1 << 31,)
        with pytest.raises(BuildError, match="undefined bits"):
            bench.transact([5 << 9 | 5])


@pytest.mark.slow
def test_a_wrong_multiplier_is_caught(monkeypatch):
    monkeypatch.setattr(ecp5_cells, "MODELS", ecp5_cells.MODELS.replace("a * b", "a * b + 2"))
    subject = SUBJECTS["kummer"]()
    with IcarusBench(subject, "ecp5", patience=200_000) as bench, pytest.raises(AssertionError):
        assert_right(subject, bench, 2)


def test_a_slow_core_and_an_unknown_target_are_named():
    subject = core("lecture")
    with IcarusBench(subject, patience=50) as bench:
        with pytest.raises(BuildError, match="no answer in 50 cycles"):
            bench.transact([0, 5, 3, 10])
        with pytest.raises(ValueError, match="closed"):
            bench.transact([9])
    with pytest.raises(ValueError, match="ecp5, ice40, gowin, xc7, not 'cyclonev'"):
        IcarusBench(subject, "cyclonev")
