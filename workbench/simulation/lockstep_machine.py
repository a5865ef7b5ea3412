"""Following one machine through a run, and comparing all that it writes with the model."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count

import numpy as np

from curvescope.hdl.base.design import WORD_BITS, Command, Status, word_count
from curvescope.hdl.base.integers import join
from curvescope.hdl.microcode.language.graph import Term

from . import Call, Trace
from .lockstep_model import Model, Step
from .lockstep_report import Difference
from .readout import Readout, write_port

#: Within a cycle, a write is claimed by its operation before it could count as stray.
_EXPECTED, _OBSERVED = range(2)
_Check = Callable[[], Difference | None]


class MachineChecker:
    """Feed it the run in order. It takes each request from the machine's own stream, so it does not
    matter what deals requests to the machine."""

    def __init__(self, readout: Readout) -> None:
        self._readout, self._model = readout, Model(readout.machine)
        self._ports, self._prefix = readout.datapath.writer_names, readout.prefix
        streams = ("frontend.request", "frontend.response")
        own = [f"{name}__{end}" for name in streams for end in ("payload", "valid", "ready")]
        own += [f"{port}_{end}" for port in self._ports for end in ("write", "address", "in")]
        self.signals = [self._prefix + name for name in [*own, "frontend.write"]]
        #: How far a trace must go on after the cycles that are checked.
        self.reach = readout.datapath.words
        #: The written values that have agreed so far.
        self.values = 0
        self._checks: list[tuple[int, int, int, _Check]] = []
        self._order = count()
        self._claimed: set[tuple[str, int]] = set()
        self._words: list[int] = []
        self._command: Command | None = None
        self._steps: Iterator[Step] = iter(())

    def feed(self, trace: Trace, stop: int) -> Difference | None:
        """Check the cycles up to `stop`. `trace` goes on for as long as a value takes to write."""
        self._trace = trace
        for stream, finish in (("request", self._request), ("response", self._response)):
            name = f"frontend.{stream}__"
            for cycle in self._cycles(self._row(f"{name}valid") & self._row(f"{name}ready"), stop):
                self._plan(cycle, partial(self._beat, f"{name}payload", cycle, finish))
        timeline = self._readout.timeline
        for call in timeline.calls[timeline.begun(trace.start - 1) : timeline.begun(stop - 1)]:
            self._plan(call.start, partial(self._begin, call))
        for port in self._ports:
            strobes = self._row(f"{port}_write") & ~self._row("frontend.write")
            for cycle in self._cycles(strobes, stop):
                self._plan(cycle, partial(self._strobe, port, cycle), _OBSERVED)
        while self._checks and self._checks[0][0] < stop:
            if difference := heapq.heappop(self._checks)[-1]():
                return replace(difference, machine=self._prefix.removesuffix("."))
        return None

    def _row(self, signal: str) -> np.ndarray:
        return self._trace[self._prefix + signal]

    def _at(self, signal: str, cycle: int) -> int:
        return self._trace.at(self._prefix + signal, min(cycle, self._trace.stop - 1))

    def _cycles(self, flags: np.ndarray, stop: int) -> list[int]:
        start = self._trace.start
        return [start + int(offset) for offset in np.flatnonzero(flags[: stop - start])]

    def _plan(self, cycle: int, check: _Check, rank: int = _EXPECTED) -> None:
        heapq.heappush(self._checks, (cycle, rank, next(self._order), check))

    def _beat(
        self, payload: str, cycle: int, finish: Callable[[list[int], int], Difference | None]
    ) -> Difference | None:
        last, word = divmod(self._at(payload, cycle), 2**WORD_BITS)
        self._words.append(word)
        if not last:
            return None
        words, self._words = self._words, []
        return finish(words, cycle)

    def _request(self, words: list[int], cycle: int) -> Difference | None:
        for command in self._readout.machine.commands:
            length = 1 + sum(map(word_count, command.inputs.values()))
            if (words[0], len(words)) == (command.code, length):
                inputs = replace(command, outputs=command.inputs).results(words[1:])
                self._command, self._steps = command, self._model.run(command, inputs)
                return None
        cause = "the machine has not taken the words that were sent"
        return Difference(cycle, "the request", "a whole request", f"{len(words)} words", cause)

    def _begin(self, call: Call) -> Difference | None:
        step = next(self._steps, None)
        if step is None or step.routine is not call.schedule.routine:
            wanted = step.routine.name if step else "the answer"
            return _wrong_turn(call.start, wanted, call.name)
        for term in call.schedule.slots:
            self._plan(call.written(term), partial(self._write, call, term, step))
        return None

    def _write(self, call: Call, term: Term, step: Step) -> Difference | None:
        datapath, port = self._readout.datapath, write_port(call.schedule, term)
        cycles = range(call.written(term), call.ready(term))
        self._claimed.update((port, cycle) for cycle in cycles)
        (register,) = self._readout.machine.registers(step.routine, term)
        word = join([self._at(f"{port}_in", cycle) for cycle in cycles], datapath.width)
        expected, actual = self._model.field(step.values[term]), self._model.meaning(word)
        unit = datapath.names[call.schedule.slots[term].unit]
        cause = ""
        for row, cycle in enumerate(cycles, register * datapath.words):
            if not self._at(f"{port}_write", cycle):
                actual, cause = "no write", "the sequencer has not stored it"
            elif (address := self._at(f"{port}_address", cycle)) != row:
                cause = f"it went to RAM row {address}, not {row}"
        largest = self._readout.machine.largest.get(term, word)
        if not cause and actual == expected and abs(datapath.number(word)) > largest:
            cause = (
                f"{unit} gave the word {datapath.number(word)}, but declares a bound of {largest}"
            )
        if not cause and actual == expected:
            self.values += 1
            return None
        source = term.source
        return Difference(
            cycles[-1],
            term.label,
            expected,
            actual,
            cause or self._blame(call, term, step, unit),
            routine=f"{call.name} #{call.number}",
            formula=source.text if source and source.text else repr(term.levels[0]),
            line=f"{source.function}, line {source.line}" if source else "",
            unit=unit,
            calls=tuple(visit.name for visit in call.stack),
            levels=tuple(map(_level, term.levels)) if term.levels[0].field else (),
        )

    def _blame(self, call: Call, term: Term, step: Step, unit: str) -> str:
        traffic = self._readout.traffic(call, call.ready(term))
        if term.uses_digit and traffic.digit not in (None, step.digit):
            return f"the recoder gave the digit {traffic.digit}, not {step.digit}"
        words = traffic.operands.get(term, ())
        for operand, word, bypass in zip(term.operands, words, call.bypasses(term), strict=False):
            if self._model.meaning(word) == step.values[operand]:
                continue
            if bypass:
                source = self._readout.datapath.names[bypass.source]
                return f"its operand {operand.label} was wrong when it was forwarded from {source}"
            return f"its operand {operand.label} was already wrong when it left the RAM"
        return f"its operands were right, so the fault lies in {unit} or in its control"

    def _strobe(self, port: str, cycle: int) -> Difference | None:
        if (port, cycle) in self._claimed:
            self._claimed.remove((port, cycle))
            return None
        name = f"RAM row {self._at(f'{port}_address', cycle)}"
        return Difference(cycle, name, "no write", "a write", "no operation ends in this cycle")

    def _response(self, words: list[int], cycle: int) -> Difference | None:
        if step := next(self._steps, None):
            return _wrong_turn(cycle, step.routine.name, "the answer")
        status, *results = words
        if self._command is None or status != self._model.status:
            cause = "the program ends otherwise in Sage"
            return Difference(cycle, "the status", int(self._model.status), status, cause)
        try:
            outputs = self._command.results(results) if status == Status.OK else {}
        except ValueError as error:
            return Difference(cycle, "the response", "all its words", len(words), str(error))
        for field, word in outputs.items():
            name = self._model.variable(field)
            if (actual := self._model.meaning(word)) != self._model.variables[name]:
                cause = "it was written correctly, and changed before it left the core"
                return Difference(cycle, name, self._model.variables[name], actual, cause)
        return None


def _level(term: Term) -> str:
    field = f"GF(p^{term.field.size})" if term.field else "GF(p)"
    return f"{term.label} = {term.expression()} in {field}"


def _wrong_turn(cycle: int, expected: str, actual: str) -> Difference:
    cause = "the sequencer has left the program's path"
    return Difference(cycle, "the next routine", expected, actual, cause)
