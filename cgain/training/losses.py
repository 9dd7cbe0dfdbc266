"""Eq. 3 to 6. Each takes (replicas, features, batch) and gives (replicas,): the sum over features
and the mean over the batch. Cross-entropies start from logits, which cannot overflow."""

from typing import Any

import torch
from torch import Tensor


def adversarial_loss(mask: Tensor, mask_logits: Tensor) -> Tensor:
    """Eq. 3: how surely D sees through the imputed cells."""
    return _CrossEntropy.apply(mask_logits, 1, 1 - mask)


def reconstruction_loss(
    x: Tensor, mask: Tensor, generated: Tensor, logits: Tensor, numeric: int
) -> Tensor:
    """Eq. 4, on g: squared error in the first `numeric` features, cross-entropy in the rest."""
    if numeric == x.shape[1]:
        return _SquaredError.apply(generated, x, mask)
    first, rest = (slice(None), slice(numeric)), (slice(None), slice(numeric, None))
    squared = _SquaredError.apply(generated[first], x[first], mask[first])
    return squared + _CrossEntropy.apply(logits[rest], x[rest], mask[rest])


def classification_loss(outcome: Tensor, logits: Tensor) -> Tensor:
    """Eq. 5."""
    return _CrossEntropy.apply(logits, outcome, None)


def discriminator_loss(mask: Tensor, mask_logits: Tensor) -> Tensor:
    """Eq. 6."""
    return _CrossEntropy.apply(mask_logits, mask, None)


# Both gradients are a by-product of the forward pass, so autograd's several passes are spared.


class _Loss(torch.autograd.Function):
    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None, None]:
        (slope,) = ctx.saved_tensors
        return slope * (grad * ctx.factor)[:, None, None], None, None


class _SquaredError(_Loss):
    @staticmethod
    def forward(ctx: Any, guess: Tensor, target: Tensor, mask: Tensor) -> Tensor:
        error = (guess - target).mul_(mask)
        ctx.save_for_backward(error)
        ctx.factor = 2 / guess.shape[2]
        return (error * error).sum((1, 2)) / guess.shape[2]


class _CrossEntropy(_Loss):
    @staticmethod
    def forward(ctx: Any, logits: Tensor, target: Tensor | int, mask: Tensor | None) -> Tensor:
        slope = logits.sigmoid().sub_(target)
        loss = logits.abs().sigmoid_().log_().sub_(logits.relu()).add_(logits * target)
        if mask is not None:
            slope.mul_(mask)
            loss.mul_(mask)
        ctx.save_for_backward(slope)
        ctx.factor = 1 / logits.shape[2]
        return loss.sum((1, 2)) * -ctx.factor
