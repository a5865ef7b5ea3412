"""List the cores, or say which of them fit a board."""

import json
import math
from argparse import ArgumentParser, Namespace

from curvescope.workbench.fpga import fitting
from curvescope.workbench.runtime import registry
from curvescope.workbench.runtime.cores import cores
from curvescope.workbench.runtime.options import add_json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--fits",
        metavar="BOARD",
        type=str.lower,
        choices=fitting.CHIPS,
        help="judge from the stored reports what fits this board: %(choices)s",
    )
    add_json(parser)


def main(options: Namespace) -> None:
    if options.fits:
        print(_fits_as_json(options.fits) if options.json else fitting.table(options.fits))
        return
    listing = [
        {"core": name, "operations": entry.operations, "summary": entry.summary}
        for name, entry in registry.entries().items()
    ]
    print(json.dumps(listing, indent=1) if options.json else cores())


def _fits_as_json(board: str) -> str:
    verdicts = [fit._asdict() | {"most": _finite(fit.most)} for fit in fitting.fits(board)]
    room = fitting.CHIPS[board].room
    return json.dumps({"board": board, "available": room, "cores": verdicts}, indent=1)


def _finite(counts: fitting.Counts | None) -> dict[str, float | None] | None:
    """JSON has no infinity, so a need without a known bound is null."""
    return {key: n if n < math.inf else None for key, n in counts.items()} if counts else None
