"""The settings of Classifier-GAIN Plus. One set of defaults serves every table."""

import math
from dataclasses import dataclass, field

from cgain.errors import require
from cgain.training.replica import Shape
from cgain.training.settings import TrainingSettings

MOST_STEPS_IN_AN_EPOCH = 64
MOST_EPOCHS = 25


@dataclass
class PlusSettings(TrainingSettings):
    """The networks' shapes and losses, and which other parts the ensemble has."""

    learning_rates: list[float] = field(default_factory=lambda: [0.01])
    weight_decay: float = 30.0  # divided by the square root of the rows
    dropout: float = 0.2
    members: int | None = None  # None suits the table's size
    generator_hidden: list[int] = field(default_factory=lambda: [32])
    classifier_hidden: list[int] = field(default_factory=lambda: [32, 16])
    withheld: float = 0.2  # the share of observed cells hidden at each step
    k: int = 1
    alpha: float = 1.0  # the weight of G's error on the withheld cells
    adversary: float = 0.0  # the weight of Eq. 3; at 0, D is not trained
    label_aware: bool = True  # whether C's gradient reaches G
    mask_input: bool = True  # whether C is told which cells are gaps
    splines: bool = True  # whether they join the networks
    trees: bool = True
    added_gaps: bool = True  # whether it allows for rows with more gaps than those it learnt from

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.members is None or self.members >= 1, "members", self.members, "at least 1")
        require(self.k >= 1, "k", self.k, "at least 1")
        require(0 <= self.withheld < 1, "withheld", self.withheld, "from 0 to below 1")
        for name in ("alpha", "adversary"):
            require(0 <= getattr(self, name) < math.inf, name, getattr(self, name), "0 or more")
        hidden = self.classifier_hidden
        require(bool(hidden), "classifier_hidden", hidden, "at least one width")

    def shape(self, rows: int, features: int, numeric: int) -> Shape:
        """By default some 16 steps an epoch. In a large table, an epoch sees only some rows."""
        batch_size = self.batch_size or min(max(2 ** round(math.log2(rows / 16)), 32), 512)
        steps = min(math.ceil(rows / batch_size), MOST_STEPS_IN_AN_EPOCH)
        return Shape(features, numeric, batch_size, steps, self.epochs or MOST_EPOCHS)
