"""The test bench at a core's pins. It never stalls, so its cycle counts are the core's own."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from curvescope.hdl.base.design import Command, Status
from curvescope.workbench.runtime.operation import INFINITY, Operation, Values
from curvescope.workbench.support.errors import CoreFailure, Refused

from .engine import Engine

#: Cycles without a word in either direction, after which a core counts as hung.
PATIENCE = 20_000_000
#: Words of one response, after which it counts as endless.
MOST_WORDS = 2**14


@dataclass(frozen=True)
class Response:
    """`start` is the cycle that took the request's first word, and `end` gave this one's last."""

    words: tuple[int, ...]
    start: int
    end: int

    @property
    def cycles(self) -> int:
        return self.end - self.start


class _State(NamedTuple):
    cycle: int = 0
    sent: int = 0
    last_transfer: int = 0
    starts: tuple[int, ...] = ()
    arriving: tuple[int, ...] = ()
    responses: tuple[Response, ...] = ()


#: The bench's state and the engine's.
Checkpoint = tuple[_State, object]


class Bench:
    """Sends requests back to back and collects the responses. Cycle 0 follows the reset."""

    def __init__(self, engine: Engine, requests: Sequence[Sequence[int]] = ()) -> None:
        self.engine = engine
        self.patience, self.most_words = PATIENCE, MOST_WORDS
        engine.poke("rst", 1)
        engine.advance(1)
        engine.poke("rst", 0)
        engine.poke("m_axis_tready", 1)
        self._load(requests)

    def _load(self, requests: Sequence[Sequence[int]]) -> None:
        self._expected = len(requests)
        self._beats = [
            (word, index == 0, index == len(request) - 1)
            for request in requests
            for index, word in enumerate(request)
        ]
        self.state = _State()
        self._offer()

    @property
    def finished(self) -> bool:
        return len(self.state.responses) >= self._expected

    @property
    def is_overdue(self) -> bool:
        return self.state.cycle - self.state.last_transfer > self.patience

    def transact(self, request: Sequence[int]) -> Response:
        """Send one more request, and wait for its response."""
        self._load([request])
        while not self.finished:
            self.advance(self.engine.stride)
        return self.state.responses[0]

    def advance(self, cycles: int, record: Sequence[str] = ()) -> np.ndarray:
        """Run up to `cycles`: one if a word moves, else until one does. Returns the recording."""
        engine, state = self.engine, self.state
        sending = state.sent < len(self._beats)
        stop = ["m_axis_tvalid", "s_axis_tready"] if sending else ["m_axis_tvalid"]
        rows = engine.advance(cycles, stop, record)
        if len(rows):
            self.state = state._replace(cycle=state.cycle + len(rows))
            if self.is_overdue:
                raise CoreFailure(f"the core has not answered for {self.patience:,} cycles")
            return rows

        if sending and engine.peek("s_axis_tready"):
            starts = (state.cycle,) if self._beats[state.sent][1] else ()
            state = state._replace(sent=state.sent + 1, starts=state.starts + starts)
        if engine.peek("m_axis_tvalid"):
            state = state._replace(arriving=(*state.arriving, engine.peek("m_axis_tdata")))
            if len(state.responses) >= len(state.starts):
                raise CoreFailure("the core has answered without a request")
            if len(state.arriving) > self.most_words:
                raise CoreFailure(f"the response has not ended after {self.most_words:,} words")
            if engine.peek("m_axis_tlast"):
                response = Response(state.arriving, state.starts[len(state.responses)], state.cycle)
                state = state._replace(arriving=(), responses=(*state.responses, response))
        rows = engine.advance(1, (), record)
        self.state = state._replace(cycle=state.cycle + 1, last_transfer=state.cycle)
        self._offer()
        return rows

    def _offer(self) -> None:
        sending = self.state.sent < len(self._beats)
        word, _, last = self._beats[self.state.sent] if sending else (0, False, False)
        self.engine.poke("s_axis_tdata", word)
        self.engine.poke("s_axis_tlast", int(last))
        self.engine.poke("s_axis_tvalid", int(sending))

    def save(self) -> Checkpoint:
        return self.state, self.engine.save()

    def restore(self, saved: Checkpoint) -> None:
        self.state, engine_state = saved
        self.engine.restore(engine_state)


def outputs_of(response: Response, command: Command, operation: Operation) -> Values:
    """The fields of a response. Raises `Refused` for status 1."""
    status, *words = response.words
    if status == Status.OK:
        return operation.normalise(command.results(words))
    if status == Status.INFINITY:
        return dict(INFINITY)
    if status == Status.REFUSED:
        raise Refused(operation.core_refusal or "status 1", "core")
    raise CoreFailure(f"the core answered a well-formed request with status {status}")


def patience_for(command: Command) -> int:
    """Cycles after which a core counts as hung. It is ample even for a bit-serial core."""
    return min(max(100_000, 64 * max(command.inputs.values()) ** 2), 50_000_000)
