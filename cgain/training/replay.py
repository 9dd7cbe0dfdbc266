"""A training step as one CUDA graph. Launching its small kernels one by one takes far longer than
running them."""

import torch
from pytorch_lightning.strategies import SingleDeviceStrategy

from cgain.training.batches import Batch
from cgain.training.stack import Stack

WARM_UP_STEPS = 2  # they make the optimizers' state, the noise's pools and cuBLAS's workspace


class Replay(SingleDeviceStrategy):
    """Takes the first steps as usual, records the next, and replays it from then on."""

    def __init__(self, stack: Stack) -> None:
        super().__init__(torch.device("cuda", torch.cuda.current_device()))
        self.stack = stack
        self.stream, self.graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
        self.steps = 0

    def training_step(self, batch: Batch, *_: object) -> None:
        """One update of the stack, with the same batch and noise as without a graph."""
        self.steps += 1
        if self.steps <= WARM_UP_STEPS:
            return self._warm_up(batch)
        if self.steps == WARM_UP_STEPS + 1:
            self._record(batch)
        for place, part in zip(self.batch, batch, strict=True):
            place.copy_(part)
        self.stack.noise.move_on()
        self.graph.replay()
        for name, loss in zip(self.names, self.losses.clone(), strict=True):
            self.stack.losses[name].append(loss)
        return None

    def _warm_up(self, batch: Batch) -> None:
        self.stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self.stream):
            self.stack.training_step(batch)
        self.stream.synchronize()

    def _record(self, batch: Batch) -> None:
        self.batch = Batch(*(part.clone() for part in batch))
        before = {name: len(own) for name, own in self.stack.losses.items()}
        # Only this thread is barred from the card meanwhile: the caller's others may be using it.
        graph = torch.cuda.graph(self.graph, stream=self.stream, capture_error_mode="thread_local")
        with self.stack.noise.recording(), graph:
            self.stack.training_step(self.batch)
            recorded = [
                (name, own.pop())
                for name, own in self.stack.losses.items()
                for _ in own[before.get(name, 0) :]
            ]
            self.names = [name for name, _ in recorded]
            self.losses = torch.stack([loss for _, loss in recorded])
