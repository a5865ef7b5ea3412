"""One case that failed, laid out so that the eye finds the difference."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import cached_property

from curvescope.workbench.runtime.operands.cases import Arithmetic
from curvescope.workbench.runtime.operation import INFINITY, Values
from curvescope.workbench.support.tables import printable, shortened
from curvescope.workbench.vectors import Case
from curvescope.workbench.vectors.notation import Notation

from .diagnosis import Setting, diagnose

_MOST_RUNS = 4


class Finding:
    """`inputs`, `expected` and `got` are as the file writes them, so in Montgomery form too.

    The last two are empty unless both sides have a result. `before` is the case before this one.
    """

    def __init__(self, notation: Notation, wanted: Case, got: Case, before: Case | None) -> None:
        self.id, self._notation, self._before = wanted.id, notation, before
        runs = list(zip(wanted.runs, got.runs, strict=True))
        wanted, got = next((run for run in runs if self._differ(*run)), runs[0])
        self.inputs = self._written(wanted.inputs)
        self._plain = (wanted.inputs, *self._outputs(wanted, got))
        self.expected, self.got = map(self._written, self._plain[1:])

    def _outputs(self, wanted: Case, got: Case) -> tuple[Values, Values]:
        if not (wanted.outputs and got.outputs) or INFINITY in (wanted.outputs, got.outputs):
            return {}, {}
        right = self._notation.operation.normalise(wanted.outputs)
        shared = {name: value for name, value in got.outputs.items() if name in right}
        return {name: right[name] for name in shared}, shared

    def _differ(self, wanted: Case, got: Case) -> bool:
        right, found = self._outputs(wanted, got)
        return right != found

    def _written(self, values: Values) -> Values:
        return {name: self._notation.stored(name, value) for name, value in values.items()}

    @property
    def bits(self) -> Values:
        """For each output that is wrong, a mask of the bits that differ."""
        masks = {name: value ^ self.expected[name] for name, value in self.got.items()}
        return {name: mask for name, mask in masks.items() if mask}

    @cached_property
    def diagnosis(self) -> str:
        """How the result is related to the right one, or "" if in no known way."""
        if not self.bits:
            return ""
        notation, operation, field = self._notation, self._notation.operation, None
        earlier = self._before and self._before.outputs
        if earlier and any(self.got.values()) and self._written(earlier) == self.got:
            return "the result of the case before: it is read too early"
        if convention := operation.relation(*self._plain):
            return convention
        with suppress(ValueError):  # a core that is no machine declares none
            field = notation.field
        layout = notation.layout
        operator = operation.operator if isinstance(operation, Arithmetic) else None
        setting = Setting(field, layout.limb_bits, layout.montgomery, operator)
        width = max(notation.command.outputs.get(name, 1) for name in self.bits)
        return diagnose(setting, self.inputs, self.expected, self.got, width)

    @property
    def where(self) -> str:
        """Which bits differ, in a few words."""
        if len(bits := self.bits) > 1:
            return f"{', '.join(map(shortened, bits))} differ"
        return "".join(f"{shortened(name)}: {_positions(mask)}" for name, mask in bits.items())

    def _text(self, value: int) -> str:
        length = self._notation.operation.byte_length
        if length and value < 256**length:
            return value.to_bytes(length, "little").hex()
        return hex(value)

    def json(self) -> dict[str, object]:
        sides = {"in": self.inputs, "expected": self.expected, "got": self.got, "bits": self.bits}
        texts = {side: {n: self._text(v) for n, v in each.items()} for side, each in sides.items()}
        return {**texts, "diagnosis": self.diagnosis or None}

    def __repr__(self) -> str:
        rows = [(name, self._text(value), "") for name, value in self.inputs.items()]
        for name, mask in self.bits.items():
            right, found = self._text(self.expected[name]), self._text(self.got[name])
            marks = re.sub("[1-9a-f]", "^", self._text(mask).removeprefix("0x")).replace("0", " ")
            rows += [(f"expected {name}", right, ""), (f"got {name}", found, "")]
            rows.append(("", marks, _positions(mask)))
        left = max((len(shortened(title)) for title, _, _ in rows), default=0)
        width = max((len(text) for _, text, _ in rows), default=0)
        lines = [f"case {shortened(printable(self.id))}"]
        for title, text, note in rows:
            lines.append(f"  {shortened(title):{left}}  {text:>{width}}".rstrip())
            lines += [f"  {'':{left}}  {note}"] if note else []
        lines += [f"  {'diagnosis':{left}}  {self.diagnosis}"] if self.diagnosis else []
        return "\n".join(map(printable, lines))


def _positions(mask: int) -> str:
    if mask.bit_count() == 1:
        return f"bit {mask.bit_length() - 1} differs"
    runs = [(run.start(), run.end() - 1) for run in re.finditer("1+", f"{mask:b}"[::-1])]
    if len(runs) > _MOST_RUNS:
        return f"{mask.bit_count()} bits differ, from bit {runs[0][0]} to {runs[-1][1]}"
    spans = (str(low) if low == high else f"{low}-{high}" for low, high in runs)
    return f"bits {', '.join(spans)} differ"
