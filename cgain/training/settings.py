"""The settings of the paper's networks.

These defaults are for users' own tables; conf/preset holds Appendix B.
"""

import math
from dataclasses import dataclass, field

from cgain.errors import require
from cgain.training.replica import Shape

STEP_BUDGET = 3000


@dataclass
class TrainingSettings:
    epochs: int | None = None  # None suits the table's size, as does a batch_size of None
    batch_size: int | None = None
    learning_rates: list[float] = field(default_factory=lambda: [0.0005, 0.001, 0.002])
    weight_decay: float = 5e-4
    dropout: float = 0.1

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name.endswith("epochs"):
                require(value is None or value >= 1, name, value, "at least 1")
            elif name.endswith("_hidden"):
                require(all(width >= 1 for width in value), name, value, "widths of at least 1")
            elif name.endswith("_rate") and name != "hint_rate":
                require(value is None or 0 < value < math.inf, name, value, "above 0")
        size, rates, decay = self.batch_size, self.learning_rates, self.weight_decay
        require(size is None or size >= 2, "batch_size", size, "at least 2")
        usable = bool(rates) and all(0 < rate < math.inf for rate in rates)
        require(usable, "learning_rates", rates, "a list of rates above 0")
        require(decay >= 0, "weight_decay", decay, "0 or more")
        require(0 <= self.dropout < 1, "dropout", self.dropout, "from 0 to below 1")

    def shape(self, rows: int, features: int, numeric: int) -> Shape:
        """By default some 25 steps an epoch, and no more steps in all than the budget."""
        batch_size = self.batch_size or min(max(2 ** round(math.log2(rows / 25)), 16), 512)
        steps = math.ceil(rows / batch_size)
        epochs = self.epochs or min(max(STEP_BUDGET // steps, 3), 50)
        return Shape(features, numeric, batch_size, steps, epochs)


@dataclass
class ClassifierSettings(TrainingSettings):
    classifier_hidden: list[int] = field(default_factory=lambda: [64, 32])
    classifier_rate: float | None = None  # fixes C's rate; None ties it to the search
    # How the epoch and rate are chosen. On a few dozen development rows AUROC often picks an
    # early epoch whose risks are far from calibrated.
    selection: str = "log_loss"

    def __post_init__(self) -> None:
        super().__post_init__()
        known = self.selection in ("auroc", "log_loss")
        require(known, "selection", self.selection, "auroc or log_loss")


@dataclass
class AdversarialSettings(TrainingSettings):
    generator_hidden: list[int] = field(default_factory=lambda: [64, 32])
    discriminator_hidden: list[int] = field(default_factory=lambda: [64, 32])
    generator_rate: float | None = None
    discriminator_rate: float | None = None
    k: int = 1
    alpha: float = 20.0
    hint_rate: float = 0.9
    reduction: str = "mean"  # over features; "sum" is the literal reading of Eq. 3, 4 and 6
    withheld: float = 0.0  # the share of observed cells hidden from G at each step

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.k >= 1, "k", self.k, "at least 1")
        require(self.alpha >= 0, "alpha", self.alpha, "0 or more")
        require(0 <= self.hint_rate <= 1, "hint_rate", self.hint_rate, "from 0 to 1")
        require(self.reduction in ("mean", "sum"), "reduction", self.reduction, "mean or sum")
        require(0 <= self.withheld < 1, "withheld", self.withheld, "from 0 to below 1")


@dataclass
class JointSettings(AdversarialSettings, ClassifierSettings):
    beta: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.beta >= 0, "beta", self.beta, "0 or more")
