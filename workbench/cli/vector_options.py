"""The options that `run` and `verify` share: how to read a file, and what to run it on."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path

from curvescope.workbench import vectors
from curvescope.workbench.cli import rtl_options
from curvescope.workbench.runtime.core import Core
from curvescope.workbench.runtime.moduli import MODULUS_HELP
from curvescope.workbench.runtime.options import add_parameters, add_workers, chosen_parameters
from curvescope.workbench.simulation.engine import ENGINES
from curvescope.workbench.support.jobs import worker_count
from curvescope.workbench.vectors.columns import heading
from curvescope.workbench.vectors.radixes import OTHERS, Radixes, flag
from curvescope.workbench.vectors.reading import hints_of, read_parts
from curvescope.workbench.verification.links import FieldLink, Link


def add_options(parser: ArgumentParser) -> None:
    files = parser.add_argument_group("for a file that does not say")
    files.add_argument("--operation", help="what its cases are for (default: the core's first)")
    files.add_argument(
        "--radix",
        action="append",
        metavar="[FIELD=]RADIX",
        help="10 or 16, of numbers with no 0x: for all fields, or for one, as in k=10; may repeat",
    )
    files.add_argument(
        "--curve",
        action="append",
        metavar="NAME",
        help="the standard curve of its cases, or which of its curves to run; may repeat",
    )
    files.add_argument(
        "--map",
        action="append",
        metavar="THEIRS=OURS",
        help="our name for one of its fields, as in N=k or Rx=out_x; may repeat",
    )
    files.add_argument("--modulus", help=MODULUS_HELP)
    add_parameters(parser)
    parser.add_argument("--engine", choices=ENGINES, help="the simulator (default: verilator)")
    parser.add_argument("--port", metavar="DEVICE", help="a board on this serial port")
    add_workers(parser)
    rtl_options.add_options(parser)


def read(path: str, options: Namespace, expected: str | None = None) -> list[vectors.Vectors]:
    """The cases for each of the file's curves. A board or a user's RTL is for one curve."""
    rtl_options.check(options)
    if (worker_count(options.workers) > 1 or options.scheduler) and (options.port or options.stall):
        one = "--port is one board" if options.port else "--stall needs all cases in one run"
        raise ValueError(f"{one}, so it does not go with --workers or --scheduler")
    if options.modulus is not None and options.parameters:
        raise ValueError("give either --modulus or --parameters, but not both")
    field = None if options.modulus is None else {"modulus": options.modulus}
    parameters = field or chosen_parameters(options, options.operation)
    radix = Radixes.of(options.radix).stated
    hints = hints_of(options.operation, options.core, parameters, radix, options.curve, options.map)
    is_linked = bool(options.port or options.verilog)
    if is_linked and len(hints.curves) > 1:
        raise ValueError("a board or your RTL is for one curve, so give --curve once")
    return read_parts(path, replace(hints, one_curve=is_linked), expected)


def other_radixes(path: str, options: Namespace) -> Iterator[tuple[str, vectors.Vectors]]:
    """Each flag that would read the file's numbers otherwise, with the file as it reads them."""
    if not Path(path).expanduser().is_file():  # a pipe cannot be read again
        return
    (first,) = read(path, options)
    tried = [first.cases]
    for name in [*_perhaps_decimal(first), OTHERS]:
        radix = [*(options.radix or ()), f"{name}=10"]
        try:
            (other,) = read(path, Namespace(**vars(options) | {"radix": radix}))
        except ValueError:
            continue
        if other.cases not in tried:
            tried.append(other.cases)
            yield flag(name, 10), other


def _perhaps_decimal(found: vectors.Vectors) -> Iterator[str]:
    """The fields with no letter in any value. This spares reading a long file for each field."""
    notation = found.notation
    for side, names in ("inputs", found.operation.limits), ("outputs", notation.command.outputs):
        for name in names:
            values = ((getattr(case, side) or {}).get(name, 0) for case in found.cases)
            texts = ("".join(notation.write(name, value)) for value in values)
            if all(text.replace("0x", "").isdecimal() for text in texts):
                yield heading(side, name)


def open_link(options: Namespace, subject: Core) -> AbstractContextManager[Link | FieldLink | None]:
    if options.port:
        from curvescope.workbench.fpga.link import SerialLink

        return SerialLink(options.port, subject)
    return rtl_options.open_link(options, subject) if options.verilog else nullcontext()
