"""The three links of a core's proof, and what they leave open."""

from collections.abc import Iterable, Iterator
from functools import partial

from curvescope.workbench.runtime import registry
from curvescope.workbench.runtime.core import Core
from curvescope.workbench.runtime.cores import CoreLike, is_of_a_family
from curvescope.workbench.runtime.cores import core as made

from .compiled import prove_compiled, written_routines
from .laws import Blackboard, Law, Laws
from .loops.proof import ASSUMED as ASSUMED_OF_LOOPS
from .loops.proof import wiring_finding
from .report import LINKS, Chain, Finding, attempt
from .rom import prove_rom
from .units import unit_findings

_ASSUMED = {
    "formulas": [
        "The steps, in the program's order and for the recoder's digits, make up the operation, "
        "and meet no input for which a law says nothing. Laws speak of affine points only.",
    ],
    "rom": [
        "The sequencer, the RAM, the bypasses and the front end keep their documented timing, and "
        "the Verilog holds these words.",
        "Each recoder keeps its timing, and gives no digit that a table has no entry for.",
    ],
    "units": [
        "The compiler has followed the operands' bounds correctly, and a request's fields are "
        "below the modulus unless the machine follows bounds or validates them.",
        "A unit starts from its power-up values and a reset, and is not reset again.",
        "Gateware outside the units, such as a recoder, is right. Yosys reads Verilog correctly.",
    ],
}


def prove(core: CoreLike, *, laws: Laws | None = None, links: Iterable[str] = LINKS) -> Chain:
    """Prove a core for all inputs, in three links from the group law down to the gates.

    "formulas" shows that routines equal the group law, "rom" that the ROM or a wired loop performs
    those routines, and "units" that the exported Verilog of each unit performs its operations.

    Args:
        core: A core, its name, a design, or FILE.py:NAME.
        laws: What its routines claim, in place of its family's laws: for each statement, a function
            that takes a blackboard. The manual's page on proofs shows how to write one.
        links: The links to prove.

    Returns:
        A table that is true only if all of them are proved. Its `links` say for each "proved",
        "refuted" or "not proved", its `findings` say why, and its `assumptions` what is left open.

    Raises:
        ValueError: If there is no such link.

    Examples:
        >>> from curvescope.workbench.evidence.proofs import prove
        >>> prove("lecture").summary
        'lecture: formulas proved, rom proved, units proved'
    """
    chosen = {links} if isinstance(links, str) else set(links)
    if not chosen or chosen - set(LINKS):
        raise ValueError(f"the links are {', '.join(LINKS)}")
    subject, asked = made(core), tuple(link for link in LINKS if link in chosen)
    findings: list[Finding] = []
    assumptions = [each for link in asked for each in _ASSUMED[link]]
    assumptions += ASSUMED_OF_LOOPS if "rom" in asked and subject.design.loops else ()
    assumptions += [
        f"The link {link!r}, which was not asked for." for link in LINKS if link not in asked
    ]
    if not subject.design.machines:
        cause = "it has no machine, so it has no routines, no ROM and no declared units"
        findings = [Finding(link, "the core is right", "not proved", cause) for link in asked]
        return Chain(subject.name, asked, tuple(findings), ())
    if "formulas" in asked:
        findings, unclaimed = _law_findings(
            subject, _family_laws(subject) if laws is None else laws
        )
        if unclaimed:
            assumptions.insert(0, f"These routines claim no law: {'; '.join(unclaimed)}.")
    if "rom" in asked:
        findings += _rom_findings(subject)
    if "units" in asked:
        findings += unit_findings(subject)
    return Chain(subject.name, asked, tuple(findings), tuple(assumptions))


def _family_laws(core: Core) -> Laws:
    operation = core.operation_names[0]
    if is_of_a_family(core, operation) and (laws := registry.family_of(operation).laws):
        return laws(core.design, core.parameters)
    return {}


def _law_findings(core: Core, laws: Laws) -> tuple[list[Finding], list[str]]:
    """Also the routines that no law speaks of."""
    machines = core.design.distinct_machines.values()
    unclaimed = {name: None for machine in machines for name in written_routines(machine)}
    steps = (step for loop in core.design.loops.values() for step in loop.steps)
    unclaimed |= {step.name: None for step in steps if step.formula}

    def check(law: Law) -> str:
        board = Blackboard(core.design)
        try:
            law(board)
        finally:
            for name in board.routines:
                unclaimed.pop(name, None)
        return board.conclusion()

    findings = [attempt("formulas", text, partial(check, law)) for text, law in laws.items()]
    nothing = Finding("formulas", "the routines equal a group law", "not proved", "none is stated")
    return findings or [nothing], list(unclaimed)


def _rom_findings(core: Core) -> Iterator[Finding]:
    for path, machine in core.design.distinct_machines.items():
        owner = f" of {path}" * bool(path)
        statement = f"the compiled operations{owner} equal the formulas"
        yield attempt("rom", statement, partial(prove_compiled, machine))
        statement = f"the ROM{owner} performs those operations, and loses no value"
        yield attempt("rom", statement, partial(prove_rom, machine))
    for loop in core.design.loops.values():
        yield wiring_finding(loop, core.netlist)
