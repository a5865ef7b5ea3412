"""A driver for a core on a bus. It needs only Python 3.8, and an object with `read` and `write`.

    core = Driver(pynq.MMIO(address, 4096))
    core = Driver(litex_remote_client, base=address)
    results = core.run(OPERATION, FIELD=value, ...)

The driver checks that each value fits its field, and nothing more. Unless a command `validates`,
it is for you to send only values that are reduced, and on the curve where that applies.
"""

from __future__ import annotations

import operator
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import ClassVar, NamedTuple, Protocol, SupportsIndex

_WORD_BITS = 32
_WORD_MASK = 2**_WORD_BITS - 1


class Bus(Protocol):
    """Whole words, at addresses that count bytes."""

    def read(self, address: int, /) -> int: ...

    def write(self, address: int, value: int, /) -> None: ...


class Command(NamedTuple):
    """`inputs` and `outputs` give the bits of each field, in the order that they travel."""

    code: int
    inputs: Mapping[str, int]
    outputs: Mapping[str, int]
    validates: bool


class Response(NamedTuple):
    """The status and the words that follow it, and the cycles that the hardware counted."""

    words: tuple[int, ...]
    cycles: int


class StatusError(ValueError):
    """The core answered with a `status` other than 0, and so with no results."""

    def __init__(self, status: int, meaning: str) -> None:
        super().__init__(f"the core answered with status {status}: {meaning}")
        self.status = status


class BusDriver:
    """Works the registers at `base`, once it has found the right core there and has reset it.

    Waiting for more than `timeout` seconds raises `TimeoutError`, and a lost word `OSError`. The
    core is reset after either, and after an interruption. One thread may use it at a time.
    """

    # A subclass for each core gives these.
    CORE: ClassVar[str]
    MAGIC: ClassVar[int]
    IDENTITY: ClassVar[int]
    REGISTERS: ClassVar[Mapping[str, int]]
    STATE: ClassVar[Mapping[str, int]]
    WORDS_SHIFT: ClassVar[int]
    STATUSES: ClassVar[Mapping[int, str]]
    COMMANDS: ClassVar[Mapping[str, Command]]

    #: With `name` and `transact`, this makes it a `link` for curvescope's `verify`.
    runs_the_core = True

    def __init__(self, bus: Bus, base: SupportsIndex = 0, *, timeout: float = 10) -> None:
        self.bus, self.base, self.timeout = bus, operator.index(base), float(timeout)
        if self.base < 0 or self.base % 4:
            raise ValueError(f"base must be a multiple of 4, from 0 up, not {self.base:#x}")
        if not self.timeout > 0:
            raise ValueError(f"timeout must be above 0 seconds, not {timeout}")
        self.name = f"{self.CORE} on {getattr(bus, 'name', 'a bus')}"
        # Nothing is written until it is certain whose registers these are.
        for register, wanted, otherwise in (
            ("MAGIC", self.MAGIC, "no core with this register map"),
            ("IDENTITY", self.IDENTITY, f"another core, or {self.CORE} for other parameters"),
        ):
            found = self._read(register)
            if found != wanted:
                raise ValueError(
                    f"at {self.base:#x} there is {otherwise}: "
                    f"{register} is {found:#010x}, not {wanted:#010x}"
                )
        self.reset()

    def _read(self, register: str) -> int:
        return int(self.bus.read(self.base + self.REGISTERS[register]))

    def _write(self, register: str, value: int) -> None:
        self.bus.write(self.base + self.REGISTERS[register], value)

    def reset(self) -> None:
        """Abandon every request and response, and clear an error."""
        self._write("RESET", 1)

    def enable_interrupt(self, enabled: bool = True) -> None:
        """Let the pin `irq` be high while a response waits, or after an error."""
        self._write("INTERRUPT", int(bool(enabled)))

    @property
    def cycles(self) -> int:
        """The latency of the last request, or the time of several that overlapped."""
        return self._read("CYCLES")

    @property
    def ready(self) -> bool:
        """Whether `start` would return without waiting."""
        return bool(self._read("STATE") & self.STATE["READY"])

    @property
    def done(self) -> bool:
        """Whether `finish` would return without waiting."""
        return bool(self._read("STATE") & self.STATE["DONE"])

    def run(self, operation: str | None = None, /, **inputs: SupportsIndex) -> dict[str, int]:
        """Perform an operation, by default the first. Whatever was in hand is abandoned."""
        request = self._request(operation, inputs)
        return self._results(operation, self.transact(request).words)

    def run_many(
        self, operation: str | None, batch: Iterable[Mapping[str, SupportsIndex]]
    ) -> list[dict[str, int] | StatusError]:
        """Like `run` for each of `batch`, but with as many requests in the core as it takes.

        Where `run` would raise a `StatusError`, the list holds it.
        """
        requests = [self._request(operation, inputs) for inputs in batch]
        results: list[dict[str, int] | StatusError] = []
        for words in self._exchange(requests):
            try:
                results.append(self._results(operation, words))
            except StatusError as error:
                results.append(error)
        return results

    def start(self, operation: str | None = None, /, **inputs: SupportsIndex) -> None:
        """Send a request, behind any that are in hand."""
        request = self._request(operation, inputs)
        with self._reset_on_failure():
            self._wait(self.STATE["READY"])
            self._send(request)

    def finish(self, operation: str | None = None, /) -> dict[str, int]:
        """Wait for the results of the oldest request, which was for `operation`."""
        self._command(operation)
        with self._reset_on_failure():
            words = self._receive(self._wait(self.STATE["DONE"]))
        return self._results(operation, words)

    def transact(self, request: Sequence[SupportsIndex]) -> Response:
        """Send one request as bare words, and wait for its response."""
        words = [_fitted("a request word", word, _WORD_BITS) for word in request]
        if not words:
            raise ValueError("a request has at least one word")
        (response,) = self._exchange([words])
        return Response(response, self.cycles)

    def _exchange(self, requests: Sequence[Sequence[int]]) -> list[tuple[int, ...]]:
        ready, done = self.STATE["READY"], self.STATE["DONE"]
        # A response that was left behind must not pass for the answer to one of these.
        if self._read("STATE") != ready:
            self.reset()
        sent = 0
        responses: list[tuple[int, ...]] = []
        with self._reset_on_failure():
            while len(responses) < len(requests):
                state = self._wait(done | ready if sent < len(requests) else done)
                if state & ready and sent < len(requests):
                    self._send(requests[sent])
                    sent += 1
                else:
                    responses.append(self._receive(state))
        return responses

    @contextmanager
    def _reset_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.reset()
            raise

    def _state(self) -> int:
        state = self._read("STATE")
        if state & self.STATE["ERROR"]:
            raise OSError(f"{self.name} lost a word: a request was too long, or it has two users")
        return state

    def _wait(self, flags: int) -> int:
        deadline = time.monotonic() + self.timeout
        while True:
            is_late = time.monotonic() > deadline  # a host that was held up still looks once more
            state = self._state()
            if state & flags:
                return state
            if is_late:
                raise TimeoutError(f"{self.name} has not answered in {self.timeout:g} s")

    def _send(self, request: Sequence[int]) -> None:
        for word in request[:-1]:
            self._write("REQUEST", word)
        self._write("REQUEST_LAST", request[-1])

    def _receive(self, state: int) -> tuple[int, ...]:
        words = tuple(self._read("RESPONSE") for _ in range(state >> self.WORDS_SHIFT))
        self._state()
        return words

    def _command(self, operation: str | None) -> Command:
        if operation is None:
            return next(iter(self.COMMANDS.values()))
        if operation not in self.COMMANDS:
            known = ", ".join(self.COMMANDS)
            raise ValueError(f"{self.CORE} does not perform {operation!r}, only {known}")
        return self.COMMANDS[operation]

    def _request(self, operation: str | None, inputs: Mapping[str, SupportsIndex]) -> list[int]:
        command = self._command(operation)
        if inputs.keys() != command.inputs.keys():
            given = ", ".join(inputs) or "nothing"
            raise TypeError(f"the fields are {', '.join(command.inputs)}, not {given}")
        words = [command.code]
        for name, bits in command.inputs.items():
            value = _fitted(name, inputs[name], bits)
            words += [value >> shift & _WORD_MASK for shift in _shifts(bits)]
        return words

    def _results(self, operation: str | None, words: Sequence[int]) -> dict[str, int]:
        outputs = self._command(operation).outputs
        status = words[0]
        length = 1 if status else 1 + sum(len(_shifts(bits)) for bits in outputs.values())
        if len(words) != length:
            raise OSError(f"a response of status {status} has {len(words)} words, not {length}")
        if status:
            raise StatusError(status, self.STATUSES.get(status, "unknown"))
        rest = iter(words[1:])
        return {
            name: sum(next(rest) << shift for shift in _shifts(bits))
            for name, bits in outputs.items()
        }


def _shifts(bits: int) -> range:
    return range(0, bits, _WORD_BITS)


def _fitted(name: str, value: SupportsIndex, bits: int) -> int:
    """A plain int, since PYNQ writes no other kind."""
    try:
        number = int(operator.index(value))
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if not 0 <= number < 1 << bits:
        raise ValueError(f"{name} must be from 0 to 2^{bits} - 1")
    return number
