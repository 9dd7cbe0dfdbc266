"""Adam over a stack, with a learning rate for each replica."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import torch
from torch import Tensor, nn

VECTOR = 64  # rows padded to this never end in a scalar tail, which would round differently


class ParameterGroup(NamedTuple):
    network: nn.Module
    rates: Sequence[float]  # one for each replica
    weight_decay: float


class StackedAdam(torch.optim.Adam):
    """Moves each network's weights into one (replicas, weights) buffer, so that neighbours with the
    same rate are updated by one fused kernel, however many layers they have."""

    def __init__(self, *networks: ParameterGroup, decoupled: bool = False) -> None:
        self.weights: list[Tensor] = []
        self.buffers: list[Tensor] = []
        self._gradients: list[Tensor] = []
        groups = []
        for network, rates, weight_decay in networks:
            buffer, gradient = self._flatten(list(network.parameters()))
            start = 0
            for rate, equal in groupby(rates):
                rows = slice(start, start := start + len(list(equal)))
                block = buffer[rows]
                block.grad = gradient[rows]
                groups.append({"params": [block], "lr": rate, "weight_decay": weight_decay})
        fused = not self.buffers[0].is_meta
        super().__init__(groups, fused=fused, decoupled_weight_decay=decoupled)

    def _flatten(self, weights: list[nn.Parameter]) -> tuple[Tensor, Tensor]:
        sizes = [weight[0].numel() for weight in weights]
        sizes.append(-sum(sizes) % VECTOR)
        buffer = weights[0].new_zeros(len(weights[0]), sum(sizes))
        gradient = torch.zeros_like(buffer)
        for weight, place, slope in zip(
            weights, buffer.split(sizes, 1), gradient.split(sizes, 1), strict=False
        ):
            weight.data = place.view_as(weight).copy_(weight.data)
            self._gradients.append(slope.view_as(weight))
        self.weights += weights
        self.buffers.append(buffer)
        return buffer, gradient

    def descend(self, loss: Tensor) -> None:
        """One update from each replica's own loss, (replicas,)."""
        gradients = torch.autograd.grad(loss.sum(), self.weights)
        for place, gradient in zip(self._gradients, gradients, strict=True):
            place.copy_(gradient)
        self.step()
