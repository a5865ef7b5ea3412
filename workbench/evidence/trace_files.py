"""Simulated power traces in NumPy's own file format, for side-channel tools that others wrote."""

import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from curvescope.hdl.base.design import Command, Status
from curvescope.workbench.simulation import Simulation
from curvescope.workbench.support.files import write_atomically
from curvescope.workbench.support.progress import progress

from .power import switching

FORMAT = "curvescope-traces/1"
_MODEL = (
    "Simulated, not measured: each sample counts the flip-flops and RAM outputs that switch in one "
    "cycle. It has no noise, glitches or wire lengths."
)
_MOST_SAMPLES = 2**27


class _Run(NamedTuple):
    samples: np.ndarray
    cycles: np.ndarray
    inputs: Mapping[str, int]
    status: int
    outputs: Mapping[str, int]


def save_traces(runs: Iterable[Simulation], path: str | Path, *, window: bool = False) -> Path:
    """Save the `switching` of each run, with its inputs and outputs, for `numpy.load`.

    Each run is a row of `traces`, which SCALib takes as it is. A field such as k is a row of bytes,
    lowest first, in `input_k`. docs/verification.md lists all the arrays.

    Args:
        runs: Simulations of one core, with one request each. A generator saves memory.
        path: A file whose name ends in .npz.
        window: Keep only the cycles in which the pin of `Core.with_trigger` is high.

    Returns:
        The file's path.

    Raises:
        ValueError: There are no runs, they differ in their core or operation, one has several
            requests, the window is missing, or there are more than 2^27 samples in all.

    Examples:
        >>> import numpy as np
        >>> from curvescope.workbench import core
        >>> from curvescope.workbench.evidence.trace_files import save_traces
        >>> probed = core("lecture").with_trigger("load")
        >>> runs = (probed.simulate(k=k, x=2, y=13, engine="amaranth") for k in (2, 3))
        >>> saved = np.load(save_traces(runs, "load.npz", window=True))
        >>> len(saved["traces"]), saved["input_k"][:, 0].tolist()
        (2, [2, 3])
    """
    path = Path(path)
    if path.suffix != ".npz":
        raise ValueError(f"traces go to a file whose name ends in .npz, not to {path}")
    first, rows, longest = None, list[_Run](), 0
    with progress("simulating traces", unit="traces") as bar:
        for sim in [runs] if isinstance(runs, Simulation) else runs:
            first = first or sim
            if _subject(sim) != _subject(first):
                raise ValueError(f"run {len(rows) + 1} is of another core, operation or trigger")
            rows.append(_run(sim, window))
            longest = max(longest, len(rows[-1].samples))
            if len(rows) * longest > _MOST_SAMPLES:
                raise ValueError(
                    f"{len(rows):,} traces of {longest:,} samples pass the limit of 2^27 samples: "
                    "save a trigger's window, or several files"
                )
            bar.update()
    if first is None:
        raise ValueError("there are no runs to save")
    if not longest:
        raise ValueError(
            f"the trigger on {first.core.design.trigger!r} is never high in these runs"
        )

    facts = {"format": FORMAT, "model": _MODEL, "core": first.core.name}
    facts |= {"operation": first.command.operation}
    facts |= {"window": first.core.design.trigger if window else ""}
    arrays = {name: np.array(text) for name, text in facts.items()}
    arrays |= _arrays(rows, first.command, longest)
    np.savez_compressed(content := io.BytesIO(), allow_pickle=False, **arrays)
    return write_atomically(path, content.getvalue())


def _subject(sim: Simulation) -> tuple[object, ...]:
    return sim.core.name, sim.core.parameters, sim.command, sim.core.design.trigger


def _run(sim: Simulation, window: bool) -> _Run:
    if len(sim.requests) != 1:
        raise ValueError(f"a trace is of one request, but this run has {len(sim.requests)}")
    if window and not sim.core.design.trigger:
        raise ValueError("a window needs a trigger: simulate core(...).with_trigger(PHASE)")
    (response,) = sim.responses()
    cycles = np.flatnonzero(sim.trace(["trigger"])["trigger"]) if window else np.arange(sim.length)
    samples = np.zeros(0, int)
    if len(cycles):
        start = max(0, int(cycles[0]) - 1)  # a flip shows only against the cycle before
        samples = switching(sim, start, int(cycles[-1]) + 1)[cycles - start]
    status, *words = response.words
    outputs = sim.command.results(words) if status == Status.OK else {}
    return _Run(samples.astype(np.int32), cycles.astype(np.int32), sim.requests[0], status, outputs)


def _arrays(rows: Sequence[_Run], command: Command, longest: int) -> dict[str, np.ndarray]:
    most = max(row.samples.max(initial=0) for row in rows)
    traces = np.zeros((len(rows), longest), np.int16 if most < 2**15 else np.int32)
    cycles = np.full(traces.shape, -1, np.int32)
    for index, row in enumerate(rows):
        traces[index, : len(row.samples)] = row.samples
        cycles[index, : len(row.cycles)] = row.cycles
    arrays = {"traces": traces, "cycles": cycles}
    arrays["status"] = np.array([row.status for row in rows], np.uint32)
    for name, bits in command.inputs.items():
        arrays[f"input_{name}"] = _bytes([row.inputs[name] for row in rows], bits)
    for name, bits in command.outputs.items():
        arrays[f"output_{name}"] = _bytes([row.outputs.get(name, 0) for row in rows], bits)
    return arrays


def _bytes(values: Sequence[int], bits: int) -> np.ndarray:
    """A faulty core may set bits above its field's, up to the end of the word."""
    size = -(-max(bits, *(int(value).bit_length() for value in values)) // 8)
    data = b"".join(int(value).to_bytes(size, "little") for value in values)
    return np.frombuffer(data, np.uint8).reshape(len(values), size)
