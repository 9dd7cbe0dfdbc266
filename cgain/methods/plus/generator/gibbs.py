"""The Gibbs sampler's steps: the mixture's parameters, the rows' scores, and the guide."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator as Random
from scipy.special import ndtr, ndtri

from cgain.methods.plus.generator.guide import surprise
from cgain.methods.plus.generator.normal import Floats
from cgain.schema import Flags, Indices, Values

FEWEST_PATIENTS = 10  # in a component, lest its mean be a patient's row
# The priors' weights, in rows for each latent: of independence, and of the pooled covariance.
INDEPENDENCE, POOLING = 1.0, 4.0
DEGREES = 3  # of the Student's t prior on the guide's coefficients


@dataclass(frozen=True, eq=False)
class Parameters:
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
    fit = np.empty((len(parameters.weights), scores.shape[1]), np.float32)
    for row, weight, mean, whitener in zip(fit, *vars(parameters).values(), strict=True):
        white = whitener @ (scores - mean[:, None])
        prior = np.log(weight + 1e-300) + np.log(whitener.diagonal()).sum()
        row[:] = prior - np.einsum("lr,lr->r", white, white) / 2
    chances = np.exp(fit - fit.max(0)).cumsum(0)
    return (chances < rng.random(fit.shape[1], np.float32) * chances[-1]).sum(0)


class Scores:
    """The rows' latent scores, (latents, rows), each free within its bounds."""

    def __init__(self, low: Floats, high: Floats, rng: Random) -> None:
        self.rng, self.current = rng, low.copy()
        self.free = [(a < b).nonzero()[0] for a, b in zip(low, high, strict=True)]
        self.bounds = [(low[j, rows], high[j, rows]) for j, rows in enumerate(self.free)]
        for latent, rows in enumerate(self.free):
            self._draw(latent, np.zeros(len(rows), np.float32), np.ones(len(rows), np.float32))

    def sweep(self, labels: Indices, parameters: Parameters) -> None:
        """Each latent given the others. A random order makes the sweep a reversible proposal."""
        precision = parameters.whiteners.transpose(0, 2, 1) @ parameters.whiteners
        variances = 1 / precision.diagonal(0, 1, 2)
        slopes = np.eye(len(self.current), dtype=np.float32) - precision * variances[..., None]
        intercepts = (parameters.means - np.einsum("cjl,cl->cj", slopes, parameters.means)).T
        spreads, places = np.sqrt(variances.T), labels * len(labels) + np.arange(len(labels))
        for latent in self.rng.permutation(len(self.current)):
            if len(rows := self.free[latent]):
                own = labels.take(rows)
                mean = (slopes[:, latent] @ self.current).take(places.take(rows))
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
        self.current[latent][self.free[latent]] = drawn


class Coefficients:
    """The guide's, from a normal approximation to their posterior, which follows the rows.

    Its centre is best on average over its own errors. About the mode, errors would raise the risk
    of any group with few events.
    """

    def __init__(self, scales: Values, outcome: Flags, rng: Random) -> None:
        self.scales, self.outcome, self.rng = scales, outcome, rng
        self.centre = np.zeros(len(scales), np.float32)
        self.centre[0] = np.log((outcome.sum() + 1) / ((~outcome).sum() + 1))
        self.current, self.errors = self.centre, np.zeros((1, len(scales)), np.float32)

    def draw(self, design: Floats) -> None:
        """One Newton step, then a draw."""
        rate = (DEGREES * self.scales**2 + self.current**2) / 2
        prior = self.rng.gamma((DEGREES + 1) / 2, 1 / rate)

        def cost(centre: Floats) -> float:
            misfit = surprise((centre + self.errors) @ design, self.outcome).mean(0).sum()
            return misfit + prior @ centre**2 / 2

        risk = (1 + np.tanh((self.centre + self.errors) @ design / 2)) / 2
        weighted = design * np.sqrt((risk * (1 - risk)).mean(0))
        curvature = weighted @ weighted.T + np.diag(prior + 1e-6 * len(self.outcome))
        slope = design @ (self.outcome - risk.mean(0)) - prior * self.centre
        noise = np.linalg.cholesky(curvature) @ self.rng.standard_normal((len(prior), 3))
        step, error, *errors = np.linalg.solve(curvature, np.c_[slope, noise]).T.astype("f4")
        before = cost(self.centre)
        while cost(self.centre + step) > before + 1:
            step = step / 2
        self.centre = self.centre + step
        self.current, self.errors = self.centre + error, np.r_[errors, np.negative(errors)]

    def rejects(self, proposed: Floats, present: Floats) -> Flags:
        """The Metropolis rule, for each row, between two designs."""
        new, old = (surprise(self.current @ each, self.outcome) for each in (proposed, present))
        return new - old > self.rng.standard_exponential(len(new))
