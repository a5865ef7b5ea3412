"""Prove a core for all inputs: its formulas, its ROM and its units; or your own field arithmetic.

The status is 0 only if everything is proved. It is 1 if anything is refuted, and otherwise 3.
"""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from textwrap import fill
from typing import TYPE_CHECKING

from curvescope.workbench.cli import rtl_options
from curvescope.workbench.runtime import user_code
from curvescope.workbench.runtime.field_operations import is_field_operation
from curvescope.workbench.runtime.moduli import MODULUS_HELP
from curvescope.workbench.runtime.options import (
    CANNOT_RUN,
    CORE_HELP,
    FAILED,
    add_json,
    add_parameters,
    chosen_core,
)
from curvescope.workbench.support.tables import printable

if TYPE_CHECKING:
    from curvescope.workbench.evidence.proofs.report import Chain

_MARGIN = 14
_FOR_CORES = ("link", "laws", "parameters")
_FOR_RTL = ("verilog", "pins", "modulus", "montgomery", "top", "include", "define", "generic")


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("core", metavar="CORE", help=f"{CORE_HELP}; or field.add, field.sub or field.mul")
    add("--link", action="append", choices=["formulas", "rom", "units"], help="only this link")
    add("--laws", metavar="FILE.py:NAME", help="a dict of what your core's routines claim")
    add_parameters(parser)
    add_json(parser)
    rtl_options.add_sources(parser)
    add("--pins", metavar="FILE", help="your RTL's pins, with a latency")
    add("--modulus", help=MODULUS_HELP)
    add("--montgomery", type=int, metavar="N", help="your RTL's product is a b / 2^N")


def main(options: Namespace) -> int:
    is_rtl = is_field_operation(options.core) and not user_code.is_reference(options.core)
    for name in _FOR_CORES if is_rtl else _FOR_RTL:
        if vars(options)[name] is not None:
            raise ValueError(
                f"--{name} goes with {'a core' if is_rtl else 'field.mul and its kin'}"
            )
    if options.simulator:
        raise ValueError("a proof needs no --simulator")
    chain = _prove_rtl(options) if is_rtl else _prove_core(options)
    if options.json:
        findings = [finding._asdict() for finding in chain.findings]
        report = {"links": chain.links, "findings": findings, "assumptions": chain.assumptions}
        print(json.dumps({"subject": chain.subject, "proved": bool(chain)} | report, indent=1))
    else:
        _show(chain)
    return 0 if chain else FAILED if "refuted" in chain.links.values() else CANNOT_RUN


def _prove_core(options: Namespace) -> "Chain":
    from curvescope.workbench.evidence.proofs import prove
    from curvescope.workbench.evidence.proofs.report import LINKS

    laws = None if options.laws is None else user_code.load(options.laws, call=False)
    if options.laws and not (isinstance(laws, Mapping) and all(map(callable, laws.values()))):
        raise ValueError(f"{options.laws} must be a dict that has a function for each statement")
    assert laws is None or isinstance(laws, Mapping)
    return prove(chosen_core(options), laws=laws, links=options.link or LINKS)


def _prove_rtl(options: Namespace) -> "Chain":
    from curvescope.workbench.evidence.proofs import prove_rtl

    if not (options.verilog and options.pins and options.modulus):
        raise ValueError(f"{options.core} needs --verilog, --pins and --modulus")
    sources, shift = rtl_options.sources(options), options.montgomery or 0
    return prove_rtl(options.core, sources, options.pins, modulus=options.modulus, montgomery=shift)


def _show(chain: "Chain") -> None:
    def line(label: str, text: str) -> None:
        first = f"  {label}".ljust(_MARGIN)
        indents = {"initial_indent": first, "subsequent_indent": " " * _MARGIN}
        print(fill(printable(text), 100, break_long_words=False, **indents))  # type: ignore[arg-type]

    for link, outcome in chain.links.items():
        print(f"{link}: {outcome}")
        for finding in (each for each in chain.findings if each.link == link):
            line(finding.outcome, finding.statement)
            line("", f"({finding.detail})")
        print()
    for assumption in chain.assumptions:
        line("assumed", assumption)
    print(f"\n{printable(chain.summary)}")
