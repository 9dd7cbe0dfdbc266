"""The settings that decide which rows and gaps a method meets."""

from dataclasses import dataclass

from cgain.data.splitting.paper import MOST_SEPTIC
from cgain.errors import require, require_choice

MECHANISMS = ("mcar", "mar", "mnar")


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
        require(self.folds >= 1, "folds", self.folds, "1 (a single split) or more")
        require(0 <= self.seed < 2**32, "seed", self.seed, f"from 0 to {2**32 - 1}")
        require(2 <= self.septic <= MOST_SEPTIC, "septic", self.septic, f"from 2 to {MOST_SEPTIC}")
        share = self.min_importance
        require(0 <= share < 1, "min_importance", share, "at least 0 and below 1 (0.02 is 2%)")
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

    def __post_init__(self) -> None:
        require(0 <= self.rate < 1, "rate", self.rate, "at least 0 and below 1 (0.2 is 20%)")
        require_choice("mechanism", self.mechanism, MECHANISMS)
        require(self.seed >= 0, "seed", self.seed, "0 or more")
