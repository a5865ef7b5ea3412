"""A user's RTL with pins of its own, as a link for `verify` and `run`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy, deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, Self, TypeVar

from curvescope.hdl.base.integers import integer

from ..links import Answer
from .coroutine import Coroutine
from .handshakes import Handshake, Requests
from .pins import STREAM, PinsFile, constants_of
from .process import Process
from .simulators import Borrowed, Built, Simulator, simulator_for
from .sources import Paths, Sources
from .wiring import Wiring

#: A waveform of a core that hangs ends after this many cycles, unless a case has taken longer.
_RECORDED_WAIT = 5000
#: cocotb runs only some thousands of cycles a second.
_DRIVER_PATIENCE = 200_000
#: How many cases a stream is taken to hold at once, since its pins do not say.
_STREAM_DEPTH = 8

Kind = TypeVar("Kind", bound="Simulated")


class Simulated:
    """What links to a user's design share: its simulator, its process and its waveform."""

    def __init__(self, simulator: Simulator, patience: int | None, stall: bool) -> None:
        self.name, self.stall = simulator.sources.name, stall
        self.patience = patience if patience is None else integer("patience", patience, 1, 2**62)
        self._simulator = simulator
        self._process: Process | None = None
        self._waveform: Path | None = None
        self._longest = 0

    @contextmanager
    def recording(self, path: Path) -> Iterator[None]:
        """Within this, the design runs from a reset, and writes a VCD file."""
        self._stop()
        self._waveform = path
        try:
            yield
            if self._process:
                self._process.finish()
        finally:
            self._waveform = None
            self._stop()

    def took(self, cycles: int) -> None:
        """Note how long a case has taken, so that a recording waits long enough."""
        self._longest = max(self._longest, cycles)

    def twin(self) -> Twin[Self]:
        """The design as it is compiled here, for other processes to run until this is closed."""
        built = self._built()
        self._stop()
        idle = copy(self)
        del idle._simulator
        return Twin(deepcopy(idle), built, Path.cwd())

    def _built(self) -> Built:
        return Built.of(self._simulator, self._simulator.command(None))

    def _wait(self, usual: int) -> int:
        patience = self.patience or usual
        return min(patience, max(_RECORDED_WAIT, 2 * self._longest)) if self._waveform else patience

    def _stop(self) -> None:
        if self._process:
            self._process.close()
        self._process = None

    def close(self) -> None:
        self._stop()
        self._simulator.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


@dataclass(frozen=True)
class Twin(Generic[Kind]):
    """A link in a form that pickles. It must run in `folder`."""

    idle: Kind
    built: Built
    folder: Path

    def lacking(self) -> Path | None:
        """A file or a folder that it needs, and that this machine does not have."""
        needs = self.folder, self.built.folder, *self.built.command
        return next((each for each in needs if isinstance(each, Path) and not each.exists()), None)

    def open(self) -> Kind:
        link = copy(self.idle)
        link._simulator = Borrowed(self.built)
        return link


class Rtl(Simulated):
    """Your own Verilog or VHDL, with any pins, as a `link` for `verify` and `run`. Use `with`.

    Args:
        files: A Verilog, SystemVerilog or VHDL file, or several. One that ends in .f lists others.
        pins: The pins file, or the same as a dict. It may be left out beside a `driver`.
        top: The top module, where the files hold several that nothing instantiates.
        simulator: "verilator" (the default for Verilog), "icarus" or "ghdl".
        driver: "FILE.py:NAME", a cocotb coroutine that runs one case, in place of a handshake.
        parameters: Module parameters or generics, over those of the pins file.
        constants: Values of input ports, over those of the pins file.
        includes: Folders in which `include looks.
        defines: The preprocessor's macros.
        options: Further arguments for the simulator's compiler.
        patience: After how many cycles of waiting the core counts as hung.
        stall: Whether to pause a stream at random.

    Raises:
        ValueError: The pins file is wrong, or does not fit the module's ports.
        BuildError: The simulator is missing, or the design does not compile.
        OSError: A file cannot be read.

    Examples:
        >>> from pathlib import Path
        >>> from curvescope.workbench import vectors, verification
        >>> from curvescope.workbench.verification.rtl import Rtl
        >>> _ = Path("add.v").write_text('''module add(input [4:0] x, y, output [4:0] sum);
        ...     assign sum = (x + y) % 23; endmodule''')
        >>> pins = {"latency": 0, "in": {"a": "x", "b": "y"}, "out": {"result": "sum"}}
        >>> cases = vectors.make("lecture.add", 20, constructed=False)
        >>> with Rtl("add.v", pins) as link:
        ...     verification.verify(verification.core_for(cases), cases, link=link)
        20 of 20 cases pass on add.v...
    """

    def __init__(
        self,
        files: Paths,
        pins: str | Path | Mapping[str, object] | None = None,
        *,
        top: str | None = None,
        simulator: str | None = None,
        driver: str | None = None,
        parameters: Mapping[str, object] | None = None,
        constants: Mapping[str, object] | None = None,
        includes: Paths = (),
        defines: Mapping[str, object] | None = None,
        options: Iterable[str] = (),
        patience: int | None = None,
        stall: bool = False,
    ) -> None:
        if pins is None and driver is None:
            raise ValueError("give a pins file, or a driver")
        file = PinsFile.read({} if pins is None else pins)
        file = replace(file, constants=file.constants | constants_of(constants or {}))
        self._coroutine = Coroutine(driver, file) if driver else None
        if not driver:
            file.check_handshake()
        if stall and not file.controls.keys() & set(STREAM):
            raise ValueError("only a stream can be stalled, and these pins have none")
        sources = Sources.of(
            files,
            top or file.top,
            includes=includes,
            defines=defines,
            parameters=file.parameters | dict(parameters or {}),
            options=options,
        )
        super().__init__(simulator_for(sources, simulator), patience, stall)
        try:
            ports = self._simulator.ports
            self._wiring = Wiring(file, self.name, ports, vhdl=sources.is_vhdl, whole=not driver)
        except BaseException:
            self.close()
            raise
        self.can_refuse = bool(driver) or "refused" in file.controls
        self.counts: Counter[str] = Counter()

    @property
    def reach(self) -> int:
        """How many cases on either side of one may meet it in the design."""
        file = self._wiring.file
        if file.controls.keys() & set(STREAM):
            return _STREAM_DEPTH
        return 1 + (file.latency or 0) // file.interval

    def _built(self) -> Built:
        if not self._coroutine:
            return super()._built()
        simulator = self._simulator
        return Built.of(simulator, simulator.under_cocotb(None))._replace(top=simulator.top)

    def check(
        self, inputs: Mapping[str, int], outputs: Mapping[str, int], requests: Requests
    ) -> None:
        """Raise `ValueError` unless the pins can carry these fields and values."""
        if not self._coroutine:
            self._wiring.fit(inputs, outputs)
            for values in requests:
                self._wiring.check_values(values)

    def answers(
        self, inputs: Mapping[str, int], outputs: Mapping[str, int], requests: Requests
    ) -> Iterator[Answer]:
        self._stop()
        self.counts.clear()
        # Ample for a bit-serial scalar multiplication, or for a bit-serial inversion.
        each = 8 if "result" in outputs else 64
        usual = min(max(100_000, each * max(inputs.values()) ** 2), 50_000_000)
        if self._coroutine:
            patience = self._wait(min(usual, _DRIVER_PATIENCE))
            self._process = self._coroutine.start(
                self._simulator, self._wiring, requests, patience, self._waveform
            )
            return self._ended(self._coroutine.answers(self._process, outputs), len(requests))
        self.check(inputs, outputs, requests)
        design = self._simulator.start(self._waveform)
        self._process = design.process
        handshake = Handshake(design, self._wiring, self._wait(usual), self.stall, self.counts)
        return self._ended(handshake.answers(requests), len(requests))

    def _ended(self, answers: Iterator[Answer], count: int) -> Iterator[Answer]:
        """The last answer waits for the checks that follow it, since nobody asks for another."""
        for number, answer in enumerate(answers, 1):
            self.took(answer.cycles)
            if number == count:
                next(answers, None)
            yield answer
