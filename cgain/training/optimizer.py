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
            weights, buffer = list(network.parameters()), gather_weights(network)
            gradient = torch.zeros_like(buffer)
            self.weights += weights
            self.buffers.append(buffer)
            self._gradients += _places(gradient, weights)
            start = 0
            for rate, equal in groupby(rates):
                rows = slice(start, start := start + len(list(equal)))
                block = buffer[rows]
                block.grad = gradient[rows]
                groups.append({"params": [block], "lr": rate, "weight_decay": weight_decay})
        super().__init__(
            groups,
            fused=not buffer.is_meta,
            capturable=buffer.is_cuda,
            decoupled_weight_decay=decoupled,
        )

    def descend(self, loss: Tensor) -> None:
        """One update from each replica's own loss, (replicas,)."""
        gradients = torch.autograd.grad(loss.sum(), self.weights)
        for place, gradient in zip(self._gradients, gradients, strict=True):
            place.copy_(gradient)
        self.step()


def gather_weights(network: nn.Module) -> Tensor:
    """One (replicas, weights) buffer, of which the network's weights become views."""
    weights = list(network.parameters())
    size = sum(weight[0].numel() for weight in weights)
    buffer = weights[0].new_zeros(len(weights[0]), size + -size % VECTOR)
    for weight, place in zip(weights, _places(buffer, weights), strict=True):
        weight.data = place.copy_(weight.data)
    return buffer


def _places(buffer: Tensor, weights: list[nn.Parameter]) -> list[Tensor]:
    sizes = [weight[0].numel() for weight in weights]
    parts = buffer[:, : sum(sizes)].split(sizes, 1)
    return [part.view_as(weight) for part, weight in zip(parts, weights, strict=True)]
