"""Terms as typeset mathematics.

The result is a list of nodes. A node is a string, or [style, *nodes] with the style "var", "name",
"sub", "sup" or "bar". The browser and matplotlib each render that, so no typesetter is fetched.
"""

from __future__ import annotations

import re
import unicodedata

from curvescope.hdl.microcode.language.graph import Term
from curvescope.workbench.plots.canvas import Node

from .text import compact

Nodes = list[Node]
_SUM, _PRODUCT, _POWER, _ATOM = range(4)


def name(label: str, within: str = "") -> Nodes:
    """X2 and x_top gain a subscript, tau becomes Greek, and e' keeps its prime.

    In a tower, the steps of the value `within` go by their own part of the label.
    """
    if within and re.match(rf"{re.escape(within)}\.[a-z]", label):
        label = label.removeprefix(f"{within}.")
    elif within and re.search(r"\.[a-z]\d+$", within) and label.startswith(f"{within}."):
        label = label.removeprefix(within.rpartition(".")[0] + ".")
    if coefficient := re.fullmatch(r"(\(.*\))\.([\d.]+)", label):
        return [["name", compact(coefficient[1]).join("()")], ["sub", ["name", coefficient[2]]]]
    stem, prime, count = label.partition("'")
    count, dot, step = count.partition(".")
    stem += dot + step
    primes: Nodes = [{"": "′", "2": "′′"}.get(count, ["sup", f"({count})"])] if prime else []
    found = re.fullmatch(r"([^\W\d_]+)[_.]?(.*)", stem)
    if not found:
        return [["name", label]]
    letters, index = found.groups()
    subscript: Nodes = (
        [["sub", ["name", ",".join(map(_greek, re.split("[_.]", index)))]]] if index else []
    )
    return [["var", _greek(letters)], *primes, *subscript]


def _greek(word: str) -> str:
    case = "CAPITAL" if word[:1].isupper() else "SMALL"
    try:
        spelling = word.upper().replace("LAMBDA", "LAMDA")  # as Unicode spells it
        return unicodedata.lookup(f"GREEK {case} LETTER {spelling}") if word[1:].islower() else word
    except KeyError:
        return word


def definition(term: Term, within: str = "") -> Nodes:
    """The right-hand side that defines `term`, down to named terms."""
    return _expression(term, within)[0]


def _operand(term: Term, least: int, within: str) -> Nodes:
    if term.operator == "constant":
        return [str(term.value) if abs(term.value) < 10**9 else f"0x…{term.value % 2**16:04x}"]
    if term.name or term.is_leaf:
        return name(term.label, within)
    nodes, binding = _expression(term, within)
    return nodes if binding >= least else ["(", *nodes, ")"]


def _is_zero(term: Term) -> bool:
    return term.operator == "constant" and term.value == 0


def _expression(term: Term, within: str) -> tuple[Nodes, int]:
    if term.stands_for:
        return _expression(term.stands_for, within)
    if entries := term.entries:
        first, last = (_operand(entry, _SUM, within) for entry in (entries[0], entries[-1]))
        among = [*first, ", " if len(entries) == 2 else " … ", *last]
        return [["name", "select"], "(", *name(term.arguments[0].label), ", ", *among, ")"], _ATOM
    left, right = term.arguments[0], term.arguments[-1]
    match term.operator if term.meaning is None else None:
        case "add" if _is_zero(right):  # a copy
            return _operand(left, _SUM, within), _SUM
        case "add" if left is right:
            doubled = _operand(left, _POWER, within)
            short = doubled[0] == "(" or (doubled[0][0] == "var" and len(doubled[0][1]) <= 2)
            return ["2" if short else "2·", *doubled], _PRODUCT
        case "add":
            return [*_operand(left, _SUM, within), " + ", *_operand(right, _PRODUCT, within)], _SUM
        case "sub" if _is_zero(left):
            return ["−", *_operand(right, _PRODUCT, within)], _SUM
        case "sub":
            return [*_operand(left, _SUM, within), " − ", *_operand(right, _PRODUCT, within)], _SUM
        case "mul" if left is right:
            base = _operand(left, _ATOM, within)
            raised = base[0] != "(" and any(node[0] == "sup" for node in base)
            return [*(["(", *base, ")"] if raised else base), ["sup", "2"]], _POWER
        case "mul":
            return [
                *_operand(left, _PRODUCT, within),
                "·",
                *_operand(right, _POWER, within),
            ], _PRODUCT
        case "join":
            coefficients = [
                node for each in term.arguments for node in [", ", *_operand(each, _SUM, within)]
            ]
            return ["(", *coefficients[1:], ")"], _ATOM
        case "conjugate":
            return [["bar", *_operand(left, _SUM, within)]], _ATOM
    arguments = [
        node for argument in term.arguments for node in [", ", *_operand(argument, _SUM, within)]
    ]
    return [["name", term.operator], "(", *arguments[1:], ")"], _ATOM
