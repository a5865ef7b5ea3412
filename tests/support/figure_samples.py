"""A small figure from every `draw_*` function. `SAMPLES` is keyed by module and name."""

from functools import cache
from random import Random

from curvescope.hdl.units.htmm import Htmm
from curvescope.reference import curve25519, fourq, k163, lecture, tate
from curvescope.workbench import core
from curvescope.workbench.families.k163 import balance
from curvescope.workbench.families.kummer.explorer import sweep
from curvescope.workbench.families.kummer.htmm_bench import multiply
from curvescope.workbench.fpga.simulated_board import Transfer
from curvescope.workbench.fpga.timing import Step
from curvescope.workbench.runtime.search.running import search


@cache
def lecture_run():
    return core("lecture").simulate(k=11, P=lecture.derive().E.gens()[0])


@cache
def ladder_run():
    sim = core("x25519", curve25519.derive(509)).simulate(k=5, u=0o657)
    return sim, sim.until(lambda sim: sim["multiplier.start"]).cycle


@cache
def koblitz_run():
    return core("k163").simulate(*({"k": 3**n, "P": k163.derive().G} for n in (100, 101, 102)))


def multiplication(draw):
    sim = core("fourq").simulate(k=5, P=fourq.derive().G)
    return draw(sim, sim.call("T = XY", 1), 12)


def miller(draw):
    toy = tate.derive(p=43, r=11)
    P = toy.G.weierstrass
    step = {"name": "double", "points": [P], "sum": 2 * P, "f": 7 * toy.i + 20}
    return draw(toy, [step | {"line": lambda U, V: (3 * U + V) % 43}], 1)


def balanced(draw):
    every = balance.candidates()[::40]
    return draw(every[len(every) // 2], every, every[-1])


def noise(count, low, high):
    random = Random(count)
    return [random.randrange(low, high) for _ in range(count)]


DESIGNS = {
    "Kummer": {"kummer-1u-4x34": (1200, 200_000), "kummer-2u-1x136": (1500, 180_000)},
    "25519": {"x25519": (11_000, 70_000), "x25519-2m": (14_000, 60_000), "ed25519": (12e3, 8e4)},
    "Koblitz": {"k163": (16_000, 2200), "k163-x5": (80_000, 2200)},
}
UNITS = {
    name: {"lut": 900 * n, "ff": 12_000 // n, "dsp": 16 * (n == 1)}
    for n, name in enumerate(["multiplier", "adder", "sequencer and its ROM"], 1)
}
BARS = {
    "measured, the paper's timing": {"precomputation of the table": 4185, "main loop": 2_922_824},
    "published": {"main loop": 2_822_000, "$x_1$ & <b>": 12},
}

SAMPLES = {
    "plots.bars.compare": lambda draw: draw(BARS, "cycles for a 256-bit scalar", "Where time goes"),
    "plots.barrett.draw_barrett": lambda draw: draw(2**521 - 1, 3**657),
    "plots.comparison.draw_tradeoff": lambda draw: draw(DESIGNS, "area in LUTs", "cycles"),
    "plots.profile.draw_profile": lambda draw: draw(lecture_run().profile()),
    "results.scoreboard.draw": lambda draw: draw("kummer"),
    "plots.fpga.draw_units": lambda draw: draw(
        UNITS, {"lut": "LUTs", "ff": "flip-flops", "dsp": "DSPs"}, "lecture on xc7"
    ),
    "plots.fpga.draw_path": lambda draw: draw(
        [Step(f"multiplier.accumulator_{n}", "carry chain", 0.4 * n, 1.1) for n in range(5)],
        91.3,
        "lecture on ice40",
    ),
    "plots.fpga.draw_traffic": lambda draw: draw(
        [
            Transfer("rx" if n < 30 else "tx", 400 * n, 126 * (n % 9 == 0), n == 7)
            for n in range(50)
        ],
        40,
    ),
    "plots.power.draw_power": lambda draw: draw(noise(600, 0, 300), {0: 1, 200: 0, 400: 1}),
    "plots.power.draw_guesses": lambda draw: draw([(0.6, 0.1)] * 31, noise(31, 0, 2)),
    "plots.schedule.draw_schedule": lambda draw: draw(core("lecture").schedule("double"), 9, ["T"]),
    "plots.system.draw_system": lambda draw: draw(core("lecture"), "axi-lite"),
    "plots.waveform.draw_waveform": lambda draw: draw(
        lecture_run().trace(["multiplier.start", "multiplier.accumulator"], 0, 40), 7
    ),
    "families.curve25519.plots.draw_models": lambda draw: draw(
        toy := curve25519.derive(509), toy.B
    ),
    "families.curve25519.plots.draw_digits": lambda draw: draw(
        {"binary": noise(24, 0, 2), "NAF": noise(25, -1, 2)}
    ),
    "families.curve25519.plots.draw_multiplier": lambda draw: draw(*ladder_run(), 2),
    "families.curve25519.plots.draw_radices": lambda draw: draw(
        {2: (4000, 280_000), 4: (5200, 150_000), 8: (7400, 110_000), 16: (8000, 90_000)}
    ),
    "families.curve25519.plots.draw_switching": lambda draw: draw(
        {"x25519": ladder_run()[0]}, 0, 400
    ),
    "families.fourq.pipeline_plots.draw_multiplication": multiplication,
    "families.fourq.plots.draw_subscalars": lambda draw: draw(
        fourq.derive().decomposition, noise(30, 0, 2**256)
    ),
    "families.fourq.plots.draw_columns": lambda draw: draw(
        fourq.recode([11, 6, 14, 3])[:8], ["a1", "a2", "a3", "a4"]
    ),
    "families.fourq.plots.draw_scaling": lambda draw: draw(
        30_000,
        {"our scalar unit": 900, "slowed to 1,984 cycles": 1984},
        {"our scalar unit": {2: 15e3}},
    ),
    "families.k163.expansion_plots.draw_orbit": lambda draw: draw(
        toy := k163.derive(7, a=1), toy.G
    ),
    "families.k163.expansion_plots.draw_tile": lambda draw: draw(k163.derive(7, a=1).ring, 10),
    "families.k163.expansion_plots.draw_expansion": lambda draw: draw(
        k163.derive(7, a=1).ring, [1, 0, 0, -1, 0, 1], 2
    ),
    "families.k163.expansion_plots.draw_length_against_weight": lambda draw: draw(
        {f"reduced, width {w}": [noise(160 + n, 0, w) for n in range(9)] for w in (2, 3, 4)}
    ),
    "families.k163.pipeline_plots.draw_stages": lambda draw: draw(koblitz_run()),
    "families.k163.pipeline_plots.draw_interleaving": lambda draw: draw(koblitz_run()),
    "families.k163.pipeline_plots.draw_balance": balanced,
    "families.kummer.explorer.plots.draw_front": lambda draw: draw(
        sweep(multipliers=(1, 2), adders=1), "lut", "1m1a-2x68"
    ),
    "families.kummer.plots.draw_divisor_sum": lambda draw: draw(
        [-2, -1, 0, 1, 2], [(-1.5, 1), (2.05, -1)], [(0.5, -1), (2.4, 1)]
    ),
    "families.kummer.plots.draw_threads": lambda draw: draw(
        multiply(Htmm(2**127 - 1, threads=3, words=4), [(2, n) for n in range(6)])
    ),
    "families.kummer.plots.draw_layers": lambda draw: draw(
        core("kummer-1u-4x34").machine.routines["step"]
    ),
    "families.lecture.plots.draw_powers": lambda draw: draw(3, 19, 4),
    "families.lecture.plots.draw_chord": lambda draw: draw(-3, 5, -2.2, 0.1),
    "families.lecture.plots.draw_hierarchy": lambda draw: draw(lecture_run()),
    "families.lecture.plots.draw_rounding": lambda draw: draw([[10, 3], [3, -7]], 50, (46, -2)),
    "plots.search.draw_costs": lambda draw: draw(found := search("koblitz", (5, 300)), found[0]),
    "plots.search.draw_funnel": lambda draw: draw(search("montgomery", 20)),
    "families.tate.plots.draw_reducer": lambda draw: draw(2**127 - 2**40 + 2**9 - 1),
    "families.tate.plots.draw_miller": miller,
    "families.tate.plots.draw_prefix_network": lambda draw: draw(
        0x0FFF_FF12_3456_789A, 0x1_EDCB_1111_9999, words=16, word=4
    ),
    "families.tate.plots.draw_delays": lambda draw: draw(
        {"ripple carry": {64: 2, 512: 12}, "hybrid": {64: 2, 512: 4}, "prefix": {64: 2, 512: 4.1}}
    ),
    "families.tate.plots.draw_multiplier": lambda draw: draw(521, "36x36", 4),
    "scope.still.figure.draw_scope": lambda draw: lecture_run().scope().figure(),
    "plots.block_diagram.draw_diagram": lambda draw: draw(core("lecture").design),
}
