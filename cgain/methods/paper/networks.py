"""The paper's three networks (Table 3). Tensors are (replicas, features, batch)."""

from collections.abc import Sequence

from torch import Tensor, nn

from cgain.methods.paper.forward import Imputation, classify, generate
from cgain.training.batch_norm import BatchNorm
from cgain.training.noise import Noise
from cgain.training.perceptron import Perceptron


class Generator(nn.Module):
    """G, which fills the gaps."""

    def __init__(self, features: int, hidden: Sequence[int], dropout: float, noise: Noise) -> None:
        super().__init__()
        self.noise = noise
        self.norm = BatchNorm(len(noise.streams), features)
        self.layers = Perceptron([2 * features, *hidden, features], dropout, noise)

    def forward(self, x: Tensor, mask: Tensor) -> Imputation:
        """x̂, from a batch and its mask. The noise is random only in training."""
        return generate(self, x, mask, self.noise.uniform(*x.shape[1:]) if self.training else None)


class Classifier(nn.Module):
    """C, which gives the risk."""

    def __init__(self, features: int, hidden: Sequence[int], dropout: float, noise: Noise) -> None:
        super().__init__()
        self.norm = BatchNorm(len(noise.streams), features)
        self.layers = Perceptron([features, *hidden, 1], dropout, noise)

    def forward(self, completed: Tensor) -> Tensor:
        """The logit of ŷ, from x̂."""
        return classify(self, completed)


class Discriminator(nn.Module):
    """D, which tells observed cells from imputed ones."""

    def __init__(
        self, features: int, inputs: int, hidden: Sequence[int], dropout: float, noise: Noise
    ) -> None:
        super().__init__()
        self.norm = BatchNorm(len(noise.streams), inputs)
        self.layers = Perceptron([inputs + features, *hidden, features], dropout, noise)

    def forward(self, evidence: Tensor, hint: Tensor, frozen: bool = False) -> Tensor:
        """The logits of m̂, from x̂ (and ŷ, if there is a classifier) and the hint."""
        return self.layers(self.norm(evidence), frozen, flags=hint)
