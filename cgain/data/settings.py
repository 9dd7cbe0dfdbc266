"""The settings that say which data to read, and how."""

from dataclasses import dataclass, field


@dataclass
class DataSettings:
    name: str = "simulated"
    path: str | None = None
    target: str | None = None
    positive: str | None = None
    id: str | None = None
    drop: list[str] = field(default_factory=list)
    types: dict[str, str] = field(default_factory=dict)  # column -> its stated type
    missing_codes: list[str] = field(default_factory=list)
    decimal: str | None = None  # "." or ","; None works it out, or asks
    sheet: str | None = None  # of a workbook; None is the one that has the columns
