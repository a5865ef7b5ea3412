"""Running a benchmark on earlier commits beside the present source."""

import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

ROOT = Path(__file__).parents[1]


def sides(commits: Sequence[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """A name for each side, and the environment variables under which Python imports its source."""
    for commit in commits:
        with tempfile.TemporaryDirectory() as folder:
            archive = [
                "git",
                "archive",
                "--prefix=curvescope/",
                commit,
                "hdl",
                "reference",
                "workbench",
            ]
            source = subprocess.check_output(archive, cwd=ROOT)
            subprocess.run(["tar", "-x"], input=source, cwd=folder, check=True)
            yield commit, {"PYTHONPATH": folder}
    yield "now", {}
