"""The second link: on every path, the ROM performs the operations of the compiled program.

Both run on symbols up to their next decision. There they must ask the same question, and hold the
same expression in every variable. Each answer is then followed from fresh symbols, unless both have
been in that place before. Loops are unrolled, so overlapping rounds need no argument of their own.
"""

from typing import assert_never

from curvescope.hdl.microcode import Machine
from curvescope.hdl.microcode.backend.assembler import Flow
from curvescope.hdl.microcode.language.program import CommandIs, DigitIn, If, Nonzero, Stop

from .program_run import Place, ProgramRun
from .rom_run import Control, Rom, RomRun, Word


def prove_rom(machine: Machine) -> str:
    """Say how it was proved, or raise `Refuted` or `NotProved`."""
    rom = Rom(machine)
    pending: list[tuple[Control, Place]] = [(rom.beginning(), Place(machine.program))]
    seen = set(pending)
    while pending:
        control, place = pending.pop()
        program = ProgramRun(machine)
        run = RomRun(rom, control, program)
        decision, after = program.until_decision(place)
        flow, argument = run.until_decision()
        _compare_variables(machine, program, run)
        _compare_decisions(program, decision, run, flow, argument, machine.datapath.words)
        if isinstance(decision, If):
            for arm, target in ((decision.body, None), (decision.otherwise, argument)):
                if (way := (run.control(target), Place(arm, after=after))) not in seen:
                    seen.add(way)
                    pending.append(way)
    return f"{len(rom.rows) - 2:,} words ran on symbols for {rom.cycles:,} cycles, on every path"


def _whole(value: int, words: int) -> list[Word]:
    return [(value, index) for index in range(words)]


def _compare_variables(machine: Machine, program: ProgramRun, run: RomRun) -> None:
    for name, register in machine.variables.items():
        wanted = _whole(program.variables[name], machine.datapath.words)
        for found, word in zip(run.stored(register), wanted, strict=True):
            if found != word:
                run.refute(f"{name} holds {run.describe(found)}, and not {run.describe(word)}")


def _compare_decisions(
    program: ProgramRun, decision: If | Stop, run: RomRun, flow: Flow, argument: int, words: int
) -> None:
    if isinstance(decision, If):
        condition, alike = decision.condition, flow.kind == "unless"
        question = condition if alike else None
    else:
        question, alike = decision.unless, flow.kind == "stop" and argument == decision.status
    if not alike or flow.condition != question:
        run.refute("the sequencer decides something else than the program")
    if run.digit != program.digit:
        run.refute(f"{run.digit} digits have been consumed, and not {program.digit}")
    tested: set[Word] = set()
    match question:
        case Nonzero():
            tested = {w for n in question.variables for w in _whole(program.variables[n], words)}
        case DigitIn():
            if run.digit_now() != program.digit:
                run.refute("the digit is tested before it is ready")
        case CommandIs() | None:
            pass
        case _:
            assert_never(question)
    if run.tested != tested:
        run.refute("the zero test has seen other words than the program names")
