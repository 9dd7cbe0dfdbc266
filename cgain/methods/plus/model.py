"""A trained Classifier-GAIN Plus."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, Self

import numpy as np

from cgain.blocks import blocks
from cgain.data.encoding import Encoder
from cgain.methods.calibration import Calibration
from cgain.methods.interface import Risks, by_blocks
from cgain.methods.learners.splines import Splines
from cgain.methods.learners.trees import Forest
from cgain.methods.plus import format_1
from cgain.methods.plus.ensemble import Ensemble
from cgain.methods.plus.gaps import GapCorrection
from cgain.methods.plus.generator.model import Generator
from cgain.methods.plus.preparation import Preparation, Prepared
from cgain.schema import Schema, Values
from cgain.sealed import Arrays, join_parts, part_of
from cgain.training.arrays import sigmoid

BLOCK_CELLS = 80_000  # so that a block's intermediates stay in the cache
# Evenly likely scores around an imputation. A skewed column's mean is not its mean score's value.
DRAWS = np.array([NormalDist().inv_cdf((place + 0.5) / 8) for place in range(8)])


@dataclass(frozen=True, eq=False)
class PlusModel:
    """A `SavableModel`: networks, splines and trees, joined on rows that they held out."""

    prepare: Preparation
    networks: Ensemble
    splines: Splines | None  # None if they were not asked for, or earned no weight
    trees: Forest | None
    calibration: Calibration  # of the three learners, in that order
    correction: GapCorrection | None
    spread: Values  # (features,) of a true score around its imputation
    generator: Generator | None  # of draws

    @property
    def encoder(self) -> Encoder:
        """How columns become features."""
        return self.prepare.encoder

    def risk(self, values: Values, real: Values | None = None) -> Risks:
        """Each row's probability of the positive outcome.

        Args:
            values: (rows, columns), with NaN for a gap.
            real: The probability that each cell was never recorded; by default, `real_gaps` of
                `values`. With it, a value can be tried without the fact that it was ordered.
        """
        risks = np.empty(len(values))
        for block in blocks(len(values), max(BLOCK_CELLS // values.shape[1], 256)):
            rows = self.prepare(values[block], None if real is None else real[block])
            risks[block] = self.joined(self.logits(rows), rows.lost)
        return risks

    def real_gaps(self, values: Values) -> Values:
        """The probability that each cell was never recorded, and not merely left out."""
        real, used = np.zeros(values.shape), np.unique(self.encoder.column)
        real[:, used] = self.prepare.gap_rates.real(np.isnan(values[:, used]))
        return real

    def logits(self, rows: Prepared) -> Values:
        """Each learner's, as (rows, 3). One that has no weight gives zeros."""
        logits = np.zeros((len(rows.known), 3))
        if self.calibration.slopes[0]:
            logits[:, 0] = self.networks.logit(rows)
        if self.splines:
            logits[:, 1] = self.splines.logit(rows.inputs)
        if self.trees:
            logits[:, 2] = self.trees.logit(rows.for_trees())
        return logits

    def joined(self, logits: Values, lost: Values) -> Risks:
        """The risks that the learners' logits give."""
        logit = self.calibration.logit(logits)
        if self.correction:
            logit += self.correction.shift(logits, logit, lost)
        return sigmoid(logit)

    def impute(self, values: Values) -> Values:
        """Each gap's expected value, or its likeliest level."""

        def fill(block: Values) -> Values:
            centre = self.networks.completed(self.prepare(block))
            total = sum(self.prepare.scores.inverse(centre + z * self.spread) for z in DRAWS)
            return self.encoder.fill(block, np.divide(total, len(DRAWS)))

        return by_blocks(fill, values)

    def state(self) -> tuple[dict[str, Any], Arrays]:
        """What the model file keeps."""
        parts = {
            "members": self.networks.weights,
            "splines": vars(self.splines) if self.splines else {},
            "trees": self.trees.arrays() if self.trees else {},
            "calibration": vars(self.calibration),
            "correction": vars(self.correction) if self.correction else {},
            "generator": self.generator.arrays() if self.generator else {},
        }
        description = {"edges": self.networks.edges, "mask_input": self.networks.mask_input}
        return description, self.prepare.arrays() | join_parts(parts) | {"spread": self.spread}

    @classmethod
    def restore(cls, schema: Schema, description: dict[str, Any], arrays: Arrays) -> Self:
        """The model that `state` described, in this release or an earlier one."""
        if "edges" not in description:
            description, arrays = format_1.migrate(description, arrays)
        prepare, members = Preparation.restore(arrays), part_of(arrays, "members")
        return cls(
            prepare,
            Ensemble(members, numeric=prepare.encoder.numeric, **description),
            Splines(**own) if (own := part_of(arrays, "splines")) else None,
            Forest(**own) if (own := part_of(arrays, "trees")) else None,
            Calibration(**part_of(arrays, "calibration")),
            GapCorrection(**own) if (own := part_of(arrays, "correction")) else None,
            arrays["spread"],
            Generator.restore(schema, own) if (own := part_of(arrays, "generator")) else None,
        )
