"""The waveform of the first case that fails."""

from __future__ import annotations

import tempfile
from dataclasses import replace
from pathlib import Path

from curvescope.workbench.runtime.core import Core
from curvescope.workbench.runtime.cores import CoreLike
from curvescope.workbench.simulation.engine import for_evidence
from curvescope.workbench.support.errors import CoreFailure
from curvescope.workbench.support.files import write_atomically
from curvescope.workbench.vectors import Vectors

from .links import CaseFailure
from .rtl.link import Simulated
from .running import core_for, verify
from .verdict import Verdict


def save_vcd(
    path: str | Path,
    subject: CoreLike,
    vectors: Vectors,
    failure: Verdict | CaseFailure,
    engine: str | None = None,
    *,
    link: Simulated | None = None,
) -> list[str]:
    """Run the first failing case again, and save its waveform as a VCD file.

    A fault may need the cases around it, as in a pipeline. So the case runs alone, and then among
    ever more of its neighbours, until it fails again.

    Args:
        path: The file to write.
        subject: The core, as for `verify`.
        vectors: The cases that were verified.
        failure: The verdict, or the error of a core that hung.
        engine: The simulator of our own core.
        link: Your own RTL, as for `verify`.

    Returns:
        The ids of the cases in the waveform.

    Raises:
        ValueError: No case has failed, or the case does not fail again.

    Examples:
        >>> from dataclasses import replace
        >>> from curvescope.workbench import vectors, verification
        >>> from curvescope.workbench.verification.first_failure import save_vcd
        >>> cases = vectors.make("weierstrass", 1, constructed=False)
        >>> cases.cases[0] = replace(cases.cases[0], id="spoilt", outputs={"x": 0, "y": 0})
        >>> verdict = verification.verify("lecture", cases, "amaranth")
        >>> save_vcd("first.vcd", "lecture", cases, verdict, "amaranth")
        ['spoilt']
    """
    if Path(path).suffix.lower() != ".vcd":
        raise ValueError(f"{path}: the name of a waveform must end in .vcd")
    if isinstance(failure, Verdict) and failure:
        raise ValueError("no case has failed")
    subject = subject if isinstance(subject, Core) else core_for(vectors, subject)
    failed = failure.mismatches[0][0] if isinstance(failure, Verdict) else failure.case
    cases, operation = vectors.cases, vectors.operation.name
    index = next(at for at, case in enumerate(cases) if case.id == failed)
    sent = cases[index].inputs
    if subject.host_refusal(operation, sent) and not getattr(link, "can_refuse", False):
        raise ValueError(f"the host refuses {failed!r}, so that case has no waveform")
    if link is None:
        subject.simulate(sent, operation=operation, engine=for_evidence(engine)).write_vcd(path)
        return [failed]

    with tempfile.TemporaryDirectory() as scratch:
        waveform, reach = Path(scratch) / "waveform.vcd", 0
        while True:
            near = replace(vectors, cases=cases[max(0, index - reach) : index + reach + 1])
            with link.recording(waveform):
                is_shown = _first_failure(subject, near, link) == failed
            if is_shown and waveform.exists():
                write_atomically(Path(path), waveform.read_bytes())
                return [case.id for case in near.cases[: min(index, reach) + 1]]
            if len(near.cases) == len(cases):
                raise ValueError(f"{failed!r} does not fail again, so no waveform is saved")
            reach = 4 * reach or 1


def _first_failure(subject: Core, vectors: Vectors, link: Simulated) -> str | None:
    try:
        verdict = verify(subject, vectors, link=link, stop_early=True)  # type: ignore[arg-type]
    except CoreFailure as error:
        return getattr(error, "case", None)
    return None if verdict else verdict.mismatches[0][0]
