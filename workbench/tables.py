"""Small tables that read well in a terminal and in a notebook."""

from collections.abc import Iterable, Sequence
from html import escape
from numbers import Integral, Real
from typing import Any


class Table:
    """Rows under headings. Numbers are grouped and set to the right; all text stays text."""

    def __init__(
        self, headings: Sequence[str], rows: Iterable[Sequence[Any]], *, caption: str = ""
    ) -> None:
        self.headings = list(headings)
        self.rows = [list(row) for row in rows]
        self.caption = caption

    def _cells(self) -> tuple[list[list[str]], list[bool]]:
        numeric = [
            any(isinstance(row[column], Real) for row in self.rows)
            for column in range(len(self.headings))
        ]
        return [self.headings, *([_text(value) for value in row] for row in self.rows)], numeric

    def __repr__(self) -> str:
        rows, numeric = self._cells()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [
            "  ".join(
                text.rjust(width) if right else text.ljust(width)
                for text, width, right in zip(row, widths, numeric, strict=True)
            ).rstrip()
            for row in rows
        ]
        return "\n".join([self.caption, *lines] if self.caption else lines)

    def markdown(self) -> str:
        """The table under its caption as a heading, for a page of the docs."""
        (headings, *rows), numeric = self._cells()
        rule = ["--:" if right else "---" for right in numeric]
        cells = ([text.replace("|", "\\|") for text in row] for row in (headings, rule, *rows))
        return f"\n## {self.caption}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in cells)

    def _repr_html_(self) -> str:
        rows, numeric = self._cells()
        lines = []
        for index, row in enumerate(rows):
            tag = "td" if index else "th"
            cells = (
                f'<{tag} style="text-align:{"right" if right else "left"}">{escape(text)}</{tag}>'
                for text, right in zip(row, numeric, strict=True)
            )
            lines.append(f"<tr>{''.join(cells)}</tr>")
        caption = f"<p><b>{escape(self.caption)}</b></p>" if self.caption else ""
        table = (
            f"<table style='margin-left:0'><thead>{lines[0]}</thead>{''.join(lines[1:])}</table>"
        )
        return f"<div class='tex2jax_ignore mathjax_ignore'>{caption}{table}</div>"


class Tabular:
    """Shows as its `table`, in a terminal and in a notebook. A dataclass needs `repr=False`."""

    def table(self) -> Table:
        raise NotImplementedError

    def __repr__(self) -> str:
        return repr(self.table())

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()


def _text(value: Any) -> str:
    if value is None:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return f"{int(value):,}"
    if isinstance(value, Real):
        return f"{float(value):,.0f}" if abs(float(value)) >= 1000 else f"{float(value):.3g}"
    return str(value)
