"""Vector files in CSV."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator

from . import flat
from .cases import Vectors
from .drafts import Draft, Header, Hints
from .notation import Notation
from .numbers import quoted

_DELIMITERS = ",;\t|"
#: How many rows, other than comments and blank ones, may come before the headings.
_MOST_TITLE_ROWS = 100
_COMMENT = re.compile(r'[ \t]*("?)(?:#+|//)(.*)')
_LIKE_DATA = re.compile(r"0x[0-9a-f]|[0-9a-f]{12}|[0-9a-f][,;\t|]\d|^[0-9a-f]+$", re.I)
#: A spreadsheet would run text that starts so, or this reader would skip it.
_GUARDED = tuple("=+-@\t\r'#/")
_TEXT_COLUMNS = ("id", "reject", "refused_by", "step")
_STEP, _VALUE = ("own", "step"), ("own", "value")


def write(vectors: Vectors, checksum: str | None = None) -> str:
    notation, text = vectors.notation, io.StringIO()

    def number(name: str, value: int) -> str:
        written = notation.write(name, value)
        return written if isinstance(written, str) else " ".join(written)

    rows = []
    for case in vectors.cases:
        rows.append(flat.texts_of(case, number))
        rows += [{"id": case.id, "step": n, "value": number(n, v)} for n, v in case.steps.items()]
    used = {name for row in rows for name in row}
    outputs = [f"out_{name}" for name in notation.command.outputs]
    optional = ("infinity", "reject", "refused_by", "cycles", "step", "value")
    headings = ["id", *vectors.operation.limits, *outputs, *(n for n in optional if n in used)]

    for line in flat.header_lines(vectors, checksum):
        # A spreadsheet would start a new cell after a delimiter, even in a comment.
        text.write("# " + re.sub(r'[,;](?=[ "]*[=+@-])', "", line) + "\n")
    writer = csv.DictWriter(text, headings, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for row in rows:
        writer.writerow(row | {name: _guarded(row[name]) for name in _TEXT_COLUMNS if name in row})
    return text.getvalue()


def _guarded(text: str) -> str:
    text = " ".join(text.splitlines()).strip()
    return f"'{text}" if text.startswith(_GUARDED) else text


def read(text: str, hints: Hints) -> Vectors:
    lines, comments = text.split("\n"), {}
    for index, line in enumerate(lines):
        if match := _COMMENT.match(line):
            comment = match[2].rstrip(_DELIMITERS + " ")
            if match[1]:  # as a spreadsheet saves it
                comment = comment.removesuffix('"').replace('""', '"')
            comments[index], lines[index] = comment, ""
    header = Header(flat.header_from(comments.values()), hints)
    start, delimiter, columns = _headings(header.notation, lines, comments)
    return header.vectors(_drafts(lines, start, delimiter, columns))


def _headings(
    notation: Notation, lines: list[str], comments: dict[int, str]
) -> tuple[int, str, list[tuple[str, str] | None]]:
    """The first row that names every input. Failing that, the last comment that does."""
    wanted = {("inputs", name) for name in notation.operation.limits}
    rows = ((index, line) for index, line in enumerate(lines) if line.strip(_DELIMITERS + ' "'))
    candidates = [row for _, row in zip(range(_MOST_TITLE_ROWS + 1), rows, strict=False)]
    above = [row for row in comments.items() if not candidates or row[0] < candidates[0][0]]
    lacking = wanted
    for index, line in [*candidates, *above[-1:]]:
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            columns = [flat.column(notation, cell) for cell in cells]
            if not (missing := wanted - set(columns)):
                named = [column for column in columns if column]
                if twice := next((c for c in set(named) if named.count(c) > 1), None):
                    hint = f"; call a result out_{twice[1]}" * (twice[0] == "inputs")
                    raise ValueError(f"line {index + 1}: two columns are called {twice[1]}{hint}")
                return index, delimiter, columns
            lacking = min(lacking, missing, key=len)
    names = ", ".join(name for name in notation.operation.limits if ("inputs", name) in lacking)
    raise ValueError(f"no row of headings has the column {names}, for {notation.operation.name}")


def _drafts(
    lines: list[str], start: int, delimiter: str, columns: list[tuple[str, str] | None]
) -> Iterator[Draft]:
    body = (f"{line}\n" if line != lines[start] else "\n" for line in lines[start + 1 :])
    reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=True)
    draft, number = None, 0
    try:
        for row in reader:
            cells, line = [cell.strip() for cell in row], start + 1 + reader.line_num
            filled = [cell for cell in cells if cell]
            if not filled or (filled == cells[:1] and not _LIKE_DATA.search(cells[0])):
                continue  # a blank row, or a title
            texts = {
                column: cell.removeprefix("'") if column[0] == "own" else cell
                for column, cell in zip(columns, cells, strict=False)
                if column and cell
            }
            if draft and _STEP in texts and all(side == "own" for side, _ in texts):
                draft.steps[texts[_STEP]] = texts.get(_VALUE, "")
                continue
            draft = flat.draft_from(texts, number := number + 1, line)
            if extra := [cell for cell in cells[len(columns) :] if cell]:
                raise draft.error(f"{quoted(extra[0])} stands beyond the last column")
            yield draft
    except csv.Error as error:
        raise ValueError(f"line {start + 1 + reader.line_num}: not valid CSV: {error}") from None
