"""Measure cycles, area, clock and simulation speed, beside the published figures.

Area and clock are the stored reports of `curvescope measure`; a stale one is synthesized again.
"""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from .. import scoreboard
from ..files import write_atomically
from ..progress import progress
from . import add_json

_GENERATED = "<!-- The rest is written by curvescope bench --save. -->\n"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("cores", metavar="CORE", nargs="*", help="default: all of them")
    parser.add_argument(
        "--save", metavar="PAGE", type=Path, help="store the scores, and rewrite this page's tables"
    )
    add_json(parser)


def main(options: Namespace) -> None:
    if options.save and _GENERATED not in options.save.read_text():
        raise ValueError(f"{options.save} is not the scoreboard's page")
    names, results = options.cores or scoreboard.named_cores(), []
    with progress("measuring", len(names), "cores") as bar:
        for name in names:
            results.append(scoreboard.score(name))
            bar.update()
    if options.save:
        tables = scoreboard.tables(scoreboard.save(results))
        prose = options.save.read_text().partition(_GENERATED)[0]
        write_atomically(options.save, prose + _GENERATED + "".join(t.markdown() for t in tables))
    if options.json:
        print(json.dumps(list(map(asdict, results)), indent=1))
    else:
        print(*scoreboard.tables(results), sep="\n\n")
