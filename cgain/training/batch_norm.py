"""Batch normalisation with separate statistics for each replica."""

import torch
from torch import Tensor, nn

from cgain.training.forward import EPSILON, standardise

MOMENTUM = 0.1


class BatchNorm(nn.Module):
    """`nn.BatchNorm1d` over (replicas, features, batch): each replica's features are channels."""

    mean: Tensor
    variance: Tensor

    def __init__(self, replicas: int, features: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.ones(replicas, features, 1))
        self.bias = nn.Parameter(torch.zeros(replicas, features, 1))
        self.register_buffer("mean", torch.zeros(replicas, features, 1))
        self.register_buffer("variance", torch.ones(replicas, features, 1))

    def forward(self, x: Tensor) -> Tensor:
        """By the batch's own statistics in training, and by the running ones otherwise."""
        if not self.training:
            return standardise(x, self.weight, self.bias, self.mean, self.variance)
        # With a group to each channel this is batch norm, whose own CPU kernel is thrice as slow.
        channels, batch = self.mean.numel(), x.shape[2]
        weight, bias = self.weight.flatten(), self.bias.flatten()
        result, mean, scale = torch.native_group_norm(
            x.contiguous().view(1, channels, batch),
            weight,
            bias,
            1,
            channels,
            batch,
            channels,
            EPSILON,
        )
        with torch.no_grad():
            variance = scale.pow(-2).sub_(EPSILON).mul_(batch / (batch - 1))
            self.mean.lerp_(mean.view_as(self.mean), MOMENTUM)
            self.variance.lerp_(variance.view_as(self.mean), MOMENTUM)
        return result.view_as(x)
