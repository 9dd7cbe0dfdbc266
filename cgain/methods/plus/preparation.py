"""Rows as Plus's learners read them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cgain.data.encoding import Encoder, Features
from cgain.methods.learners.normal_scores import NormalScores
from cgain.methods.learners.splines import Inputs
from cgain.methods.plus.contrasts import Contrasts
from cgain.methods.plus.forward import conditional_mean
from cgain.methods.plus.gaps import GapRates
from cgain.schema import Flags, Indices, Values
from cgain.sealed import Arrays, join_parts, part_of
from cgain.training.forward import in_blocks


@dataclass(frozen=True, eq=False)
class Prepared:
    """Each is (rows, features): the contrasts, then the encoder's features."""

    inputs: Inputs
    known: Flags
    lost: Values  # (rows, columns), as `GapCorrection` takes it

    def for_trees(self) -> Features:
        """Only a real gap stays one. Any other takes its guess."""
        return np.where(~self.known & (self.inputs.gaps > 0.5), np.nan, self.inputs.scores)

    def take(self, rows: Indices) -> Self:
        """These rows alone."""
        return type(self)(self.inputs.take(rows), self.known[rows], self.lost[rows])


@dataclass(frozen=True, eq=False)
class Preparation:
    """All that is learnt from the rows without their outcomes."""

    encoder: Encoder
    scores: NormalScores
    precision: Features  # the Gaussian layer's
    contrasts: Contrasts
    contrast_scores: NormalScores
    gap_rates: GapRates

    @property
    def column(self) -> Indices:
        """Each feature's column. A contrast counts as a column after the table's last."""
        after = len(self.encoder.typical) + np.arange(len(self.contrasts.offset))
        return np.append(after, self.encoder.column)

    def __call__(self, values: Values, real: Values | None = None) -> Prepared:
        """`real` is as in `PlusModel.risk`."""
        features, contrasts = self.encoder.encode(values), self.contrasts.encode(values)
        precision, scores = self.precision.astype(np.float64), self.scores.forward(features)
        guess = in_blocks(lambda x, mask: conditional_mean(precision, x, mask), scores)
        used, source = np.unique(self.encoder.column, return_inverse=True)
        unknown = np.isnan(values[:, used])
        real = self.gap_rates.real(unknown) if real is None else real[:, used]
        ranked = self.contrast_scores.forward(contrasts)
        inputs = Inputs(
            np.hstack([np.nan_to_num(ranked), guess], dtype=np.float32),
            np.hstack([np.zeros_like(contrasts), real[:, source]], dtype=np.float32),
            np.hstack([contrasts, features[:, : self.encoder.numeric]]),
        )
        return Prepared(inputs, ~np.isnan(np.hstack([contrasts, features])), unknown - real)

    def lost(self, values: Values) -> Values:
        """`Prepared.lost` alone."""
        unknown = np.isnan(values)[:, np.unique(self.encoder.column)]
        return unknown - self.gap_rates.real(unknown)

    def arrays(self) -> Arrays:
        """What `restore` needs."""
        parts = {name: vars(part) for name, part in vars(self).items() if name != "precision"}
        return join_parts(parts) | {"precision": self.precision}

    @classmethod
    def restore(cls, arrays: Arrays) -> Self:
        """The preparation that gave `arrays`."""
        return cls(
            Encoder(**part_of(arrays, "encoder")),
            NormalScores(**part_of(arrays, "scores")),
            arrays["precision"],
            Contrasts(**part_of(arrays, "contrasts")),
            NormalScores(**part_of(arrays, "contrast_scores")),
            GapRates(**part_of(arrays, "gap_rates")),
        )
