"""The speed baseline: the paper as a competent person would write it in Lightning.

One model for each fold, seed and learning rate; a DataLoader; nn.Dropout; no logger; scikit-learn's
imputers, fitted once for each fold and missing rate. It takes its networks, epochs and batch sizes
from the same settings as cgain, and it keeps the best epoch on development rows as cgain does.
"""

import copy
import logging
import warnings
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pytorch_lightning as pl
import torch
import torch.nn.functional as F
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer, SimpleImputer
from sklearn.metrics import roc_auc_score
from torch import Tensor, nn
from torch.utils.data import DataLoader, TensorDataset

from cgain.data.encoding import Encoder
from cgain.data.splitting.fold import Fold

logging.getLogger("pytorch_lightning").setLevel(logging.ERROR)
logging.getLogger("lightning_fabric").setLevel(logging.ERROR)
warnings.filterwarnings("ignore")


class MLP(nn.Module):
    def __init__(self, values: int, flags: int, widths: Sequence[int], dropout: float) -> None:
        super().__init__()
        self.norm = nn.BatchNorm1d(values)
        layers: list[nn.Module] = []
        for inputs, outputs in pairwise([values + flags, *widths]):
            layers += [nn.Linear(inputs, outputs), nn.ReLU(), nn.Dropout(dropout)]
        self.layers = nn.Sequential(*layers[:-2])

    def forward(self, values: Tensor, *flags: Tensor) -> Tensor:
        return self.layers(torch.cat([self.norm(values), *flags], 1)).sigmoid()


class KeepsBest(pl.LightningModule):
    """Scores all development rows in one pass after each epoch."""

    def __init__(self, settings: Any, rate: float, development: Tensor, outcome: Tensor) -> None:
        super().__init__()
        self.settings, self.rate = settings, rate
        self.development, self.outcome = development, outcome
        self.best, self.best_state = -np.inf, {}

    def adam(self, *networks: nn.Module) -> torch.optim.Adam:
        weights = [weight for network in networks for weight in network.parameters()]
        return torch.optim.Adam(weights, self.rate, weight_decay=self.settings.weight_decay)

    @torch.no_grad()
    def on_train_epoch_end(self) -> None:
        self.eval()
        score = roc_auc_score(self.outcome, self(self.development.to(self.device)).cpu())
        if score > self.best:
            self.best, self.best_state = score, copy.deepcopy(self.state_dict())
        self.train()

    def on_train_end(self) -> None:
        self.load_state_dict(self.best_state)


class Classifier(KeepsBest):
    def __init__(self, settings: Any, rate: float, development: Tensor, outcome: Tensor) -> None:
        super().__init__(settings, rate, development, outcome)
        self.net = MLP(development.shape[1], 0, [*settings.classifier_hidden, 1], settings.dropout)

    def forward(self, x: Tensor) -> Tensor:
        return self.net(x)[:, 0]

    def training_step(self, batch: list[Tensor]) -> Tensor:
        return F.binary_cross_entropy(self(batch[0]), batch[1])

    def configure_optimizers(self) -> torch.optim.Adam:
        return self.adam(self.net)


class Adversarial(KeepsBest):
    """Classifier-GAIN, or GAIN if not `joint`."""

    def __init__(self, *arguments: Any, numeric: int, joint: bool) -> None:
        super().__init__(*arguments)
        self.automatic_optimization = False
        self.numeric, self.joint = numeric, joint
        s, d = self.settings, self.development.shape[1]
        self.G = MLP(d, d, [*s.generator_hidden, d], s.dropout)
        self.D = MLP(d + joint, d, [*s.discriminator_hidden, d], s.dropout)
        self.C = MLP(d, 0, [*s.classifier_hidden, 1], s.dropout) if joint else nn.Identity()

    def impute(self, x: Tensor) -> Tensor:
        gaps = x.isnan()
        return torch.where(gaps, self.G(x.nan_to_num(0.5), (~gaps).float()), x)

    def forward(self, x: Tensor) -> Tensor:
        return self.C(self.impute(x))[:, 0]

    def hint(self, m: Tensor) -> Tensor:
        b = (torch.rand_like(m) < self.settings.hint_rate).float()
        return m * b + 0.5 * (1 - b)

    def training_step(self, batch: list[Tensor]) -> None:
        generator_adam, discriminator_adam = self.optimizers()
        x, y, n = batch[0].nan_to_num(0), batch[1], self.numeric
        m = (~batch[0].isnan()).float()
        h = self.hint(m)
        for _ in range(self.settings.k):
            g = self.G(m * x + (1 - m) * torch.rand_like(x), m)
            evidence = m * x + (1 - m) * g
            binary = F.binary_cross_entropy(g[:, n:], x[:, n:], reduction="none")
            error = torch.cat([(g[:, :n] - x[:, :n]) ** 2, binary], 1)
            loss = self.settings.alpha * (m * error).mean()
            if self.joint:
                risk = self.C(evidence)
                loss = loss + self.settings.beta * F.binary_cross_entropy(risk[:, 0], y)
                evidence = torch.cat([evidence, risk], 1)
            loss = loss - ((1 - m) * (self.D(evidence, h) + 1e-8).log()).mean()
            generator_adam.zero_grad()
            self.manual_backward(loss)
            generator_adam.step()
        discriminator_adam.zero_grad()
        self.manual_backward(F.binary_cross_entropy(self.D(evidence.detach(), self.hint(m)), m))
        discriminator_adam.step()

    def configure_optimizers(self) -> list[torch.optim.Adam]:
        return [self.adam(self.G, self.C), self.adam(self.D)]

    def on_train_epoch_end(self) -> None:
        if self.joint:
            super().on_train_epoch_end()

    def on_train_end(self) -> None:
        if self.joint:
            super().on_train_end()


def fit(module: KeepsBest, x: Tensor, y: Tensor, epochs: int, accelerator: str) -> KeepsBest:
    size = module.settings.batch_size
    rows = DataLoader(TensorDataset(x, y), size, shuffle=True, drop_last=len(x) % size == 1)
    pl.Trainer(
        accelerator=accelerator,
        devices=1,
        max_epochs=epochs,
        logger=False,
        enable_checkpointing=False,
        enable_progress_bar=False,
        enable_model_summary=False,
    ).fit(module, rows)
    return module.eval()


class PlainFold:
    """One fold of one method. Making it fits the imputer that all its seeds and rates share."""

    def __init__(self, model: str, settings: Any, fold: Fold, accelerator: str = "cpu") -> None:
        self.model, self.settings, self.accelerator = model, settings, accelerator
        encoder = Encoder.fit(fold.schema, fold.train.values)
        parts = (fold.train, fold.development, fold.test)
        tables = [encoder.encode(part.values) for part in parts]
        if model in ("simple", "mice"):
            mice = IterativeImputer(max_iter=100, tol=1e-3, min_value=0, max_value=1)
            imputer = mice if model == "mice" else SimpleImputer()
            tables = [imputer.fit_transform(tables[0]), *map(imputer.transform, tables[1:])]
        self.numeric = encoder.numeric
        self.x = [torch.tensor(table, dtype=torch.float32) for table in tables]
        self.y = [torch.tensor(part.outcome, dtype=torch.float32) for part in parts]

    def train(self, seed: int, rate: float) -> tuple[float, float]:
        """One model's development and test AUROC."""
        torch.manual_seed(seed)
        settings, x, y = self.settings, self.x, self.y
        if self.model == "gain":
            gain = Adversarial(settings, rate, x[1], y[1], numeric=self.numeric, joint=False)
            fit(gain, x[0], y[0], settings.imputer_epochs, self.accelerator)
            x = [gain.impute(table).detach() for table in x]
        module: KeepsBest
        if self.model == "classifier_gain":
            module = Adversarial(settings, rate, x[1], y[1], numeric=self.numeric, joint=True)
        else:
            module = Classifier(settings, rate, x[1], y[1])
        fit(module, x[0], y[0], settings.epochs, self.accelerator)
        return module.best, roc_auc_score(y[2], module(x[2]).detach())
