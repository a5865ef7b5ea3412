"""The pairing as a program. Each long formula is a subroutine that works on f, in place."""

from collections.abc import Iterator
from functools import cached_property

from curvescope.hdl.microcode import Phase, Repeat, Routine, Subroutine
from curvescope.hdl.microcode.language.graph import Formula
from curvescope.hdl.microcode.language.inversion import inversion
from curvescope.hdl.microcode.language.program import Block

from . import formulas
from .parameters import AteParameters

_WIDEST_WINDOW = 4


def signed_digits(n: int, window: int) -> list[int]:
    """The digits of n > 0, highest first. Each is 0, or odd and below 2^(window - 1) in size.

    A window of 1 gives the bits.
    """
    digits = []
    while n:
        digit = n % 2 and n % 2**window
        digits.append(digit - 2**window if 2 * digit > 2**window else digit)
        n = (n - digits[-1]) // 2
    return digits[::-1]


def _cheapest_digits(n: int, widest: int) -> list[int]:
    """An addition or a table's entry counts as two doublings."""

    def cost(digits: list[int]) -> int:
        table = max(map(abs, digits)) // 2
        return len(digits) + bool(table) + 2 * (sum(map(bool, digits)) + table)

    return min((signed_digits(n, window) for window in range(1, widest + 1)), key=cost)


def _runs(digits: list[int]) -> Iterator[tuple[int, int]]:
    """For each digit after the first that is not 0, and the last: (doublings before it, digit)."""
    doublings = 0
    for position, digit in enumerate(digits[1:], 2):
        doublings += 1
        if digit or position == len(digits):
            yield doublings, digit
            doublings = 0


class Program:
    """The parts of the pairing on one curve. `product` is the rule for all three extensions."""

    def __init__(self, curve: AteParameters, product: str = "karatsuba") -> None:
        self.curve = curve
        self.Fp2 = Fp2 = curve.Fp2.replace(product=product)
        self.Fp6 = Fp6 = curve.Fp6.replace(product=product, over=Fp2)
        self.Fp12 = Fp12 = curve.Fp12.replace(product=product, over=Fp6)
        self.types = {
            "X Y Z Qx Qy minus_Qy x y b3 delta2 delta3 gamma1 gamma2 gamma3 gamma4 gamma5": Fp2,
            "cofactor": Fp6,
            "f g m a b c base1 base3 base5 base7": Fp12,
        }
        self._routines: dict[str, Routine] = {}
        doubling, addition = formulas.miller_steps(formulas.LINES[curve.twist])
        self.double = Subroutine("double", self.routine(doubling, "f X Y Z"))
        self.add = Subroutine("add", self.routine(addition, "f X Y Z"), takes="x y")
        self.multiply = Subroutine(
            "multiply", self.routine(formulas.product, "f"), takes="f g", gives="f"
        )
        cyclotomic = {"f": Fp12.replace(cyclotomic=True)}
        squaring = Routine(formulas.square, "f", name="cyclotomic square", types=cyclotomic)
        self.square = Subroutine("squaring", squaring, takes="f", gives="f")
        self.to_the_p = Subroutine(
            "power p", self.routine(formulas.frobenius, "f"), takes="f", gives="f"
        )

    def routine(self, formula: Formula, writes: str, name: str = "", **reads: str) -> Routine:
        name = name or formula.__name__.replace("_", " ")
        if name not in self._routines:
            self._routines[name] = Routine(
                formula, writes, reads=reads, name=name, types=self.types
            )
        return self._routines[name]

    def copy(self, target: str, source: str, *, conjugated: bool = False) -> Routine:
        if conjugated:
            return self.routine(formulas.conjugate, target, f"{target} = conj {source}", f=source)
        return self.routine(formulas.copy, target, f"{target} = {source}", f=source)

    def times(self, factor: str) -> Block:
        return self.multiply("f", factor)

    def over(self, divisor: str) -> Block:
        """For a divisor of norm 1."""
        return [self.copy("g", divisor, conjugated=True), self.times("g")]

    def pairing(self) -> Block:
        hard = self._bn_hard_part() if self.curve.family == "bn" else self._bls12_hard_part()
        return [self.miller_loop(), self._easy_part(), Phase("hard part", hard)]

    def miller_loop(self) -> Block:
        """f becomes the Miller value of P = (px, py) and Q = (Qx, Qy)."""
        loop = self.curve.loop
        body: list[Block] = [self.routine(formulas.miller_start, "f X Y Z minus_Qy")]
        for doublings, digit in _runs(_cheapest_digits(abs(loop), 2)):
            body.append(Repeat(doublings, self.double()))
            body += self.add("Qx", "Qy" if digit > 0 else "minus_Qy") if digit else []
        if loop < 0:
            body.append(self.copy("f", "f", conjugated=True))
        if self.curve.family == "bn":
            image = formulas.twisted_frobenius
            body += [self.routine(formulas.negative, "Y", "Y = -Y", y="Y")] * (loop < 0)
            body += [self.routine(image, "x y", "image of Q", x="Qx", y="Qy"), self.add("x", "y")]
            body += [self.routine(image, "x y"), self.routine(formulas.negative, "y", "y = -y")]
            body += self.add("x", "y")
        return Phase("Miller loop", body)

    def inverse(self) -> Block:
        """f becomes 1 / f, or stays 0."""
        return [
            self.routine(formulas.norms, "cofactor n"),
            inversion("n", self.curve.p, "inverse"),
            self.routine(formulas.inverse_start, "f g"),
            self.times("g"),
        ]

    def _easy_part(self) -> Block:
        """f, and m too, becomes f^((p^6 - 1)(p^2 + 1))."""
        return [
            Phase("inversion", self.copy("m", "f", conjugated=True), self.inverse()),
            Phase(
                "easy part",
                self.multiply("f", "m"),
                self.copy("m", "f"),
                Repeat(2, self.to_the_p("f")),
                self.times("m"),
                self.copy("m", "f"),
            ),
        ]

    @cached_property
    def to_the_z(self) -> Subroutine:
        """In the cyclotomic subgroup an inverse is a conjugate, so negative digits cost nothing."""
        digits = _cheapest_digits(abs(self.curve.z), _WIDEST_WINDOW)
        body: list[Block] = [self.copy("base1", "f")]
        if (largest := max(map(abs, digits))) > 1:
            body.append(self.square("f", into="g"))
            for odd in range(3, largest + 1, 2):
                body += self.multiply("base1" if odd == 3 else "f", "g", into=f"base{odd}")
            body += [self.copy("f", f"base{digits[0]}")] * (digits[0] != largest)
        for squarings, digit in _runs(digits):
            body.append(Repeat(squarings, self.square("f")))
            body += [(self.times if digit > 0 else self.over)(f"base{abs(digit)}")] if digit else []
        body += [self.copy("f", "f", conjugated=True)] * (self.curve.z < 0)
        return Subroutine("power z", body, takes="f", gives="f")

    def _bn_hard_part(self) -> Block:
        """The power 2z(6z^2 + 3z + 1)(p^4 - p^2 + 1) / r, by Fuentes-Castañeda, Knapp and
        Rodríguez-Henríquez.

        With a = m^(12z^3 + 6z^2 + 6z) and b = a / m^2z, it is (b / m)^p^3 a^p^2 b^p a m^6z^2 m.
        """
        z, p, square = self.to_the_z, self.to_the_p, self.square
        return [
            [z("f"), square("f", into="b")],  # m^2z
            [square("f"), self.multiply("f", "b", into="a")],  # m^6z
            z("f", into="c"),  # m^6z^2
            [square("f"), z("f"), self.times("c"), self.multiply("f", "a", into="a")],
            [self.over("b"), self.copy("b", "f"), self.over("m")],
            [p("f"), self.times("a"), p("f"), self.times("b"), p("f")],
            [self.times("a"), self.times("c"), self.times("m")],
        ]

    def _bls12_hard_part(self) -> Block:
        """The power 3 (p^4 - p^2 + 1) / r = (z - 1)^2 (z + p)(z^2 + p^2 - 1) + 3."""
        z, p = self.to_the_z, self.to_the_p
        return [
            Repeat(2, z("f"), self.over("base1")),  # base1 keeps what was raised to z
            [z("f", into="a"), p("base1"), self.multiply("f", "a", into="a")],
            [Repeat(2, z("f")), self.over("a"), self.copy("b", "f")],
            [p("a"), p("f"), self.multiply("f", "b", into="b")],
            [self.square("m"), self.times("m"), self.times("b")],
        ]
