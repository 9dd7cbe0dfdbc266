"""Batch normalisation with separate statistics for each replica."""

from typing import Any

import torch
from torch import Tensor, nn

from cgain.training.forward import EPSILON, standardise

MOMENTUM = 0.1


class BatchNorm(nn.Module):
    """`nn.BatchNorm1d` over (replicas, features, batch), at a third of its cost on a CPU."""

    mean: Tensor
    variance: Tensor

    def __init__(self, replicas: int, features: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.ones(replicas, features, 1))
        self.bias = nn.Parameter(torch.zeros(replicas, features, 1))
        self.register_buffer("mean", torch.zeros(replicas, features, 1))
        self.register_buffer("variance", torch.ones(replicas, features, 1))

    def forward(self, x: Tensor) -> Tensor:
        if self.training:
            return _Normalise.apply(x, self.weight, self.bias, self.mean, self.variance)
        return standardise(x, self.weight, self.bias, self.mean, self.variance)


class _Normalise(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, x: Tensor, weight: Tensor, bias: Tensor, means: Tensor, variances: Tensor
    ) -> Tensor:
        rows = x.shape[2]
        mean = x.mean(2, keepdim=True)
        centred = x - mean
        out = centred * centred
        variance = out.mean(2, keepdim=True)
        means.lerp_(mean, MOMENTUM)
        variances.lerp_(variance * (rows / (rows - 1)), MOMENTUM)
        inverse = variance.add_(EPSILON).rsqrt_()
        scale = weight * inverse
        ctx.save_for_backward(centred, inverse, scale)
        return torch.mul(centred, scale, out=out).add_(bias)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        centred, inverse, scale = ctx.saved_tensors
        scratch = grad * centred
        grad_weight = scratch.sum(2, keepdim=True).mul_(inverse)
        grad_bias = grad.sum(2, keepdim=True)
        grad_x = None
        if ctx.needs_input_grad[0]:
            share = -1 / grad.shape[2]
            grad_x = torch.mul(centred, (grad_weight * inverse).mul_(share), out=scratch)
            grad_x.add_(grad).add_(grad_bias, alpha=share).mul_(scale)
        return grad_x, grad_weight, grad_bias, None, None
