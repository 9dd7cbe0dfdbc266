"""The column plan: one entry for each column, saying what it is for and how it is read."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Self

from cgain.errors import require_choice
from cgain.schema import Column, Schema

ROLES = ("feature", "outcome", "patient", "site", "time", "drop")
NUMBER_TYPES = ("numeric", "percent")
DATE_TYPES = ("day-first", "month-first")
TYPES = (*NUMBER_TYPES, "binary", "categorical", "tick", *DATE_TYPES)


@dataclass(frozen=True)
class Entry:
    """What is known of one column. What is None is left for the data to decide.

    It holds no identifier's values, and no value that only a few patients share.
    """

    name: str
    role: str | None = None
    type: str | None = None
    missing: tuple[str, ...] = ()  # further cells that mark a gap
    values: tuple[str, ...] = ()  # cells that look like such marks, and are real
    blank: str | None = None  # the value that a blank stands for; None is a gap
    exact: bool | None = None  # whether case and trailing zeros tell categories apart
    positive: str | None = None  # of the outcome
    keep: bool = False  # the user vouches for it
    score: bool = False  # an existing score to compare with
    by: bool = False  # it defines subgroups
    evidence: str = ""  # why it has its role
    suspicion: str = ""  # why it may come from after the outcome
    column: Column | None = None  # what was learnt of a feature

    def __post_init__(self) -> None:
        for key, stated, known in (("role", self.role, ROLES), ("type", self.type, TYPES)):
            if stated is not None:
                require_choice(f'The {key} of "{self.name}"', stated, known)


@dataclass(frozen=True)
class Plan:
    """How a table is read. Options and YAML give part of one, and the data gives the rest."""

    entries: tuple[Entry, ...] = ()
    format: int = 2  # in format 1, every gap in a tick box means no
    file: dict[str, str] = field(default_factory=dict)  # a stated decimal, sheet or encoding

    def __getitem__(self, name: str) -> Entry:
        return {entry.name: entry for entry in self.entries}[name]

    def named(self, role: str) -> tuple[str, ...]:
        """The names of the columns that have this role."""
        return tuple(entry.name for entry in self.entries if entry.role == role)

    @cached_property
    def schema(self) -> Schema:
        """The features."""
        return tuple(entry.column for entry in self.entries if entry.column)

    @property
    def left_out(self) -> tuple[tuple[str, str], ...]:
        """Each column that is neither a feature nor the outcome, and why."""
        others = (entry for entry in self.entries if entry.role not in ("feature", "outcome"))
        return tuple((entry.name, entry.evidence) for entry in others)

    @property
    def vouched(self) -> tuple[tuple[str, str], ...]:
        """Each suspected column that the user kept, and the evidence against it."""
        return tuple((e.name, e.suspicion) for e in self.entries if e.suspicion and e.keep)

    def to_json(self) -> dict[str, Any]:
        """All that is needed to read another table in the same way."""
        unstated = vars(Entry(""))
        entries = [
            {k: v for k, v in asdict(entry).items() if k == "name" or v != unstated[k]}
            for entry in self.entries
        ]
        return {"format": self.format, "entries": entries}

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> Self:
        """The plan that `to_json` described."""
        entries = []
        for stored in map(_tuples, record["entries"]):
            if "column" in stored:
                stored["column"] = Column(**_tuples(stored["column"]))
            entries.append(Entry(**stored))
        return cls(tuple(entries), record["format"])

    @classmethod
    def of(cls, schema: Schema) -> Self:
        """For features that need no more said of them."""
        kinds = ("tick" if column.ticked else column.kind for column in schema)
        pairs = zip(schema, kinds, strict=True)
        return cls(tuple(Entry(c.name, "feature", kind, column=c) for c, kind in pairs))


def _tuples(record: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(v) if isinstance(v, list) else v for key, v in record.items()}
