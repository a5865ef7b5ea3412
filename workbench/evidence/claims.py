"""What is proved about the adders, the reduction steps, the swap and the stream handshakes."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from amaranth import Array, Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring

from ...hdl import generated
from ...hdl.design import CORE_PORTS, Command
from ...hdl.dispatcher import Dispatcher
from ...hdl.integers import readable
from ...hdl.logic import wire
from ...hdl.microcode import Datapath, Unit
from ...hdl.microcode.frontend import Frontend
from ...hdl.microcode.unit import UnitPorts
from ...hdl.pipeline import delay, follow, stage
from ...hdl.units import mersenne
from ...hdl.units.barrett import Barrett, BarrettReducer
from ...hdl.units.cswap import Cswap
from ...hdl.units.hybrid_adder import HybridAdder
from ...hdl.units.modular import ModularAdder
from ...hdl.units.pseudo_mersenne import PseudoMersenneAdder
from ...hdl.units.serial_adder import SerialAdder
from .prover import Claim

#: From a, b and the digit to the word that an operation must give.
Meaning = Callable[[Value, Value, Value], Value]


def _below(value: Value, modulus: int, times: int = 1) -> Value:
    """`value` after up to `times` conditional subtractions."""
    for _ in range(times):
        value = Mux(value >= modulus, value - modulus, value)
    return value


def _sums(modulus: int) -> dict[str, Meaning]:
    return {
        "add": lambda a, b, digit: _below(a + b, modulus),
        "sub": lambda a, b, digit: Mux(a < b, a - b + modulus, a - b),
    }


def unit_claim(
    unit: Unit,
    limit: int,
    meanings: Mapping[str, Meaning] | None = None,
    *,
    bits: int | None = None,
    words: int = 1,
) -> Claim:
    """`unit` computes `meanings` on operands below `limit`; by default sums modulo `limit`.

    One operation is judged. The solver may start another just before it, and more after it.
    """
    limit, meanings = int(limit), meanings or _sums(int(limit))
    bits = bits or (limit - 1).bit_length()
    width, spacing = bits // words, max(unit.interval, words)

    def build(m: Module, free: Any) -> Value:
        m.submodules.unit = ports = UnitPorts(unit, width)
        codes = [unit.operations.index(name) for name in meanings]
        allowed = (free.a < limit) & (free.b < limit) & free.operation.matches(*codes)
        recent = follow(m, ports.start, spacing, "recent")[1:spacing]
        m.d.comb += [
            ports.start.eq(free.start & allowed & ~Cat(recent).any()),
            ports.operation.eq(free.operation),
            ports.digit.eq(free.digit),
        ]
        for name in "ab":
            rest = Signal(bits, name=f"{name}_rest")
            now = Mux(Cat(recent[: words - 1]).any(), rest, getattr(free, name))
            m.d.sync += rest.eq(now >> width)
            m.d.comb += getattr(ports, name).eq(now)

        expected = Signal(bits, name="expected")
        clock = Signal(spacing + 1, name="clock", init=1)  # one-hot
        m.d.sync += clock.eq(clock << 1)
        watched = ports.start & clock[-1]
        for code, meaning in zip(codes, meanings.values(), strict=True):
            with m.If(watched & (free.operation == code)):
                m.d.sync += expected.eq(meaning(free.a, free.b, free.digit))
        due = follow(m, watched, unit.latency + words, "due")[unit.latency :]
        right = (ports.result == expected.word_select(word, width) for word in range(words))
        return Cat(~now | equal for now, equal in zip(due, right, strict=False)).all()

    inputs = {"start": 1, "operation": 3, "a": bits, "b": bits, "digit": 1}
    statement = f"{', '.join(meanings)} of {unit.name}, for all operands below {readable(limit)}"
    return Claim(statement, inputs, build, cycles=1 + spacing + unit.latency + words)


def _mersenne_reduction(bits: int) -> Claim:
    def build(m: Module, free: Any) -> Value:
        reduced = wire(m, mersenne.fully_reduced(free.low, free.carry), "reduced")
        return reduced == _below(free.low + free.carry, 2**bits - 1)

    statement = f"the last step of a product modulo 2^{bits} - 1, for every accumulator"
    return Claim(statement, {"low": bits, "carry": 1}, build, cycles=1, settling=0, reset=False)


def _barrett_reduction(p: int) -> Claim:
    barrett = Barrett(p)

    def build(m: Module, free: Any) -> Value:
        m.submodules.reducer = reducer = BarrettReducer(barrett)
        m.d.comb += reducer.x.eq(free.quotient * p + free.remainder)
        allowed = delay(m, (free.quotient < p) & (free.remainder < p), reducer.latency, "allowed")
        return ~allowed | (reducer.remainder == delay(m, free.remainder, reducer.latency, "wanted"))

    inputs = dict.fromkeys(["quotient", "remainder"], barrett.bits)
    statement = f"Barrett's reducer modulo {p}, for every input below p^2"
    return Claim(statement, inputs, build, barrett.latency + 1, barrett.latency, reset=False)


def _drive(m: Module, core: wiring.Component, free: Any) -> tuple[Value, Value]:
    """Let the solver be the host. Returns whether a request ends now, and whether a response."""
    request, response = core.request, core.response
    m.d.comb += [request.payload.eq(free.beat), request.valid.eq(free.valid)]
    m.d.comb += response.ready.eq(free.ready)
    return (
        request.valid & request.ready & request.payload.last,
        response.valid & response.ready & response.payload.last,
    )


_HOST = {"beat": 33, "valid": 1, "ready": 1}


def _front_end(m: Module, free: Any) -> tuple[Frontend, Value, Value]:
    """A front end whose machine may answer anything, at any time."""
    command = Command("any", {"k": 64, "x": 40}, {"x": 40, "y": 40}, validates=True)
    datapath = Datapath(2**40 - 87, [], words=2)
    m.submodules.frontend = frontend = Frontend((command,), datapath, {"x": 0, "y": 1}, 2)
    for name in ("done", "status", "read_data"):
        m.d.comb += getattr(frontend, name).eq(getattr(free, name))
    return frontend, *_drive(m, frontend, free)


def _stalled_word_stays(m: Module, free: Any) -> Value:
    response = _front_end(m, free)[0].response
    stalled = stage(m, response.valid & ~response.ready, "stalled")
    word = response.payload.as_value()
    return ~stalled | response.valid & (word == stage(m, word, "shown"))


def _one_response_each(m: Module, free: Any) -> Value:
    frontend, asked, answered = _front_end(m, free)
    owed = Signal(name="owed")
    m.d.sync += owed.eq(owed & ~answered | asked)
    return Mux(owed, ~frontend.request.ready, ~frontend.response.valid)


class _AnyCore(wiring.Component):
    def __init__(self) -> None:
        super().__init__(CORE_PORTS)

    def elaborate(self, platform: Any) -> Module:
        return Module()


def _turns_are_kept(m: Module, free: Any) -> Value:
    """Message n, in either direction, passes unchanged through core n mod 3 and no other."""
    cores = [_AnyCore() for _ in range(3)]
    m.submodules.dispatcher = dispatcher = Dispatcher(cores)
    for index, core in enumerate(cores):
        m.d.comb += [
            core.request.ready.eq(free.readies[index]),
            core.response.valid.eq(free.valids[index]),
            core.response.payload.eq(free.beats.word_select(index, 33)),
        ]
    right = []
    for side, ends in zip(("request", "response"), _drive(m, dispatcher, free), strict=True):
        turn = Signal(2, name=f"{side}_turn")
        with m.If(ends):
            m.d.sync += turn.eq(Mux(turn == 2, 0, turn + 1))
        outer, inner = getattr(dispatcher, side), [getattr(core, side) for core in cores]
        moves = outer.valid & outer.ready
        right.append(Cat(each.valid & each.ready for each in inner) == moves << turn)
        willing = "ready" if side == "request" else "valid"
        right.append(getattr(outer, willing) == Array(getattr(e, willing) for e in inner)[turn])
        word = Array(each.payload.as_value() for each in inner)[turn]
        right.append(~moves | (word == outer.payload.as_value()))
    return Cat(right).all()


@cache
def claims() -> dict[str, Claim]:
    """The claims by name. Call `prove()` on one."""
    p25519, kummer = 2**255 - 19, generated.parameters("kummer", "generic")["p"]
    pairing = generated.parameters("tate", "tate-toy-97")["p"]
    reduce = {"reduce": lambda a, b, digit: _below(a, kummer)}
    pick: Meaning = lambda a, b, digit: Mux(digit, b, a)  # noqa: E731
    words_25519: dict[str, Meaning] = {
        "reduce": lambda a, b, digit: _below(a, p25519, times=2),
        "mask": lambda a, b, digit: _below(a[:255], p25519),
    }
    machine = _HOST | {"done": 1, "status": 2, "read_data": 20}
    return {
        "Mersenne adder": unit_claim(mersenne.MersenneAdder(127), 2**127 - 1),
        "Mersenne reduction": _mersenne_reduction(127),
        "Kummer adder": unit_claim(
            SerialAdder(kummer, bits=136, words=4), 2 * kummer, bits=136, words=4
        ),
        "Kummer reduction": unit_claim(
            SerialAdder(kummer, bits=136, words=4), 2 * kummer, reduce, bits=136, words=4
        ),
        "CSWAP": unit_claim(Cswap(words=4), 2**136, {"cswap": pick}, words=4),
        "hybrid adder": unit_claim(HybridAdder(pairing), pairing),
        "Barrett reduction": _barrett_reduction(241),
        "25519 adder": unit_claim(
            PseudoMersenneAdder(p25519), p25519, _sums(p25519) | {"cswap": pick}
        ),
        "25519 reduction": unit_claim(PseudoMersenneAdder(p25519), 2**256, words_25519),
        "lecture adder": unit_claim(ModularAdder(23), 23),
        "stalls": Claim(
            "a stalled response word stays as it is, in every state of the front end",
            machine,
            _stalled_word_stays,
            cycles=2,
            reset=False,
        ),
        "framing": Claim(
            "for 40 cycles, the front end answers only after a request, and takes one at a time",
            machine,
            _one_response_each,
            cycles=41,
        ),
        "dispatcher": Claim(
            "three cores behind a dispatcher keep their turns, for 12 cycles",
            _HOST | {"readies": 3, "valids": 3, "beats": 99},
            _turns_are_kept,
            cycles=13,
        ),
    }
