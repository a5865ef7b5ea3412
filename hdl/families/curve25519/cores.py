"""The 25519 cores. With p of n bits, a scalar has n + 1, and so have the ladder's u and z."""

from curvescope.hdl.base.design import Command, Design, Parameters
from curvescope.hdl.microcode import Datapath, Machine, ScalarBits, Unit
from curvescope.hdl.units.carry_chain import CarryChainMultiplier
from curvescope.hdl.units.interleaved import InterleavedMultiplier
from curvescope.hdl.units.pseudo_mersenne import BoundedPseudoMersenneAdder, PseudoMersenneAdder

from .data import STORE
from .parameters import Curve25519Parameters
from .programs import RANDOMIZED_COMMAND, double_and_add, montgomery_ladder
from .recoders import ClampedSwaps, NonAdjacentForm


def _papers_units(p: int, radix: int, multipliers: int = 1) -> list[Unit]:
    return [*[InterleavedMultiplier(p, radix=radix)] * multipliers, PseudoMersenneAdder(p)]


def _edwards(name: str, parameters: Parameters | None, radix: int, *, naf: bool) -> Design:
    curve = Curve25519Parameters.load(parameters)
    point, scalar_bits = dict.fromkeys("xy", curve.bits), curve.bits + 1
    return Machine(
        Datapath(curve.p, _papers_units(curve.p, radix), block_ram=False),
        double_and_add(curve.p, scalar_bits + naf, signed=naf),
        [Command("ed25519", {"k": scalar_bits} | point, point)],
        constants={"d": curve.d},
        recoder=NonAdjacentForm(scalar_bits) if naf else ScalarBits(scalar_bits),
        solved=STORE.schedules(),
    ).design(name)


def _ladder(name: str, curve: Curve25519Parameters, units: list[Unit]) -> Design:
    # The RAM keeps the spare bit, since the top bit of u is ignored but that of z is not.
    bits = curve.bits + 1
    plain, randomized, result = (dict.fromkeys(names, bits) for names in ("ku", "kuz", "u"))
    masks = {"u": curve.bits}
    return Machine(
        Datapath(curve.p, units, bits=bits, block_ram=False),
        montgomery_ladder(curve.p),
        [
            Command("x25519", plain, result, masks=masks),
            Command("x25519-randomized", randomized, result, code=RANDOMIZED_COMMAND, masks=masks),
        ],
        constants={"a24": curve.a24},
        recoder=ClampedSwaps(bits),
        solved=STORE.schedules(),
    ).design(name)


def binary_core(parameters: Parameters | None = None, *, radix: int = 8) -> Design:
    return _edwards("ed25519", parameters, radix, naf=False)


def naf_core(parameters: Parameters | None = None, *, radix: int = 8) -> Design:
    return _edwards("ed25519-naf", parameters, radix, naf=True)


def ladder_core(parameters: Parameters | None = None, *, radix: int = 8) -> Design:
    curve = Curve25519Parameters.load(parameters)
    return _ladder("x25519", curve, _papers_units(curve.p, radix))


def double_ladder_core(parameters: Parameters | None = None, *, radix: int = 8) -> Design:
    curve = Curve25519Parameters.load(parameters)
    return _ladder("x25519-2m", curve, _papers_units(curve.p, radix, multipliers=2))


def fast_ladder_core(
    parameters: Parameters | None = None, *, digit_bits: int | None = None
) -> Design:
    curve = Curve25519Parameters.load(parameters)
    multiplier = CarryChainMultiplier(curve.p, digit_bits=digit_bits)
    return _ladder("x25519-fast", curve, [multiplier, BoundedPseudoMersenneAdder(curve.p)])
