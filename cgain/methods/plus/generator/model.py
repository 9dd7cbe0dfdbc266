"""A fitted generator: joint draws of each row's gaps, with NumPy alone."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cgain.blocks import blocks
from cgain.methods.likelihood import surprise
from cgain.methods.plus.generator.exclusions import Exclusions
from cgain.methods.plus.generator.guide import Terms
from cgain.methods.plus.generator.margins import Margins
from cgain.methods.plus.generator.mixture import Conditional, Mixture
from cgain.methods.plus.generator.noise import IndependentNoise, Noise, SharedNoise
from cgain.methods.plus.generator.normal import Floats, quantile
from cgain.schema import Indices, Schema, Values
from cgain.sealed import Arrays, join_parts, part_of
from cgain.threads import in_threads

BLOCK_CELLS = 4_000_000
ATTEMPTS = (range(1), range(1, 4), range(4, 16), range(16, 64))  # at a draw, by rounds
BREACH = 100  # the surprise at a draw that breaks an exclusion
AVERAGED_DRAWS, AVERAGED_SIZE = 32, 30_000  # a mean is over members with this many covariances


@dataclass(frozen=True, eq=False)
class Generator:
    """Each member is a posterior draw of the mixture's parameters and of the guide's."""

    margins: Margins
    mixtures: tuple[Mixture, ...]  # one, unless the table is wide; a latent in none stands alone
    exclusions: Exclusions
    terms: Terms | None  # the guide's, if there was an outcome to learn from
    coefficients: Floats  # (members, terms)

    def sample(
        self,
        values: Values,
        draws: int,
        seed: int = 0,
        outcome: Values | None = None,
        independent: bool = False,
        members: int | None = None,
    ) -> Values:
        """Completed copies of `values`, as (draws, rows, columns), with observed cells unchanged.

        A row's draws depend on neither the other rows nor their order.

        Args:
            values: (rows, columns), with NaN for a gap.
            draws: How many copies.
            seed: Of the noise.
            outcome: 1, 0, or NaN where it is unknown. Where it is known, draws follow
                p(gaps | observed) p(outcome | row), and not the first factor alone.
            independent: Whether each row has noise of its own, even among identical rows, as
                multiple imputation needs. Otherwise all rows share one stratified sample.
            members: The most posterior draws to spread the copies over. Time grows with it.
        """
        completed = np.tile(values, (draws, 1, 1))
        drawn = self.sample_gaps(values, draws, seed, outcome, independent, members)
        completed[:, np.isnan(values)] = drawn
        return completed

    def sample_gaps(
        self,
        values: Values,
        draws: int,
        seed: int = 0,
        outcome: Values | None = None,
        independent: bool = False,
        members: int | None = None,
    ) -> Values:
        """As `sample`, in less memory: the gaps alone, row by row, as (draws, gaps)."""
        if outcome is None or self.terms is None:
            outcome = np.full(len(values), np.nan)
        noise: Noise = SharedNoise(draws, seed)
        if independent:
            noise = IndependentNoise(np.column_stack([values, outcome]), seed)
        stride = -(-len(self.coefficients) // min(draws, members or draws))
        mixtures = tuple(mixture.every(stride) for mixture in self.mixtures)
        fewer = replace(self, mixtures=mixtures, coefficients=self.coefficients[::stride])

        gaps = np.isnan(values)
        counts, places = gaps.sum(1), gaps.cumsum().reshape(gaps.shape) - 1
        pending = counts.argsort(kind="stable")[(counts == 0).sum() :]  # like rows take like steps
        size = BLOCK_CELLS // (fewer._size + 8 * draws * len(self.margins.latents)) + 1
        drawn = np.empty((draws, counts.sum()))

        def draw(block: slice) -> None:
            rows = pending[block]
            completed = fewer._complete(values[rows], outcome[rows], rows, draws, noise)
            drawn[:, places[rows][gaps[rows]]] = completed[:, gaps[rows]]

        in_threads(draw, blocks(len(pending), size))
        return drawn

    def _complete(
        self, values: Values, outcome: Values, rows: Indices, draws: int, noise: Noise
    ) -> Values:
        """By rejection sampling. Should all its attempts fail, a draw is the one nearest to it."""
        bounds, width = self.margins.bounds(values), 2 * len(self.margins.latents) + 1
        conditionals = [Conditional(mixture, *bounds) for mixture in self.mixtures]
        draw, place = np.indices((draws, len(values))).reshape(2, -1)
        completed, best = np.empty((len(draw), values.shape[1])), np.full(len(draw), np.inf)
        recorded = self.exclusions.broken(values)
        for attempts in ATTEMPTS:
            if not len(left := (best > 0).nonzero()[0]):
                break
            uniform = noise.uniform(
                rows[place[left]], draw[left], attempts, width + len(conditionals)
            )
            own = place[left].repeat(len(attempts))
            member = draw[left].repeat(len(attempts)) % len(self.coefficients)
            tried = self.margins.fill(values[own], self._scores(conditionals, own, member, uniform))
            miss = np.log(uniform[:, -1]) + self._surprise(tried, outcome[own], member)
            miss += BREACH * (self.exclusions.broken(tried) - recorded[own])
            nearest = miss.reshape(len(left), -1).argmin(1) + len(attempts) * np.arange(len(left))
            better = miss[nearest] < best[left]
            best[left[better]] = miss[nearest[better]]
            completed[left[better]] = tried[nearest[better]]
        return completed.reshape(draws, *values.shape)

    @property
    def _size(self) -> int:
        return sum(mixture.roots.size for mixture in self.mixtures)

    def _scores(
        self, conditionals: list[Conditional], rows: Indices, members: Indices, uniform: Floats
    ) -> Floats:
        """(latents, rows)."""
        count = len(self.margins.latents)
        free, within, choices = np.split(uniform[:, :-1], [count, 2 * count], 1)
        scores = quantile(free)
        for conditional, choice in zip(conditionals, choices.T, strict=True):
            own = conditional.mixture.latents
            noise = scores.take(own, 1), within.take(own, 1), choice
            scores[:, own] = conditional.draw(rows, members, *noise)
        return scores.T

    def _surprise(self, tried: Values, outcome: Values, members: Indices) -> Floats | float:
        if self.terms is None or np.isnan(outcome).all():
            return 0.0
        logits = (self.coefficients @ self.terms.design(tried))[members, np.arange(len(tried))]
        return np.where(np.isnan(outcome), 0, surprise(logits, outcome == 1))

    def impute(self, values: Values) -> Values:
        """Each gap's expected value, or its likeliest level."""
        filled, size = values.copy(), BLOCK_CELLS // (AVERAGED_DRAWS * values.shape[1]) + 1
        members = min(max(AVERAGED_SIZE * len(self.coefficients) // (self._size + 1), 2), 10)
        for block in (filled[rows] for rows in blocks(len(filled), size)):
            drawn = self.sample(block, AVERAGED_DRAWS, members=members)
            for index, column in enumerate(self.margins.schema):
                own = drawn[:, gaps := np.isnan(block[:, index]), index]
                if column.kind == "numeric":
                    block[gaps, index] = own.mean(0).clip(own.min(0), own.max(0))
                else:
                    votes = (own[:, None] == own).sum(0)
                    block[gaps, index] = own[votes.argmax(0), np.arange(gaps.sum())]
        return filled

    def arrays(self) -> Arrays:
        """All that `restore` needs."""
        parts = {f"mixture{place}": each.arrays() for place, each in enumerate(self.mixtures)}
        parts |= {"margins": self.margins.arrays(), "terms": vars(self.terms) if self.terms else {}}
        parts["exclusions"] = vars(self.exclusions)
        return join_parts(parts) | {"coefficients": self.coefficients}

    @classmethod
    def restore(cls, schema: Schema, arrays: Arrays) -> Self:
        """The generator that gave `arrays`."""
        margins = Margins.restore(schema, part_of(arrays, "margins"))
        terms = Terms(**own) if (own := part_of(arrays, "terms")) else None
        count = sum(name.endswith(".roots") for name in arrays)
        mixtures = tuple(Mixture(**part_of(arrays, f"mixture{place}")) for place in range(count))
        exclusions = Exclusions(**part_of(arrays, "exclusions"))
        return cls(margins, mixtures, exclusions, terms, arrays["coefficients"])
