"""Parameter-set files, format `curvescope-parameters/1`. docs/parameters.md describes it."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from ..hdl import catalog, generated
from ..hdl.design import Parameters, parameter_set
from .files import write_atomically
from .json_files import read_document

FORMAT = "curvescope-parameters/1"
MOST_MIB = 1


def save(
    path: str | Path, family: str, parameters: Any, *, source: str = "", replace: bool = False
) -> Path:
    """Write a family's derivation, or its `parameters()`. Only `replace` overwrites other text."""
    if family not in catalog.FAMILIES:
        raise ValueError(f"there is no family {family!r}; there are {', '.join(catalog.FAMILIES)}")
    document = {
        "format": FORMAT,
        "family": family,
        "source": source,
        "parameters": generated.to_json(dict(parameter_set(parameters))),
    }
    path, content = Path(path), (json.dumps(document, indent=1) + "\n").encode()
    if not replace and path.is_file() and path.read_bytes() != content:
        raise ValueError(f"{path} already holds something else: remove it, or choose another name")
    return write_atomically(path, content)


def load(path: str | Path, family: str | None = None) -> Parameters:
    """The set in a file, which must be for `family` if one is given. The core checks the values."""

    def parse(document: dict[str, Any]) -> Parameters:
        found, parameters = document.get("family"), document.get("parameters")
        if found not in catalog.FAMILIES:
            raise ValueError(f'"family" must be one of {", ".join(catalog.FAMILIES)}')
        if family not in (None, found):
            raise ValueError(f"it holds parameters for {found}, not for {family}")
        if not isinstance(parameters, dict) or not parameters:
            raise ValueError('"parameters" must be an object with members')
        return dict(generated.from_json(parameters))

    return read_document(path, FORMAT, parse, MOST_MIB)
