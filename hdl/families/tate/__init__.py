"""The Tate pairing on Edwards curves, after Rogawski, Homsirikamol and Gaj (CryptArchi 2013)."""

from functools import partial

from curvescope.hdl.base.design import Entry

from .cores import coprocessor, fast_coprocessor

_SUMMARIES = {
    "tate-80": "The Tate pairing over a 521-bit field",
    "tate-120": "The Tate pairing over a 1264-bit field",
    "tate-128": "The Tate pairing over a 1493-bit field",
    "tate-191": "The Tate pairing over a 3956-bit field",
    "tate-toy-32": "The Tate pairing over a 32-bit field",
    "tate-toy-97": "The Tate pairing over a 97-bit field",
    "tate": "The Tate pairing for a parameter set of your own; tate-80's without one",
}
CORES = {
    name: Entry(summary, (name,), partial(coprocessor, name), is_template=name == "tate")
    for name, summary in _SUMMARIES.items()
}
CORES["tate-80-fast"] = Entry(
    "The pairing of tate-80 on one wide multiplier, in about half the cycles",
    ("tate-80",),
    partial(fast_coprocessor, "tate-80"),
)
