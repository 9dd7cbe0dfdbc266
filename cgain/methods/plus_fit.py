"""Fitting one Classifier-GAIN Plus ensemble."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from cgain.data.encoding import Encoder
from cgain.data.normal_scores import NormalScores
from cgain.data.splits import assign_folds
from cgain.errors import TrainingError
from cgain.methods.interface import Fit, Task
from cgain.methods.plus_model import PlusModel
from cgain.networks.gaussian import fit_precision
from cgain.training.context import Context
from cgain.training.loop import train
from cgain.training.plus import Member, PlusModule
from cgain.training.plus_settings import PlusSettings
from cgain.training.replica import Rows

FEWEST_FOLDS = 6
MOST_JUDGED = 4096  # of each member's held-out rows


def fit_ensemble(task: Task, fold: int, seed: int, settings: PlusSettings, context: Context) -> Fit:
    """Training and development rows are pooled, and each member holds out one inner fold."""
    values, outcome, patients = (
        np.concatenate([getattr(task.train, name), getattr(task.development, name)])
        for name in ("values", "outcome", "patients")
    )
    rng = np.random.default_rng(seed)
    encoder = Encoder.fit(task.schema, values)
    features = encoder.encode(values)
    scores = NormalScores.fit(features, encoder.numeric)
    rows = Rows(scores.forward(features), outcome)
    precision = fit_precision(rows.features, rng)

    fold_of = assign_folds(outcome, patients, max(settings.members, FEWEST_FOLDS), seed)
    shape = settings.shape(len(rows), encoder.width, encoder.numeric)
    members = []
    for index in range(settings.members):
        held, own = np.flatnonzero(fold_of == index), np.flatnonzero(fold_of != index)
        judged = rng.permutation(held if len(held) else own)[:MOST_JUDGED]
        rate = settings.learning_rates[index % len(settings.learning_rates)]
        development = Rows(rows.features[judged], outcome[judged])
        own_seed = seed * settings.members + index
        own = own if len(own) else held
        members.append(Member(fold, own_seed, rate, rows, development, shape, own))
    stack = PlusModule(members, settings, encoder.column, precision)
    train(stack, context)
    if not np.isfinite(stack.best_merit).all():
        rates = settings.learning_rates
        raise TrainingError(f"training diverged at the learning rates {rates}. Try lower ones.")

    model = PlusModel(
        encoder, scores, precision, stack.averaged, np.array([1.0, 0.0]), np.zeros(encoder.width)
    )
    sample = rng.permutation(len(values))[:MOST_JUDGED]
    hidden = rng.random(values[sample].shape) < 0.2
    error = model.completed(np.where(hidden, np.nan, values[sample])) - rows.features[sample]
    counted = hidden[:, encoder.column] & ~np.isnan(error)
    spread = np.sqrt((np.where(counted, error**2, 0).sum(0) + 1) / (counted.sum(0) + 1))
    model = replace(model, spread=spread * (np.arange(encoder.width) < encoder.numeric))
    logits = model.logits(task.development.values)
    own_member = fold_of[len(task.train.outcome) :] % settings.members
    risk = expit(logits[np.arange(len(logits)), own_member].astype(float))
    return Fit(model, risk, {"epoch": float(stack.best_epoch[0])})
