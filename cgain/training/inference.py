"""Using a trained network on rows."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

BLOCK = 512


@torch.inference_mode()
def in_blocks(
    apply: Callable[[Tensor, Tensor], Tensor], rows: NDArray[np.float32]
) -> NDArray[np.float32]:
    """`apply(x, mask)` over (rows, features) with NaN gaps, giving (rows, outputs).

    Every block is padded to one size, so that the same kernels round a row the same way whoever
    else is in the table.
    """
    results = []
    for start in range(0, max(len(rows), 1), BLOCK):
        part = rows[start : start + BLOCK]
        block = np.zeros((1, rows.shape[1], BLOCK), np.float32)
        block[0, :, : len(part)] = part.T
        x = torch.from_numpy(block)
        results.append(apply(x.nan_to_num(0), (x == x).float())[0, :, : len(part)].T.numpy())
    return np.concatenate(results)


def weights_of(network: nn.Module, replica: int = 0) -> dict[str, NDArray[Any]]:
    """One replica's state, as a stack of one."""
    state = network.state_dict()
    return {
        name: value[replica : replica + 1].cpu().numpy().copy() for name, value in state.items()
    }


def load_weights(network: nn.Module, weights: dict[str, NDArray[Any]]) -> None:
    network.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})
    network.eval().requires_grad_(False)
