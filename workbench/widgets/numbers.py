"""Typing large integers. They travel as text, since a browser rounds numbers above 2^53."""

import re
from typing import Any

import ipywidgets
import traitlets

from ...hdl.integers import integer

MOST_BITS = 8192
_TERM = r"0x[0-9a-f]+|\d+(?:\^\d+)?"


def parse_integer(text: str) -> int:
    """Read decimal, 0x hexadecimal, or a sum such as 2^255 - 19."""
    compact = re.sub(r"[\s_]", "", text.lower()).replace("**", "^")
    if len(compact) > MOST_BITS // 2 or not re.fullmatch(
        rf"-?(?:{_TERM})(?:[+-](?:{_TERM}))*", compact
    ):
        raise ValueError(f"{text[:40]!r} is no integer: write 1234, 0x4d2 or 2^255 - 19")
    total = 0
    for sign, term in re.findall(rf"([+-]?)({_TERM})", compact):
        digits, _, power = term.partition("^")
        base, exponent = int(digits, 16 if "x" in digits else 10), int(power or 1)
        if (base.bit_length() - 1) * exponent > MOST_BITS:
            raise ValueError(f"{term[:40]} has more than {MOST_BITS} bits")
        total += -(base**exponent) if sign == "-" else base**exponent
    return total


class BigInteger(ipywidgets.HBox):
    """A text box whose `value` is an exact int. Text that is none leaves `value` as it was."""

    value = traitlets.Any()
    description = traitlets.Unicode()

    def __init__(self, value: Any = 0, description: str = "", width: str = "24em") -> None:
        text = value if isinstance(value, str) else str(integer("value", value))
        self.text = ipywidgets.Text(text, continuous_update=False, layout={"width": width})
        self.problem = ipywidgets.Label()
        self.style = self.text.style
        self.style.description_width = "initial"
        super().__init__([self.text, self.problem], value=parse_integer(text))
        self.description = description
        traitlets.dlink((self, "description"), (self.text, "description"))
        self.text.observe(self._read, "value")
        self.observe(self._show, "value")

    def _read(self, change: Any) -> None:
        try:
            number, self.problem.value = parse_integer(self.text.value), ""
        except ValueError as error:
            self.problem.value = f"⚠ {error}"
        else:
            self.value = number

    def _show(self, change: Any) -> None:
        if self.problem.value or parse_integer(self.text.value) != self.value:
            self.text.value = str(self.value)

    @traitlets.validate("value")
    def _as_int(self, proposal: Any) -> int:
        return integer("value", proposal.value)
