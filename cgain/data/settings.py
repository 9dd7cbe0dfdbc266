"""The settings that decide which rows and gaps a method meets."""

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


@dataclass
class SplitSettings:
    folds: int = 5  # 1 is a single 80/10/10 split
    seed: int = 0
    min_importance: float = 0.0  # keep features whose forest importance is above this


@dataclass
class MissingSettings:
    rate: float = 0.0
    mechanism: str = "mcar"
    seed: int = 0
