"""The scope's script and style, as the browser gets them."""

import re
from pathlib import Path

_FOLDER = Path(__file__).with_name("browser")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w.]+)";\n', re.MULTILINE)


def script(entry: str = "main.js") -> str:
    """A widget loads one module, so the files are joined, each after those that it imports."""
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        text = (_FOLDER / name).read_text(encoding="utf-8")
        for needed in _IMPORT.findall(text):
            if needed not in sources:
                add(needed)
        sources[name] = _IMPORT.sub("", text)

    add(entry)
    return "\n".join(sources.values())


def style() -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in sorted(_FOLDER.glob("*.css")))
