"""The manual's figures of cycles, area and clock, written into its pages from the stored data.

A page marks each place: `<!-- figure: KIND ARGUMENT... -->the figure<!-- end -->`.
"""

import inspect
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from curvescope.workbench.fpga.measured import measured
from curvescope.workbench.runtime import registry
from curvescope.workbench.runtime.registry import papers
from curvescope.workbench.support.files import write_atomically
from curvescope.workbench.support.tables import Table

from . import scoreboard
from .cycle_counts import counts

REGION = re.compile(r"<!-- figure: ([^>]*) -->(?:(?!<!--).)*<!-- end -->", re.DOTALL)
#: The first release's pages have this line in place of marks.
_REST = "<!-- The rest is written by curvescope bench --save. -->"


def _block(text: str) -> str:
    return f"\n\n{text.strip()}\n\n"


def _scoreboard() -> str:
    tables = scoreboard.tables(scoreboard.scores().values())
    return _block("\n\n".join(table.markdown().strip() for table in tables))


def plots() -> dict[str, str]:
    """The file of each family's plot, relative to the page. A lone core makes no plot."""
    several = (family for family, members in scoreboard.by_family().items() if len(members) > 1)
    return {family: f"scoreboard/{family}.svg" for family in several}


def _plots() -> str:
    images = (f"### {family}\n\n![Cycles against area]({file})" for family, file in plots().items())
    return _block("\n\n".join(images))


def _differences() -> str:
    return _block("\n".join(f"- **{each.design}.** {each.differs}" for each in papers().values()))


def _areas(*names: str) -> str:
    reports = {name: measured(name) for name in names}
    rows = [(name, r.lut, r.ff, r.dsp, r.logic_delay_ns) for name, r in reports.items()]
    return _block(Table(["Name", "LUTs", "Flip-flops", "DSPs", "Delay, ns"], rows).markdown())


def _family_table(family: str, name: str) -> str:
    tables = registry.families()[family].figures().tables
    return _block(tables[name]().markdown())


_KINDS: dict[str, Callable[..., str]] = {
    "headline": lambda: _block(scoreboard.headline().markdown()),
    "differences": _differences,
    "scoreboard": _scoreboard,
    "plots": _plots,
    "areas": _areas,
    "table": _family_table,
    "cycles": lambda name: f"{counts()[name]:,}",
}


def has_figures(text: str) -> bool:
    return _REST in text or bool(REGION.search(text))


def rewritten(text: str) -> str:
    """`text` with today's figures between its marks."""
    if _REST in text:
        text = text.partition(_REST)[0] + "<!-- figure: scoreboard --><!-- end -->\n"
    if not len(REGION.findall(text)) == text.count("<!-- figure") == text.count("<!-- end"):
        raise ValueError("each <!-- figure: ... --> needs its own <!-- end -->")
    return REGION.sub(lambda m: f"<!-- figure: {m[1]} -->{_figure(m[1])}<!-- end -->", text)


def _figure(mark: str) -> str:
    kind, *arguments = mark.split(" ")
    try:
        if not _takes(_KINDS[kind], arguments):
            raise ValueError(f"the figure {mark!r} has the wrong number of words")
        return _KINDS[kind](*arguments)
    except KeyError as error:
        raise ValueError(f"the figure {mark!r} names the unknown {error}") from None


def _takes(function: Callable[..., str], arguments: list[str]) -> bool:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        return False
    return True


def pages(places: Iterable[Path]) -> list[Path]:
    """The pages named, and the Markdown files below the folders named."""
    return [page for at in places for page in (sorted(at.rglob("*.md")) if at.is_dir() else [at])]


def rewrite(page: Path) -> bool:
    """Bring a page's figures up to date, and say whether any has changed."""
    old = page.read_text()
    try:
        new = rewritten(old)
    except ValueError as error:
        raise ValueError(f"{page}: {error}") from None
    if "plots" in REGION.findall(new):
        for family, file in plots().items():
            scoreboard.draw(family).save(page.parent / file)
    if new != old:
        write_atomically(page, new)
    return new != old
