"""List the cores."""

import json
from argparse import ArgumentParser, Namespace

from ...hdl import catalog
from ..cores import cores
from . import add_json


def configure(parser: ArgumentParser) -> None:
    add_json(parser)


def main(options: Namespace) -> None:
    listing = [
        {"core": name, "operations": entry.operations, "summary": entry.summary}
        for name, entry in catalog.entries().items()
    ]
    print(json.dumps(listing, indent=1) if options.json else cores())
