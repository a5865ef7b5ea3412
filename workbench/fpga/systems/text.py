"""Templates, and users' names made harmless in the languages that they fill."""

import re
from collections.abc import Iterable
from pathlib import Path
from string import Template

from curvescope.hdl.base.design import Command


class _Template(Template):
    delimiter = "%%"  # $ starts Verilog's system tasks


def filled(template: str, /, **values: object) -> str:
    """The text of a file beside this one, with a value for each %%name."""
    return _Template(Path(__file__).with_name(template).read_text()).substitute(values)


def word(name: str) -> str:
    return re.sub(r"\W", "_", name, flags=re.ASCII)


def prefix(name: str) -> str:
    """A core's name as the start of identifiers, apart from the arguments `in_x` and `out_x`."""
    plain = word(name)
    return plain if re.match(r"(?!(in|out)(_|$))[A-Za-z]", plain) else f"core_{plain}"


def distinct_words(names: Iterable[str]) -> list[str]:
    """A `word` for each name. One that is taken gets underscores until it is not."""
    words: list[str] = []
    for made in map(word, names):
        while made in words:
            made += "_"
        words.append(made)
    return words


def duty(command: Command) -> str:
    """Who must check a command's inputs."""
    if command.validates:
        return "The core checks its inputs, and answers status 1 to bad ones."
    return "The client must send only valid inputs: reduced, and on the curve where that applies."
