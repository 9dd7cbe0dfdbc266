"""The settings that decide which rows and gaps a method meets."""

from dataclasses import dataclass

from cgain.errors import require


@dataclass
class SplitSettings:
    """How rows are divided into folds: the `split.*` settings."""

    folds: int = 5  # 1 is a single 80/10/10 split
    tested: int | None = 0  # how many of the folds are run; 0 is all, and None suits the table
    seed: int = 0
    min_importance: float = 0.0  # keep features whose forest importance is above this
    # The real patients in the paper's sepsis table who are septic. Its counts, 5,808 less 4,779,
    # point to this many.
    septic: int = 1029
    inner_folds: int = 0  # with some, every method is an ensemble that is calibrated out of fold

    def __post_init__(self) -> None:
        usable = self.inner_folds in (0, *range(2, 21))
        require(usable, "inner_folds", self.inner_folds, "0, or from 2 to 20")
        usable = not self.tested or 0 < self.tested < self.folds
        require(usable, "tested", self.tested, f"0 for all {self.folds} folds, or fewer than that")


@dataclass
class MissingSettings:
    """Which cells are hidden on top of the real gaps: the `missing.*` settings."""

    rate: float = 0.0
    mechanism: str = "mcar"
    seed: int = 0
