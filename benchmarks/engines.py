"""How much faster `verify` runs in Verilator than in Amaranth's simulator. The target is 150 times.

Usage: engines.py [COMMIT]. With a commit, it times that one's source too.

Verilator's figure is the cycles of a whole `verify` in each second of processor time, with the
host's checks and the comparison, once the model is built. Amaranth's simulator would take minutes
for that, so it runs the first 5,000 cycles of a case. Its start and the host's work are left out,
which favours it.
"""

import json
import os
import subprocess
import sys
import time

from checkouts import sides

from curvescope.workbench import core, vectors, verification
from curvescope.workbench.simulation.bench import Bench
from curvescope.workbench.simulation.engine import open_engine

CASES = {"fourq": 50, "kummer": 10, "k163": 100, "x25519": 5, "tate-80": 5, "p256": 20}
AMARANTH_CYCLES = 5000


def speeds(name: str, count: int) -> tuple[float, float]:
    subject = core(name)
    command = subject.command()
    cases = vectors.make(command.operation, count, constructed=False)
    verification.verify(subject, cases, "verilator", stop_early=True)
    began = time.process_time()
    verdict = verification.verify(subject, cases, "verilator")
    compiled = sum(case.cycles for case in verdict.results.cases) / (time.process_time() - began)
    assert verdict

    bench = Bench(
        open_engine(subject.netlist, "amaranth"), [command.request(cases.cases[0].inputs)]
    )
    began = time.process_time()
    while bench.state.cycle < AMARANTH_CYCLES and not bench.finished:
        bench.advance(AMARANTH_CYCLES - bench.state.cycle)
    return compiled, bench.state.cycle / (time.process_time() - began)


if __name__ == "__main__":
    if sys.argv[1:] == ["--measure"]:
        sys.exit(print(json.dumps({name: speeds(name, count) for name, count in CASES.items()})))
    for side, environment in sides(sys.argv[1:]):
        command = [sys.executable, __file__, "--measure"]
        found = json.loads(subprocess.check_output(command, env=os.environ | environment))
        print(f"{side:10} {'Verilator':>12} {'Amaranth':>9}   cycles a second")
        for name, (compiled, interpreted) in found.items():
            print(
                f"{name:10} {compiled:12,.0f} {interpreted:9,.0f}   {compiled / interpreted:.0f}x"
            )
