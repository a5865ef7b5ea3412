"""What `mutate` finds."""

from dataclasses import dataclass

from curvescope.workbench.support.tables import Table, Tabular

SAME_STEP, SAME_RUNS = "same step", "same runs"
UNIT_PROOF, SAME_RESPONSES = "right unit", "same responses"
_ONE_RESET = "The only reset is at power-up."
#: What each proof of harmlessness shows, and what it assumes.
PROOFS = {
    SAME_STEP: "From any state and inputs, the part has the healthy one's outputs and next state.",
    SAME_RUNS: "For any inputs, the part has the healthy one's outputs for ever. A machine heeds "
    f"its recoder only as documented. {_ONE_RESET}",
    UNIT_PROOF: "The faulty unit performs each of its operations, within the bounds that the "
    f"program relies on. The other units and the compiler's bounds are right. {_ONE_RESET}",
    SAME_RESPONSES: "The faulty ROM gives the healthy one's expression for every response. The "
    "units are right, the rest of the machine keeps its documented timing, and whatever takes "
    f"the response waits for it. {_ONE_RESET}",
}


@dataclass(frozen=True)
class Mutant:
    place: str
    fault: str
    #: The first case that went wrong, if any did.
    caught_by: str | None
    #: That case is one of a unit's own vectors, which ran on the unit alone.
    caught_alone: bool = False
    #: The proof that a survivor changes no result, if one was found; or else why none was.
    proof: str | None = None
    doubt: str = ""
    #: A survivor for which some case took another number of cycles.
    retimed: bool = False

    @property
    def verdict(self) -> str:
        if self.caught_by is not None:
            return f"caught by {self.caught_by}"
        cycles = ", but changes the cycle count" * self.retimed
        return f"harmless ({self.proof}){cycles}" if self.proof else f"unsettled ({self.doubt})"


@dataclass(frozen=True, repr=False)
class Mutation(Tabular):
    core: str
    mutants: list[Mutant]

    @property
    def survivors(self) -> list[Mutant]:
        return [mutant for mutant in self.mutants if mutant.caught_by is None]

    @property
    def harmless(self) -> list[Mutant]:
        return [mutant for mutant in self.survivors if mutant.proof]

    @property
    def unsettled(self) -> list[Mutant]:
        return [mutant for mutant in self.survivors if not mutant.proof]

    @property
    def score(self) -> float:
        """The share of all faults that were caught."""
        return 1 - len(self.survivors) / len(self.mutants)

    @property
    def settled_score(self) -> float:
        """The same among those that are not proved harmless."""
        return 1 - len(self.unsettled) / max(1, len(self.mutants) - len(self.harmless))

    @property
    def assumptions(self) -> dict[str, str]:
        """What each proof that was used shows, and what it takes for granted."""
        return {name: PROOFS[name] for name in PROOFS if any(m.proof == name for m in self.mutants)}

    def table(self) -> Table:
        caught = len(self.mutants) - len(self.survivors)
        caption = f"{self.core}: {caught} of {len(self.mutants)} faults caught ({self.score:.1%})"
        if not any(mutant.proof or mutant.doubt for mutant in self.survivors):
            rows = [(mutant.place, mutant.fault) for mutant in self.survivors]
            return Table(["survivor in", "fault"], rows, caption=caption)
        caption += (
            f", {len(self.harmless)} proved harmless, {len(self.unsettled)} unsettled; "
            f"{self.settled_score:.1%} of those that may change a result"
        )
        settled = [(m.place, m.fault, m.verdict) for m in (*self.unsettled, *self.harmless)]
        settled += [("", f"({name})", meaning) for name, meaning in self.assumptions.items()]
        return Table(["survivor in", "fault", "outcome"], settled, caption=caption)
