"""What every LightningModule here shares: many replicas, each keeping its own best epoch."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np
import torch
from pytorch_lightning import LightningModule
from torch import Tensor

from cgain.training.batches import Batch, DeviceRows, Epoch
from cgain.training.noise import Noise
from cgain.training.optimizer import ParameterGroup, StackedAdam
from cgain.training.replica import Replica

Scores = dict[str, np.ndarray]  # each (replicas,)


class Stack(LightningModule):
    """Subclasses build networks from `self.noise`, and write `configure_optimizers`,
    `training_step` and `assess`. Every parameter and buffer has the replicas first."""

    stage: ClassVar[str]  # its name in TensorBoard
    replayable: ClassVar[bool] = False

    def __init_subclass__(cls, replayable: bool = False) -> None:
        """`replayable=True`, which is not inherited, lets the step be recorded once and replayed.
        It must then keep all its state in tensors that it updates in place, take its random
        numbers from `noise`, `record` a loss, read no value back and need no hook on each batch."""
        super().__init_subclass__()
        cls.replayable = replayable

    def __init__(self, replicas: Sequence[Replica]) -> None:
        super().__init__()
        self.automatic_optimization = False
        self.replicas = replicas
        self.shape = replicas[0].shape
        self.noise = Noise([replica.stream for replica in replicas])
        self.best_merit = np.full(len(replicas), -np.inf)
        self.best_epoch = np.zeros(len(replicas), np.int64)
        self.best_scores: Scores = {}
        self.after_epoch: Callable[[int, Scores], None] = lambda epoch, scores: None
        self._best_state: dict[str, Tensor] = {}
        self.losses: list[tuple[str, Tensor]] = []

    def assess(self) -> tuple[np.ndarray, Scores]:
        """Each replica's merit on its development rows (higher is better), and scores to log."""
        raise NotImplementedError

    def parameter_group(
        self, network: torch.nn.Module, rate: float | None, decay: float
    ) -> ParameterGroup:
        """A network at its own fixed rate or, if it has none, at each replica's searched rate."""
        return ParameterGroup(
            network, [rate or replica.learning_rate for replica in self.replicas], decay
        )

    @property
    def stacked_optimizers(self) -> list[StackedAdam]:
        """The optimizers without Lightning's wrapper, whose hooks cost as much as a small step."""
        return self.trainer.optimizers  # type: ignore[return-value]

    def record(self, name: str, loss: Tensor) -> Tensor:
        """Keep a loss, (replicas,), for the epoch's mean. It stays on the device until then."""
        self.losses.append((name, loss.detach()))
        return loss

    def place_rows(self, device: torch.device) -> Epoch:
        """Move the rows to the device, and give the batches of an epoch."""
        self.noise.device = device
        self.development = DeviceRows([replica.development for replica in self.replicas], device)
        table = DeviceRows([replica.train for replica in self.replicas], device)
        return Epoch(table, self.noise.streams, self.shape.steps, self.shape.batch_size)

    def train_dataloader(self) -> Epoch:
        """The batches, on the device that Lightning chose."""
        return self.place_rows(self.device)

    def transfer_batch_to_device(self, batch: Batch, *_: Any, **__: Any) -> Batch:
        """The batch as it is, since it was gathered there."""
        return batch

    def on_train_epoch_start(self) -> None:
        """Draw the epoch's noise."""
        self.noise.refresh()

    def on_train_epoch_end(self) -> None:
        """Assess the replicas, keep each one's weights if they are its best, and report."""
        self.eval()
        with torch.no_grad():
            merit, scores = self.assess()
        self.train()
        self._keep_best(merit, scores)
        logged = {f"development/{name}": values for name, values in scores.items()}
        for name in dict(self.losses):
            losses = [loss for own, loss in self.losses if own == name]
            logged[f"{self.stage}_loss/{name}"] = torch.stack(losses).mean(0).cpu().numpy()
        self.losses.clear()
        self.after_epoch(self.current_epoch + 1, logged)

    def on_train_end(self) -> None:
        """Return each replica to its best epoch."""
        self.load_state_dict(self._best_state)
        del self.development

    def _keep_best(self, merit: np.ndarray, scores: Scores) -> None:
        better = merit > self.best_merit  # never true of a replica that has diverged to NaN
        self.best_merit[better] = merit[better]
        self.best_epoch[better] = self.current_epoch + 1
        for name, values in scores.items():
            self.best_scores[name] = np.where(better, values, self.best_scores.get(name, np.nan))
        improved = torch.from_numpy(np.flatnonzero(better)).to(self.device)
        for name, value in self.state_dict().items():
            if name in self._best_state:
                self._best_state[name][improved] = value[improved]
            else:
                self._best_state[name] = value.clone()
