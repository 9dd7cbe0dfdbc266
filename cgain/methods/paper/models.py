"""The paper's trained models: something that fills gaps, then the classifier."""

from dataclasses import dataclass
from typing import Any, Protocol, Self, TypeVar

import numpy as np
from scipy.special import expit

from cgain.data.encoding import Encoder, Features
from cgain.methods.interface import Arrays, Risks, join_parts, part_of
from cgain.methods.paper.players import Classifier, Generator
from cgain.schema import Schema, Values
from cgain.training.inference import in_blocks, load_weights, weights_of
from cgain.training.noise import Noise

Player = TypeVar("Player", Generator, Classifier)
BLOCK = 32_768


class Filler(Protocol):
    def transform(self, features: Features, /) -> Any: ...


@dataclass(frozen=True, eq=False)
class TypicalFiller:
    """The mean, or the most frequent value."""

    encoder: Encoder

    def transform(self, features: Features) -> Features:
        typical = self.encoder.encode(self.encoder.typical[None])
        return np.where(np.isnan(features), typical, features)

    fit_transform = transform


@dataclass(frozen=True, eq=False)
class GeneratorFiller:
    generator: Generator

    def transform(self, features: Features) -> Features:
        return in_blocks(lambda x, mask: self.generator(x, mask).completed, features)


@dataclass(frozen=True, eq=False)
class NetworkModel:
    """It can be saved if its filler is one of the two above."""

    encoder: Encoder
    filler: Filler
    classifier: Classifier | None = None  # an imputer alone has none

    def complete(self, values: Values) -> Features:
        return np.asarray(self.filler.transform(self.encoder.encode(values)), np.float32)

    def impute(self, values: Values) -> Values:
        filled = np.empty_like(values)
        for start in range(0, len(values), BLOCK):
            block = values[start : start + BLOCK]
            filled[start : start + BLOCK] = self.encoder.fill(block, self.complete(block))
        return filled

    def risk(self, values: Values) -> Risks:
        classifier = self.classifier
        assert classifier is not None
        logits = np.empty(len(values))
        for start in range(0, len(values), BLOCK):
            completed = self.complete(values[start : start + BLOCK])
            logits[start : start + BLOCK] = in_blocks(lambda x, _: classifier(x), completed)[:, 0]
        return expit(logits)

    def state(self) -> tuple[dict[str, Any], Arrays]:
        assert isinstance(self.filler, TypicalFiller | GeneratorFiller)
        networks: dict[str, Generator | Classifier] = {}
        if isinstance(self.filler, GeneratorFiller):
            networks["generator"] = self.filler.generator
        if self.classifier is not None:
            networks["classifier"] = self.classifier
        parts = {"encoder": self.encoder.arrays()} | {n: weights_of(v) for n, v in networks.items()}
        arrays = join_parts(parts)
        return {name: network.layers.widths[1:-1] for name, network in networks.items()}, arrays

    @classmethod
    def restore(cls, schema: Schema, description: dict[str, Any], arrays: Arrays) -> Self:
        def network(kind: type[Player], name: str) -> Player:
            return _build(kind, encoder.width, description[name], part_of(arrays, name))

        encoder = Encoder(**part_of(arrays, "encoder"))
        filler: Filler = TypicalFiller(encoder)
        if "generator" in description:
            filler = GeneratorFiller(network(Generator, "generator"))
        classifier = network(Classifier, "classifier") if "classifier" in description else None
        return cls(encoder, filler, classifier)


def single(stacked: Player, replica: int) -> Player:
    """One replica of a trained stack, as a network of its own."""
    features, hidden = stacked.norm.weight.shape[1], stacked.layers.widths[1:-1]
    return _build(type(stacked), features, hidden, weights_of(stacked, replica))


def _build(kind: type[Player], features: int, hidden: list[int], weights: Arrays) -> Player:
    network = kind(features, hidden, 0.0, Noise([0]))
    load_weights(network, weights)
    return network
