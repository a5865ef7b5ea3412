"""The rare paths of the arithmetic units: some seen at any unit's ports, and some inside."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import singledispatch

from curvescope.hdl.microcode import Unit
from curvescope.hdl.units.barrett import BarrettMultiplier
from curvescope.hdl.units.carry_chain import CarryChainMultiplier
from curvescope.hdl.units.hybrid_adder import HybridAdder
from curvescope.hdl.units.interleaved import InterleavedMultiplier
from curvescope.hdl.units.mersenne import MersenneAdder, MersenneMultiplier
from curvescope.hdl.units.mersenne_array import MersenneArray
from curvescope.hdl.units.modular import ModularAdder
from curvescope.hdl.units.pseudo_mersenne import PseudoMersenneAdder, limb_count
from curvescope.hdl.units.serial_adder import SerialAdder
from curvescope.hdl.units.sparse_montgomery import SparseMontgomeryMultiplier
from curvescope.hdl.units.wide_adder import WideAdder
from curvescope.workbench.runtime.rare_path import Part, RarePath, Tap

#: A name, a condition, and the unit's own signals that it reads, timed from the unit's start.
_Found = Iterator[tuple[str, Callable[..., object], dict[str, Tap]]]


def unit_paths(part: Part, operator: str, *chosen: str) -> list[RarePath]:
    """The paths of the first unit that performs `operator`; with `chosen`, those of these names."""
    datapath = part.machine.datapath
    index = datapath.units_for(operator)[0]
    unit, own = datapath.units[index], datapath.names[index]
    # A unit that works in every cycle has no use for its `start`, so the ROM says when it counts.
    controls = {f"{own}_start": 1, f"{own}_operation": unit.operations.index(operator)}
    starts = part.in_rows(lambda row: all(row.controls.get(n, 0) == v for n, v in controls.items()))

    def path(name: str, holds: Callable[..., object], taps: dict[str, Tap]) -> RarePath:
        placed = {key: t._replace(path=f"{part.prefix}{own}.{t.path}") for key, t in taps.items()}
        return RarePath(f"{operator}: {name}", starts, holds, **placed)

    found = [*_at_the_ports(part, unit, operator), *_inside(unit, operator)]
    return [path(*each) for each in found if not chosen or each[0] in chosen]


def ripples(a: int, b: int, carry: int, bits: int) -> bool:
    """Whether one carry of a + b + carry travels through `bits` positions."""
    passing = (a ^ b) & ((a + b + carry) ^ a ^ b)
    return "1" * bits in bin(passing)


def _at_the_ports(part: Part, unit: Unit, operator: str) -> _Found:
    datapath = part.machine.datapath
    p, n, words = datapath.field.modulus, datapath.field.bits, datapath.words
    operands = {name: Tap(name, words=words) for name in "ab"}
    result = {"result": Tap("result", unit.latency_of(operator), words)}
    if operator == "cswap":
        yield "swaps", lambda digit: digit & 1, {"digit": Tap("digit")}
        yield "does not swap", lambda digit: not digit & 1, {"digit": Tap("digit")}
        return
    yield "the result is 0", lambda result: result in (0, p), result
    yield "the result is 1", lambda result: result in (1, p + 1), result
    if datapath.field.binary:
        return
    yield "the result is p - 1", lambda result: result % p == p - 1, result
    long = 3 * (n - 1) // 4
    if operator == "add":
        yield "a long carry", lambda a, b: ripples(a, b, 0, long), operands
        yield "the sum is exactly p", lambda a, b: a + b == p, operands
    if operator == "sub":
        yield "a long borrow", lambda a, b: a != b and ripples(~a % 2**n, b, 0, long), operands
    if operator == "mul" and datapath.factor != 1 and datapath.is_redundant:
        yield "the result is left above p", lambda result: result >= p, result
    if operator in ("mask", "reduce"):
        yield "p is subtracted", lambda a: a % 2**n >= p, {"a": operands["a"]}


@singledispatch
def _inside(unit: Unit, operator: str) -> _Found:
    """The steps of a unit's own reduction."""
    return iter(())


def _either_way(corrects: Callable[..., object], taps: dict[str, Tap]) -> _Found:
    yield "is corrected", corrects, taps
    yield "needs no correction", lambda **values: not corrects(**values), taps


@_inside.register
def _(unit: MersenneAdder, operator: str) -> _Found:
    p, wrapped = 2**unit.bits - 1, {"wrapped": Tap("wrapped", 2)}
    yield from _either_way(lambda wrapped: wrapped >> unit.bits, wrapped)
    yield "all ones become 0", lambda wrapped: wrapped == p + 1, wrapped


@_inside.register
def _(unit: MersenneMultiplier, operator: str) -> _Found:
    n, final = unit.bits, {"total": Tap("accumulator", unit.depth + 5)}
    yield from _either_way(lambda total: total >> n, final)
    yield (
        "the last end-around carry ripples",
        lambda total: total >> n and ripples(total % 2**n, 0, 1, n // 2),
        final,
    )


@_inside.register
def _(unit: MersenneArray, operator: str) -> _Found:
    wrapped = {"wrapped": Tap("wrapped", unit.latency)}
    yield from _either_way(lambda wrapped: wrapped >> unit.bits, wrapped)
    if operator == "square_difference":
        long, operands = 3 * (unit.bits - 1) // 4, {name: Tap(name) for name in "ab"}
        yield "a long carry", lambda a, b: ripples(a, b, 0, long), operands
        yield "the sum is exactly p", lambda a, b: a + b == 2**unit.bits - 1, operands


@_inside.register
def _(unit: ModularAdder, operator: str) -> _Found:
    kept, p = {"kept": Tap("kept", unit.latency)}, unit.modulus
    return _either_way(lambda kept: kept >= p if operator == "add" else not kept >> unit.bits, kept)


@_inside.register
def _(unit: HybridAdder | WideAdder | SparseMontgomeryMultiplier, operator: str) -> _Found:
    return _either_way(lambda wraps: wraps, {"wraps": Tap("wraps", unit.latency - 1)})


@_inside.register
def _(unit: SerialAdder, operator: str) -> _Found:
    return _either_way(lambda decided: decided, {"decided": Tap("decided", unit.words + 3)})


@_inside.register
def _(unit: PseudoMersenneAdder, operator: str) -> _Found:
    n, p = unit.modulus.bits, unit.modulus.p
    total = {"total": Tap("total", 1 + limb_count(n))}
    if operator in ("add", "sub"):
        yield from _either_way(lambda total: total >> n == (operator == "add"), total)
    if operator in ("add", "mask", "reduce"):
        yield "lands between p and 2^n", lambda total: p <= total < 2**n, total


@_inside.register
def _(unit: InterleavedMultiplier | CarryChainMultiplier, operator: str) -> _Found:
    n, p, c = unit.modulus.bits, unit.modulus.p, unit.modulus.c
    settled = unit.latency_of(operator) - unit.modulus.latency + limb_count(n)
    taps = {"total": Tap("total", settled), "fold": Tap("last_fold", settled)}
    yield from _either_way(lambda total: total >> n, {"total": taps["total"]})
    yield (
        "reaches p in the last fold",
        lambda total, fold: total % 2**n + fold + c * (total >> n) >= p,
        taps,
    )


@_inside.register
def _(unit: BarrettMultiplier, operator: str) -> _Found:
    taps = {"times": Tap("reducer.corrections", unit.latency)}
    for count, name in enumerate(("never", "once", "twice")):
        yield f"p is subtracted {name}", lambda times, count=count: times == count, taps
