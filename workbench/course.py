"""Where the lessons are, and what JupyterLab needs to run them."""

import os
from pathlib import Path

from .. import notebooks
from . import tools
from .files import write_atomically

_DEFAULT_FOLDER = Path("curvescope-course")
#: Holds the JupyterLab setting without which the first widget event hangs a Sage kernel.
_JUPYTER_CONFIG = Path(__file__).with_name("jupyter")


def lessons() -> list[Path]:
    return sorted(Path(notebooks.__file__).parent.glob("[0-9]*.ipynb"))


def prepare(folder: Path | None = None) -> Path:
    """The folder to work in: the checkout's own, or one that has been given the missing lessons."""
    source = Path(notebooks.__file__).parent
    if folder is None and (source.parent / "pyproject.toml").exists():
        return source
    folder = folder or _DEFAULT_FOLDER
    for lesson in lessons():
        if not (folder / lesson.name).exists():
            write_atomically(folder / lesson.name, lesson.read_bytes())
    return folder.absolute()


def jupyter_environment() -> dict[str, str]:
    folders = [os.environ.get("JUPYTER_CONFIG_PATH"), str(_JUPYTER_CONFIG)]
    config = os.pathsep.join(filter(None, folders))
    return dict(os.environ, PATH=tools.search_path(), JUPYTER_CONFIG_PATH=config)
