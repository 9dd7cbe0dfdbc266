"""Fitting splines by ridge regression, with penalties that the rows themselves choose."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from cgain.blocks import blocks
from cgain.data.encoding import Features
from cgain.methods.inner_folds import InnerFolds
from cgain.methods.learners.association import strongest, thinned
from cgain.methods.learners.splines import KNOTS, Inputs, Splines
from cgain.methods.likelihood import base_logit, total_log_loss, weighted
from cgain.schema import Flags, Indices, Values
from cgain.training.arrays import sigmoid

SCORE, GAP, SIZE, BEND = range(4)  # the kinds of term
# The variance of a weight of each kind, before any evidence. The second start is for an outcome
# that lies in small differences between columns, whose large weights the first would never reach.
STARTS = np.array([[0.04, 0.03, 0.005, 0.02], [0.04, 0.03, 100.0, 0.02]])
KIND_DOUBT = 2.0  # the well-determined weights that it takes to move a kind's variance half way
COLUMN_DOUBT = 4.0  # and to move a column's half way from its kind's
FLAT = 1e-4  # the intercept's penalty
LEARNING_STEPS = 6
MOST_STEPS = 25
MOST_TERMS = 600
BLOCK = 4096


def fit_splines(
    inputs: Inputs,
    column: Indices,
    folds: InnerFolds,
    curved: bool = True,
    penalties: Sequence[float] | None = None,
) -> tuple[Splines, Values, int]:
    """The members' mean, the held-out rows' logits, and which start or penalty those chose.

    `column` is each feature's column. Unless `curved`, a number enters by its size alone.
    One of the `penalties` serves every term, in place of those that are learnt.
    """
    width, numeric = len(column), inputs.numbers.shape[1]
    feature = np.append(np.tile(range(width), 2), np.tile(np.arange(numeric), 1 + len(KNOTS)))
    kind = np.repeat([SCORE, GAP, SIZE, BEND], [width, width, numeric, numeric * len(KNOTS)])
    wanted = np.ones(len(kind), bool)
    first = np.diff(column, prepend=-1) != 0  # a category's indicators share their gaps
    wanted[kind == GAP] = first & inputs.gaps.any(0)
    if not curved:
        wanted[:numeric] = wanted[kind == BEND] = False
    costs = np.bincount(feature[wanted], minlength=width)
    centre, scale = np.nanmean(inputs.numbers, 0), np.nanstd(inputs.numbers, 0)
    splines = Splines(centre, np.maximum(scale, 1e-6), np.zeros(len(kind)), np.array(0.0))

    def design(rows: Indices, chosen: Indices) -> Features:
        """The wanted terms of the chosen features, and the intercept."""
        numbers, terms = chosen[chosen < numeric], wanted[np.isin(feature, chosen)]
        narrow = replace(splines, centre=splines.centre[numbers], scale=splines.scale[numbers])
        x = np.ones((len(rows), terms.sum() + 1), np.float32)
        for block in blocks(len(rows), BLOCK):
            own = map(partial(np.take, axis=1), inputs.take(rows[block]), (chosen, chosen, numbers))
            x[block, :-1] = np.hstack(narrow.terms(Inputs(*own))).compress(terms, 1)
        return x

    starts = STARTS.copy() if penalties is None else np.outer(np.divide(1, penalties), np.ones(4))
    if not curved:
        starts[0, SIZE] = starts[0, SCORE]
    weights = np.zeros((len(starts), folds.members, len(kind) + 1))
    logits = np.zeros((len(starts), len(folds.outcome)))
    for member, (own, held) in enumerate(folds):
        few = thinned(own)
        seen = np.where(inputs.gaps[few] > 0.5, np.nan, inputs.scores[few])
        chosen = strongest(seen, folds.outcome[few], costs, MOST_TERMS, folds.weight_of(few))
        terms = wanted & np.isin(feature, chosen)
        rows = design(own, chosen), folds.outcome[own], folds.weight_of(own)
        groups = kind[terms], column[feature[terms]]
        fitted = np.array([_ridge(*rows, *groups, start, penalties is None) for start in starts])
        weights[:, member, np.append(terms, True)] = fitted
        logits[:, held] = fitted @ design(held, chosen).T
    best = int(np.argmin([folds.loss(each) for each in logits]))
    mean = weights[best].mean(0)
    return replace(splines, weights=mean[:-1], intercept=np.array(mean[-1])), logits[best], best


def _ridge(
    x: Features,
    y: Flags,
    weight: Values | None,
    kind: Indices,
    column: Indices,
    start: Values,
    learn: bool,
) -> Values:
    """Newton's method. The last term is the intercept.

    Between steps, MacKay's rule moves each penalty toward the one that makes the outcomes most
    likely: first for each kind of term, then for that kind within each column.
    """
    slopes = np.zeros(x.shape[1])
    slopes[-1] = base_logit(y, weight)
    logit = np.full(len(y), slopes[-1])
    group = np.unique(column * len(start) + kind, return_inverse=True)[1]
    of_kind, variance, moved = start, start[kind], np.inf

    def loss(logit: Values, slopes: Values) -> float:
        return total_log_loss(y, logit, weight) + penalties @ slopes**2 / 2

    for step in range(MOST_STEPS):
        risk, penalties = sigmoid(logit), np.append(1 / variance, FLAT)
        if moved > 0.1:  # the curvature costs most, and by now it hardly changes
            curvature = _curvature(x, weighted(risk * (1 - risk), weight))
        covariance = np.linalg.inv(curvature + np.diag(penalties))
        change = covariance @ (
            weighted(y - risk, weight).astype(np.float32) @ x - penalties * slopes
        )
        shift = x @ change.astype(np.float32)
        moved, before = float(shift.std()), loss(logit, slopes)
        while moved > 0.01 and loss(logit + shift, slopes + change) > before:
            change, shift, moved = change / 2, shift / 2, moved / 2
        slopes, logit = slopes + change, logit + shift
        if learn and 0 < step < LEARNING_STEPS:
            determined = (1 - covariance.diagonal()[:-1] / variance).clip(0, 1)
            squares = slopes[:-1] ** 2
            rescaled = squares * of_kind[kind] / variance
            of_kind = _variances(kind, rescaled, determined, start, KIND_DOUBT)
            usual = np.bincount(group, of_kind[kind]) / np.bincount(group)
            variance = _variances(group, squares, determined, usual, COLUMN_DOUBT)[group]
        elif step and moved < 0.02:
            break
    return slopes


def _variances(
    group: Indices, squares: Values, determined: Values, usual: Values, doubt: float
) -> Values:
    totals, counts = (np.bincount(group, each, len(usual)) for each in (squares, determined))
    return (totals + doubt * usual) / (counts + doubt)


def _curvature(x: Features, variance: Values) -> Values:
    root = np.sqrt(variance).astype(np.float32)[:, None]
    total = np.zeros((x.shape[1], x.shape[1]))
    for block in blocks(len(x), BLOCK):
        scaled = x[block] * root[block]
        total += scaled.T @ scaled
    return total
