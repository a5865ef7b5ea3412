"""The named Kummer cores."""

from collections.abc import Callable
from dataclasses import fields, replace
from functools import partial

from curvescope.hdl.base.design import Design, Entry, Parameters
from curvescope.hdl.base.integers import WrongType

from .architecture import Architecture
from .fast import BUDGET, FAST, build_fast

#: The six architectures of the talk.
ARCHITECTURES = {
    f"kummer-{units}u-{words}x{136 // words}": Architecture(
        multipliers=units, adders=units, words=words
    )
    for units in (1, 2)
    for words in (4, 2, 1)
}
DEFAULT = "kummer-1u-1x136"


def build(
    name: str,
    architecture: Architecture,
    /,
    parameters: Parameters | None = None,
    **options: object,
) -> Design:
    """The core `name`, with some of its architecture's choices changed."""
    known = [field.name for field in fields(Architecture)]
    if unknown := options.keys() - set(known):
        raise WrongType(
            f"{name} has no option {', '.join(sorted(unknown))}; its options: {', '.join(known)}"
        )
    changed: Callable[..., Architecture] = replace  # an architecture checks its choices itself
    return changed(architecture, **options).machine(parameters).design(name)


def entries() -> dict[str, Entry]:
    """The alias comes first, which makes it the operation's default core."""
    named = {}
    for name, architecture in ARCHITECTURES.items():
        units = "2 HTMMs, 2 adders" if architecture.multipliers == 2 else "1 HTMM, 1 adder"
        summary = f"Genus-2 Kummer ladder: {units}, {architecture.interconnect}-bit interconnect"
        named[name] = Entry(summary, ("kummer",), partial(build, name, architecture))
    alias = replace(named[DEFAULT], summary=f"Genus-2 Kummer ladder: another name for {DEFAULT}")
    summary = f"Genus-2 Kummer ladder: special prime and short constants, on {BUDGET} DSPs"
    return {"kummer": alias} | named | {FAST: Entry(summary, ("kummer",), build_fast)}
