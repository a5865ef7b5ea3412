"""`k163-fast`: a wired ladder and a microcoded machine take turns on one multiplier.

    request -+- k, x, y ---------------------+- machine --- response
             +- k, x --- ladder --- 2 points -+

The ladder's points lengthen the request. So the machine's front end checks the framing, and holds
the next request back until the multiplier is free.
"""

from amaranth import Array, Cat, Module, Mux, Signal
from amaranth.lib import stream, wiring

from curvescope.hdl.base.design import (
    CORE_PORTS,
    WORD_BITS,
    Beat,
    Command,
    Design,
    Field,
    Label,
    Parameters,
    Status,
    word_count,
)
from curvescope.hdl.base.logic import wire
from curvescope.hdl.base.values import Element
from curvescope.hdl.base.wired import Link, Stage
from curvescope.hdl.microcode import Datapath, Machine, Nonzero, Routine, Stop
from curvescope.hdl.microcode.backend.processor import Processor
from curvescope.hdl.microcode.language.program import Block
from curvescope.hdl.units.binary_units import BinaryAdder, StridingSquarer
from curvescope.hdl.units.karatsuba import KaratsubaMultiplier

from . import ladder_formulas
from .ladder import Ladder, description
from .parameters import KoblitzParameters

#: The squarings in a cycle of the inversion.
STRIDE = 3
#: What the ladder adds to a request.
_POINTS = ("X_next", "Z_next", "X", "Z")
_BUSY = {"ladder": "ladder.busy", "post": "post.sequencer.running"}


def _postprocessor(field: Field, multiplier: KaratsubaMultiplier, stride: int) -> Machine:
    def recover(
        X: Element, Z: Element, X_next: Element, Z_next: Element, x: Element, y: Element
    ) -> Element:
        return ladder_formulas.recover(X, Z, X_next, Z_next, x, y, field.bits)

    # Itoh and Tsujii's runs of squarings are the leading bits of m - 1.
    runs = [field.bits - 1 >> shift for shift in range(1, (field.bits - 1).bit_length())]
    datapath = Datapath(
        field,
        [multiplier, BinaryAdder(field), StridingSquarer(field, runs, stride)],
        block_ram=False,
        forwarding=[("multiplier", "squarer"), ("squarer", "multiplier")],
    )
    program: list[Block] = [Routine(recover, "x y"), Stop(Status.INFINITY, unless=Nonzero("Z"))]
    inputs = dict.fromkeys([*"kxy", *_POINTS], field.bits)
    return Machine(datapath, program, [Command("affine", inputs, dict.fromkeys("xy", field.bits))])


class LadderCore(wiring.Component):
    """[k]P for k below 2^m and P of order n, in a time that depends on neither."""

    def __init__(self, post: Machine, multiplier: KaratsubaMultiplier) -> None:
        super().__init__(CORE_PORTS)
        self.post, self.multiplier = post, multiplier
        self.words = word_count(multiplier.field.bits)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.ladder = ladder = Ladder(self.multiplier.field)
        m.submodules.post = post = Processor(self.post)
        m.d.comb += [self.multiplier.guest_a.eq(ladder.a), self.multiplier.guest_b.eq(ladder.b)]
        m.d.comb += ladder.product.eq(self.multiplier.product)
        wiring.connect(m, post.response, wiring.flipped(self.response))

        request, onward, words = self.request, post.request, self.words
        taken = request.valid & request.ready
        place = Signal(3 * words + 1, name="place", init=1)  # one-hot: the code, k, x and y
        m.d.sync += [
            ladder.word.eq(request.payload.data),
            ladder.shift_k.eq(taken & place[1 : 1 + words].any()),
            ladder.shift_x.eq(taken & place[1 + words : 1 + 2 * words].any()),
            ladder.start.eq(taken & place[-1] & request.payload.last),
        ]
        with m.If(taken):
            m.d.sync += place.eq(Mux(request.payload.last, 1, place << 1))

        # The machine must refuse a request of any wrong length. Of the words beyond the right
        # length it is given only the last, so that they cannot pass for the ladder's.
        points = self._points(m, ladder)
        lengthening = Signal(name="lengthening")
        with m.If(lengthening):
            wiring.connect(m, points, onward)
            with m.If(points.valid & points.ready & points.payload.last):
                m.d.sync += lengthening.eq(0)
        with m.Else():
            m.d.comb += [
                request.ready.eq(onward.ready),
                onward.valid.eq(request.valid & (place.any() | request.payload.last)),
                onward.payload.data.eq(request.payload.data),
                onward.payload.last.eq(request.payload.last & ~place[-1]),
            ]
            m.d.sync += lengthening.eq(taken & place[-1] & request.payload.last)
        return m

    def _points(self, m: Module, ladder: Ladder) -> stream.Interface:
        """The ladder's results as words, in the order of `_POINTS`."""
        out = stream.Signature(Beat).create(path=("points",))
        coordinate, word = Signal(2, name="coordinate"), Signal(range(self.words), name="word")
        sending = Signal(name="sending")
        index = coordinate ^ Cat(0, ladder.swap)
        value = wire(m, Array(ladder.points)[index], "chosen")
        words = Array(value[low : low + WORD_BITS] for low in range(0, len(value), WORD_BITS))
        last_word = word == self.words - 1
        last = last_word & coordinate.all()
        with m.If(out.ready | ~out.valid):
            m.d.sync += [out.valid.eq(sending), out.payload.data.eq(words[word])]
            m.d.sync += out.payload.last.eq(last)
            with m.If(sending):
                m.d.sync += [word.eq(Mux(last_word, 0, word + 1)), sending.eq(~last)]
                m.d.sync += coordinate.eq(coordinate + last_word)
        with m.If(ladder.done):
            m.d.sync += sending.eq(1)
        return out


def fast_processor(parameters: Parameters | None = None, *, stride: int = STRIDE) -> Design:
    """`stride` is the number of squarings in a cycle of the inversion, from 1 to 8."""
    field = KoblitzParameters.load(parameters).field
    multiplier = KaratsubaMultiplier(field)
    post = _postprocessor(field, multiplier, stride)
    request = {"request": Link("k, P", WORD_BITS, "request")}
    points = {"ladder": Link("three points", WORD_BITS, "post.request")}
    return Design(
        "k163-fast",
        (Command("k163", dict.fromkeys("kxy", field.bits), dict.fromkeys("xy", field.bits)),),
        lambda: LadderCore(post, multiplier),
        {"post": post},
        {stage: Label(signal) for stage, signal in _BUSY.items()}
        | {"round": Label("ladder.round")},
        loops={"ladder": description(field, "ladder", "post.multiplier.product")},
        stages=(
            Stage("ladder", "six cycles a bit", request, _BUSY["ladder"]),
            Stage("post", "recovers x and y", points, _BUSY["post"]),
        ),
    )
