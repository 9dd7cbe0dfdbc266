"""The Lightning strategy that records a stack's training step, and replays it on each batch."""

from collections.abc import Sequence

import torch
from pytorch_lightning.strategies import SingleDeviceStrategy
from torch import Tensor

from cgain.training.batches import Batch, Epoch
from cgain.training.cuda_graph import CudaGraph
from cgain.training.noise import Request
from cgain.training.stack import Stack
from cgain.training.tape import Recordable, Tape


class Replay(SingleDeviceStrategy):
    """The first step is taken as usual. It makes the optimizers' state, and shows which noise a
    step asks for and which losses it records."""

    def __init__(self, stack: Stack, accelerator: str) -> None:
        on_gpu = accelerator == "gpu"
        super().__init__(torch.device("cuda", torch.cuda.current_device()) if on_gpu else "cpu")
        self.stack = stack
        self.recorded: Recordable = (CudaGraph if on_gpu else Tape)(self._step)
        self.requests: list[Request] = []
        self.names: list[str] = []

    def process_dataloader(self, dataloader: object) -> list[object]:
        """Lightning sees an epoch as one batch: its hooks take as long as a small step does."""
        return [dataloader]

    def training_step(self, epoch: Epoch, *_: object) -> None:
        """An epoch's updates, with the same batches and noise as if they were not recorded."""
        for batch in epoch:
            self._update(batch)

    def _update(self, batch: Batch) -> None:
        stack = self.stack
        if not self.names:
            with stack.noise.noted() as self.requests:
                stack.training_step(batch)
            self.names = [name for name, _ in stack.losses]
            return
        losses = self.recorded([*batch, *map(stack.noise.view, self.requests)])
        stack.losses += zip(self.names, losses.clone(), strict=True)

    def _step(self, inputs: Sequence[Tensor]) -> Tensor:
        """The step as a function from its batch and noise to its losses."""
        stack, parts = self.stack, len(Batch._fields)
        with stack.noise.replaced(inputs[parts:]):
            stack.training_step(Batch(*inputs[:parts]))
        return torch.stack([stack.losses.pop()[1] for _ in self.names][::-1])

    def teardown(self) -> None:
        """Free what was recorded, without waiting for a collection."""
        super().teardown()
        self.recorded = self._step
