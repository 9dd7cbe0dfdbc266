"""The classifier that follows each baseline's imputer."""

from collections.abc import Callable, Sequence

import numpy as np
from torch import Tensor

from cgain.methods.paper.networks import Classifier
from cgain.methods.paper.settings import ClassifierSettings
from cgain.training.assessment import assess_risks
from cgain.training.batches import Batch
from cgain.training.losses import classification_loss
from cgain.training.optimizer import StackedAdam
from cgain.training.replica import Replica
from cgain.training.stack import Scores, Stack


class ClassifierModule(Stack, replayable=True):
    """A classifier for each replica, on rows that are complete."""

    stage = "classifier"

    def __init__(self, replicas: Sequence[Replica], settings: ClassifierSettings) -> None:
        super().__init__(replicas)
        self.settings = settings
        self.classifier = Classifier(
            self.shape.features, settings.classifier_hidden, settings.dropout, self.noise
        )

    def configure_optimizers(self) -> list[StackedAdam]:
        """One, for C."""
        rate, decay = self.settings.classifier_rate, self.settings.weight_decay
        return [StackedAdam(self.parameter_group(self.classifier, rate, decay))]

    def training_step(self, batch: Batch) -> None:
        """One update by Eq. 5."""
        (optimizer,) = self.stacked_optimizers
        loss = classification_loss(batch.outcome, self.classifier(batch.x))
        optimizer.descend(self.record("classification", loss))

    def assess(self) -> tuple[np.ndarray, Scores]:
        """By the risks of the development rows."""
        return assess_classifier(self, lambda batch: self.classifier(batch.x), self.settings)


def assess_classifier(
    stack: Stack, logits_of: Callable[[Batch], Tensor], settings: ClassifierSettings
) -> tuple[np.ndarray, Scores]:
    """Each replica's merit by `settings.selection`, and its scores."""
    if settings.selection != "last":
        return assess_risks(stack, logits_of, settings.selection)
    merit, scores = assess_risks(stack, logits_of, "auroc")
    is_last = stack.current_epoch + 1 == stack.shape.epochs
    return np.where(is_last, merit, -np.inf), scores
