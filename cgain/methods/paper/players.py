"""The paper's three networks (Table 3). Tensors are (replicas, features, batch).

Each normalises the values that it is given. Masks and hints join after that: a mask that never
varied in training would otherwise be divided by zero on the first patient with that gap.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from cgain.training.batch_norm import BatchNorm
from cgain.training.noise import Noise
from cgain.training.perceptron import Perceptron

MEAN_NOISE = 0.5


class Imputation(NamedTuple):
    logits: Tensor
    generated: Tensor  # g
    completed: Tensor  # x̂


class Generator(nn.Module):
    def __init__(self, features: int, hidden: Sequence[int], dropout: float, noise: Noise) -> None:
        super().__init__()
        self.noise = noise
        self.norm = BatchNorm(len(noise.streams), features)
        self.layers = Perceptron([2 * features, *hidden, features], dropout, noise)

    def forward(self, x: Tensor, mask: Tensor) -> Imputation:
        """`x` is zero in its gaps. Outside training z is fixed, so that a result is repeatable."""
        gaps = 1 - mask
        if self.training:
            noisy = torch.addcmul(x, gaps, self.noise.uniform(*x.shape[1:]))  # ẍ
        else:
            noisy = x + MEAN_NOISE * gaps
        logits = self.layers(self.norm(noisy), flags=mask)
        generated = logits.sigmoid()
        return Imputation(logits, generated, torch.addcmul(x, gaps, generated))


class Classifier(nn.Module):
    def __init__(self, features: int, hidden: Sequence[int], dropout: float, noise: Noise) -> None:
        super().__init__()
        self.norm = BatchNorm(len(noise.streams), features)
        self.layers = Perceptron([features, *hidden, 1], dropout, noise)

    def forward(self, completed: Tensor) -> Tensor:
        """The logit of ŷ, as (replicas, 1, batch)."""
        return self.layers(self.norm(completed))


class Discriminator(nn.Module):
    def __init__(
        self, features: int, inputs: int, hidden: Sequence[int], dropout: float, noise: Noise
    ) -> None:
        super().__init__()
        self.norm = BatchNorm(len(noise.streams), inputs)
        self.layers = Perceptron([inputs + features, *hidden, features], dropout, noise)

    def forward(self, evidence: Tensor, hint: Tensor, frozen: bool = False) -> Tensor:
        """The logits of m̂, from x̂ (and ŷ, if there is a classifier) and the hint."""
        return self.layers(self.norm(evidence), frozen, flags=hint)
