"""A mixture's Gibbs sampler: its parameters, each row's component, and the latent scores."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator as Random
from scipy.special import ndtr, ndtri

from cgain.methods.plus.generator.normal import Floats
from cgain.methods.plus.privacy import FEWEST_PATIENTS
from cgain.schema import Indices, Values

# The priors' weights, in rows for each latent: of independence, and of the pooled covariance.
INDEPENDENCE, POOLING = 1.0, 4.0
MOST_COMPONENTS, PATIENTS_PER_LATENT = 8, 8  # in each component


@dataclass(frozen=True, eq=False)
class Parameters:
    """One draw of a mixture's parameters."""

    weights: Values  # (components,)
    means: Floats  # (components, latents)
    whiteners: Floats  # (components, latents, latents), triangular: each the inverse of a root


def draw_parameters(
    scores: Floats, labels: Indices, components: int, shares: Values, rng: Random
) -> Parameters:
    """From the normal-inverse-Wishart posterior. `shares` is each row's share of its patient."""
    latents = len(scores)
    patients = np.bincount(labels, shares, components)
    alive = patients >= min(FEWEST_PATIENTS, patients.max())
    counts = np.bincount(labels, minlength=components) * alive
    means, scatters = np.zeros((components, latents)), np.zeros((components, latents, latents))
    for component in alive.nonzero()[0]:
        own = scores.take((labels == component).nonzero()[0], 1)
        means[component] = own.sum(1) / (counts[component] + 1)
        scatters[component] = own @ own.T
    scatters -= (counts + 1)[:, None, None] * means[:, :, None] * means[:, None]
    independence, pooling = INDEPENDENCE * latents, POOLING * latents
    pooled = (scatters.sum(0) + independence * np.eye(latents)) / (counts.sum() + independence)
    scale = (
        pooled * (counts.sum() + independence) if components == 1 else scatters + pooling * pooled
    )
    freedom = counts + (independence if components == 1 else pooling) + 2
    # Bartlett's decomposition, in the order that keeps the whitener triangular.
    bartlett = np.tril(rng.standard_normal(scatters.shape), -1)
    diagonal = np.arange(latents)
    bartlett[:, diagonal, diagonal] = np.sqrt(rng.chisquare(freedom[:, None] + diagonal))
    whiteners = bartlett @ np.linalg.inv(np.linalg.cholesky(scale))
    error = np.linalg.solve(whiteners, rng.standard_normal((components, latents, 1)))[..., 0]
    means += error / np.sqrt(counts + 1)[:, None]
    weights = rng.gamma(counts + 1) * alive
    return Parameters(weights / weights.sum(), means.astype("f4"), whiteners.astype("f4"))


def draw_labels(scores: Floats, parameters: Parameters, rng: Random) -> Indices:
    """Each row's component, given its scores."""
    fit = np.empty((len(parameters.weights), scores.shape[1]), np.float32)
    for row, weight, mean, whitener in zip(fit, *vars(parameters).values(), strict=True):
        white = whitener @ (scores - mean[:, None])
        prior = np.log(weight + 1e-300) + np.log(whitener.diagonal()).sum()
        row[:] = prior - np.einsum("lr,lr->r", white, white) / 2
    chances = np.exp(fit - fit.max(0)).cumsum(0)
    return (chances < rng.random(fit.shape[1], np.float32) * chances[-1]).sum(0)


class Chain:
    """The state of one mixture's sampler. It changes `scores`, (latents, rows), in place."""

    def __init__(
        self, scores: Floats, low: Floats, high: Floats, shares: Values, rng: Random
    ) -> None:
        """`scores` start at the centres of their bounds."""
        self.scores, self.shares, self.rng = scores, shares, rng
        affordable = int(shares.sum() / (PATIENTS_PER_LATENT * len(scores)))
        self.components = min(max(affordable, 1), MOST_COMPONENTS)
        self.labels = _clusters(scores, self.components, rng)
        self.free = [(a < b).nonzero()[0] for a, b in zip(low, high, strict=True)]
        self.bounds = [(low[j, rows], high[j, rows]) for j, rows in enumerate(self.free)]
        for latent, rows in enumerate(self.free):
            self._draw(latent, np.zeros(len(rows), np.float32), np.ones(len(rows), np.float32))

    def step(self) -> Parameters:
        """Draw the parameters, the components and the scores in turn. Returns the parameters."""
        parameters = draw_parameters(
            self.scores, self.labels, self.components, self.shares, self.rng
        )
        if self.components > 1:
            self.labels = draw_labels(self.scores, parameters, self.rng)
        self._sweep(parameters)
        return parameters

    def _sweep(self, parameters: Parameters) -> None:
        """Each latent given the others. A random order makes the sweep a reversible proposal."""
        precision, labels = parameters.whiteners.mT @ parameters.whiteners, self.labels
        variances = 1 / precision.diagonal(0, 1, 2)
        slopes = np.eye(len(self.scores), dtype=np.float32) - precision * variances[..., None]
        intercepts = (parameters.means - np.einsum("cjl,cl->cj", slopes, parameters.means)).T
        spreads, places = np.sqrt(variances.T), labels * len(labels) + np.arange(len(labels))
        for latent in self.rng.permutation(len(self.scores)):
            if len(rows := self.free[latent]):
                own = labels.take(rows)
                mean = (slopes[:, latent] @ self.scores).take(places.take(rows))
                self._draw(latent, mean + intercepts[latent].take(own), spreads[latent].take(own))

    def _draw(self, latent: int, mean: Floats, spread: Floats) -> None:
        """Most free draws fall within their bounds. Only the rest need the slower inversion."""
        low, high = self.bounds[latent]
        drawn = mean + spread * self.rng.standard_normal(len(mean), np.float32)
        if len(out := ((drawn < low) | (drawn > high)).nonzero()[0]):
            low, high, mean = low[out], high[out], mean[out]
            spread = np.copysign(spread[out], 2 * mean - low - high)  # into the lower tail
            start, end = ndtr((low - mean) / spread), ndtr((high - mean) / spread)
            within = ndtri(start + (end - start) * self.rng.random(len(out)) + 1e-37)
            drawn[out] = np.minimum(np.maximum(mean + spread * within, low), high)
        self.scores[latent][self.free[latent]] = drawn


def _clusters(points: Floats, count: int, rng: Random) -> Indices:
    """A few rounds of k-means, for the sampler to start from."""
    centres = points[:, rng.integers(points.shape[1], size=count)]
    for _ in range(8):
        labels = ((centres**2).sum(0)[:, None] - 2 * centres.T @ points).argmin(0)
        members = (labels[:, None] == np.arange(count)).astype(np.float32)
        centres = points @ members / np.maximum(members.sum(0), 1)
    return labels
