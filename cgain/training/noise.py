"""Each replica's own random stream."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor

SHIFTS = 4096
MOST_VIEWS = 2**16  # in a recorded step


class Noise:
    """Random tensors of shape (replicas, features, batch), at no cost inside a step.

    Drawing fresh numbers would take longer than the matrix products. So each replica draws a pool
    once an epoch, and a step views it at a random shift. The shifts do not depend on who else is
    in the stack, and so neither does a replica's noise.
    """

    def __init__(self, seeds: Sequence[int | tuple[int, int]]) -> None:
        self.streams = [np.random.default_rng(seed) for seed in seeds]
        self.device = torch.device("cpu")
        self._shifts = np.random.default_rng(0)
        self._queued: list[int] = []
        self._pools: dict[tuple[float | None, int], Tensor] = {}
        self._recording = False
        self._views = 0  # in the recorded step

    def initial(self, bound: float, *shape: int) -> Tensor:
        """(replicas, *shape), uniform in ±bound: the starting weights."""
        draws = [stream.random(shape, np.float32) for stream in self.streams]
        return torch.from_numpy(np.stack(draws)).mul_(2 * bound).sub_(bound)

    def uniform(self, features: int, batch: int) -> Tensor:
        """Uniform in (0, 1]. A view of the pool: do not write to it."""
        return self._view(None, features, batch)

    def bernoulli(self, probability: float, features: int, batch: int) -> Tensor:
        """1.0 with this probability, else 0.0. A view of the pool: do not write to it."""
        return self._view(probability, features, batch)

    def refresh(self) -> None:
        """Draw the pools anew, in place, where a recorded step will find them."""
        for key, pool in self._pools.items():
            pool.copy_(self._draw(*key))

    @contextmanager
    def recording(self) -> Iterator[None]:
        """For a step that will be replayed. Its shifts are read on the device: see `move_on`."""
        self._places = torch.zeros(MOST_VIEWS, dtype=torch.int64, device=self.device)
        self._recording = True
        try:
            yield
        finally:
            self._recording = False

    def move_on(self) -> None:
        """Give the recorded step its next shifts."""
        shifts = torch.tensor([self._next_shift() for _ in range(self._views)])
        self._places[: self._views].copy_(shifts, non_blocking=True)

    def _view(self, probability: float | None, features: int, batch: int) -> Tensor:
        key = (probability, features * batch)
        if key not in self._pools:
            self._pools[key] = self._draw(*key)
        shape = (len(self.streams), SHIFTS, features, batch)
        shifted = self._pools[key].as_strided(shape, (key[1] + SHIFTS, 1, batch, 1))
        if not self._recording:
            return shifted[:, self._next_shift()]
        self._views += 1
        return shifted[:, self._places[self._views - 1 : self._views]][:, 0]

    def _next_shift(self) -> int:
        if not self._queued:
            self._queued = self._shifts.integers(SHIFTS, size=1024).tolist()
        return self._queued.pop()

    def _draw(self, probability: float | None, size: int) -> Tensor:
        draws = np.empty((len(self.streams), size + SHIFTS), np.float32)
        for stream, row in zip(self.streams, draws, strict=True):
            stream.random(dtype=np.float32, out=row)
        pool = torch.from_numpy(draws).to(self.device)
        return pool.neg_().add_(1) if probability is None else pool.lt_(probability)
