"""Vector files, format `curvescope-vectors/1`. docs/vectors.md describes it."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

from ..hdl import generated
from ..hdl.design import Parameters
from ..hdl.integers import integer
from .json_files import read_document
from .operation import INFINITY, Operation, Values, operation
from .progress import progress

FORMAT = "curvescope-vectors/1"
MOST_MIB = 64
MOST_CASES = 100_000


@dataclass(frozen=True)
class Case:
    """Inputs, with their outputs or the reason for rejecting them, where either is known."""

    id: str
    inputs: Values
    outputs: Values | None = None
    reject: str | None = None
    #: From a run: "host" or "core" for a rejected case, and the latency of what the core saw.
    refused_by: str | None = None
    cycles: int | None = None


@dataclass(frozen=True)
class Vectors:
    operation: Operation
    cases: list[Case] = field(repr=False)
    source: str = ""
    parameters: Parameters | None = None

    def to_json(self) -> str:
        document: dict[str, Any] = {
            "format": FORMAT,
            "operation": self.operation.name,
            "source": self.source,
        }
        if self.parameters is not None:
            document["parameters"] = generated.to_json(dict(self.parameters))
        document["cases"] = [self._case_to_json(case) for case in self.cases]
        return json.dumps(document, indent=1) + "\n"

    def text(self, values: Values) -> dict[str, Any]:
        """Values as a file writes them."""
        if values == INFINITY:
            return dict(INFINITY)
        length = self.operation.byte_length
        return {
            name: value.to_bytes(length, "little").hex()
            if length and value < 256**length
            else hex(value)
            for name, value in values.items()
        }

    def _case_to_json(self, case: Case) -> dict[str, Any]:
        members = {
            "id": case.id,
            "in": self.text(case.inputs),
            "out": None if case.outputs is None else self.text(case.outputs),
            "reject": case.reject,
            "refused_by": case.refused_by,
            "cycles": case.cycles,
        }
        return {name: value for name, value in members.items() if value is not None}


def make(
    name: str, count: int = 20, seed: int = 0, parameters: Parameters | None = None
) -> Vectors:
    """The operation's constructed cases and `count` random ones, with Sage's results."""
    count, seed = integer("count", count, 0, MOST_CASES), integer("seed", seed)
    subject = operation(name, parameters)
    inputs = subject.constructed()
    cases = []
    with progress("making vectors", len(inputs) + count, "cases") as bar:
        # Each case has a generator of its own, so it does not depend on how many others there are.
        inputs |= {f"random-{i + 1}": subject.random(Random(f"{seed}/{i}")) for i in range(count)}
        for id_, values in inputs.items():
            reason = subject.refusal(values)
            cases.append(Case(id_, values, None if reason else subject.oracle(values), reason))
            bar.update()
    source = f"curvescope vectors {name} --count {count} --seed {seed}; results from SageMath"
    return Vectors(subject, cases, source, parameters)


def read(path: str | Path) -> Vectors:
    """Read a vector file. An error names the file, and the case and field if there is one."""
    return read_document(path, FORMAT, _from_json, MOST_MIB)


def _from_json(document: dict[str, Any]) -> Vectors:
    cases, parameters = document.get("cases"), document.get("parameters")
    if not isinstance(cases, list) or not cases:
        raise ValueError('"cases" must be a list of at least one case')
    if parameters is not None and not isinstance(parameters, dict):
        raise ValueError('"parameters" must be an object')
    parameters = generated.from_json(parameters)
    subject = operation(str(document.get("operation")), parameters)
    parsed = [_case(subject, case, number) for number, case in enumerate(cases, 1)]
    return Vectors(subject, parsed, str(document.get("source", "")), parameters)


def _case(subject: Operation, case: Any, number: int) -> Case:
    if not isinstance(case, dict):
        raise ValueError(f"case {number} must be an object")
    id_ = str(case.get("id", number))
    try:
        inputs = _values(subject, case.get("in"), "in")
        if inputs.keys() != subject.limits.keys():
            raise ValueError(f'"in" needs {", ".join(subject.limits)}, not {", ".join(inputs)}')
        if "out" in case and "reject" in case:
            raise ValueError('it has both "out" and "reject"')
        outputs = _values(subject, case["out"], "out") if "out" in case else None
    except ValueError as error:
        raise ValueError(f"case {id_!r}: {error}") from None
    return Case(id_, inputs, outputs, str(case["reject"]) if "reject" in case else None)


def _values(subject: Operation, members: Any, where: str) -> Values:
    if not isinstance(members, dict) or not members:
        raise ValueError(f'"{where}" must be an object with fields')
    if where == "out" and members == INFINITY:
        return dict(INFINITY)
    return {name: _number(subject, name, text) for name, text in members.items()}


def _number(subject: Operation, name: str, text: Any) -> int:
    if isinstance(text, str):
        if re.fullmatch(r"0[xX][0-9a-fA-F]+", text):
            return int(text, 16)
        if re.fullmatch(r"[0-9a-fA-F]+", text) and len(text) == 2 * (subject.byte_length or 0):
            return int.from_bytes(bytes.fromhex(text), "little")
    form = f"{subject.byte_length} bytes in hexadecimal" if subject.byte_length else 'like "0x1f"'
    raise ValueError(f"field {name} must be a string, {form}, not {json.dumps(text)[:80]}")
