"""Fitting the generator and its guide together, by data augmentation."""

import numpy as np

from cgain.methods.plus.generator import gibbs
from cgain.methods.plus.generator.guide import Terms
from cgain.methods.plus.generator.margins import Margins
from cgain.methods.plus.generator.mixture import Mixture
from cgain.methods.plus.generator.model import Generator
from cgain.methods.plus.generator.normal import FAR, Floats, Truncated
from cgain.schema import Flags, Indices, Schema, Values

MEMBERS = 20
MOST_LINKED = 160  # latents; any others are drawn each from its own margin
MOST_CELLS, FEWEST_ROWS = 300_000, 2_000  # of the sample that is learnt from
MOST_COMPONENTS, ROWS_PER_LATENT = 8, 8  # in each component
PATIENTS_PER_KNOT = 5
# The sweeps between members are as many as visit this many cells. A latent's overhead is in rows.
EFFORT, OVERHEAD = 120_000, 1500
LEAST_STRIDE, MOST_STRIDE, WARM_UP = 2, 5, 10  # the warm-up is in strides


def fit_generator(
    schema: Schema, values: Values, outcome: Flags | None, patients: Indices, seed: int
) -> Generator:
    """With an outcome, the gaps are completed in its light, so they may depend on it."""
    rng = np.random.default_rng([seed, 2])
    _, patients, visits = np.unique(patients, return_inverse=True, return_counts=True)
    fewest = round(PATIENTS_PER_KNOT * len(values) / len(visits))
    margins = Margins.fit(schema, values, fewest)
    rows = rng.permutation(len(values))[: max(MOST_CELLS // len(margins.latents), FEWEST_ROWS)]
    values, patients = values[rows], patients[rows]
    outcome = None if outcome is None else outcome[rows]
    shares = 1 / np.bincount(patients)[patients]

    low, high = margins.bounds(values)
    centres = np.where(low < high, Truncated.between(low, high).moments()[0], low)
    linked = _choose_linked(centres, high - low < 2 * FAR, patients, outcome)
    components = int(np.clip(len(visits) / ROWS_PER_LATENT / max(len(linked), 1), 1, 99))
    components = min(components, MOST_COMPONENTS)
    labels = _clusters(centres[linked], components, rng)
    scores = gibbs.Scores(low[linked], high[linked], rng)
    guide = None if outcome is None else _Guide(margins, linked, values, outcome, scores, fewest)

    cells = max(len(linked), 1) * (len(values) + OVERHEAD)
    stride = min(max(EFFORT // cells, LEAST_STRIDE), MOST_STRIDE)
    kept, coefficients = [], []
    for sweep in range(1 - WARM_UP * stride, MEMBERS * stride + 1):
        parameters = gibbs.draw_parameters(scores.current, labels, components, shares, rng)
        if components > 1:
            labels = gibbs.draw_labels(scores.current, parameters, rng)
        before = scores.current.copy()
        scores.sweep(labels, parameters)
        if guide:
            guide.judge(before)
        if sweep > 0 and sweep % stride == 0:
            kept.append(parameters)
            coefficients.append(guide.coefficients.current if guide else np.zeros(0, np.float32))
    mixture = Mixture(
        np.array([each.weights for each in kept], np.float32),
        np.array([each.means for each in kept]),
        np.linalg.inv([each.whiteners for each in kept]),
    )
    return Generator(
        margins, linked, mixture, guide.terms if guide else None, np.array(coefficients)
    )


class _Guide:
    """Keeps each row's new scores only as often as they explain its outcome."""

    def __init__(
        self,
        margins: Margins,
        linked: Indices,
        values: Values,
        outcome: Flags,
        scores: gibbs.Scores,
        fewest: int,
    ) -> None:
        self.scores = scores
        of_latent = np.array([latent.column for latent in margins.latents])
        self.terms, scales = Terms.choose(
            margins.schema, values, outcome, np.unique(of_latent[linked]), 2 * fewest
        )
        needed = np.isin(of_latent, self.terms.column).nonzero()[0]
        self.margins = Margins(margins.schema, tuple(margins.latents[index] for index in needed))
        self.linked, self.needed = np.isin(needed, linked), np.isin(linked, needed)
        self.coefficients = gibbs.Coefficients(scales, outcome, scores.rng)
        self.rows = np.isnan(values[:, self.terms.column]).any(1).nonzero()[0]
        self.values, self.design = values[self.rows], self.terms.design(values)
        self.design[:, self.rows] = self._design()

    def _design(self) -> Floats:
        scores = np.empty((len(self.linked), len(self.values)), np.float32)
        scores[self.linked] = self.scores.current[self.needed].take(self.rows, 1)
        scores[~self.linked] = self.scores.rng.standard_normal(scores[~self.linked].shape)
        return self.terms.design(self.margins.fill(self.values, scores))

    def judge(self, before: Floats) -> None:
        self.coefficients.draw(self.design)
        proposed = self.design.copy()
        proposed[:, self.rows] = self._design()
        rejected = self.coefficients.rejects(proposed, self.design).nonzero()[0]
        self.scores.current[:, rejected] = before[:, rejected]
        proposed[:, rejected] = self.design[:, rejected]
        self.design = proposed


def _choose_linked(
    centres: Floats, seen: Flags, patients: Indices, outcome: Flags | None
) -> Indices:
    """The latents that are modelled jointly: where there are too many, the most telling.

    The covariances of a flag that few patients have would spell out their rows.
    """
    varied = np.zeros(len(centres), int)
    for index, (cells, own) in enumerate(zip(centres, seen, strict=True)):
        if own.any():
            varied[index] = len(np.unique(patients[own & (cells != np.median(cells[own]))]))
    candidates = (varied >= gibbs.FEWEST_PATIENTS).nonzero()[0]
    merit = varied if outcome is None else np.abs(centres @ (outcome - outcome.mean()))
    return np.sort(candidates[np.argsort(-merit[candidates], kind="stable")[:MOST_LINKED]])


def _clusters(points: Floats, count: int, rng: np.random.Generator) -> Indices:
    """A few rounds of k-means, for the sampler to start from."""
    centres = points[:, rng.integers(points.shape[1], size=count)]
    for _ in range(8):
        labels = ((centres**2).sum(0)[:, None] - 2 * centres.T @ points).argmin(0)
        members = (labels[:, None] == np.arange(count)).astype(np.float32)
        centres = points @ members / np.maximum(members.sum(0), 1)
    return labels
