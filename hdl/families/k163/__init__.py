"""Scalar multiplication on Koblitz curves: Järvinen's design (ERSA 2011), and a faster ladder.

Only the ladder is constant time.
"""

from curvescope.hdl.base.design import Entry

from .cores import replicated, single_processor
from .fast import fast_processor

CORES = {
    "k163": Entry(
        "K-163 scalar multiplication in a four-stage pipeline", ("k163",), single_processor
    ),
    "k163-x5": Entry("Five K-163 processors behind a dispatcher", ("k163",), replicated),
    "k163-fast": Entry(
        "K-163 in constant time, by a ladder on a Karatsuba multiplier", ("k163",), fast_processor
    ),
}
