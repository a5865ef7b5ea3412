"""What `prove` finds: one finding for each statement, in three links."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from curvescope.workbench.support.tables import Table, Tabular

Outcome = Literal["proved", "refuted", "not proved"]
LINKS = ("formulas", "rom", "units")


class NotProved(Exception):
    """The method does not cover this case. That says nothing against the statement."""


class Refuted(Exception):
    """The statement is false, and the message gives a counterexample."""


class Finding(NamedTuple):
    link: str
    statement: str
    outcome: Outcome
    #: The method and its limits, the counterexample, or why there is no proof.
    detail: str = ""


def failure(link: str, statement: str, error: NotProved | Refuted) -> Finding:
    outcome: Outcome = "refuted" if isinstance(error, Refuted) else "not proved"
    return Finding(link, statement, outcome, str(error))


def attempt(link: str, statement: str, prove: Callable[[], str]) -> Finding:
    try:
        return Finding(link, statement, "proved", prove())
    except (NotProved, Refuted) as error:
        return failure(link, statement, error)


def weakest(findings: Iterable[Finding]) -> Outcome:
    """Where nothing was stated, nothing is proved."""
    outcomes = {finding.outcome for finding in findings}
    if "refuted" in outcomes:
        return "refuted"
    return "proved" if outcomes == {"proved"} else "not proved"


@dataclass(frozen=True, repr=False)
class Chain(Tabular):
    """It is true only if every link that was asked for is proved."""

    subject: str
    asked: tuple[str, ...]
    findings: tuple[Finding, ...]
    assumptions: tuple[str, ...]

    @property
    def links(self) -> dict[str, Outcome]:
        return {link: weakest(f for f in self.findings if f.link == link) for link in self.asked}

    def __bool__(self) -> bool:
        return set(self.links.values()) == {"proved"}

    @property
    def summary(self) -> str:
        links = ", ".join(f"{link} {outcome}" for link, outcome in self.links.items())
        return f"{self.subject}: {links}"

    def table(self) -> Table:
        rows: list[tuple[str, ...]]
        rows = [(f.link, f.outcome, f.statement, f.detail) for f in self.findings]
        rows += [("", "assumed", each, "") for each in self.assumptions]
        return Table(["link", "outcome", "statement", "detail"], rows)
