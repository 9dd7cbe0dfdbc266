"""Fitting one Classifier-GAIN Plus."""

from dataclasses import replace

import numpy as np

from cgain.data.encoding import Encoder
from cgain.methods.inner_folds import InnerFolds
from cgain.methods.interface import Fit, Task
from cgain.methods.learners.normal_scores import NormalScores
from cgain.methods.plus.contrasts import Contrasts
from cgain.methods.plus.gaps import GapCorrection, GapRates
from cgain.methods.plus.gaussian import fit_precision, linked_first
from cgain.methods.plus.model import PlusModel
from cgain.methods.plus.parts import fit_parts
from cgain.methods.plus.preparation import Preparation
from cgain.methods.plus.settings import PlusSettings
from cgain.schema import Schema, Values
from cgain.threads import in_threads
from cgain.training.context import Context
from cgain.training.replica import shuffled
from cgain.training.settings import HIDDEN_SHARE

SAMPLE_CELLS, FEWEST_SAMPLED, ENOUGH_SAMPLED = 800_000, 500, 5000
MOST_LOST = 0.9


def fit_plus(settings: PlusSettings, task: Task, fold: int, seed: int, context: Context) -> Fit:
    """Three learners on the same inner folds, weighted by their logits on the rows held out."""
    folds, rng = InnerFolds.of(task, seed, settings.members), np.random.default_rng(seed)
    prepare = _preparation(task.schema, folds, settings, rng)
    model, logits, chosen = fit_parts(task.schema, prepare, folds, fold, seed, settings, context)
    affordable = max(SAMPLE_CELLS // prepare.encoder.width, FEWEST_SAMPLED)
    size = min(max(2 * len(folds.held), ENOUGH_SAMPLED), affordable)
    order = shuffled(rng, len(folds.held), folds.weight_of(folds.held))
    sample = folds.values[np.resize(folds.held[order], size)]
    if settings.added_gaps:
        model = replace(model, correction=_correction(model, sample, len(folds.held), rng))
    model = replace(model, spread=_spread(model, sample[: len(folds.held)], rng))
    names = ("network_weight", "spline_weight", "tree_weight")
    chosen |= dict(zip(names, model.calibration.slopes.tolist(), strict=True))
    lost = prepare.lost(task.development.values)
    return Fit(model, model.joined(logits[folds.development], lost), chosen)


def _preparation(
    schema: Schema, folds: InnerFolds, settings: PlusSettings, rng: np.random.Generator
) -> Preparation:
    encoder, linked = linked_first(Encoder.fit(schema, folds.values))
    features = encoder.encode(folds.values)
    scores = NormalScores.fit(features, encoder.numeric)
    precision = fit_precision(features, folds.patients, rng, scores.forward, linked)
    contrasts = Contrasts.fit(folds.values, encoder, rng)
    ranked = NormalScores.fit(contrasts.encode(folds.values), len(contrasts.offset))
    gaps = np.isnan(folds.values)[:, np.unique(encoder.column)]
    rates = GapRates.fit(gaps) if settings.added_gaps else GapRates.all_real(gaps.shape[1])
    return Preparation(encoder, scores, precision, contrasts, ranked, rates)


def _correction(
    model: PlusModel, sample: Values, distinct: int, rng: np.random.Generator
) -> GapCorrection:
    """Each row loses a share of its cells, and learns from its own risk when it was whole.

    That is a far steadier target than its outcome. Only the first `distinct` rows differ.
    """

    def judged(values: Values) -> tuple[Values, Values, Values]:
        logits = model.logits(rows := model.prepare(values))
        return logits, model.calibration.logit(logits), rows.lost

    shares = rng.uniform(-0.3, MOST_LOST, (len(sample), 1))  # a quarter stay whole
    thinner = np.where(rng.random(sample.shape) < shares, np.nan, sample)
    (_, whole, _), damaged = in_threads(judged, [sample[:distinct], thinner])
    return GapCorrection.fit(*damaged, np.resize(whole, len(sample)))


def _spread(model: PlusModel, values: Values, rng: np.random.Generator) -> Values:
    """Each number's error when it is hidden, in normal scores. Indicators need none."""
    encoder = model.encoder
    hidden = rng.random(values.shape) < HIDDEN_SHARE
    completed = model.networks.completed(model.prepare(np.where(hidden, np.nan, values)))
    error = completed - model.prepare.scores.forward(encoder.encode(values))
    counted = hidden[:, encoder.column] & ~np.isnan(error)
    spread = np.sqrt((np.where(counted, error**2, 0).sum(0) + 1) / (counted.sum(0) + 1))
    return spread * (np.arange(encoder.width) < encoder.numeric)
