"""The latent scores' distribution, a mixture of normals, and its conditionals given a row."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from cgain.methods.plus.generator.normal import FAR, Floats, Truncated, quantile
from cgain.schema import Indices
from cgain.sealed import Arrays

LEAST_VARIANCE = 1e-4


@dataclass(frozen=True, eq=False)
class Mixture:
    """Each member is one draw of the parameters from their posterior."""

    latents: Indices  # those that it describes
    weights: Floats  # (members, components)
    means: Floats  # (members, components, latents)
    roots: Floats  # (members, components, latents, latents); root @ root.T is a covariance

    def every(self, stride: int) -> "Mixture":
        """The mixture of one member in each `stride`."""
        own = (each[::stride] for each in (self.weights, self.means, self.roots))
        return Mixture(self.latents, *own)

    @cached_property
    def covariances(self) -> Floats:
        """(latents, components of all members, latents)."""
        roots = np.concatenate(self.roots)
        return np.ascontiguousarray((roots @ roots.mT).swapaxes(0, 1))

    def arrays(self) -> Arrays:
        """What `Mixture(**arrays)` restores."""
        return {field.name: getattr(self, field.name) for field in fields(self)}


class Conditional:
    """The mixture given each row's observed scores, taken in one at a time by a Kalman filter.

    A score that is known only as an interval updates the mean and covariance by the moments of its
    truncated distribution. Each row takes its exact scores first. All components of all members
    lie along one axis.
    """

    def __init__(self, mixture: Mixture, low: Floats, high: Floats) -> None:
        """`low` and `high` bound every latent's scores, as (latents, rows)."""
        low, high = low[mixture.latents].T, high[mixture.latents].T
        self.mixture, covariances = mixture, mixture.covariances
        latents, components, _ = covariances.shape
        rows, steps = np.arange(len(low)), int((high - low < 2 * FAR).sum(1).max())
        self.order = np.argsort(high - low, 1, kind="stable")[:, :steps]
        means = mixture.means.reshape(components, latents).T
        # For each step: the score's covariance with all others over its standard deviation,
        self.gains = np.zeros((len(rows), components, steps, latents), np.float32)
        # and, in those standard deviations, how far it moves and the share of variance it loses.
        moves, losses = np.zeros((2, len(rows), components, steps), np.float32)
        self.targets = np.zeros((steps, 5, len(rows), components), np.float32)
        self.exact = []
        fit = np.tile(np.log(mixture.weights.ravel() + 1e-30), (len(rows), 1))
        for step, latent in enumerate(self.order.T):
            gains, lost, moved = (each[:, :, : step + 1] for each in (self.gains, losses, moves))
            shared = gains[rows, :, :, latent]
            covariance = covariances[latent] - np.einsum("rcs,rcsl->rcl", shared * lost, gains)
            mean = means[latent] + np.einsum("rcs,rcs->rc", shared, moved)
            spread = np.sqrt(np.maximum(covariance[rows, :, latent], LEAST_VARIANCE))
            start, end = low[rows, latent, None], high[rows, latent, None]
            weight = (end - start < 2 * FAR) / spread  # none for a row that has no more to tell
            np.multiply(covariance, weight[..., None], out=self.gains[:, :, step])
            move = (start - mean) / spread
            loss, likelihood = np.ones_like(move), -np.log(spread) - move**2 / 2
            target = self.targets[step]
            target[0], target[1] = weight, start
            wide = ((start < end) & (end - start < 2 * FAR))[:, 0].nonzero()[0]
            if len(wide):
                within = Truncated.between(move[wide], (end - mean)[wide] / spread[wide])
                move[wide], variance = within.moments()
                loss[wide], likelihood[wide] = 1 - variance, np.log(within.mass)
                target[1:, wide] = (
                    mean[wide],
                    within.sign * spread[wide],
                    within.below,
                    within.mass,
                )
            self.exact.append(not len(wide))
            moves[..., step], losses[..., step] = move, loss
            fit += likelihood * (weight > 0)
        fit = fit.reshape(len(rows), *mixture.weights.shape)
        self.chances = np.exp(fit - fit.max(2, keepdims=True)).cumsum(2)

    def draw(
        self, rows: Indices, members: Indices, normal: Floats, uniform: Floats, choice: Floats
    ) -> Floats:
        """Scores, as (len(rows), latents) like `normal` and `uniform`; `choice` is uniform too.

        An unconditional draw is moved to each observed score in turn, and the rest follow it.
        """
        chances = self.chances[rows, members]
        chosen = members * chances.shape[1] + (choice * chances[:, -1] > chances.T).sum(0)
        scores = self._unconditional(chosen, normal)
        each, places = np.arange(len(rows)), rows * self.gains.shape[1] + chosen
        for step, exact in enumerate(self.exact):
            weight, target, spread, below, mass = self.targets[step].reshape(5, -1)[:, places]
            if not exact:
                target = target + spread * quantile(below + mass * uniform[:, step])
            distance = (target - scores[each, self.order[rows, step]]) * weight
            scores += self.gains[rows, chosen, step] * distance[:, None]
        return scores

    def _unconditional(self, chosen: Indices, normal: Floats) -> Floats:
        latents = normal.shape[1]
        roots = self.mixture.roots.reshape(self.mixture.weights.size, latents, latents)
        order = chosen.argsort(kind="stable")
        present, starts = np.unique(chosen[order], return_index=True)
        # In double precision, so that the rounded product does not depend on the other rows.
        groups = np.split(normal[order].astype(float), starts[1:])
        scores = np.empty_like(normal)
        scores[order] = np.concatenate(
            [a @ roots[c].T for a, c in zip(groups, present, strict=True)]
        )
        return scores + self.mixture.means.reshape(len(roots), latents)[chosen]
