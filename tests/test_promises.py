"""What a release has promised: the surface in docs/api.md, and the files that users have stored."""

import inspect
import pkgutil
import re
from pathlib import Path

import pytest

from curvescope.hdl import catalog
from curvescope.workbench import cli, core, parameter_files, vectors, verification

ROOT = Path(__file__).parents[1]
RELEASED = ROOT / "tests" / "released"


def public_names():
    rows = re.findall(r"^\| (`.*`) \| (`.*`) \|$", (ROOT / "docs/api.md").read_text(), re.M)
    return [
        f"{owner}.{name}"
        for owners, names in rows
        for owner in re.findall(r"`(\S+)`", owners)
        for name in re.findall(r"`(\S+)`", names)
    ]


def arguments(function):
    """One line for each argument, so that a new optional one changes none of the old lines."""
    for position, each in enumerate(inspect.signature(function).parameters.values()):
        place = position if each.kind is each.POSITIONAL_OR_KEYWORD else each.kind.description
        optional = each.default is not each.empty
        yield f"{each.name} ({place})" + (f" = {each.default!r}" if optional else "")


def surface():
    for name in public_names():
        yield name
        subject = pkgutil.resolve_name(f"curvescope.{name}")
        if inspect.isclass(subject):
            subject = vars(subject).get("__init__")
        if inspect.isfunction(inspect.unwrap(subject)):
            yield from (f"{name}: {argument}" for argument in arguments(subject))
    for name, entry in catalog.entries().items():
        yield from (f"core {name}: {operation}" for operation in entry.operations)
    (commands,) = (action.choices for action in cli._parser()._actions if action.choices)
    for command, parser in commands.items():
        for action in parser._actions[1:]:
            for flag in action.option_strings or [action.metavar]:
                yield f"curvescope {command} {flag}"


def test_the_public_surface_is_as_released():
    now, released = set(surface()), set((RELEASED / "surface.txt").read_text().splitlines())
    assert not released - now, "a released name, argument or flag is gone or has changed"
    assert not now - released, "add to surface.txt:\n" + "\n".join(sorted(now - released))


def test_the_manual_imports_only_public_names():
    pages = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
    text = "\n".join(page.read_text() for page in pages)
    imported = {
        f"{module}.{name.split()[0]}"
        for module, names in re.findall(r"^from curvescope\.(\S+) import (.*)", text, re.M)
        for name in names.split(",")
    }
    public = public_names()
    known = {*public, *(name.rpartition(".")[0] for name in public)}
    assert imported and imported <= known


@pytest.mark.parametrize("path", sorted(RELEASED.glob("vectors-*/*")), ids=lambda path: path.name)
def test_a_stored_vector_file_still_passes(path):
    cases = vectors.read(path)
    assert len(cases.cases) == int(re.search(r"-(\d+)$", path.stem)[1])
    assert verification.verify(verification.core_for(cases), cases)


@pytest.mark.parametrize("path", sorted(RELEASED.glob("parameters-*/*")), ids=lambda p: p.stem)
def test_a_stored_parameter_set_still_makes_its_core(path):
    subject = core(path.stem, parameter_files.load(path))
    assert subject.machine.rom.rows
    assert subject.operation().name in catalog.entry(path.stem).operations
