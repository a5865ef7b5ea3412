"""How long a user waits for a simulator. Usage: builds.py [COMMIT]

It times a first build, and the way from an edited formula to its result. With a commit, it times
that one's source too. Each side starts with a cache that holds only Verilator's runtime.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from random import Random

from checkouts import sides

from curvescope.hdl.base.design import Command
from curvescope.hdl.families.fourq import formulas
from curvescope.hdl.microcode import Datapath, Machine, Repeat, Routine
from curvescope.hdl.microcode.language.program import substituted
from curvescope.hdl.units.modular import ModularAdder
from curvescope.hdl.units.montgomery import MontgomeryMultiplier
from curvescope.workbench import core

P = 2**256 - 2**224 + 2**192 + 2**96 - 1
ROUNDS = 100


def seconds(job: Callable[[], object]) -> tuple[float, float]:
    """On the wall's clock, and of processors, with those of the tools."""

    def clocks() -> tuple[float, float]:
        used = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return time.perf_counter(), sum(each.ru_utime + each.ru_stime for each in used)

    before = clocks()
    job()
    after = clocks()
    return after[0] - before[0], after[1] - before[1]


def small_core(formula: Callable[[int], int]) -> None:
    """All that a notebook's cell does: make the datapath, compile the formula, and run it."""
    datapath = Datapath(P, [MontgomeryMultiplier(P), ModularAdder(P)])
    program = Repeat(ROUNDS, Routine(formula, "x", name="step"))
    machine = Machine(datapath, program, [Command("walk", {"x": 256}, {"x": 256})])
    expected = 5
    for _ in range(ROUNDS):
        expected = formula(expected) % P
    assert core(machine.design("walk")).simulate(x=5).finish() == {"x": expected}


def other_round(X, Y, Z, S, D, W, U):
    """FourQ's round, with a product in place of a square and a difference."""
    A, B = X**2, Y**2
    h, f, e = A + B, B - A, 2 * (X * Y)
    g = 2 * Z**2 - f
    return formulas.add(e * g, h * f, f * g, e * h, S, D, W, U)


def edited_fourq(request: dict[str, int], expected: object) -> None:
    def change(each: object) -> object:
        if not (isinstance(each, Routine) and each.name == "loop"):
            return each
        options = {"quadratic": True, "consumes_digit": True, "overlap": True}
        return Routine(other_round, "X Y Z _", reads=each.reads, name="loop", **options)

    machine = core("fourq").machine
    edited = machine.replace(program=substituted(machine.written_program, change))
    assert edited.rom.words() != machine.rom.words()
    assert core(edited.design("edited")).simulate(request).finish() == expected


def measure() -> dict[str, tuple[float, float]]:
    times = {"the runtime, once for all cores": seconds(lambda: core("lecture").profile())}
    times["first build, small 256-bit core"] = seconds(lambda: small_core(lambda x: x * x + 3))
    times["edit, small 256-bit core"] = seconds(lambda: small_core(lambda x: (x * x - x) * x + 7))
    for name in ("fourq", "k163", "tate-80"):
        request = core(name).operation().random(Random(0))
        times[f"first build, {name}"] = seconds(lambda n=name, r=request: core(n).simulate(r))
    request = core("fourq").operation().random(Random(0))
    expected = core("fourq").simulate(request).finish()
    times["edit, fourq"] = seconds(lambda: edited_fourq(request, expected))
    return times


if __name__ == "__main__":
    if sys.argv[1:] == ["--measure"]:
        sys.exit(print(json.dumps(measure())))
    columns = {}
    for side, environment in sides(sys.argv[1:]):
        with tempfile.TemporaryDirectory() as cache:
            fresh = {"CURVESCOPE_CACHE": cache, "CURVESCOPE_SHARED_CACHE": ""}
            command = [sys.executable, Path(__file__), "--measure"]
            output = subprocess.check_output(command, env=os.environ | environment | fresh)
        columns[side] = json.loads(output)
    print(f"{'seconds (of processors)':34}", *(f"{side:>16}" for side in columns))
    for row in next(iter(columns.values())):
        cells = ("{:.2f} ({:.2f})".format(*times[row]) for times in columns.values())
        print(f"{row:34}", *(f"{cell:>16}" for cell in cells))
