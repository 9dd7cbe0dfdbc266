"""Gradient-boosted trees on the raw gaps."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from cgain.data.encoding import Encoder
from cgain.methods.calibration import Calibration
from cgain.methods.inner_folds import InnerFolds, fit_each
from cgain.methods.interface import Fit, Method, Risks, Task, by_blocks
from cgain.methods.learners.boosting import Boosting
from cgain.methods.learners.trees import Forest
from cgain.schema import Schema, Values
from cgain.sealed import Arrays, join_parts, part_of
from cgain.training.context import Context


@dataclass(frozen=True, eq=False)
class BoostingModel:
    """A `SavableModel` that fills no gaps."""

    encoder: Encoder
    trees: Forest
    calibration: Calibration

    def risk(self, values: Values) -> Risks:
        """Each row's probability of the positive outcome."""
        logits = by_blocks(lambda block: self.trees.logit(self.encoder.encode(block)), values)
        return self.calibration.risk(logits)

    def impute(self, values: Values) -> None:
        """None, as trees take gaps as they are."""

    def state(self) -> tuple[dict[str, Any], Arrays]:
        """What the model file keeps."""
        parts = {"encoder": self.encoder.arrays(), "trees": self.trees.arrays()}
        return {}, join_parts(parts | {"calibration": vars(self.calibration)})

    @classmethod
    def restore(cls, schema: Schema, description: dict[str, Any], arrays: Arrays) -> Self:
        """The model that `state` described."""
        return cls(
            Encoder(**part_of(arrays, "encoder")),
            Forest(**part_of(arrays, "trees")),
            Calibration(**part_of(arrays, "calibration")),
        )


@dataclass
class BoostingMethod(Boosting, Method):
    """The mean of one set of trees for each inner fold, calibrated on the rows they held out."""

    name = "boosting"
    label = "Boosting"
    description = (
        "is gradient-boosted trees, which take gaps as they are. It learns from training and "
        "development rows alike, and is stopped and calibrated by cross-validation within them"
    )
    saved_as = "cgain.methods.reference.boosting:BoostingModel"
    cross_fits = True
    version = 5
    effort = 1.5

    def fit(self, tasks: Sequence[Task], seeds: Sequence[int], context: Context) -> list[list[Fit]]:
        """Trees for each task and seed, from its training and development rows alike."""

        def fit_one(task: Task, _: int, seed: int, __: Context) -> Fit:
            folds = InnerFolds.of(task, seed)
            encoder = Encoder.fit(task.schema, folds.values)
            trees, logits = self.grow(encoder.encode(folds.values), folds, seed)
            calibration = folds.calibrate(logits)
            model = BoostingModel(encoder, trees, calibration)
            chosen = {"trees": len(trees.values) / folds.members - 1}
            return Fit(model, calibration.risk(logits[folds.development]), chosen)

        return fit_each(tasks, seeds, context, fit_one)
