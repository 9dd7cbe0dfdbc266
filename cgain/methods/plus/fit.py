"""Fitting one Classifier-GAIN Plus."""

from dataclasses import replace

import numpy as np

from cgain.data.encoding import Encoder, Features
from cgain.methods.inner_folds import InnerFolds
from cgain.methods.interface import Fit, Task
from cgain.methods.learners.boosting import Boosting
from cgain.methods.learners.normal_scores import NormalScores
from cgain.methods.learners.ridge import fit_splines
from cgain.methods.learners.splines import Inputs
from cgain.methods.learners.trees import Forest
from cgain.methods.plus.contrasts import Contrasts
from cgain.methods.plus.gaps import GapCorrection, GapRates
from cgain.methods.plus.gaussian import fit_precision
from cgain.methods.plus.generator.fit import fit_generator
from cgain.methods.plus.members import fit_networks
from cgain.methods.plus.model import PlusModel
from cgain.methods.plus.preparation import Preparation, Prepared
from cgain.methods.plus.settings import PlusSettings
from cgain.schema import Schema, Values
from cgain.training.assessment import HIDDEN_SHARE
from cgain.training.context import Context
from cgain.training.replica import shuffled

SHARES = (0.45, 0.35, 0.2)  # of the networks, splines and trees, before any evidence
SMALL_TREES = Boosting(learning_rate=0.1, trees=120, feature_share=0.4)
LARGE_TREES = Boosting(learning_rate=0.1, trees=300, leaves=31, rows_per_leaf=10, feature_share=1.0)
SAMPLE_CELLS, FEWEST_SAMPLED, ENOUGH_SAMPLED = 800_000, 500, 5000
MOST_LOST = 0.9
BLOCK_CELLS = 2_000_000


def fit_plus(settings: PlusSettings, task: Task, fold: int, seed: int, context: Context) -> Fit:
    """Three learners on the same inner folds, weighted by their logits on the rows held out."""
    folds, rng = InnerFolds.of(task, seed, settings.members), np.random.default_rng(seed)
    prepare = _preparation(task.schema, folds, settings, rng)
    rows = _prepared(prepare, folds.values)

    logits, splines, trees = np.zeros((len(folds.outcome), 3)), None, None
    networks, logits[:, 0], chosen = fit_networks(
        rows, prepare, folds, fold, seed, settings, context.during(0, 0.6)
    )
    if settings.splines:
        splines, logits[:, 1], _ = fit_splines(rows.inputs, prepare.column, folds)
    context.progress(0.7)
    shares = np.where([True, settings.splines, settings.trees], SHARES, 0).tolist()
    if settings.trees:
        trees, logits[:, 2] = _trees(rows.for_trees(), folds, logits[:, :2], shares, seed)
    context.progress(0.9)
    calibration = folds.calibrate(logits, shares)
    logits[:, calibration.slopes == 0] = 0
    splines = splines if calibration.slopes[1] else None
    trees = trees if calibration.slopes[2] else None
    lost = rows.lost[folds.development]
    del rows

    model = PlusModel(prepare, networks, splines, trees, calibration, None, np.empty(0), None)
    affordable = max(SAMPLE_CELLS // prepare.encoder.width, FEWEST_SAMPLED)
    size = min(max(2 * len(folds.held), ENOUGH_SAMPLED), affordable)
    order = shuffled(rng, len(folds.held), folds.weight_of(folds.held))
    sample = folds.values[np.resize(folds.held[order], size)]
    if settings.added_gaps:
        model = replace(model, correction=_correction(model, sample, len(folds.held), rng))
    model = replace(
        model,
        spread=_spread(model, sample[: len(folds.held)], rng),
        generator=fit_generator(
            task.schema, folds.values, folds.outcome, folds.patients, seed, folds.weight
        ),
    )
    names = ("network_weight", "spline_weight", "tree_weight")
    chosen |= dict(zip(names, calibration.slopes.tolist(), strict=True))
    return Fit(model, model.joined(logits[folds.development], lost), chosen)


def _preparation(
    schema: Schema, folds: InnerFolds, settings: PlusSettings, rng: np.random.Generator
) -> Preparation:
    encoder = Encoder.fit(schema, folds.values)
    features = encoder.encode(folds.values)
    scores = NormalScores.fit(features, encoder.numeric)
    precision = fit_precision(scores.forward(features), folds.patients, rng).numpy()
    contrasts = Contrasts.fit(folds.values, encoder, rng)
    ranked = NormalScores.fit(contrasts.encode(folds.values), len(contrasts.offset))
    gaps = np.isnan(folds.values)[:, np.unique(encoder.column)]
    rates = GapRates.fit(gaps) if settings.added_gaps else GapRates.all_real(gaps.shape[1])
    return Preparation(encoder, scores, precision, contrasts, ranked, rates)


def _prepared(prepare: Preparation, values: Values) -> Prepared:
    """A block at a time, which bounds the memory of the intermediates."""
    count = -(-len(values) * prepare.encoder.width // BLOCK_CELLS)
    blocks = [prepare(block) for block in np.array_split(values, count)]
    fields = zip(*((*block.inputs, block.known, block.lost) for block in blocks), strict=True)
    *inputs, known, lost = map(np.concatenate, fields)
    return Prepared(Inputs(*inputs), known, lost)


def _trees(
    features: Features, folds: InnerFolds, others: Values, shares: list[float], seed: int
) -> tuple[Forest, Values]:
    """Small trees. If they outweigh the `others`, the rules are sharp, and large ones are tried."""
    grown = [SMALL_TREES.grow(features, folds, seed)]
    if folds.calibrate(np.column_stack([others, grown[0][1]]), shares).slopes.argmax() == 2:
        grown.append(LARGE_TREES.grow(features, folds, seed))
    return min(grown, key=lambda each: folds.loss(each[1]))


def _correction(
    model: PlusModel, sample: Values, distinct: int, rng: np.random.Generator
) -> GapCorrection:
    """Each row loses a share of its cells, and learns from its own risk when it was whole.

    That is a far steadier target than its outcome. Only the first `distinct` rows differ.
    """
    whole = model.calibration.logit(model.logits(model.prepare(sample[:distinct])))
    shares = rng.uniform(-0.3, MOST_LOST, (len(sample), 1))  # a quarter stay whole
    rows = model.prepare(np.where(rng.random(sample.shape) < shares, np.nan, sample))
    logits = model.logits(rows)
    logit = model.calibration.logit(logits)
    return GapCorrection.fit(logits, logit, rows.lost, np.resize(whole, len(sample)))


def _spread(model: PlusModel, values: Values, rng: np.random.Generator) -> Values:
    """Each number's error when it is hidden, in normal scores. Indicators need none."""
    encoder = model.encoder
    hidden = rng.random(values.shape) < HIDDEN_SHARE
    completed = model.networks.completed(model.prepare(np.where(hidden, np.nan, values)))
    error = completed - model.prepare.scores.forward(encoder.encode(values))
    counted = hidden[:, encoder.column] & ~np.isnan(error)
    spread = np.sqrt((np.where(counted, error**2, 0).sum(0) + 1) / (counted.sum(0) + 1))
    return spread * (np.arange(encoder.width) < encoder.numeric)
