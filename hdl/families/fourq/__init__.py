"""FourQ on FPGA, after Järvinen, Miele, Azarderakhsh and Longa (CHES 2016)."""

from curvescope.hdl.base.design import Entry

from .cores import fast_core, ladder_core, multi_core, single_core

_BOTH = ("fourq", "fourq-cofactor")
CORES = {
    "fourq": Entry("FourQ with its two endomorphisms", _BOTH, single_core),
    "fourq-ladder": Entry("FourQ by the Montgomery ladder; gives y only", ("fourq",), ladder_core),
    "fourq-x11": Entry("Eleven FourQ field units that share one scalar unit", _BOTH, multi_core),
    "fourq-fast": Entry("FourQ with a product in every second cycle", _BOTH, fast_core),
}
