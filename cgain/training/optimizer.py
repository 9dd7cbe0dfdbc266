"""Adam over a stack, with a learning rate for each replica."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.optim.adam import adam

VECTOR = 64  # rows padded to this never end in a scalar tail, which would round differently


class ParameterGroup(NamedTuple):
    """A network, and how it learns."""

    network: nn.Module
    rates: Sequence[float]  # one for each replica
    weight_decay: float


class StackedAdam(torch.optim.Optimizer):
    """Moves each network's weights into one (replicas, weights) buffer, so that all with the same
    rate are updated by one fused kernel, however many layers they have."""

    def __init__(self, *networks: ParameterGroup, decoupled: bool = False) -> None:
        self.decoupled = decoupled
        self.weights = [list(group.network.parameters()) for group in networks]
        self.buffers = [gather_weights(group.network) for group in networks]
        self._gradients = [torch.zeros_like(buffer) for buffer in self.buffers]
        self._paddings = [
            buffer[:, sum(weight[0].numel() for weight in own) :].clone()
            for own, buffer in zip(self.weights, self.buffers, strict=True)
        ]
        groups: dict[tuple[float, float], dict[str, list[Tensor]]]
        groups = defaultdict(lambda: defaultdict(list))
        for (_, rates, decay), buffer, gradient in zip(
            networks, self.buffers, self._gradients, strict=True
        ):
            start = 0
            for rate, equal in groupby(rates):
                rows = slice(start, start := start + len(list(equal)))
                group = groups[rate, decay]
                group["params"].append(buffer[rows])
                group["grads"].append(gradient[rows])
                group["exp_avgs"].append(torch.zeros_like(buffer[rows]))
                group["exp_avg_sqs"].append(torch.zeros_like(buffer[rows]))
                group["state_steps"].append(buffer.new_zeros(()))
        super().__init__(
            [
                {**group, "lr": rate, "weight_decay": decay}
                for (rate, decay), group in groups.items()
            ],
            {},
        )

    def descend(self, loss: Tensor) -> None:
        """One update from each replica's own loss, (replicas,)."""
        weights = [weight for own in self.weights for weight in own]
        slopes = iter(torch.autograd.grad(loss, weights, torch.ones_like(loss)))
        for own, padding, gradient in zip(
            self.weights, self._paddings, self._gradients, strict=True
        ):
            torch.cat([*(next(slopes).flatten(1) for _ in own), padding], 1, out=gradient)
        for group in self.param_groups:  # `Adam.step` would take longer than its kernel does
            adam(
                **group,
                max_exp_avg_sqs=[],
                fused=True,
                decoupled_weight_decay=self.decoupled,
                amsgrad=False,
                beta1=0.9,
                beta2=0.999,
                eps=1e-8,
                maximize=False,
            )


def gather_weights(network: nn.Module) -> Tensor:
    """One (replicas, weights) buffer, of which the network's weights become views."""
    weights = list(network.parameters())
    sizes = [weight[0].numel() for weight in weights]
    sizes.append(-sum(sizes) % VECTOR)
    buffer = weights[0].new_zeros(len(weights[0]), sum(sizes))
    for weight, place in zip(weights, buffer.split(sizes, 1), strict=False):
        weight.data = place.view_as(weight).copy_(weight.data)
    return buffer
