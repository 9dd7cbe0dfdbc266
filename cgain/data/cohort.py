"""A table of patients with one binary outcome."""

from dataclasses import dataclass, field

from cgain.schema import Flags, Grouping, Indices, Schema, Values
from cgain.tables.plan.entries import Plan


@dataclass(frozen=True, eq=False)
class Cohort:
    """Rows of features with their outcomes, and how they were selected and read."""

    name: str  # simulated, sepsis, ucsf or table
    schema: Schema
    values: Values
    outcome: Flags
    target: str  # the outcome's column; empty if there is none, and `outcome` is then all false
    steps: tuple[tuple[str, int], ...]  # each step of the selection, and the patients it kept
    positive: str = "1"  # the outcome value that counts as positive
    groups: Indices | None = None  # rows that share a number are one patient, or copies
    ids: tuple[str, ...] | None = None  # each row's identifier; never stored
    hideable: Flags | None = None  # the columns in which cells may be hidden; None is all
    simulated: bool = False
    source: str = ""  # the file's name, for messages
    negative: str = "0"  # the outcome's other value
    plan: Plan = field(default_factory=Plan)  # how its table was read; by default, as its schema
    notes: tuple[str, ...] = ()  # what the user should know of how the file was read
    strongest: dict[str, float] = field(default_factory=dict)  # the best features' own AUROCs
    site: Grouping | None = None  # whole sites are held out in turn
    time: Grouping | None = None  # its labels run from the earliest to the latest
    scores: dict[str, Values] = field(default_factory=dict)  # existing scores to compare with
    subgroups: tuple[Grouping, ...] = ()

    def __post_init__(self) -> None:
        if not self.plan.entries:
            object.__setattr__(self, "plan", Plan.of(self.schema))

    @property
    def label(self) -> str:
        """What messages call it."""
        return self.source or self.name

    @property
    def left_out(self) -> tuple[tuple[str, str], ...]:
        """Each column that is no feature, and why."""
        return self.plan.left_out

    @property
    def vouched(self) -> tuple[tuple[str, str], ...]:
        """Each suspected column that the user kept, and the evidence against it."""
        return self.plan.vouched

    @property
    def likely_leaks(self) -> tuple[str, ...]:
        """The features that seem to come from after the outcome."""
        return tuple(entry.name for entry in self.plan.entries if entry.suspicion)
