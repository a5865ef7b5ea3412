"""The first link: a routine equals the group law, as an identity modulo the curve's equation."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count
from random import Random

from sage.all import PolynomialRing

from curvescope.hdl.base.design import Design
from curvescope.hdl.base.values import Element
from curvescope.hdl.base.wired import Step

from .compiled import written_routines
from .curves import Edwards, Point, Scaled, Weierstrass
from .rational import Factor, Polynomial, Rational, evaluated, remainder
from .report import NotProved, Refuted
from .symbols import Symbols, step_results

Values = Scaled | Sequence[Element]
_TRIES, _MOST_TERMS_SHOWN = 200, 8


class Blackboard:
    """What a law writes on: it puts symbols in variables, runs routines, and expects results."""

    def __init__(self, design: Design) -> None:
        if not design.machines:
            raise NotProved("the core has no machine, and so no routines")
        self._machines = [Symbols(machine) for machine in design.distinct_machines.values()]
        self._symbols, self._loops = self._machines[0], design.loops.values()
        self._variables: dict[str, Rational] = {}
        #: For each point, a coordinate and the equation that ties it to the others.
        self._relations: dict[str, Polynomial] = {}
        self._names: list[str] = []
        self._scales: set[str] = set()
        self._points = count(1)
        self._exceptions: dict[Factor, None] = {}
        self._expected = False
        #: The routines that have been run.
        self.routines: set[str] = set()

    def number(self, value: int | Sequence[int]) -> Rational:
        """An element of the field: an int, the bits of a polynomial, or a pair for GF(p^2)."""
        if isinstance(value, Sequence):
            return Rational(self._symbols.field(list(value)))
        return self._symbols.number(value)

    def unknown(self, name: str) -> Rational:
        """Any element of the field."""
        if name in self._names or not name.isidentifier():
            raise ValueError(f"an unknown needs a new identifier as its name, not {name!r}")
        self._names.append(name)
        return self._symbols.variable(name)

    def assume(self, zero: Rational, solved_for: str) -> None:
        """Tie the newest unknown to the others by an irreducible equation."""
        equation = zero.expanded()
        appears = any(solved_for in dict(monomial) for monomial in equation)
        if not appears or solved_for != self._names[-1] or solved_for in self._relations:
            raise ValueError(f"{solved_for} must be the newest unknown, and stand in one equation")
        self._relations[solved_for] = equation

    def point(self, curve: Weierstrass | Edwards) -> Point:
        """Any affine point of the curve: the first is (x1, y1), and the next (x2, y2)."""
        number = next(self._points)
        x, y = self.unknown(f"x{number}"), self.unknown(f"y{number}")
        self.assume(curve.equation(x, y), f"y{number}")
        return Point(curve, x, y)

    def let(self, variables: str, values: Values) -> None:
        """Store values. Scaled ones get an unknown factor, which is not 0."""
        if isinstance(values, Scaled):
            scale = self.unknown(name := f"scale{len(self._scales) + 1}")
            self._scales.add(name)
            values = [value * scale**weight for value, weight in zip(*values, strict=True)]
        elements = [self._element(value) for value in values]
        self._note(f for each in elements for f, exponent in each.factors.items() if exponent < 0)
        for name, value in zip(_names(variables, len(elements)), elements, strict=True):
            own = self._symbols.constant(name)
            if own is not None and (value - own).scale:
                raise NotProved(f"the law replaces the machine's own constant {name}")
            self._variables[name] = value

    def forget(self) -> None:
        """Clear the variables, to try another case with the same points."""
        self._variables.clear()

    def __getitem__(self, variable: str) -> Rational:
        known = self._variables.get(variable, self._symbols.constant(variable))
        if known is None:
            raise NotProved(f"the law gives {variable} no value")
        return known

    def run(self, *routines: str, digit: int = 0) -> None:
        for name in routines:
            owners = [each for each in self._machines if name in written_routines(each.machine)]
            steps = [step for loop in self._loops for step in loop.steps if step.name == name]
            if (found := len(owners) + bool(steps)) != 1:
                raise NotProved(f"the core has {found or 'no'} routines called {name!r}")
            self.routines.add(name)
            if steps:
                self._run_step(steps)
                continue
            self._symbols = symbols = owners[0]
            routine = written_routines(symbols.machine)[name]
            if routine.quadratic != symbols.quadratic:
                raise NotProved(f"{name!r} works in GF(p), beside routines in GF(p^2)")
            self._variables |= symbols.results(routine, self.__getitem__, digit)

    def _run_step(self, copies: Sequence[Step]) -> None:
        """A core may have several copies of a wired loop, and the law speaks of them all."""
        field = self._symbols.machine.datapath.field
        if any(
            (loop.modulus, loop.binary) != (field.modulus, field.binary) for loop in self._loops
        ):
            raise NotProved("a wired loop works in another field than the machines")
        first, *others = (step_results(step, self.number, self.__getitem__) for step in copies)
        for other in others:
            if other.keys() != first.keys() or any((other[n] - first[n]).scale for n in first):
                raise NotProved(f"the core has unlike steps called {copies[0].name!r}")
        self._variables |= first

    def expect(self, variables: str, values: Values) -> None:
        """The variables hold these values; if they are scaled, times any factor but 0."""
        wanted = [
            self._element(v) for v in (values.values if isinstance(values, Scaled) else values)
        ]
        names = _names(variables, len(wanted))
        self._note(f for value in wanted for f, exponent in value.factors.items() if exponent < 0)
        if isinstance(values, Scaled):
            # A coordinate that is always 1 shows the factor best.
            usable = (i for i, w in enumerate(values.weights) if w == 1 and wanted[i].scale)
            unit = min(usable, key=lambda index: len(wanted[index].factors), default=None)
            if unit is None:
                raise NotProved(
                    f"the law expects {variables} up to a factor that none of them shows"
                )
            scale = self[names[unit]] / wanted[unit]
            if self._vanishes(self[names[unit]]):
                raise Refuted(f"{names[unit]} is 0 for every input")
            self._note(scale.factors)
            wanted = [v * scale**weight for v, weight in zip(wanted, values.weights, strict=True)]
        for name, value in zip(names, wanted, strict=True):
            self._note(f for f, exponent in self[name].factors.items() if exponent < 0)
            if not self._vanishes(self[name] - value):
                raise self._counterexample(name, value)
            self._expected |= bool(self.routines)

    def conclusion(self) -> str:
        if not self._expected:
            raise NotProved("the law expects nothing of a routine that it has run")
        texts = dict.fromkeys(self._text(factor) for factor in self._exceptions)
        if shown := [text for text in texts if text not in self._scales]:
            return "an identity, which says nothing where one of these is 0: " + "; ".join(shown)
        return "an identity with no exception"

    def _element(self, value: Element) -> Rational:
        return self.number(0) + value

    def _note(self, factors: Element) -> None:
        for factor in factors:
            if factor not in self._exceptions and self._is_zero(factor):
                raise NotProved("the law divides by something that is always 0")
            self._exceptions[factor] = None

    def _is_zero(self, factor: Factor) -> bool:
        polynomial = dict(factor)
        for variable, relation in reversed(self._relations.items()):
            polynomial = remainder(polynomial, relation, variable)
        return not polynomial

    def _vanishes(self, value: Rational) -> bool:
        return not value.scale or any(e > 0 and self._is_zero(f) for f, e in value.factors.items())

    def _counterexample(self, variable: str, wanted: Rational) -> Refuted | NotProved:
        random = Random(0)
        for _ in range(_TRIES):
            if (point := self._random_point(random)) is None:
                continue
            if all(evaluated(factor, point.__getitem__) for factor in self._exceptions):
                found, right = self[variable].at(point.__getitem__), wanted.at(point.__getitem__)
                if found != right:
                    inputs = ", ".join(f"{name} = {point[name]}" for name in self._names)
                    return Refuted(f"for {inputs}, {variable} is {found} and not {right}")
        return NotProved(f"{variable} is another polynomial, but no point was found that shows it")

    def _random_point(self, random: Random) -> dict[str, Element] | None:
        field, point = self._symbols.field, dict[str, Element]()
        for name in self._names:
            value = field.from_integer(random.randrange(1, field.order()))
            if name in self._relations:
                known = point | {name: PolynomialRing(field, "t").gen()}
                equation = evaluated(self._relations[name].items(), known.__getitem__)
                if not equation or not (roots := equation.roots(multiplicities=False)):
                    return None
                value = roots[0]
            point |= {name: value, f"{name}~": value ** field.characteristic()}
        return point

    def _text(self, factor: Factor) -> str:
        if len(factor) > _MOST_TERMS_SHOWN:
            return f"a polynomial of {len(factor)} terms"
        terms = (
            " ".join([*self._coefficient(c), *(n + f"^{e}" * (e > 1) for n, e in m)]) or "1"
            for m, c in sorted(factor, key=lambda term: term[0])
        )
        return " + ".join("- 1" if each == "-" else each for each in terms).replace("+ -", "-")

    def _coefficient(self, value: Element) -> list[str]:
        """By a constant's name or as a small number, where it is one."""
        names = (name.partition(".")[0] for name in self._symbols.machine.constants)
        constants = {name: self._symbols.constant(name) for name in names}
        known = {"": 1, **{str(n): n for n in range(2, 100)}}
        known |= {name: each.scale for name, each in constants.items() if each is not None}
        for text, number in known.items():
            if value in (number, -number):
                return [part for part in ("-" * (value != number), text) if part]
        return [text if len(text := str(value)) <= 8 else f"{text[:6]}..."]


def _names(variables: str, count: int) -> list[str]:
    if len(names := variables.split()) != count:
        raise ValueError(f"a law gives {count} values for the variables {variables!r}")
    return names


#: It writes on the blackboard what some routines take, and what they must give.
Law = Callable[[Blackboard], None]
Laws = Mapping[str, Law]
