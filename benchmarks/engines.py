"""How much faster Verilator runs a whole FourQ scalar multiplication than Amaranth's simulator.

Each time is processor time from `simulate` to the result, so it includes the driver and the host's
check of the point. Verilator's build, which is cached, is left out. The target is 50 times.
"""

import time

from curvescope.reference import fourq
from curvescope.workbench import core


def seconds(engine: str) -> float:
    curve, k = fourq.derive(), 2**255 + 19
    began = time.process_time()
    result = core("fourq").simulate(k=k, P=curve.G, engine=engine).finish()
    elapsed = time.process_time() - began
    assert result == k * curve.G
    return elapsed


if __name__ == "__main__":
    seconds("verilator")
    compiled, interpreted = min(seconds("verilator") for _ in range(3)), seconds("amaranth")
    print(
        f"Verilator {compiled:.3f} s, Amaranth {interpreted:.2f} s: {interpreted / compiled:.0f}x"
    )
