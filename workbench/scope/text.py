"""Values and names as short text. A value that is cut shows it, and is never rounded."""

from __future__ import annotations

from collections.abc import Sequence

#: Values of at most this width are written in decimal.
_DECIMAL_BITS = 20
_WHOLE_DIGITS = 64


def number(value: int, bits: int, *, binary: bool = False) -> str:
    """Whole up to 256 bits, and beyond that both ends."""
    if value < 10 or (bits <= _DECIMAL_BITS and not binary):
        return str(value)
    digits, half = f"{value:x}", _WHOLE_DIGITS // 2
    return f"0x{digits}" if len(digits) <= _WHOLE_DIGITS else f"0x{digits[:half]}…{digits[-half:]}"


def tail(text: str, characters: int) -> str:
    """The last digits, which are what every pane shows, so that values can be matched by eye."""
    return text if len(text) <= characters else f"…{text.removeprefix('0x')[1 - characters :]}"


def element_text(parts: Sequence[str], characters: int | None = None) -> str:
    """One value, or the two halves of an element of GF(p^2)."""
    if characters:
        parts = [tail(part, characters if len(parts) == 1 else characters // 2) for part in parts]
    return parts[0] if len(parts) == 1 else f"{parts[0]} + {parts[1]}·i"


def list_text(parts: Sequence[str], characters: int | None = None) -> str:
    """The coefficients of an element of a tower. In few characters, only the first two."""
    if characters:
        parts = [*(tail(part, characters // 2) for part in parts[:2]), *["…"] * (len(parts) > 2)]
    return f"[{', '.join(parts)}]"


def compact(label: str) -> str:
    """A term's label in the fewest characters: ((X + Y)^2).re becomes (X+Y)².re."""
    text = label.replace(" ", "").replace("^2", "²").replace("*", "·")
    stem, close, suffix = text.rpartition(")")
    if stem.startswith("(") and _balanced(stem[1:]) and (not suffix or stem.endswith("²")):
        return stem[1:] + suffix
    return stem + close + suffix


def _balanced(text: str) -> bool:
    depth = 0
    for character in text:
        depth += (character == "(") - (character == ")")
        if depth < 0:
            return False
    return depth == 0
