"""The rare paths of the Koblitz cores."""

from collections.abc import Iterator

from curvescope.hdl.base.design import Status
from curvescope.hdl.families.k163.parameters import KoblitzParameters
from curvescope.workbench.runtime.rare_path import Built, Part, RarePath, Tap


def paths(core: Built, operation: str) -> Iterator[RarePath]:
    return _of_the_ladder(core) if "ladder" in core.design.loops else _of_the_pipeline(core)


def _of_the_ladder(core: Built) -> Iterator[RarePath]:
    degree = KoblitzParameters.load(core.parameters).degree
    yield Part.of(core).answers("the result is infinity", Status.INFINITY)
    yield RarePath(
        "[k + 1]P is infinity, so 0 is inverted",
        "ladder.done",
        lambda Z: Z == 0,
        Z=Tap("ladder.Zd", delay=1),
    )
    yield RarePath(
        "the last round doubles infinity",
        "ladder.slot3",
        lambda Z, rounds: Z == 0 and rounds == degree,
        Z="ladder.Zd",
        rounds="ladder.round",
    )
    yield RarePath(
        "a point is added to its negative", "ladder.done", lambda Z: Z == 0, Z=Tap("ladder.Z1", 1)
    )


def _of_the_pipeline(core: Built) -> Iterator[RarePath]:
    curve, postprocessor = KoblitzParameters.load(core.parameters), Part.of(core, 1)
    prefix = postprocessor.prefix.removesuffix("post.")
    loop, table = f"{prefix}main.loop.", f"{prefix}main.table."

    def sums(name: str, least: int, most: int) -> RarePath:
        taps = {"ready": f"{loop}sum__ready", "rounds": f"{loop}round"}
        return RarePath(
            name,
            f"{loop}sum__valid",
            lambda ready, rounds: ready and least <= rounds <= most,
            **taps,
        )

    yield postprocessor.answers("the result is infinity", Status.INFINITY)
    yield RarePath(
        "no point is summed", f"{loop}clear", lambda seeds: not seeds, seeds=f"{loop}seeding"
    )
    yield sums("a digit stands at nearly every fourth place", curve.degree // 4, curve.degree)
    yield RarePath(
        "the table turns through half of all positions at once",
        f"{table}turning",
        lambda left: left == curve.degree,
        left=f"{table}left",
    )
    if curve.detour_words:
        yield RarePath("a detour avoids an exceptional addition", f"{prefix}converter.detour")
