"""The settings that every network shares."""

import math
from dataclasses import dataclass, field

from cgain.errors import require
from cgain.training.replica import Shape

STEP_BUDGET = 3000

HIDDEN_SHARE = 0.2  # of the observed cells, when imputations are judged


@dataclass
class TrainingSettings:
    """The settings that every method with a network has."""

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
