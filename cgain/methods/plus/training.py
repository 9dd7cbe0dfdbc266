"""Training Classifier-GAIN Plus: the members of one ensemble, as one stack."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from cgain.methods.learners.association import evidence, thinned
from cgain.methods.likelihood import base_logit
from cgain.methods.plus.forward import conditional_mean
from cgain.methods.plus.networks import Layout, Members
from cgain.methods.plus.settings import PlusSettings
from cgain.schema import Indices
from cgain.training import losses
from cgain.training.assessment import assess_risks
from cgain.training.batches import Batch, DeviceRows, Epoch
from cgain.training.optimizer import StackedAdam, gather_weights
from cgain.training.perceptron import Perceptron
from cgain.training.replica import Replica, Rows
from cgain.training.stack import Scores, Stack

SPARSITY = 0.2
LEAST_GATE = 0.1
AVERAGED_EPOCHS = 3
PATIENCE = 4
LEAST_GAIN = 0.0005  # of the log loss, over that many epochs
HINT_RATE = 0.5
DISCRIMINATOR_HIDDEN = 64


@dataclass(frozen=True, eq=False)
class Member(Replica):
    """`train` is every row, held once for the whole stack."""

    own: Indices  # the rows that this member trains on
    place: int  # in the ensemble

    @property
    def stream(self) -> tuple[int, int]:
        """The seed of its random numbers, which differs from the other members'."""
        return self.seed, self.place

    @property
    def name(self) -> str:
        """Its folder in TensorBoard."""
        return f"{super().name}_member{self.place}"


class OwnRows(DeviceRows):
    """One table on the device, of which each member sees its own rows."""

    def __init__(self, rows: Rows, own: Sequence[Indices], device: torch.device) -> None:
        super().__init__([rows] * len(own), device)
        self.sizes = np.array([len(each) for each in own])
        if rows.weight is not None:
            self.weights = [rows.weight[each] for each in own]
        self.own = np.stack([np.resize(each, self.sizes.max()) for each in own])

    def on_device(self, positions: np.ndarray) -> Tensor:
        """Positions among each member's own rows, as indices to `take`."""
        return super().on_device(self.own[np.arange(len(self.own))[:, None], positions])


class PlusModule(Stack, replayable=True):
    """The members' networks, and the running mean of their weights, which is what is kept."""

    stage = "joint"
    replicas: Sequence[Member]
    precision: Tensor
    column: Tensor
    updates: Tensor

    def __init__(
        self, members: Sequence[Member], settings: PlusSettings, column: Indices, precision: Tensor
    ) -> None:
        """`column` is each feature's column; `precision` is the Gaussian layer's matrix."""
        super().__init__(members)
        self.settings = settings
        self.scarcity = len(members[0].train) ** -0.5  # both penalties fade as the rows grow
        features = self.shape.features
        layout = Layout(
            features,
            self.shape.numeric,
            settings.generator_hidden,
            settings.classifier_hidden,
            settings.mask_input,
        )
        self.members = Members(layout, settings.dropout, self.noise)
        for index, member in enumerate(members):
            rows, own = member.train, member.own
            few = rows.take(thinned(own))
            gate = np.maximum(evidence(few.features, few.outcome, few.weight), LEAST_GATE)
            self.members.classifier.gate.data[index] = torch.from_numpy(gate)
            weight = None if rows.weight is None else rows.weight[own]
            self.members.classifier.prior[index] = base_logit(rows.outcome[own], weight)
        self.averaged = deepcopy(self.members).requires_grad_(False)
        if settings.adversary:
            widths = [2 * features + 1, DISCRIMINATOR_HIDDEN, features]
            self.discriminator = Perceptron(widths, 0.0, self.noise)
        self.register_buffer("precision", precision, persistent=False)
        first = np.unique(column, return_inverse=True)[1]
        self.register_buffer("column", torch.from_numpy(first), persistent=False)
        self.register_buffer("updates", torch.zeros(()), persistent=False)
        self.merits = [-np.inf] * PATIENCE

    def training_step(self, batch: Batch) -> None:
        """k updates of G and C on a row with further cells withheld, then one of D if it plays."""
        settings, (joint, *adversary) = self.settings, self.stacked_optimizers
        kept = self.noise.bernoulli(1 - settings.withheld, *batch.x.shape[1:])
        mask = batch.mask * kept.index_select(1, self.column)  # a category's indicators go together
        guess = conditional_mean(self.precision, batch.x * mask, mask)
        for _ in range(settings.k):
            completed = self.members.generator(guess, mask)
            passed = completed if settings.label_aware else completed.detach()
            logit = self.members.classifier(passed, batch.mask)  # real gaps alone say something
            loss = self.record("classification", losses.classification_loss(batch.outcome, logit))
            loss = loss + settings.alpha * self.reconstruction_loss(batch, mask, completed)
            loss = loss + self.gate_penalty()
            if adversary:
                shown = torch.cat([completed, logit.detach().sigmoid()], 1)
                verdict = self.discriminator(shown, frozen=True, flags=self.draw_hint(mask))
                fooling = losses.adversarial_loss(mask, verdict) / self.shape.features
                loss = loss + settings.adversary * self.record("adversarial", fooling)
            joint.descend(self.record("joint", loss))
        if adversary:
            verdict = self.discriminator(shown.detach(), flags=self.draw_hint(mask))
            error = losses.discriminator_loss(mask, verdict) / self.shape.features
            adversary[0].descend(self.record("discriminator", error))
        self.average_weights(joint.buffers[0])

    def reconstruction_loss(self, batch: Batch, mask: Tensor, completed: Tensor) -> Tensor:
        """The mean squared error on the withheld cells."""
        withheld = batch.mask - mask
        error = (completed - batch.x) * withheld
        mean = (error * error).sum((1, 2)) / withheld.sum((1, 2)).clamp(min=1)
        return self.record("reconstruction", mean)

    def gate_penalty(self) -> Tensor:
        """Each member's L1 penalty, which closes the gates of features that do not help."""
        return SPARSITY * self.scarcity * self.members.classifier.gate.abs().sum((1, 2))

    def draw_hint(self, mask: Tensor) -> Tensor:
        """The mask in a random share of its cells, as ±0.5, and 0 in the others."""
        return (mask - 0.5) * self.noise.bernoulli(HINT_RATE, *mask.shape[1:])

    def average_weights(self, latest: Tensor) -> None:
        """Move the running mean toward the latest weights."""
        share = (3 / self.updates.add_(1)).clamp(1 / (AVERAGED_EPOCHS * self.shape.steps), 1)
        self.means.lerp_(latest, share)

    def configure_optimizers(self) -> list[StackedAdam]:
        """One for G and C, and one for D if it plays."""
        self.means = gather_weights(self.averaged)
        players = [self.members, *([self.discriminator] if self.settings.adversary else [])]
        decay = self.settings.weight_decay * self.scarcity
        return [
            StackedAdam(self.parameter_group(each, None, decay), decoupled=True) for each in players
        ]

    def place_rows(self, device: torch.device) -> Epoch:
        """As in `Stack`, with the training rows held once for all members."""
        self.noise.device = device
        self.development = DeviceRows([member.development for member in self.replicas], device)
        table = OwnRows(self.replicas[0].train, [member.own for member in self.replicas], device)
        return Epoch(table, self.noise.streams, self.shape.steps, self.shape.batch_size)

    def assess(self) -> tuple[np.ndarray, Scores]:
        """All members share one merit, and so one stopping point: their pooled log loss."""

        def logits(batch: Batch) -> Tensor:
            return self.averaged(conditional_mean(self.precision, batch.x, batch.mask), batch.mask)

        _, scores = assess_risks(self, logits, "log_loss")
        totals = [member.development.total_weight for member in self.replicas]
        pooled = np.average(scores["log_loss"], weights=totals)
        return np.full(len(self.replicas), -pooled), scores

    def on_train_epoch_end(self) -> None:
        """As in `Stack`, and stop once `PATIENCE` epochs have gained too little."""
        super().on_train_epoch_end()
        self.merits.append(best := self.best_merit[0])
        self.trainer.should_stop = not best > self.merits[-1 - PATIENCE] * (1 - LEAST_GAIN)
