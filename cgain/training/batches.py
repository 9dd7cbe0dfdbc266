"""Minibatches for a whole stack, gathered on the device by an index matrix."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from cgain.training.replica import Rows, shuffled

BLOCK, LEAST_BLOCK, BLOCK_CELLS = 256, 32, 150_000


class Batch(NamedTuple):
    """Some rows for each replica."""

    x: Tensor  # (replicas, features, batch), zero in its gaps
    mask: Tensor  # 1 where observed
    outcome: Tensor  # (replicas, 1, batch)


class DeviceRows:
    """Each replica's rows on the device. Replicas that share rows share their memory."""

    def __init__(self, rows: Sequence[Rows], device: torch.device) -> None:
        distinct = list(dict.fromkeys(rows))
        ends = np.cumsum([len(part) for part in distinct])
        self.features = width = distinct[0].features.shape[1]
        self.complete = not any(np.isnan(part.features).any() for part in distinct)
        cells = np.empty((ends[-1], (width if self.complete else 2 * width) + 1), np.float32)
        for part, block in zip(distinct, np.split(cells, ends[:-1]), strict=True):
            block[:, :width] = part.features
            if not self.complete:
                gaps = np.isnan(part.features)
                block[:, :width][gaps] = 0
                block[:, width:-1] = ~gaps
            block[:, -1] = part.outcome
        self.cells = torch.from_numpy(cells).to(device)
        self.observed = self.cells.new_ones(())
        self.sizes = np.array([len(part) for part in rows])
        self.weights = [part.weight for part in rows]
        self.starts = ends[[distinct.index(part) for part in rows]] - self.sizes

    def on_device(self, positions: np.ndarray) -> Tensor:
        """Positions among each replica's own rows, (..., replicas, batch), as indices to `take`."""
        return torch.from_numpy(positions + self.starts[:, None]).to(self.cells.device)

    def take(self, index: Tensor) -> Batch:
        """The rows at these indices, which are (replicas, batch)."""
        rows = self.cells.index_select(0, index.flatten()).view(*index.shape, -1).mT.contiguous()
        x = rows[:, : self.features]
        mask = self.observed.expand_as(x) if self.complete else rows[:, self.features : -1]
        return Batch(x, mask, rows[:, -1:])

    def in_order(self) -> Iterator[Batch]:
        """All rows in blocks. A replica that runs out starts again: keep its first `sizes[i]`."""
        size = min(max(BLOCK_CELLS // self.features, LEAST_BLOCK), BLOCK)
        for start in range(0, self.sizes.max(), size):
            yield self.take(self.on_device(np.arange(start, start + size) % self.sizes[:, None]))


class Epoch:
    """An iterable of batches. Each replica shuffles its own rows, and its last batch is filled up
    from the first, so that no batch is too small to normalise."""

    def __init__(
        self, table: DeviceRows, streams: Sequence[np.random.Generator], steps: int, batch_size: int
    ) -> None:
        self.table, self.streams, self.steps, self.batch_size = table, streams, steps, batch_size

    def __len__(self) -> int:
        return self.steps

    def __iter__(self) -> Iterator[Batch]:
        orders = [
            np.resize(shuffled(*own), (self.steps, self.batch_size))
            for own in zip(self.streams, self.table.sizes, self.table.weights, strict=True)
        ]
        for index in self.table.on_device(np.stack(orders, 1)):
            yield self.table.take(index)
