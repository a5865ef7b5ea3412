"""Run a lesson in JupyterLab in Chromium, and save it as screenshots to look at.

./run python tests/look.py notebooks/LESSON.ipynb FOLDER
"""

import sys
import tempfile
from pathlib import Path

import nbformat

from support.browser import jupyterlab

HEIGHT = 1600
SCROLL = """top => {
    const pane = document.querySelector('.jp-NotebookPanel .jp-WindowedPanel-outer');
    pane.scrollTop = top;
    return pane.scrollTop + pane.clientHeight >= pane.scrollHeight - pane.clientHeight * 0.9;
}"""


def photograph(lab, folder, stem):
    folder.mkdir(parents=True, exist_ok=True)
    for page in range(100):
        at_end = lab.page.evaluate(SCROLL, page * (HEIGHT - 180))
        lab.page.wait_for_timeout(800)
        lab.page.screenshot(path=(path := folder / f"{stem}-{page + 1}.png"))
        print(path)
        if at_end:
            return


if __name__ == "__main__":
    lesson, folder = map(Path, sys.argv[1:])
    with tempfile.TemporaryDirectory() as scratch, jupyterlab(Path(scratch), height=HEIGHT) as lab:
        lab.open(nbformat.read(lesson, as_version=4))
        try:
            lab.run_all()
        finally:
            photograph(lab, folder, lesson.stem)
