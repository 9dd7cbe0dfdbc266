"""A table of patients with one binary outcome."""

from dataclasses import dataclass, field

from cgain.schema import Flags, Indices, Schema, Values


@dataclass(frozen=True, eq=False)
class Grouping:
    """A column that sorts rows into groups, such as hospitals."""

    name: str
    labels: tuple[str, ...]
    codes: Indices  # each row's position in `labels`; -1 for a gap


@dataclass(frozen=True, eq=False)
class Cohort:
    name: str  # simulated, sepsis, ucsf or table
    schema: Schema
    values: Values
    outcome: Flags
    target: str  # the outcome's column
    steps: tuple[tuple[str, int], ...]  # each step of the selection, and the patients it kept
    positive: str = "1"  # the outcome value that counts as positive
    groups: Indices | None = None  # rows that share a number are one patient
    ids: tuple[str, ...] | None = None  # each row's identifier; never stored
    hideable: Flags | None = None  # the columns in which cells may be hidden; None is all
    simulated: bool = False
    source: str = ""  # the file's name, for messages
    negative: str = "0"  # the outcome's other value
    left_out: tuple[tuple[str, str], ...] = ()  # each column that is no feature, and why
    notes: tuple[str, ...] = ()  # what the user should know of how the file was read
    likely_leaks: tuple[str, ...] = ()  # the features that alone all but give away the outcome
    site: Grouping | None = None  # whole sites are held out in turn
    time: Grouping | None = None  # its labels run from the earliest to the latest
    scores: dict[str, Values] = field(default_factory=dict)  # existing scores to compare with
    subgroups: tuple[Grouping, ...] = ()
