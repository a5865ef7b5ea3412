"""What every format's reader finds in a file, and the one place where that becomes numbers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

from ...hdl import catalog, generated
from ...hdl.design import Parameters
from ..operation import INFINITY, Values, operation
from .cases import FORMAT, Case, Vectors
from .layout import Layout
from .limits import MOST_CASES
from .notation import Notation
from .numbers import quoted, radix_of


@dataclass(frozen=True)
class Hints:
    """What the caller knows, for a file that does not say it."""

    operation: str | None = None
    core: str | None = None
    parameters: Parameters | None = None
    radix: int | None = None


@dataclass
class Draft:
    """A case whose values are still text."""

    id: str
    line: int | None = None
    inputs: dict[str, Any] = field(default_factory=dict)
    outputs: dict[str, Any] = field(default_factory=dict)
    steps: dict[str, Any] = field(default_factory=dict)
    infinity: bool = False
    reject: str | None = None
    refused_by: str | None = None
    cycles: Any = None

    def error(self, cause: object) -> ValueError:
        line = f"line {self.line}: " if self.line else ""
        return ValueError(f"{line}case {quoted(self.id)}: {cause}")


def limited(items: Iterable[Any]) -> list[Any]:
    found = list(islice(items, MOST_CASES + 1))
    if len(found) > MOST_CASES:
        raise ValueError(f"more than the limit of {MOST_CASES:,} cases")
    return found


class Header:
    """What a file says about all its cases, as a JSON file's members, joined with the hints."""

    def __init__(self, members: Mapping[str, Any], hints: Hints) -> None:
        self.members, self.hints = members, hints
        if (found := members.get("format", FORMAT)) != FORMAT:
            raise ValueError(f'"format" must be "{FORMAT}", not {quoted(found)}')
        for name in ("parameters", "layout"):
            if not isinstance(members.get(name) or {}, dict):
                raise ValueError(f'"{name}" must be an object')
        self.parameters = generated.from_json(members.get("parameters"))
        if hints.parameters is not None:
            if self.parameters not in (None, hints.parameters):
                raise ValueError("it holds other parameters than those given")
            self.parameters = hints.parameters
        self.radix = hints.radix or members.get("radix")
        if self.radix not in (None, 10, 16):
            raise ValueError(f"the radix must be 10 or 16, not {quoted(self.radix)}")

    def _operation_name(self) -> str:
        stated, hints = self.members.get("operation"), self.hints
        stated = None if stated is None else str(stated).strip().lower()
        if stated and hints.operation not in (None, stated):
            raise ValueError(f"it holds vectors for {quoted(stated)}, not for {hints.operation}")
        if name := stated or hints.operation:
            return name
        if hints.core:
            return catalog.first_operation(hints.core)
        raise ValueError("it names no operation: give --operation or --core")

    @cached_property
    def notation(self) -> Notation:
        choices = self.members.get("layout") or {}
        if unknown := choices.keys() - vars(Layout()).keys():
            raise ValueError(f"a layout has no {quoted(min(unknown))}")
        subject = operation(self._operation_name(), self.parameters)
        return Notation(subject, self.parameters, Layout(**choices))

    def vectors(self, drafts: Iterable[Draft], radix: int | None = None) -> Vectors:
        """`radix` is the format's own, for values with no prefix."""
        notation, found = self.notation, limited(drafts)
        if not found:
            raise ValueError("it must hold at least one case")
        radices = _Radices(found, self.radix or radix)
        cases = [self._case(draft, radices) for draft in found]
        source = str(self.members.get("source", ""))
        return Vectors(notation.operation, cases, source, self.parameters, notation.layout)

    def _case(self, draft: Draft, radices: _Radices) -> Case:
        def values(side: str, names: Iterable[str]) -> Iterator[tuple[str, int]]:
            texts = getattr(draft, side)
            for name in names:
                radix = 16 if side == "steps" else radices[side, name]
                try:
                    yield name, self.notation.read(name, texts[name], radix)
                except ValueError as error:
                    where = "" if side == "inputs" else f" of the {side}"
                    raise draft.error(f"field {name[:40]}{where}: {error}") from None

        fields = self.notation.operation.limits
        if lacking := [name for name in fields if name not in draft.inputs]:
            raise draft.error(f"field {', '.join(lacking)} is missing")
        if strange := draft.inputs.keys() - fields.keys():
            raise draft.error(f"field {quoted(min(strange))} is none of {', '.join(fields)}")
        if sum(map(bool, (draft.outputs, draft.infinity, draft.reject))) > 1:
            raise draft.error('it has more than one of "out", "infinity" and "reject"')
        cycles = str(draft.cycles)
        outputs: Values = dict(INFINITY if draft.infinity else values("outputs", draft.outputs))
        return Case(
            draft.id,
            dict(values("inputs", fields)),
            outputs or None,
            draft.reject,
            draft.refused_by,
            int(cycles) if cycles.isdecimal() and len(cycles) < 19 else None,
            dict(values("steps", draft.steps)),
        )


class _Radices(dict[tuple[str, str], int | None]):
    """Each column has its own, since a decimal k beside a hexadecimal x is common."""

    def __init__(self, drafts: list[Draft], stated: int | None) -> None:
        self.stated = stated
        columns: dict[tuple[str, str], list[Any]] = {}
        for draft in () if stated else drafts:
            for side in ("inputs", "outputs"):
                for name, text in getattr(draft, side).items():
                    columns.setdefault((side, name), []).append(text)
        super().__init__({column: radix_of(texts) for column, texts in columns.items()})

    def __missing__(self, column: tuple[str, str]) -> int | None:
        return self.stated


def header_members(vectors: Vectors, checksum: str | None) -> dict[str, Any]:
    """What a writer puts before the cases."""
    parameters = vectors.parameters
    members = {
        "format": FORMAT,
        "operation": vectors.operation.name,
        "source": vectors.source,
        "checksum": checksum,
        "layout": vectors.notation.layout.choices() or None,
        "parameters": None if parameters is None else generated.to_json(dict(parameters)),
    }
    return {name: value for name, value in members.items() if value is not None}
