"""Eq. 3 to 6. Each takes (replicas, features, batch) and gives (replicas,): the sum over features
and the mean over the batch. Cross-entropies start from logits, which cannot overflow."""

from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, logsigmoid


def adversarial_loss(mask: Tensor, mask_logits: Tensor) -> Tensor:
    """Eq. 3: how surely D sees through the imputed cells."""
    return _per_replica((mask - 1) * logsigmoid(mask_logits))


def reconstruction_loss(
    x: Tensor, mask: Tensor, generated: Tensor, logits: Tensor, numeric: int
) -> Tensor:
    """Eq. 4, on g: squared error in the first `numeric` features, cross-entropy in the rest."""
    first, rest = (slice(None), slice(numeric)), (slice(None), slice(numeric, None))
    error = (generated[first] - x[first]) * mask[first]
    return _per_replica(error * error) + _cross_entropy(logits[rest], x[rest], mask[rest])


def classification_loss(outcome: Tensor, logits: Tensor) -> Tensor:
    """Eq. 5."""
    return _cross_entropy(logits, outcome)


def discriminator_loss(mask: Tensor, mask_logits: Tensor) -> Tensor:
    """Eq. 6."""
    return _cross_entropy(mask_logits, mask)


def _cross_entropy(logits: Tensor, target: Tensor, mask: Tensor | None = None) -> Tensor:
    return _per_replica(binary_cross_entropy_with_logits(logits, target, mask, reduction="none"))


def _per_replica(losses: Tensor) -> Tensor:
    return losses.sum((1, 2)) / losses.shape[2]
