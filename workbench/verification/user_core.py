"""A user's own RTL with our pins: two AXI4-Stream ports, which carry words."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import NoReturn

from curvescope.hdl.base.design import WORD_BITS
from curvescope.workbench.simulation.bench import Response
from curvescope.workbench.support.errors import CoreFailure

from .rtl.link import Simulated
from .rtl.ports import Pin, Port, Running
from .rtl.simulators import simulator_for
from .rtl.sources import Paths, Sources

_PATIENCE = 5_000_000
_MOST_RESPONSE_WORDS = 4096
#: The most cycles for which m_axis_tready stays low while no word is offered.
_STALL = 4
_PINS = {"clk": "input", "rst": "input"} | {
    f"{bus}_{name}": back if name == "tready" else forward
    for bus, forward, back in (("s_axis", "input", "output"), ("m_axis", "output", "input"))
    for name in ("tdata", "tvalid", "tready", "tlast")
}


class UserCore(Simulated):
    """Your own Verilog or VHDL with our pins, as a `link` for `verify` and `run`.

    Use it with `with`. Its `word_bits` is the width of tdata, which must be 32 or that of the
    vectors' limbs. For any other pins there is `Rtl`, whose arguments these are too.

    Args:
        files: The source file, or several.
        top: The top module, where the files hold several that nothing instantiates.
        patience: How many cycles may pass with no word moving.
        stall: Whether to pause both streams at random.
        simulator: "verilator" (the default for Verilog), "icarus" or "ghdl".
        parameters: Module parameters or generics.
        includes: Folders in which `include looks.
        defines: The preprocessor's macros.
        options: Further arguments for the simulator's compiler.

    Raises:
        ValueError: The module does not have our pins, or there are several top modules.
        BuildError: The simulator is missing, or the design does not compile.
        OSError: A file cannot be read.

    Examples:
        >>> from curvescope.workbench.verification.user_core import UserCore
        >>> from curvescope.workbench import core, vectors, verification
        >>> cases = vectors.make("weierstrass", 1, constructed=False)
        >>> with UserCore(core("lecture").export("handoff")) as link:
        ...     verification.verify("lecture", cases, link=link)
        1 of 1 cases pass on handoff/lecture.v...
    """

    def __init__(
        self,
        files: Paths,
        top: str | None = None,
        *,
        patience: int = _PATIENCE,
        stall: bool = False,
        simulator: str | None = None,
        parameters: Mapping[str, object] | None = None,
        includes: Paths = (),
        defines: Mapping[str, object] | None = None,
        options: Iterable[str] = (),
    ) -> None:
        sources = Sources.of(
            files, top, includes=includes, defines=defines, parameters=parameters, options=options
        )
        super().__init__(simulator_for(sources, simulator), patience, stall)
        self._streams: _Streams | None = None
        try:
            self.word_bits = _word_bits(str(sources.files[0]), self._simulator.ports)
            self._start()
        except BaseException:
            self.close()
            raise

    def _start(self) -> _Streams:
        design = self._simulator.start(self._waveform)
        self._process = design.process
        self._streams = _Streams(design, self.stall)
        return self._streams

    def _stop(self) -> None:
        super()._stop()
        self._streams = None

    def transact(self, request: Sequence[int]) -> Response:
        response = (self._streams or self._start()).transact(request, self._wait(_PATIENCE))
        self.took(response.cycles)
        return response


class _Streams:
    def __init__(self, design: Running, stall: bool) -> None:
        self._design, self._random = design, Random(1) if stall else None
        self._pins = {name: Pin.of(design.ports[name]) for name in _PINS}
        design.power_up(self._pins["clk"], self._pins["rst"])

    def _pauses(self) -> bool:
        return bool(self._random and self._random.getrandbits(1))

    def _get(self, name: str) -> int:
        return self._design.get(self._pins[name])

    def _fail(self, what: str) -> NoReturn:
        raise CoreFailure(f"{self._design.name} {what}")

    def transact(self, request: Sequence[int], patience: int) -> Response:
        design, pins = self._design, self._pins
        response: list[int] = []
        sent, start, end, moved = 0, 0, 0, design.cycle
        complete = valid = False
        held: tuple[int, int] | None = None
        while not complete or sent < len(request):
            valid = valid or (sent < len(request) and not self._pauses())
            ready = not complete and not self._pauses()
            design.set(pins["s_axis_tvalid"], valid)
            design.set(pins["s_axis_tdata"], request[sent] if valid else 0)
            design.set(pins["s_axis_tlast"], valid and sent + 1 == len(request))
            design.set(pins["m_axis_tready"], ready)
            watched = {pins["m_axis_tvalid"]: True} | (
                {pins["s_axis_tready"]: True} if valid else {}
            )
            waits = (valid or sent == len(request)) and held is None
            most = moved + patience - design.cycle
            design.run(max(1, most if ready else min(most, _STALL)) if waits else 1, watched)

            if valid and self._get("s_axis_tready"):
                start = start if sent else design.cycle
                sent, moved, valid = sent + 1, design.cycle, False
            beat = None
            if self._get("m_axis_tvalid"):
                beat = self._get("m_axis_tdata"), self._get("m_axis_tlast")
            if held and beat != held:
                self._fail(
                    f"changed or withdrew word {len(response)} of its response "
                    "while m_axis_tready was low"
                )
            held = None if ready else beat
            if beat and ready:
                if not sent:
                    self._fail("answered before it had taken a request")
                if len(response) == _MOST_RESPONSE_WORDS:
                    self._fail(f"gave {len(response)} words with no m_axis_tlast")
                response.append(beat[0])
                complete, moved, end = bool(beat[1]), design.cycle, design.cycle
            elif design.cycle - moved >= patience:
                self._fail(_silence(sent, len(request), len(response), patience))
        return Response(tuple(response), start, end)


def _silence(sent: int, asked: int, answered: int, patience: int) -> str:
    waited = f"for {patience:,} cycles (--patience allows more)"
    if sent < asked:
        return f"took {sent} words of the request, and then s_axis_tready stayed low {waited}"
    if answered:
        return f"gave {answered} words with no m_axis_tlast, and then nothing {waited}"
    return f"took the request, but m_axis_tvalid stayed low {waited}"


def _word_bits(name: str, ports: Mapping[str, Port]) -> int:
    """The width of tdata. Raises `ValueError` unless the pins are ours in all else."""
    lacking = [pin for pin in _PINS if pin not in ports]
    faults = [f"it lacks {', '.join(lacking)}"] if lacking else []
    word_bits = ports["s_axis_tdata"].width if "s_axis_tdata" in ports else WORD_BITS
    pins = {pin: (way, word_bits if "tdata" in pin else 1) for pin, way in _PINS.items()}
    for pin, direction, bits in ports.values():
        if pin not in _PINS and direction == "input":
            faults.append(f"nothing would drive its input {pin}")
        elif (wanted := pins.get(pin, (direction, bits))) != (direction, bits):
            faults.append(f"{pin} is a {bits}-bit {direction}, not a {wanted[1]}-bit {wanted[0]}")
    if "s_axis_tdata" in lacking:
        raise ValueError(
            f"{name} does not have our pins, such as s_axis_tdata: describe its own with --pins "
            "(`curvescope pins` drafts that file)"
        )
    if faults:
        raise ValueError(f"{name} does not have our pins: {'; '.join(faults[:4])}")
    return word_bits
