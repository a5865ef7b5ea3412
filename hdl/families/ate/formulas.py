"""The optimal ate pairing's formulas. They run on Sage's elements of the tower as they stand.

f and g lie in GF(p^12), and w generates it. The point (X : Y : Z) runs over multiples of Q on the
twist y^2 = x^3 + b3 / 3, over GF(p^2). P = (px, py) is over GF(p).
"""

from collections.abc import Callable

from curvescope.hdl.base.values import Element

Elements = tuple[Element, ...]
#: Puts a line's three terms in their places: those with y, with x and with neither, and then w.
Line = Callable[[Element, Element, Element, Element], Element]


def d_type_line(ly: Element, lx: Element, l1: Element, w: Element) -> Element:
    line = ly + lx * w + l1 * w**3
    return line


def m_type_line(ly: Element, lx: Element, l1: Element, w: Element) -> Element:
    line = l1 + lx * w**2 + ly * w**3
    return line


LINES: dict[str, Line] = {"D-type": d_type_line, "M-type": m_type_line}


def miller_start(Qx: Element, Qy: Element) -> Elements:
    return 1, Qx, Qy, 1, -Qy


def miller_steps(line: Line) -> tuple[Callable[..., Elements], Callable[..., Elements]]:
    """Neither divides: a line is off by a factor in a subfield, which the final power removes."""

    def doubling(
        f: Element,
        X: Element,
        Y: Element,
        Z: Element,
        px: Element,
        py: Element,
        b3: Element,
        w: Element,
    ) -> Elements:
        """Square f, multiply it by the tangent's value at P, and double the point."""
        A, B, C = X * Y, Y * Y, Z * Z
        E = b3 * C
        F = 3 * E
        H = (Y + Z) ** 2 - B - C
        J = 3 * X**2
        tangent = line(H * -py, J * px, E - B, w)
        square = f * f
        return square * tangent, 2 * (A * (B - F)), (B + F) ** 2 - 12 * E**2, 4 * (B * H)

    def addition(
        f: Element,
        X: Element,
        Y: Element,
        Z: Element,
        x: Element,
        y: Element,
        px: Element,
        py: Element,
        w: Element,
    ) -> Elements:
        """Multiply f by the chord's value at P, and add (x, y) to the point."""
        rise, run = Y - y * Z, X - x * Z
        D = run * run
        E, G = run * D, X * D
        H = E + Z * rise**2 - 2 * G
        chord = line(run * py, rise * -px, rise * x - run * y, w)
        return f * chord, run * H, rise * (G - H) - E * Y, Z * E

    return doubling, addition


def twisted_frobenius(x: Element, y: Element, delta2: Element, delta3: Element) -> Elements:
    """The p-th power of a point's coordinates, as the twist sees it."""
    return x.conjugate() * delta2, y.conjugate() * delta3


def negative(y: Element) -> Element:
    return -y


def product(f: Element, g: Element) -> Element:
    return f * g


def square(f: Element) -> Element:
    return f * f


def copy(f: Element) -> Element:
    return f


def conjugate(f: Element, w: Element) -> Element:
    """The power p^6. Once f has the norm 1, this is its inverse."""
    return f[0] - f[1] * w


def frobenius(
    f: Element,
    gamma1: Element,
    gamma2: Element,
    gamma3: Element,
    gamma4: Element,
    gamma5: Element,
    w: Element,
) -> Element:
    """The power p. It conjugates each coefficient, and takes w^i to gamma_i w^i."""
    total = f[0][0].conjugate()
    for i, gamma in enumerate([gamma1, gamma2, gamma3, gamma4, gamma5], 1):
        total = total + f[i % 2][i // 2].conjugate() * gamma * w**i
    return total


def norms(f: Element, u: Element, v: Element) -> Elements:
    """Take f down to a number n in GF(p). Then 1 / f is its conjugate times `cofactor` / n."""
    N = f[0] ** 2 - v * f[1] ** 2
    xi = (v**3)[0]
    t0 = N[0] ** 2 - xi * (N[1] * N[2])
    t1 = xi * N[2] ** 2 - N[0] * N[1]
    t2 = N[1] ** 2 - N[0] * N[2]
    d = N[0] * t0 + xi * (N[2] * t1 + N[1] * t2)
    cofactor = (t0 + t1 * v + t2 * v**2) * d.conjugate()
    return cofactor, d[0] ** 2 - (u * u)[0] * d[1] ** 2


def inverse_start(f: Element, cofactor: Element, inverse: Element, w: Element) -> Elements:
    """Two factors whose product is 1 / f."""
    return conjugate(f, w), cofactor * inverse
