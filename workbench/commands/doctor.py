"""Check the tools, the Sage kernel and the widget setting."""

import json
from argparse import ArgumentParser, Namespace

from ..doctor import examine
from ..tables import Table
from . import add_json


def configure(parser: ArgumentParser) -> None:
    add_json(parser)


def main(options: Namespace) -> int:
    findings = list(examine())
    rows = [
        (f.subject, "ok" if f.ok else "MISSING" if f.essential else "optional", f.detail)
        for f in findings
    ]
    report = json.dumps([finding._asdict() for finding in findings], indent=1)
    print(report if options.json else Table(["part", "state", "detail"], rows))
    return any(finding.essential and not finding.ok for finding in findings)
