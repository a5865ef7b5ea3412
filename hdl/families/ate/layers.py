"""A core that performs each layer of the pairing by itself, to check that layer's vectors on."""

from typing import NamedTuple

from curvescope.hdl.base.design import Command, Design, Parameters
from curvescope.hdl.microcode import CommandIs, If, Routine, Subroutine
from curvescope.hdl.microcode.language.program import Block

from . import formulas
from .cores import POINTS, RESULT, machine
from .parameters import AteParameters
from .program import Program

#: For each degree, the part of a variable in GF(p^12) that lies in that subfield.
_SUBFIELDS = {2: ".0.0", 6: ".0", 12: ""}


class Layer(NamedTuple):
    """`operator` in GF(p^`degree`), on the operands a0, a1, ... and for a product b0, b1, ..."""

    degree: int
    operator: str

    @property
    def operands(self) -> list[list[str]]:
        names = "ab" if self.operator == "mul" else "a"
        return [[f"{name}{index}" for index in range(self.degree)] for name in names]


def layers(family: str) -> dict[str, Layer]:
    """The field operations by name."""
    operators = ("mul", "square", "inv", "frobenius")
    return {f"{family}-fp{n}-{each}": Layer(n, each) for n in _SUBFIELDS for each in operators}


def layers_core(
    family: str, parameters: Parameters | None = None, *, dsps: int | None = None
) -> Design:
    """In a subfield it uses the routines for GF(p^12), on operands filled up with zeros."""
    program = Program(AteParameters.load(family, parameters))
    bits, fields = program.curve.p.bit_length(), {2: program.Fp2, 6: program.Fp6}
    operators: dict[str, Block] = {
        "mul": program.times("g"),
        "square": Subroutine("any square", program.routine(formulas.square, "f", "f = f^2")),
        "inv": Subroutine("invert", program.inverse()),
        "frobenius": program.to_the_p("f"),
    }
    fills = {
        (variable, n): Routine(
            formulas.copy,
            variable,
            reads={"f": variable + _SUBFIELDS[n]},
            name=f"{variable} from GF(p^{n})",
            types={variable: program.Fp12, variable + _SUBFIELDS[n]: field},
        )
        for variable in "fg"
        for n, field in fields.items()
    }
    commands = [
        Command(f"{family}-miller", dict.fromkeys(POINTS, bits), dict.fromkeys(RESULT, bits))
    ]
    body = [If(CommandIs(0), program.miller_loop())]
    for code, (name, layer) in enumerate(layers(family).items(), 1):
        inputs = {field: bits for operand in layer.operands for field in operand}
        outputs = dict.fromkeys(RESULT[: layer.degree], bits)
        commands.append(Command(name, inputs, outputs, code=code, validates=True))
        used = [(variable, layer.degree) for variable in "fg"[: len(layer.operands)]]
        filled = [fills[each] for each in used if each in fills]
        body.append(If(CommandIs(code), filled, operators[layer.operator]))
    places = {
        field: part
        for operand, variable in zip(Layer(12, "mul").operands, "fg", strict=True)
        for field, part in zip(operand, program.Fp12.parts(variable), strict=True)
    }
    return machine(program, body, commands, places, dsps).design(f"{family}-layers")
