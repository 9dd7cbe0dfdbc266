"""Each replica's own random stream."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager

import numpy as np
import torch
from torch import Tensor

SHIFTS = 4096
Request = tuple[float | None, int, int]  # a probability (None for uniform), features and batch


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
        self._serve: Callable[[Request], Tensor] | None = None

    def initial(self, bound: float, *shape: int) -> Tensor:
        """(replicas, *shape), uniform in ±bound: the starting weights."""
        draws = [stream.random(shape, np.float32) for stream in self.streams]
        return torch.from_numpy(np.stack(draws)).mul_(2 * bound).sub_(bound)

    def uniform(self, features: int, batch: int) -> Tensor:
        """Uniform in (0, 1]. A view of the pool: do not write to it."""
        return (self._serve or self.view)((None, features, batch))

    def bernoulli(self, probability: float, features: int, batch: int) -> Tensor:
        """1.0 with this probability, else 0.0. A view of the pool: do not write to it."""
        return (self._serve or self.view)((probability, features, batch))

    def refresh(self) -> None:
        """Draw the pools anew."""
        self._pools = {key: self._draw(*key) for key in self._pools}

    def view(self, request: Request) -> Tensor:
        """The request's pool, at the next shift."""
        probability, features, batch = request
        key = (probability, features * batch)
        if key not in self._pools:
            self._pools[key] = self._draw(*key)
        shape, strides = (len(self.streams), features, batch), (key[1] + SHIFTS, batch, 1)
        return self._pools[key].as_strided(shape, strides, self._next_shift())

    @contextmanager
    def noted(self) -> Iterator[list[Request]]:
        """A list of what is asked for meanwhile."""
        requests: list[Request] = []

        def serve(request: Request) -> Tensor:
            requests.append(request)
            return self.view(request)

        with self._served_by(serve):
            yield requests

    def replaced(self, tensors: Sequence[Tensor]) -> AbstractContextManager[None]:
        """Meanwhile, hand out these in turn."""
        waiting = iter(tensors)
        return self._served_by(lambda _: next(waiting))

    @contextmanager
    def _served_by(self, serve: Callable[[Request], Tensor]) -> Iterator[None]:
        self._serve = serve
        try:
            yield
        finally:
            self._serve = None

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
