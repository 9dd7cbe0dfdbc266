"""The networks of Classifier-GAIN Plus. Tensors are (members, features, batch)."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from cgain.methods.plus.forward import classify, generate, pieces_of
from cgain.training.noise import Noise
from cgain.training.perceptron import Perceptron

EDGES = (-9.0, -1.3, -0.45, 0.45, 1.3, 9.0)  # of the pieces of a number, in normal scores
MOST_PIECED = 300  # numbers. Among more, a bend is seldom found, and pieces are costly


@dataclass(frozen=True)
class Layout:
    """The sizes of one member's networks."""

    features: int
    numeric: int
    generator_hidden: Sequence[int]
    classifier_hidden: Sequence[int]
    mask_input: bool

    @property
    def edges(self) -> Sequence[float]:
        """Of the pieces of a number. A single edge makes none."""
        return EDGES if self.numeric <= MOST_PIECED else EDGES[:1]


class ResidualGenerator(nn.Module):
    """Corrects the Gaussian layer's guess. It starts by changing nothing."""

    def __init__(self, layout: Layout, noise: Noise) -> None:
        super().__init__()
        widths = [2 * layout.features, *layout.generator_hidden, layout.features]
        self.layers = Perceptron(widths, 0.0, noise)
        for last in list(self.layers.parameters())[-2:]:
            nn.init.zeros_(last)

    def forward(self, guess: Tensor, mask: Tensor) -> Tensor:
        """x̂, from the Gaussian layer's guess and the mask."""
        return generate(self, guess, mask)


class GatedClassifier(nn.Module):
    """A perceptron on each feature's value, the pieces of that value, and whether it is a gap."""

    edges: Tensor
    prior: Tensor  # the log odds of the outcome

    def __init__(self, layout: Layout, dropout: float, noise: Noise) -> None:
        super().__init__()
        self.layout, self.noise, self.keep = layout, noise, 1 - dropout
        members, first = len(noise.streams), layout.classifier_hidden[0]
        inputs = 2 * layout.features + (len(layout.edges) - 1) * layout.numeric
        self.gate = nn.Parameter(torch.ones(members, 2, layout.features))  # values, then gaps
        self.weight = nn.Parameter(noise.initial(inputs**-0.5, first + 1, inputs))
        self.bias = nn.Parameter(noise.initial(inputs**-0.5, first + 1, 1))
        self.weight.data[:, -1], self.bias.data[:, -1] = 0, 0
        self.layers = Perceptron([*layout.classifier_hidden, 1], dropout, noise)
        self.register_buffer("prior", torch.zeros(members, 1, 1))
        self.register_buffer("edges", torch.tensor(layout.edges)[:, None, None], persistent=False)

    def forward(self, completed: Tensor, mask: Tensor) -> Tensor:
        """The logit of ŷ, from x̂ and the mask of the real gaps."""
        pieces = pieces_of(completed.detach()[:, : self.layout.numeric], self.edges)
        return classify(self, completed, pieces, (1 - mask) * self.layout.mask_input, self.dropout)

    def dropout(self, hidden: Tensor) -> Tensor:
        """For the first hidden layer, which is no part of `layers`."""
        if not self.training or self.keep == 1:
            return hidden
        return hidden * self.noise.bernoulli(self.keep, *hidden.shape[1:]) / self.keep


class Members(nn.Module):
    """Each member's generator and classifier."""

    def __init__(self, layout: Layout, dropout: float, noise: Noise) -> None:
        super().__init__()
        self.layout = layout
        self.generator = ResidualGenerator(layout, noise)
        self.classifier = GatedClassifier(layout, dropout, noise)

    def forward(self, guess: Tensor, mask: Tensor) -> Tensor:
        """The logit of ŷ, from the Gaussian layer's guess and the mask."""
        return self.classifier(self.generator(guess, mask), mask)
