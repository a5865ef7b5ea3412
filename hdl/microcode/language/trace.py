"""Running a plain Python formula on symbols, to record its terms, their names and their lines."""

from __future__ import annotations

import functools
import linecache
import re
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from types import FrameType
from typing import SupportsIndex, TypeAlias

from curvescope.hdl.base.integers import integer
from curvescope.hdl.base.values import Element

from . import quadratic
from .graph import PARTS, Formula, Source, Term


@dataclass(frozen=True, init=False)
class Lookup:
    """Binds a formula's parameter to `variables[digit]`: a table look-up by address.

    It takes the same time for every digit, but the RAM's address shows the digit.

    Args:
        variables: The variable or constant to read for each digit, from 0 upwards.

    Examples:
        >>> from curvescope.hdl.base.design import Command
        >>> from curvescope.hdl.microcode import Datapath, Lookup, Machine, Routine, ScalarBits
        >>> from curvescope.hdl.microcode.backend.model import predict
        >>> from curvescope.hdl.units.modular import ModularAdder, SerialMultiplier
        >>> datapath = Datapath(23, [SerialMultiplier(23), ModularAdder(23)])
        >>> add = Routine(lambda x, entry: x + entry, "x", reads={"entry": Lookup(["a", "b"])})
        >>> command = Command("toy", {"k": 1, "x": 5}, {"x": 5})
        >>> table = {"a": 10, "b": 20}
        >>> machine = Machine(datapath, add, [command], constants=table, recoder=ScalarBits(1))
        >>> [predict(machine, {"k": k, "x": 1}).outputs["x"] for k in (0, 1)]
        [11, 21]
    """

    variables: tuple[str, ...]

    def __init__(self, variables: Iterable[str]) -> None:
        object.__setattr__(self, "variables", tuple(variables))


DIGIT = Lookup(())
"""Binds a formula's parameter to the current digit itself, which only a `primitive` can take."""


#: Modules whose lines and local names are no part of a formula.
_UNSEEN = (__name__, f"{__package__}.selection", f"{__package__}.tower_tracer")
#: What a formula may combine with a symbol.
Operand: TypeAlias = "Symbol | SupportsIndex"


class Symbol:
    """What a formula receives in place of a field element while it is traced."""

    def __init__(self, tracer: Tracer, term: Term) -> None:
        self.tracer, self.term = tracer, term

    def __add__(self, other: Operand) -> Symbol:
        return self.tracer.apply("add", self, other)

    def __radd__(self, other: Operand) -> Symbol:
        return self.tracer.apply("add", other, self)

    def __sub__(self, other: Operand) -> Symbol:
        return self.tracer.apply("sub", self, other)

    def __rsub__(self, other: Operand) -> Symbol:
        return self.tracer.apply("sub", other, self)

    def __neg__(self) -> Symbol:
        return self.tracer.apply("sub", 0, self)

    def __mul__(self, other: Operand) -> Symbol:
        return self.tracer.apply("mul", self, other)

    def __rmul__(self, other: Operand) -> Symbol:
        return self.tracer.apply("mul", other, self)

    def __pow__(self, exponent: SupportsIndex) -> Symbol:
        result = self
        for bit in f"{integer('an exponent in a formula', exponent, 1, 2**16):b}"[1:]:
            result = result * result * self if bit == "1" else result * result
        return result

    def __getitem__(self, index: SupportsIndex) -> Symbol:
        if not self.term.coefficients:
            raise TypeError("only a value whose type is an Extension has coefficients")
        return Symbol(self.tracer, self.term.coefficients[index])

    def conjugate(self) -> Symbol:
        return self.tracer.apply("conjugate", self) if self.term.parts else self

    def __truediv__(self, other: Operand) -> Symbol:
        raise TypeError("a formula cannot divide: keep a denominator, and invert it with power()")

    __rtruediv__ = __truediv__

    def __bool__(self) -> bool:
        raise TypeError("a formula cannot branch on a value: put an If in the program")

    def __eq__(self, other: object) -> bool:
        return bool(self)


def primitive(meaning: Formula) -> Formula:
    """Make a function one hardware operation, of the same name, on a unit that declares it.

    Use it for what `+`, `-` and `*` cannot say. Lock-step runs the function's body to check the
    unit. On GF(p^2) values it applies to each half.

    Args:
        meaning: What the operation computes from one or two field elements, and perhaps the digit.

    Returns:
        A function that gives the same values, and that a `Routine` records as one operation.

    Examples:
        >>> from curvescope.hdl.microcode import Routine, primitive
        >>> @primitive
        ... def cube(x):
        ...     return x * x * x
        >>> cube(2)
        8
        >>> Routine(lambda x: cube(x), "y", name="step")
        step: 1 operations
          y = cube(x)
    """

    @functools.wraps(meaning)
    def operation(*arguments: Element) -> Element:
        for argument in arguments:
            if isinstance(argument, Symbol):
                return argument.tracer.apply(meaning.__name__, *arguments, meaning=meaning)
        return meaning(*arguments)

    return operation


class Tracer:
    """Collects terms. Equal terms are made once, and adding 0 or multiplying by 1 makes none.

    `steps` replaces some of `quadratic.OPERATIONS`, or the "square", for a datapath that suits it.
    """

    def __init__(self, steps: Mapping[str, Formula] | None = None) -> None:
        self._steps = {**quadratic.OPERATIONS, "square": quadratic.square, **(steps or {})}
        self.terms: list[Term] = []
        self._known: dict[tuple[object, ...], Term] = {}
        self._owner: Term | None = None
        self._frames: list[FrameType] = []
        self._running = False

    def run(self, formula: Formula, arguments: dict[str, Symbol]) -> object:
        self._running = True
        result = formula(**arguments)
        self._name_locals(self._frames)
        return result

    def input(self, name: str, variables: tuple[str, ...], in_quadratic: bool) -> Symbol:
        term = Term("input" if variables else "digit", variables=variables, name=name)
        if variables and in_quadratic:
            term.parts = tuple(
                self._add(Term("input", variables=tuple(f"{v}.{part}" for v in variables)))
                for part in PARTS
            )
        return Symbol(self, self._add(term))

    def term(self, value: object) -> Term:
        if isinstance(value, Symbol):
            return value.term
        number = integer("a number in a formula (bind other constants to a parameter)", value)
        if ("constant", number) not in self._known:
            self._known["constant", number] = self._add(Term("constant", value=number))
        return self._known["constant", number]

    def apply(self, operator: str, *values: Operand, meaning: Formula | None = None) -> Symbol:
        arguments = tuple(map(self.term, values))
        if meaning is None and any(term.operator == "digit" for term in arguments):
            raise TypeError("the digit is no field element: pass it to a primitive")
        source = self._look_around() if self._running else None
        return Symbol(self, self._simplify(operator, arguments, source, meaning))

    def _simplify(
        self,
        operator: str,
        arguments: tuple[Term, ...],
        source: Source | None,
        meaning: Formula | None,
    ) -> Term:
        commutes = operator in ("add", "mul")
        orders = (arguments, arguments[::-1]) if commutes else (arguments,)
        for left, right in orders if commutes or operator == "sub" else ():
            if right.operator != "constant":
                continue
            if right.value == (1 if operator == "mul" else 0):
                return left
            if operator == "mul" and right.value == 0:
                return right
            if operator == "mul" and right.value == 2:
                return self._simplify("add", (left, left), source, None)
        for order in orders:
            if (operator, *order) in self._known:
                return self._known[operator, *order]
        term = Term(operator, arguments, owner=self._owner, source=source, meaning=meaning)
        if any(argument.parts for argument in arguments):
            term.parts = self._expand(term)
        self._known[operator, *arguments] = term
        return self._add(term)

    def _expand(self, term: Term) -> tuple[Term, ...]:
        """Trace the GF(p) steps of a GF(p^2) term."""
        halves = [[Symbol(self, half) for half in self.halves(a)] for a in term.arguments]
        self._owner = term
        if term.meaning:
            sides = zip(*halves, strict=True)
            parts = tuple(self.apply(term.operator, *side, meaning=term.meaning) for side in sides)
        elif term.operator == "mul" and term.arguments[0] is term.arguments[1]:
            parts = self._steps["square"](*halves[0])
        else:
            parts = self._steps[term.operator](*(half for pair in halves for half in pair))
        self._owner = None
        return tuple(part.term for part in parts)

    def halves(self, term: Term) -> tuple[Term, ...]:
        if term.operator == "digit":
            return term, term
        return term.parts or (term, self.term(0))

    def _add(self, term: Term) -> Term:
        self.terms.append(term)
        return term

    def _look_around(self) -> Source | None:
        """Name what the formula has assigned since the last term, and find its current line."""
        frames = []
        frame: FrameType | None = sys._getframe(1)
        while frame is not None and frame.f_code is not Tracer.run.__code__:
            if frame.f_globals.get("__name__") not in _UNSEEN:
                frames.append(frame)
            frame = frame.f_back
        # The earlier frames come first: a function that has returned still holds its last names.
        self._name_locals(dict.fromkeys([*self._frames, *frames]))
        self._frames = frames
        if self._owner:  # a step belongs to the line of its GF(p^2) term
            return self._owner.source
        if not frames:
            return None
        code, line = frames[0].f_code, frames[0].f_lineno
        text = _as_typed(linecache.getline(code.co_filename, line).strip())
        return Source(code.co_name, line, text)

    def _name_locals(self, frames: Iterable[FrameType]) -> None:
        for frame in frames:
            for name, value in dict(frame.f_locals).items():
                for suffix, item in _members(value):
                    if isinstance(item, Symbol) and not item.term.name and not item.term.is_leaf:
                        item.term.name = name + suffix


def _as_typed(line: str) -> str:
    """Undo what Sage's preparser does to the numbers and powers in a notebook's cell."""
    return re.sub(r"\bInteger\((\w+)\)", r"\1", re.sub(r"\*\*( ?Integer\()", r"^\1", line))


def _members(value: object) -> Iterable[tuple[str, object]]:
    if not isinstance(value, tuple | list):
        return [("", value)]
    fields = [f".{name}" for name in getattr(value, "_fields", ())]
    return zip(fields or map(str, range(len(value))), value, strict=True)
