"""FourQ on FPGA, after Järvinen, Miele, Azarderakhsh and Longa (CHES 2016)."""

from ..design import Entry
from .cores import single_core

CORES = {
    "fourq": Entry(
        "FourQ scalar multiplication with four-dimensional decomposition",
        ("fourq", "fourq-cofactor"),
        single_core,
    ),
}
