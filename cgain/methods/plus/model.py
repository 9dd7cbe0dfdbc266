"""A trained Classifier-GAIN Plus."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, Self

import numpy as np

from cgain.data.encoding import Encoder, Features
from cgain.methods.interface import Risks, by_blocks
from cgain.methods.learners.normal_scores import NormalScores
from cgain.methods.plus.forward import EDGES, classify, conditional_mean, generate, pieces_of
from cgain.schema import Schema, Values
from cgain.sealed import Arrays, join_parts, part_of
from cgain.training.arrays import Array, sigmoid
from cgain.training.forward import FittedNetwork, in_blocks

# Evenly likely scores around an imputation. A skewed column's mean is not its mean score's value.
DRAWS = np.array([NormalDist().inv_cdf((place + 0.5) / 8) for place in range(8)])


@dataclass(frozen=True, eq=False)
class PlusModel:
    """A `SavableModel`: the members' mean, calibrated."""

    encoder: Encoder
    scores: NormalScores
    precision: Features
    members: Arrays  # the weights of their generators and classifiers
    mask_input: bool
    calibration: Values  # the slope and intercept for the members' mean logit
    spread: Values  # (features,) of a true score around its imputation

    def risk(self, values: Values) -> Risks:
        slope, intercept = self.calibration
        return sigmoid(slope * self.logits(values).mean(1) + intercept)

    def logits(self, values: Values) -> Values:
        """(rows, members)."""
        classifier = FittedNetwork(part_of(self.members, "classifier"))
        edges = np.array(EDGES)[:, None, None]

        def classified(completed: Array, mask: Array) -> Array:
            pieces = pieces_of(completed[:, : self.encoder.numeric], edges)
            gaps = (1 - mask) * self.mask_input
            return classify(classifier, completed, pieces, gaps).swapaxes(0, 1)

        return self._after_generator(classified, values)

    def completed(self, values: Values) -> Values:
        """The members' mean imputation, in normal scores."""
        return self._after_generator(lambda completed, _: completed.mean(0, keepdims=True), values)

    def impute(self, values: Values) -> Values:
        def fill(block: Values) -> Values:
            centre = self.completed(block)
            total = sum(self.scores.inverse(centre + z * self.spread) for z in DRAWS)
            return self.encoder.fill(block, np.divide(total, len(DRAWS)))

        return by_blocks(fill, values)

    def _after_generator(self, then: Callable[[Array, Array], Array], values: Values) -> Values:
        generator = FittedNetwork(part_of(self.members, "generator"))
        count, precision = len(self.members["classifier.gate"]), self.precision.astype(np.float64)

        def forward(x: Array, mask: Array) -> Array:
            guess = conditional_mean(precision, x, mask)
            guess, mask = (np.broadcast_to(each, (count, *x.shape[1:])) for each in (guess, mask))
            return then(generate(generator, guess, mask), mask)

        def on_block(block: Values) -> Values:
            return in_blocks(forward, self.scores.forward(self.encoder.encode(block)))

        return by_blocks(on_block, values)

    def state(self) -> tuple[dict[str, Any], Arrays]:
        parts = {"encoder": self.encoder.arrays(), "scores": vars(self.scores)}
        own = {name: getattr(self, name) for name in ("precision", "calibration", "spread")}
        return {"mask_input": self.mask_input}, join_parts(parts | {"members": self.members}) | own

    @classmethod
    def restore(cls, schema: Schema, description: dict[str, Any], arrays: Arrays) -> Self:
        return cls(
            Encoder(**part_of(arrays, "encoder")),
            NormalScores(**part_of(arrays, "scores")),
            arrays["precision"],
            part_of(arrays, "members"),
            description["mask_input"],
            arrays["calibration"],
            arrays["spread"],
        )
