"""Algorithm 1. Without a classifier, the same game is GAIN."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from cgain.methods.paper.classifier import assess_classifier
from cgain.methods.paper.forward import Imputation
from cgain.methods.paper.networks import Classifier, Discriminator, Generator
from cgain.methods.paper.settings import AdversarialSettings, JointSettings
from cgain.training import losses
from cgain.training.assessment import assess_imputations
from cgain.training.batches import Batch
from cgain.training.optimizer import StackedAdam
from cgain.training.replica import Replica
from cgain.training.stack import Scores, Stack


class Guess(NamedTuple):
    """What G, and C if there is one, make of a batch."""

    imputation: Imputation
    evidence: Tensor  # what D is shown: x̂, and ŷ if there is a classifier
    logit: Tensor | None = None  # of ŷ


class GAINModule(Stack, replayable=True):
    """A generator and a discriminator for each replica."""

    stage = "imputer"
    further_evidence = 0

    def __init__(self, replicas: Sequence[Replica], settings: AdversarialSettings) -> None:
        super().__init__(replicas)
        self.settings = settings
        features, dropout = self.shape.features, settings.dropout
        evidence = features + self.further_evidence
        self.generator = Generator(features, settings.generator_hidden, dropout, self.noise)
        self.discriminator = Discriminator(
            features, evidence, settings.discriminator_hidden, dropout, self.noise
        )
        self.per_feature = 1 / features if settings.reduction == "mean" else 1

    def training_step(self, batch: Batch) -> None:
        """Algorithm 1: k updates of G and C, then one of D."""
        joint, adversary = self.stacked_optimizers
        shown = self.withhold(batch)
        hint = self.draw_hint(shown.mask)
        for _ in range(self.settings.k):
            guess = self.guess(shown)
            loss = self.joint_loss(batch, shown.mask, guess, hint)  # Eq. 2
            joint.descend(self.record("joint", loss))
        hint = self.draw_hint(shown.mask)
        adversary.descend(self.discriminator_loss(shown.mask, guess.evidence.detach(), hint))

    def withhold(self, batch: Batch) -> Batch:
        """Hide a share of the observed cells from G, so that Eq. 4 teaches it more than copying."""
        if not self.settings.withheld:
            return batch
        kept = self.noise.bernoulli(1 - self.settings.withheld, *batch.x.shape[1:])
        return Batch(batch.x * kept, batch.mask * kept, batch.outcome)

    def draw_hint(self, mask: Tensor) -> Tensor:
        """h = m b + 0.5 (1 - b)."""
        revealed = self.noise.bernoulli(self.settings.hint_rate, *mask.shape[1:])
        return (mask - 0.5).mul_(revealed).add_(0.5)

    def guess(self, batch: Batch) -> Guess:
        """x̂, which is all that D is shown."""
        imputation = self.generator(batch.x, batch.mask)
        return Guess(imputation, imputation.completed)

    def joint_loss(self, batch: Batch, mask: Tensor, guess: Guess, hint: Tensor) -> Tensor:
        """Eq. 2, but for the classifier's term."""
        verdict = self.discriminator(guess.evidence, hint, frozen=True)
        fooling = losses.adversarial_loss(mask, verdict)  # Eq. 3
        error = losses.reconstruction_loss(  # Eq. 4
            batch.x,
            batch.mask,
            guess.imputation.generated,
            guess.imputation.logits,
            self.shape.numeric,
        )
        fooling = self.record("adversarial", fooling * self.per_feature)
        error = self.record("reconstruction", error * self.per_feature)
        return fooling + self.settings.alpha * error

    def discriminator_loss(self, mask: Tensor, evidence: Tensor, hint: Tensor) -> Tensor:
        """Eq. 6."""
        loss = losses.discriminator_loss(mask, self.discriminator(evidence, hint))
        return self.record("discriminator", loss * self.per_feature)

    def configure_optimizers(self) -> list[StackedAdam]:
        """The optimizer of Eq. 2, then D's."""
        rate, decay = self.settings.discriminator_rate, self.settings.weight_decay
        return [
            self.joint_optimizer(),
            StackedAdam(self.parameter_group(self.discriminator, rate, decay)),
        ]

    def joint_optimizer(self) -> StackedAdam:
        """The optimizer of Eq. 2, which here trains G alone."""
        rate, decay = self.settings.generator_rate, self.settings.weight_decay
        return StackedAdam(self.parameter_group(self.generator, rate, decay))

    def assess(self) -> tuple[np.ndarray, Scores]:
        """By the error on development cells that are hidden from G."""
        return assess_imputations(self, lambda x, mask: self.generator(x, mask).completed)


class ClassifierGAINModule(GAINModule, replayable=True):
    """GAIN, with a classifier that trains beside the generator."""

    stage = "joint"
    further_evidence = 1  # ŷ
    settings: JointSettings

    def __init__(self, replicas: Sequence[Replica], settings: JointSettings) -> None:
        super().__init__(replicas, settings)
        self.classifier = Classifier(
            self.shape.features, settings.classifier_hidden, settings.dropout, self.noise
        )

    def guess(self, batch: Batch) -> Guess:
        """x̂ and ŷ, which D is shown together."""
        imputation = self.generator(batch.x, batch.mask)
        logit = self.classifier(imputation.completed)
        risk = (logit.detach() if self.settings.detach else logit).sigmoid()
        return Guess(imputation, torch.cat([imputation.completed, risk], 1), logit)

    def joint_loss(self, batch: Batch, mask: Tensor, guess: Guess, hint: Tensor) -> Tensor:
        """Eq. 2."""
        assert guess.logit is not None
        error = self.record(
            "classification", losses.classification_loss(batch.outcome, guess.logit)
        )
        return super().joint_loss(batch, mask, guess, hint) + self.settings.beta * error

    def joint_optimizer(self) -> StackedAdam:
        """The optimizer of Eq. 2, for G and C, each at its own rate."""
        settings = self.settings
        return StackedAdam(
            self.parameter_group(self.generator, settings.generator_rate, settings.weight_decay),
            self.parameter_group(self.classifier, settings.classifier_rate, settings.weight_decay),
        )

    def assess(self) -> tuple[np.ndarray, Scores]:
        """By the risks of the development rows, once G has filled them."""

        def logits(batch: Batch) -> Tensor:
            return self.classifier(self.generator(batch.x, batch.mask).completed)

        return assess_classifier(self, logits, self.settings)
