"""The paper's trained models: something that fills gaps, then the classifier."""

from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np

from cgain.data.encoding import Encoder, Features
from cgain.methods.interface import Risks, by_blocks
from cgain.methods.paper.forward import classify, generate
from cgain.schema import Schema, Values
from cgain.sealed import Arrays, join_parts, part_of
from cgain.training.arrays import sigmoid
from cgain.training.forward import FittedNetwork, in_blocks, weights_of


class Filler(Protocol):
    """Anything that fills gaps, as a fitted scikit-learn imputer does."""

    def transform(self, features: Features, /) -> Any:
        """(rows, features), with no gaps."""


@dataclass(frozen=True, eq=False)
class TypicalFiller:
    """The mean, or the most frequent value."""

    encoder: Encoder

    def transform(self, features: Features) -> Features:
        """(rows, features), with each gap's typical value."""
        typical = self.encoder.encode(self.encoder.typical[None])
        return np.where(np.isnan(features), typical, features)

    fit_transform = transform


@dataclass(frozen=True, eq=False)
class GeneratorFiller:
    """A trained generator's guesses."""

    generator: FittedNetwork

    def transform(self, features: Features) -> Values:
        """(rows, features): x̂, with the noise held fixed."""
        return in_blocks(lambda x, mask: generate(self.generator, x, mask).completed, features)


@dataclass(frozen=True, eq=False)
class NetworkModel:
    """A `Model`, which can be saved if its filler is one of the two above."""

    encoder: Encoder
    filler: Filler
    classifier: FittedNetwork | None = None  # an imputer alone has none

    def impute(self, values: Values) -> Values:
        """Each gap as the filler has it, in its column's own units."""
        return by_blocks(lambda block: self.encoder.fill(block, self._complete(block)), values)

    def risk(self, values: Values) -> Risks:
        """Each row's probability of the positive outcome, once its gaps are filled."""

        def logits(block: Values) -> Values:
            return in_blocks(lambda x, _: classify(self.classifier, x), self._complete(block))

        return sigmoid(by_blocks(logits, values)[:, 0])

    def state(self) -> tuple[dict[str, Any], Arrays]:
        """What the model file keeps: the encoder, and each network's weights."""
        parts = {"encoder": self.encoder.arrays()}
        if not isinstance(self.filler, TypicalFiller):
            assert isinstance(self.filler, GeneratorFiller)
            parts["generator"] = self.filler.generator.weights
        if self.classifier:
            parts["classifier"] = self.classifier.weights
        return {}, join_parts(parts)

    @classmethod
    def restore(cls, schema: Schema, description: dict[str, Any], arrays: Arrays) -> Self:
        """The model that `state` described."""
        encoder = Encoder(**part_of(arrays, "encoder"))
        generator, classifier = (part_of(arrays, name) for name in ("generator", "classifier"))
        return cls(
            encoder,
            GeneratorFiller(FittedNetwork(generator)) if generator else TypicalFiller(encoder),
            FittedNetwork(classifier) if classifier else None,
        )

    def _complete(self, values: Values) -> Features:
        return np.asarray(self.filler.transform(self.encoder.encode(values)), np.float32)


def single(stacked: Any, replica: int) -> FittedNetwork:
    """One replica of a trained stack, as a network of its own."""
    return FittedNetwork(weights_of(stacked, slice(replica, replica + 1)))
