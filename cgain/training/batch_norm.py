"""Batch normalisation with separate statistics for each replica."""

import torch
from torch import Tensor, nn
from torch.nn.functional import batch_norm

from cgain.training.forward import EPSILON, standardise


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
        if not self.training:
            return standardise(x, self.weight, self.bias, self.mean, self.variance)
        mean, variance, weight, bias = (
            each.flatten() for each in (self.mean, self.variance, self.weight, self.bias)
        )
        channels = x.reshape(1, -1, x.shape[2])
        return batch_norm(channels, mean, variance, weight, bias, True, eps=EPSILON).view_as(x)
