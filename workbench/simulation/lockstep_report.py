"""What a lock-step run has found, as text, as a table and as a way into the scope."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Unpack

from curvescope.reference.values import Element
from curvescope.workbench.support.fields import bits_of

if TYPE_CHECKING:
    from curvescope.workbench.scope import Scope

    from . import Simulation
    from .settings import ScopeSettings

_DECIMAL_BELOW = 2**20


def exact(value: Element | int | str) -> str:
    """A field element or an integer with all its digits. Words stay as they are."""
    if isinstance(value, str):
        return value
    number = bits_of(value)
    return str(number) if number < _DECIMAL_BELOW else hex(number)


def _html_row(name: str, text: str) -> str:
    """The two values are set in a fixed width, so that the digit that differs stands out."""
    face = ";font-family:monospace" if name in ("expected", "actual") else ""
    value = f"<td style='text-align:left;overflow-wrap:anywhere{face}'>{escape(text)}</td>"
    return f"<tr><td style='text-align:left'>{name}</td>{value}</tr>"


@dataclass(frozen=True, repr=False)
class Difference:
    """`expected` and `actual` are Sage values or integers, or words where no value is at fault.

    `routine`, `formula`, `line` and `unit` are empty unless an operation wrote the wrong value.
    """

    cycle: int
    variable: str
    expected: Element | int | str
    actual: Element | int | str
    cause: str
    routine: str = ""
    formula: str = ""
    line: str = ""
    unit: str = ""
    #: The machine's path or the loop's name, in a core that has several.
    machine: str = ""
    #: The subroutines that the routine ran in, the outermost first.
    calls: tuple[str, ...] = ()
    #: In a tower, the value that it is a step of in each field, from the largest down.
    levels: tuple[str, ...] = ()

    @property
    def headline(self) -> str:
        return f"First difference in cycle {self.cycle:,}: {self.variable}"

    def facts(self) -> list[tuple[str, str]]:
        rows = [
            ("machine", self.machine),
            ("calls", " > ".join(self.calls)),
            ("routine", self.routine),
            ("formula", f"{self.formula}  ({self.line})" if self.line else self.formula),
            *((f"level {depth}", text) for depth, text in enumerate(self.levels, 1)),
            ("unit", self.unit),
            ("expected", exact(self.expected)),
            ("actual", exact(self.actual)),
            ("cause", self.cause),
        ]
        return [(name, text) for name, text in rows if text]

    def __repr__(self) -> str:
        return "\n".join([self.headline, *(f"  {name:9}{text}" for name, text in self.facts())])


@dataclass(frozen=True, repr=False)
class Report:
    """True when nothing differs. `values` and `results` count what has been found right."""

    simulation: Simulation
    values: int
    results: int
    difference: Difference | None

    def __bool__(self) -> bool:
        return self.difference is None

    def scope(self, **view: Unpack[ScopeSettings]) -> Scope:
        """The scope at the first difference."""
        scope = self.simulation.scope(**view)
        scope.show(self)
        return scope

    def __repr__(self) -> str:
        if self.difference:
            return repr(self.difference)
        simulation = self.simulation
        written = f"all {self.values:,} written values equal the formulas in Sage"
        if not simulation.timelines and not simulation.core.design.loops:
            written = "with no microcode, only results can be checked"
        results = {0: "there is no oracle for this input", 1: "the result equals the oracle's"}.get(
            self.results, f"{self.results} results equal the oracle's"
        )
        masked = " The flips have had no effect on them." if simulation.replay.flips else ""
        cycles = f"{simulation.replay.total:,} cycles"
        return f"{simulation.core.name}, {cycles}: {written}; {results}.{masked}"

    def _repr_html_(self) -> str:
        colour, body = "#009E73", f"<b>✓</b> {escape(repr(self))}"
        if self.difference:
            rows = "".join(_html_row(name, text) for name, text in self.difference.facts())
            facts = f"<table style='margin-left:0'>{rows}</table>"
            colour, body = "#D55E00", f"<b>✗ {escape(self.difference.headline)}</b>{facts}"
        style = f"border-left:4px solid {colour};background:{colour}14;padding:4px 10px"
        return f"<div class='tex2jax_ignore mathjax_ignore' style='{style}'>{body}</div>"

    def _repr_mimebundle_(self, **options: object) -> dict[str, object]:
        """A difference comes with a button that opens the scope there."""
        if not self.difference:
            return {}
        import ipywidgets

        button = ipywidgets.Button(description="Open the scope there", layout={"width": "14em"})
        text = ipywidgets.HTML(self._repr_html_())
        box = ipywidgets.VBox([text, button])
        button.on_click(lambda _: setattr(box, "children", [text, self.scope()]))
        return dict(box._repr_mimebundle_(**options)) | {"text/plain": repr(self)}
