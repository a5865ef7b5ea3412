"""The commands that belong to no family, one in each module.

All of them are imported on every run, so they import Sage and Jupyter inside `main`.
"""

from curvescope.workbench.runtime.family import Subcommand

from . import (
    audit,
    bench,
    book,
    cores,
    doctor,
    export,
    generate,
    handouts,
    hub,
    lab,
    lockstep,
    measure,
    pins,
    prove,
    run,
    search,
    synth,
    vectors,
    verify,
    warm,
)

COMMANDS: dict[str, Subcommand] = {
    "audit": audit,
    "bench": bench,
    "book": book,
    "cores": cores,
    "doctor": doctor,
    "export": export,
    "generate": generate,
    "handouts": handouts,
    "hub": hub,
    "lab": lab,
    "lockstep": lockstep,
    "measure": measure,
    "pins": pins,
    "prove": prove,
    "run": run,
    "search": search,
    "synth": synth,
    "vectors": vectors,
    "verify": verify,
    "warm": warm,
}
