"""The networks of Classifier-GAIN Plus. Tensors are (members, features, batch)."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from cgain.training.noise import Noise
from cgain.training.perceptron import Perceptron

# Of the pieces of a number, in normal scores.
EDGES = (-9.0, -1.9, -1.425, -0.95, -0.475, 0.0, 0.475, 0.95, 1.425, 1.9, 9.0)
PIECE_SCALE = 0.6  # a bend needs more evidence than a trend


@dataclass(frozen=True)
class Layout:
    features: int
    numeric: int
    generator_hidden: Sequence[int]
    classifier_hidden: Sequence[int]
    mask_input: bool


class ResidualGenerator(nn.Module):
    """Corrects the Gaussian layer's guess. It starts by changing nothing."""

    def __init__(self, layout: Layout, noise: Noise) -> None:
        super().__init__()
        widths = [2 * layout.features, *layout.generator_hidden, layout.features]
        self.layers = Perceptron(widths, 0.0, noise)
        for last in list(self.layers.parameters())[-2:]:
            nn.init.zeros_(last)

    def forward(self, guess: Tensor, mask: Tensor) -> Tensor:
        """x̂."""
        gaps = 1 - mask
        return torch.addcmul(guess, gaps, self.layers(guess, flags=gaps))


class GatedClassifier(nn.Module):
    """A perceptron on each feature's value, the pieces of that value, and whether it is a gap.

    The first layer's last unit goes straight to the output: a logistic regression, which the rest
    corrects.
    """

    edges: Tensor
    prior: Tensor  # the log odds of the outcome

    def __init__(self, layout: Layout, dropout: float, noise: Noise) -> None:
        super().__init__()
        self.layout, self.noise, self.keep = layout, noise, 1 - dropout
        members, first = len(noise.streams), layout.classifier_hidden[0]
        inputs = 2 * layout.features + (len(EDGES) - 1) * layout.numeric
        self.gate = nn.Parameter(torch.ones(members, 2, layout.features))  # values, then gaps
        self.weight = nn.Parameter(noise.initial(inputs**-0.5, first + 1, inputs))
        self.bias = nn.Parameter(noise.initial(inputs**-0.5, first + 1, 1))
        self.weight.data[:, -1], self.bias.data[:, -1] = 0, 0
        self.layers = Perceptron([*layout.classifier_hidden, 1], dropout, noise)
        self.register_buffer("prior", torch.zeros(members, 1, 1))
        self.register_buffer("edges", torch.tensor(EDGES)[:, None, None], persistent=False)

    def forward(self, completed: Tensor, mask: Tensor) -> Tensor:
        """The logit of ŷ, as (members, 1, batch)."""
        features, numeric = self.layout.features, self.layout.numeric
        low, high = self.edges[:-1], self.edges[1:]
        pieces = completed.detach()[:, None, :numeric].clamp(low, high)
        pieces = pieces.sub_(low.clamp(min=0) + high.clamp(max=0)).flatten(1, 2)
        others = torch.cat([pieces, (1 - mask) * self.layout.mask_input], 1)
        # Gating the weights, not the inputs, spares the gradient of every input but x̂.
        value, gap = self.gate.unbind(1)
        gates = torch.cat([value, PIECE_SCALE * value[:, :numeric].repeat(1, len(low)), gap], 1)
        direct, rest = (self.weight * gates[:, None]).tensor_split([features], 2)
        first = torch.baddbmm(self.bias, direct, completed).baddbmm_(rest, others)
        hidden, linear = first.split([first.shape[1] - 1, 1], 1)
        hidden = hidden.relu()
        if self.training and self.keep < 1:
            hidden = hidden * self.noise.bernoulli(self.keep, *hidden.shape[1:]) / self.keep
        return self.layers(hidden) + linear + self.prior


class Members(nn.Module):
    """Each member's generator and classifier."""

    def __init__(self, layout: Layout, dropout: float, noise: Noise) -> None:
        super().__init__()
        self.layout = layout
        self.generator = ResidualGenerator(layout, noise)
        self.classifier = GatedClassifier(layout, dropout, noise)

    def forward(self, guess: Tensor, mask: Tensor) -> Tensor:
        return self.classifier(self.generator(guess, mask), mask)
