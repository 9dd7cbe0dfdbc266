"""Training the guide within the sampler, on rows that are completed in the outcome's light."""

import numpy as np
from numpy.random import Generator as Random

from cgain.methods.likelihood import base_logit, surprise
from cgain.methods.plus.generator.guide import Terms
from cgain.methods.plus.generator.margins import Margins
from cgain.methods.plus.generator.normal import Floats
from cgain.schema import Flags, Indices, Values

DEGREES = 3  # of the Student's t prior on the coefficients


class Coefficients:
    """The guide's, from a normal approximation to their posterior, which follows the rows.

    Its centre is best on average over its own errors. About the mode, errors would raise the risk
    of any group with few events.
    """

    def __init__(self, scales: Values, outcome: Flags, rng: Random) -> None:
        self.scales, self.outcome, self.rng = scales, outcome, rng
        self.centre = np.zeros(len(scales), np.float32)
        self.centre[0] = base_logit(outcome)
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


class Guidance:
    """Keeps a row's new scores only as often as they explain its outcome: Metropolis's rule."""

    def __init__(
        self,
        margins: Margins,
        linked: Indices,
        terms: Terms,
        scales: Values,
        values: Values,
        outcome: Flags,
        scores: Floats,
        rng: Random,
    ) -> None:
        """`scores` are those of the `linked` latents, which the chains change in place."""
        self.scores, self.accepted, self.outcome, self.rng = scores, scores.copy(), outcome, rng
        self.terms, self.coefficients = terms, Coefficients(scales, outcome, rng)
        needed = np.isin(margins.columns, self.terms.column).nonzero()[0]
        self.margins = Margins(margins.schema, tuple(margins.latents[index] for index in needed))
        places = np.full(len(margins.latents), -1)
        places[linked] = np.arange(len(linked))
        self.places = places[needed]
        self.rows = np.flatnonzero(np.isnan(values[:, self.terms.column]).any(1))
        self.values, self.design = values[self.rows], self.terms.design(values)
        self.design[:, self.rows] = self._completed_design()

    def step(self) -> Floats:
        """Judge what the chains have proposed, by new coefficients, which it returns."""
        self.coefficients.draw(self.design)
        coefficients, outcome = self.coefficients.current, self.outcome[self.rows]
        proposed = self._completed_design()
        new = surprise(coefficients @ proposed, outcome)
        old = surprise((coefficients @ self.design)[self.rows], outcome)
        rejected = self.rows[new - old > self.rng.standard_exponential(len(new))]
        self.scores[:, rejected], earlier = self.accepted[:, rejected], self.design[:, rejected]
        self.design[:, self.rows] = proposed
        self.design[:, rejected], self.accepted[:] = earlier, self.scores
        return coefficients

    def _completed_design(self) -> Floats:
        scores, alone = self.scores[self.places].take(self.rows, 1), self.places < 0
        scores[alone] = self.rng.standard_normal((alone.sum(), len(self.rows)))
        return self.terms.design(self.margins.fill(self.values, scores))
