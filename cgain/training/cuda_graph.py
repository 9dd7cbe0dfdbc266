"""A step as one CUDA graph. Launching its small kernels one by one takes far longer than running
them."""

from collections.abc import Sequence

import torch
from torch import Tensor

from cgain.training.tape import Recordable


class CudaGraph:
    """Runs `step` once, records it on the next call, and replays it from then on.

    Later inputs must have the first ones' shapes. A result lasts until the next call.
    """

    def __init__(self, step: Recordable) -> None:
        self.step = step
        self.stream, self.graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
        self.places: list[Tensor] = []
        self.result: Tensor | None = None

    def __call__(self, inputs: Sequence[Tensor]) -> Tensor:
        """The step's result for these inputs."""
        if not self.places:
            return self._warm_up(inputs)
        if self.result is None:
            # Only this thread is barred from the card meanwhile: the caller's others may use it.
            with torch.cuda.graph(self.graph, None, self.stream, "thread_local"):
                self.result = self.step(self.places)
        for place, new in zip(self.places, inputs, strict=True):
            place.copy_(new)
        self.graph.replay()
        return self.result

    def _warm_up(self, inputs: Sequence[Tensor]) -> Tensor:
        """cuBLAS makes its workspace for a stream on first use, which a graph may not record."""
        self.places = [each.clone() for each in inputs]
        self.stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self.stream):
            result = self.step(self.places)
        self.stream.synchronize()
        return result
