"""The settings of the paper's networks. These defaults are for users' own tables."""

from dataclasses import dataclass, field

from cgain.errors import require, require_choice
from cgain.training.settings import TrainingSettings


@dataclass
class ClassifierSettings(TrainingSettings):
    """The classifier's shape, and how its epoch and learning rate are chosen."""

    classifier_hidden: list[int] = field(default_factory=lambda: [64, 32])
    classifier_rate: float | None = None  # fixes C's rate; None ties it to the search
    # How the epoch and rate are chosen. On a few dozen development rows AUROC often picks an
    # early epoch whose risks are far from calibrated. "last" takes the last epoch, and the rate by
    # its AUROC.
    selection: str = "log_loss"

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("selection", self.selection, ("auroc", "log_loss", "last"))


@dataclass
class AdversarialSettings(TrainingSettings):
    """The generator's and the discriminator's shapes, and the terms of their losses."""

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
        require_choice("reduction", self.reduction, ("mean", "sum"))
        require(0 <= self.withheld < 1, "withheld", self.withheld, "from 0 to below 1")


@dataclass
class JointSettings(AdversarialSettings, ClassifierSettings):
    """What joins the classifier to the generator and the discriminator."""

    beta: float = 1.0
    detach: bool = False  # whether ŷ is cut from the graph before D, so that Eq. 3 spares C

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.beta >= 0, "beta", self.beta, "0 or more")
