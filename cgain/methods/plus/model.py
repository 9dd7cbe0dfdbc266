"""A trained Classifier-GAIN Plus."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
import torch
from scipy.special import expit, ndtri
from torch import Tensor

from cgain.data.encoding import Encoder, Features
from cgain.methods.interface import Arrays, Risks, join_parts, part_of
from cgain.methods.plus.gaussian import conditional_mean
from cgain.methods.plus.networks import Layout, Members
from cgain.methods.plus.normal_scores import NormalScores
from cgain.schema import Schema, Values
from cgain.training.inference import in_blocks, load_weights
from cgain.training.noise import Noise

BLOCK = 16_384
# Evenly likely scores around an imputation. A skewed column's mean is not its mean score's value.
DRAWS = ndtri((np.arange(8) + 0.5) / 8)


@dataclass(frozen=True, eq=False)
class PlusModel:
    encoder: Encoder
    scores: NormalScores
    precision: Tensor
    members: Members
    calibration: Values  # the slope and intercept for the members' mean logit
    spread: Values  # (features,) of a true score around its imputation

    def risk(self, values: Values) -> Risks:
        slope, intercept = self.calibration
        return expit(slope * self.logits(values).mean(1, np.float64) + intercept)

    def logits(self, values: Values) -> Features:
        """(rows, members)."""
        return self._apply(lambda guess, mask: self.members(guess, mask).transpose(0, 1), values)

    def completed(self, values: Values) -> Features:
        """The members' mean imputation, in normal scores."""
        generator = self.members.generator
        return self._apply(lambda guess, mask: generator(guess, mask).mean(0, True), values)

    def impute(self, values: Values) -> Values:
        filled = np.empty_like(values)
        for start in range(0, len(values), BLOCK):
            block = values[start : start + BLOCK]
            centre = self.completed(block)
            total = sum(self.scores.inverse(centre + z * self.spread) for z in DRAWS)
            filled[start : start + BLOCK] = self.encoder.fill(block, np.divide(total, len(DRAWS)))
        return filled

    def _apply(self, network: Callable[[Tensor, Tensor], Tensor], values: Values) -> Features:
        def on_block(x: Tensor, mask: Tensor) -> Tensor:
            guess = conditional_mean(self.precision, x, mask)
            return network(guess.expand(count, -1, -1), mask.expand(count, -1, -1))

        count = len(self.members.classifier.gate)
        blocks = np.split(values, range(BLOCK, len(values), BLOCK))
        return np.concatenate(
            [in_blocks(on_block, self.scores.forward(self.encoder.encode(b))) for b in blocks]
        )

    def state(self) -> tuple[dict[str, Any], Arrays]:
        parts = {
            "encoder": self.encoder.arrays(),
            "scores": vars(self.scores),
            "members": {name: value.numpy() for name, value in self.members.state_dict().items()},
        }
        arrays = join_parts(parts)
        arrays |= {
            "precision": self.precision.numpy(),
            "calibration": self.calibration,
            "spread": self.spread,
        }
        return asdict(self.members.layout), arrays

    @classmethod
    def restore(cls, schema: Schema, description: dict[str, Any], arrays: Arrays) -> Self:
        count = len(arrays["members.classifier.gate"])
        members = Members(Layout(**description), 0.0, Noise(range(count)))
        load_weights(members, part_of(arrays, "members"))
        return cls(
            Encoder(**part_of(arrays, "encoder")),
            NormalScores(**part_of(arrays, "scores")),
            torch.tensor(arrays["precision"]),
            members,
            arrays["calibration"],
            arrays["spread"],
        )
