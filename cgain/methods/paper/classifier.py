"""The classifier that follows each baseline's imputer."""

from collections.abc import Sequence

import numpy as np

from cgain.methods.paper.players import Classifier
from cgain.training.assessment import assess_risks
from cgain.training.batches import Batch
from cgain.training.losses import classification_loss
from cgain.training.optimizer import StackedAdam
from cgain.training.replica import Replica
from cgain.training.settings import ClassifierSettings
from cgain.training.stack import Scores, Stack


class ClassifierModule(Stack):
    stage = "classifier"

    def __init__(self, replicas: Sequence[Replica], settings: ClassifierSettings) -> None:
        super().__init__(replicas)
        self.settings = settings
        self.classifier = Classifier(
            self.shape.features, settings.classifier_hidden, settings.dropout, self.noise
        )

    def configure_optimizers(self) -> list[StackedAdam]:
        rate, decay = self.settings.classifier_rate, self.settings.weight_decay
        return [StackedAdam(self.trained(self.classifier, rate, decay))]

    def training_step(self, batch: Batch) -> None:
        (adam,) = self.adams()
        loss = classification_loss(batch.outcome, self.classifier(batch.x))
        adam.descend(self.note("classification", loss))

    def assess(self) -> tuple[np.ndarray, Scores]:
        return assess_risks(self, lambda batch: self.classifier(batch.x), self.settings.selection)
