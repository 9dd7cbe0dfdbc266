"""Ridge logistic regression, with splines of the numbers and an indicator of each column's gaps."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from cgain.data.encoding import Encoder, Features
from cgain.errors import require
from cgain.methods.calibration import Calibration
from cgain.methods.inner_folds import InnerFolds, fit_each
from cgain.methods.interface import Fit, Method, Risks, Task, by_blocks
from cgain.methods.learners.normal_scores import NormalScores
from cgain.methods.learners.ridge import fit_splines
from cgain.methods.learners.splines import Inputs, Splines
from cgain.schema import Schema, Values
from cgain.sealed import Arrays, join_parts, part_of
from cgain.training.context import Context


@dataclass(frozen=True, eq=False)
class LogisticModel:
    """A `SavableModel` that fills no gaps."""

    encoder: Encoder
    scores: NormalScores
    splines: Splines
    calibration: Calibration

    def risk(self, values: Values) -> Risks:
        """Each row's probability of the positive outcome."""

        def logit(block: Values) -> Values:
            features = self.encoder.encode(block)
            return self.splines.logit(_inputs(features, self.scores, self.encoder.numeric))

        return self.calibration.risk(by_blocks(logit, values))

    def impute(self, values: Values) -> None:
        """None, as a gap enters by its indicator."""

    def state(self) -> tuple[dict[str, Any], Arrays]:
        """What the model file keeps."""
        return {}, join_parts({name: vars(part) for name, part in vars(self).items()})

    @classmethod
    def restore(cls, schema: Schema, description: dict[str, Any], arrays: Arrays) -> Self:
        """The model that `state` described."""
        return cls(
            Encoder(**part_of(arrays, "encoder")),
            NormalScores(**part_of(arrays, "scores")),
            Splines(**part_of(arrays, "splines")),
            Calibration(**part_of(arrays, "calibration")),
        )


@dataclass
class LogisticMethod(Method):
    """The mean of one regression for each inner fold, calibrated on the rows they held out."""

    name = "logistic"
    label = "Logistic"
    description = (
        "is penalised logistic regression, with splines of the numbers and indicators of the gaps. "
        "It learns from training and development rows alike, and is calibrated by "
        "cross-validation within them"
    )
    saved_as = "cgain.methods.reference.logistic:LogisticModel"
    cross_fits = True
    version = 5
    effort = 0.3

    splines: bool = True  # without them, each number has one slope
    penalties: list[float] | None = None  # each is 1/C, and log loss chooses. None learns them

    def __post_init__(self) -> None:
        given = self.penalties
        usable = given is None or (bool(given) and all(0 < each < math.inf for each in given))
        require(usable, "penalties", given, "a list of penalties above 0")

    def fit(self, tasks: Sequence[Task], seeds: Sequence[int], context: Context) -> list[list[Fit]]:
        """Only its inner folds are random, and they hardly matter: one fit serves every seed."""
        return [fits * len(seeds) for fits in fit_each(tasks, [0], context, self._fit_one)]

    def _fit_one(self, task: Task, _: int, seed: int, __: Context) -> Fit:
        folds = InnerFolds.of(task, seed)
        encoder = Encoder.fit(task.schema, folds.values)
        features = encoder.encode(folds.values)
        scores = NormalScores.fit(features, encoder.numeric)
        inputs = _inputs(features, scores, encoder.numeric)
        splines, logits, best = fit_splines(
            inputs, encoder.column, folds, self.splines, self.penalties
        )
        calibration = folds.calibrate(logits)
        model = LogisticModel(encoder, scores, splines, calibration)
        chosen = {"penalty": float(self.penalties[best])} if self.penalties else {}
        return Fit(model, calibration.risk(logits[folds.development]), chosen)


def _inputs(features: Features, scores: NormalScores, numeric: int) -> Inputs:
    """A gap's score is zero, which is the mean."""
    gaps = np.isnan(features).astype(np.float32)
    return Inputs(np.nan_to_num(scores.forward(features)), gaps, features[:, :numeric])
