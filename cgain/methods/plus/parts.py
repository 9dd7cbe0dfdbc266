"""Fitting the parts of Plus side by side, and joining them into a model."""

from functools import partial
from typing import Any

import numpy as np

from cgain.blocks import blocks
from cgain.methods.inner_folds import InnerFolds
from cgain.methods.interface import block_rows
from cgain.methods.learners.boosting import Boosting
from cgain.methods.learners.ridge import fit_splines
from cgain.methods.learners.splines import Inputs
from cgain.methods.plus.ensemble import Ensemble
from cgain.methods.plus.generator.fit import fit_generator
from cgain.methods.plus.model import PlusModel
from cgain.methods.plus.preparation import Preparation, Prepared
from cgain.methods.plus.settings import PlusSettings
from cgain.schema import Schema, Values
from cgain.threads import in_threads
from cgain.training.context import Context, Step

SHARES = (0.45, 0.35, 0.2)  # of the networks, splines and trees, before any evidence
SMALL_TREES = Boosting(learning_rate=0.1, trees=120, feature_share=0.4)
LARGE_TREES = Boosting(learning_rate=0.1, trees=300, leaves=31, rows_per_leaf=10, feature_share=1.0)


def fit_parts(
    schema: Schema,
    prepare: Preparation,
    folds: InnerFolds,
    fold: int,
    seed: int,
    settings: PlusSettings,
    context: Context,
) -> tuple[PlusModel, Values, dict[str, float]]:
    """The model, as yet with no correction or spread; each learner's logits for the rows that it
    held out, as (rows, 3); and what the networks chose."""
    rows, light = _prepared(prepare, folds.values), folds.without_values()
    scores = np.where(rows.known, rows.inputs.scores, np.nan)[:, -prepare.encoder.width :]
    features, patients = rows.for_trees(), (folds.values, folds.outcome, folds.patients)
    steps: list[Step] = [
        partial(_networks, scores, prepare, light, fold, seed, settings, context.during(0, 0.5)),
        *(SMALL_TREES.steps(features, folds, seed) if settings.trees else ()),
        partial(fit_splines, rows.inputs, prepare.column, light) if settings.splines else tuple,
        partial(fit_generator, schema, *patients, seed, folds.weight),
    ]
    (networks, chosen), *grown, curves, generator = context.during(0.5, 0.95).together(steps)

    logits, splines, trees = np.zeros((len(folds.outcome), 3)), None, None
    shares = np.where([True, settings.splines, settings.trees], SHARES, 0).tolist()
    for index, (_, held) in enumerate(folds):
        logits[held, 0] = networks.member(index).logit(rows.take(held))
    if settings.splines:
        splines, logits[:, 1], _ = curves
    if settings.trees:
        trees, logits[:, 2] = Boosting.join(grown, features, folds)
        # If small trees outweigh the others, the rules are sharp, and large ones are tried.
        if folds.calibrate(logits, shares).slopes.argmax() == 2:
            grown = context.during(0.95, 1).together(LARGE_TREES.steps(features, folds, seed))
            both = (trees, logits[:, 2]), Boosting.join(grown, features, folds)
            trees, logits[:, 2] = min(both, key=lambda each: folds.loss(each[1]))

    calibration = folds.calibrate(logits, shares)
    logits[:, calibration.slopes == 0] = 0
    splines = splines if calibration.slopes[1] else None
    trees = trees if calibration.slopes[2] else None
    model = PlusModel(prepare, networks, splines, trees, calibration, None, np.empty(0), generator)
    return model, logits, chosen


def _prepared(prepare: Preparation, values: Values) -> Prepared:
    """A block at a time, and with nothing in `lost`, which no learner reads."""
    first = prepare(values[:1])
    arrays: list[Any] = [
        np.empty((len(values), a.shape[1]), a.dtype) for a in (*first.inputs, first.known)
    ]

    def fill(block: slice) -> None:
        rows = prepare(values[block])
        for array, own in zip(arrays, (*rows.inputs, rows.known), strict=True):
            array[block] = own

    in_threads(fill, blocks(len(values), block_rows(prepare.encoder.width)))
    return Prepared(Inputs(*arrays[:-1]), arrays[-1], np.empty((len(values), 0)))


def _networks(*arguments: Any) -> tuple[Ensemble, dict[str, float]]:
    from cgain.methods.plus.members import fit_networks  # late: only their process needs torch

    return fit_networks(*arguments)
