"""Fitting one Classifier-GAIN Plus ensemble."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from cgain.data.encoding import Encoder, Features
from cgain.data.splitting.splits import assign_folds
from cgain.errors import TrainingError
from cgain.methods.calibration import calibrate
from cgain.methods.interface import Fit, Task
from cgain.methods.learners.normal_scores import NormalScores
from cgain.methods.plus.gaussian import fit_precision
from cgain.methods.plus.model import PlusModel
from cgain.methods.plus.settings import PlusSettings
from cgain.methods.plus.training import Member, PlusModule
from cgain.schema import Indices, Values
from cgain.training.assessment import HIDDEN_SHARE
from cgain.training.context import Context
from cgain.training.forward import weights_of
from cgain.training.loop import train
from cgain.training.replica import Rows, Shape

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
    del features
    precision = fit_precision(rows.features, patients, rng)

    development = np.arange(len(task.train.outcome), len(rows))
    # Rows that SMOTE blended, and their parents, cannot judge a member trained on the others.
    pooled = settings.members > 1 and (task.train.rows >= 0).all()
    judges = np.arange(len(rows)) if pooled else development
    holder = np.full(len(rows), -1)
    holder[judges] = assign_folds(outcome[judges], patients[judges], settings.members, seed)
    shape = settings.shape(len(rows), encoder.width, encoder.numeric)
    rates = settings.learning_rates

    def trained(place: int) -> PlusModule:
        members = _members(rows, holder, settings.members, shape, fold, seed, rates[place])
        stack = PlusModule(members, settings, encoder.column, precision)
        train(stack, context.during(place / len(rates), (place + 1) / len(rates)))
        return stack

    stack = max(map(trained, range(len(rates))), key=lambda stack: stack.best_merit[0])
    if not np.isfinite(stack.best_merit[0]):
        raise TrainingError(f"training diverged at the learning rates {rates}. Try lower ones.")

    members, uncalibrated = weights_of(stack.averaged), np.array([1.0, 0.0])
    model = PlusModel(
        encoder, scores, precision.numpy(), members, settings.mask_input, uncalibrated, np.empty(0)
    )

    def held_out_logits(chosen: Indices) -> Values:
        return model.logits(values[chosen])[np.arange(len(chosen)), holder[chosen]]

    held = rng.permutation(np.flatnonzero(holder >= 0))[: MOST_JUDGED * settings.members]
    slope, intercept = line = np.hstack(
        [*vars(calibrate(outcome[held], held_out_logits(held))).values()]
    )
    sample = held[:MOST_JUDGED]
    spread = _spread(model, values[sample], rows.features[sample], rng)
    risk = expit(slope * held_out_logits(development) + intercept)
    model = replace(model, calibration=line, spread=spread)
    chosen = {"learning_rate": stack.replicas[0].learning_rate, "epoch": float(stack.best_epoch[0])}
    return Fit(model, risk, chosen)


def _members(
    rows: Rows, holder: Indices, count: int, shape: Shape, fold: int, seed: int, rate: float
) -> list[Member]:
    """`holder` is the member that holds each row out. A tiny table leaves some with none."""
    rng, members = np.random.default_rng([seed, 1]), []
    for index in range(count):
        held, own = np.flatnonzero(holder == index), np.flatnonzero(holder != index)
        judged = rng.permutation(held if len(held) else own)[:MOST_JUDGED]
        development = Rows(rows.features[judged], rows.outcome[judged])
        own = own if len(own) else held
        members.append(Member(fold, seed, rate, rows, development, shape, own, index))
    return members


def _spread(model: PlusModel, values: Values, scores: Features, rng: np.random.Generator) -> Values:
    """Each number's error when it is hidden, in normal scores. Indicators need none."""
    encoder = model.encoder
    hidden = rng.random(values.shape) < HIDDEN_SHARE
    error = model.completed(np.where(hidden, np.nan, values)) - scores
    counted = hidden[:, encoder.column] & ~np.isnan(error)
    spread = np.sqrt((np.where(counted, error**2, 0).sum(0) + 1) / (counted.sum(0) + 1))
    return spread * (np.arange(encoder.width) < encoder.numeric)
