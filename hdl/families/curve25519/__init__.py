"""Ed25519 and X25519 with no DSP and no block RAM, after Mehrabi and Doche (Information, 2019)."""

from curvescope.hdl.base.design import Entry

from .cores import binary_core, double_ladder_core, fast_ladder_core, ladder_core, naf_core

_LADDER = ("x25519", "x25519-randomized")
CORES = {
    "ed25519": Entry("Ed25519 by double-and-add, in LUTs alone", ("ed25519",), binary_core),
    "ed25519-naf": Entry("Ed25519 by the non-adjacent form", ("ed25519",), naf_core),
    "x25519": Entry("X25519 by the Montgomery ladder, in constant time", _LADDER, ladder_core),
    "x25519-2m": Entry("The same ladder on two multipliers", _LADDER, double_ladder_core),
    "x25519-fast": Entry("The same ladder on a faster multiplier", _LADDER, fast_ladder_core),
}
