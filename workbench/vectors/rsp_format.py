"""Vector files in the style of NIST's responses: `name = value` lines under `[sections]`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from ...hdl import catalog
from . import flat, nist
from .cases import Vectors
from .drafts import Draft, Header, Hints, limited
from .nist import Block, bare
from .numbers import quoted

_COMMENT = re.compile(r"(?:#+|//|;)(.*)")
_SECTION = re.compile(r"\[([^\]]*)\][ \t]*(?:(?:#|//|;).*)?")
_PAIR = re.compile(r"([A-Za-z][^=]{0,200})=(.*)")
_LIKE_DATA = re.compile(r"[0-9a-f]{12}|^[0-9a-f :]+$", re.I)
_STEP = "step "


def write(vectors: Vectors, checksum: str | None = None) -> str:
    notation = vectors.notation

    def number(name: str, value: int) -> str:
        written = notation.write(name, value)
        if not isinstance(written, str):
            return " ".join(limb.removeprefix("0x") for limb in written)
        if vectors.operation.byte_length:
            return written
        return written.removeprefix("0x").zfill(2 * -(-notation.bits(name) // 8))

    lines = [f"# {line}" for line in flat.header_lines(vectors, checksum)]
    lines += ["", f"[{vectors.operation.name}]"]
    for count, case in enumerate(vectors.cases):
        texts = {"COUNT": str(count)} | flat.texts_of(case, number)
        texts |= {_STEP + name: number(name, value) for name, value in case.steps.items()}
        lines += ["", *(f"{name} = {' '.join(text.split())}" for name, text in texts.items())]
    return "\n".join(lines) + "\n"


def read(text: str, hints: Hints) -> Vectors:
    comments: list[str] = []
    blocks: list[Block] = limited(_blocks(text, comments))
    members = flat.header_from(comments)
    if any(nist.CURVE.fullmatch(block.section) for block in blocks):
        return nist.read(blocks, hints)
    sections = {block.section.lower() for block in blocks} - {""}
    if len(sections) > 1:
        raise ValueError(f"it has {len(sections)} sections, and a file holds one operation")
    if sections and _is_operation(section := sections.pop()):
        members.setdefault("operation", section)
    header = Header(members, hints)
    columns = {
        key: flat.column(header.notation, key) for key in {k for b in blocks for k in b.pairs}
    }

    def draft(number: int, block: Block) -> Draft:
        texts = {}
        for key, value in block.pairs.items():
            if column := columns[key]:
                if column in texts:
                    raise ValueError(f"line {block.line}: field {column[1]} is given twice")
                texts[column] = value if column[1] in ("id", "reject") else bare(value)
        filled = {column: text for column, text in texts.items() if text}
        return replace(flat.draft_from(filled, number, block.line), steps=block.steps)

    return header.vectors((draft(*numbered) for numbered in enumerate(blocks, 1)), radix=16)


def _is_operation(name: str) -> bool:
    return name.rpartition(".")[0] in catalog.entries() or name in catalog.operations()


def _blocks(text: str, comments: list[str]) -> Iterator[Block]:
    """A record ends where a name comes again, so that blank lines never matter."""
    block, opener = Block("", 0), None
    for number, line in enumerate(text.split("\n"), 1):
        if not (line := line.strip()):
            continue
        if match := _COMMENT.match(line):
            comments.append(match[1])
        elif match := _SECTION.fullmatch(line):
            yield from [block] if block.pairs else []
            name = match[1].partition(",")[0].rpartition("=")[2].strip()
            # NIST puts a heading of several words, for the method, below each curve.
            block, opener = Block(block.section if " " in name else name, number), None
        elif line.lower().startswith(_STEP) and block.pairs and "=" in line:
            name, _, value = line[len(_STEP) :].rpartition("=")  # a routine's name may hold one
            block.steps[name.strip()] = bare(value)
        elif match := _PAIR.fullmatch(line):
            key, value = match[1].strip().lower(), re.sub(r'^"([^"]*)"$', r"\1", match[2].strip())
            if (key != "n" or opener) and (block.section or " " not in key):
                if block.pairs and (key in block.pairs or key == opener):
                    yield block
                    block = Block(block.section, number)
                block.line = block.line if block.pairs else number
                block.pairs[key], opener = value, opener or key
        elif block.pairs and _LIKE_DATA.search(line):
            raise ValueError(f"line {number}: {quoted(line)} is not like name = value")
    yield from [block] if block.pairs else []
