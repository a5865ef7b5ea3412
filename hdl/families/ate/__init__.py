"""The optimal ate pairing on BN and BLS12 curves."""

from functools import partial

from curvescope.hdl.base.design import Entry

from .cores import pairing_core
from .layers import layers, layers_core
from .parameters import NAMED

_SUMMARIES = {
    "bn": "The optimal ate pairing on a BN curve of your own; BN254 without one",
    "bn254": "The optimal ate pairing on BN254, on at most 64 DSPs",
    "bn-toy": "The optimal ate pairing on a BN curve over a 17-bit field",
    "bls12": "The optimal ate pairing on a BLS12 curve of your own; BLS12-381 without one",
    "bls12-381": "The optimal ate pairing on BLS12-381, on at most 96 DSPs",
    "bls12-toy": "The optimal ate pairing on a BLS12 curve over a 30-bit field",
}


def _cores(family: str) -> dict[str, Entry]:
    pairings = {
        name: Entry(_SUMMARIES[name], (name,), partial(pairing_core, family, name), name == family)
        for name in (family, *NAMED[family])
    }
    summary = f"The Miller loop and the tower's arithmetic of a {family.upper()} curve, one by one"
    operations = (f"{family}-miller", *layers(family))
    layered = Entry(summary, operations, partial(layers_core, family), is_template=True)
    return pairings | {f"{family}-layers": layered}


#: The cores of the families "bn" and "bls12".
CORES = {family: _cores(family) for family in NAMED}
