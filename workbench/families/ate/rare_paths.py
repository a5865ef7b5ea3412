"""The rare paths of the ate cores. Their programs have no branch, so all lie in the values."""

from collections.abc import Iterator

from curvescope.workbench.runtime.rare_path import Built, Part, RarePath, Tap


def paths(core: Built, operation: str) -> Iterator[RarePath]:
    """Only the reducer's that every operation can reach: points cannot be given chosen bits."""
    datapath = Part.of(core).machine.datapath
    sign = datapath.bits - 1
    yield RarePath(
        "a number that is not negative is reduced",
        "reducer.start",
        lambda a: not a >> sign,
        a="reducer.a",
    )
    if not operation.endswith("frobenius"):
        yield RarePath(
            "a negative number is reduced", "reducer.start", lambda a: a >> sign, a="reducer.a"
        )
    result = Tap("reducer.result", datapath.units[datapath.names.index("reducer")].latency)
    yield RarePath("a reduction gives 0", "reducer.start", lambda word: not word, word=result)
