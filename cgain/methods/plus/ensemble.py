"""Plus's trained networks, applied with NumPy."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from cgain.blocks import blocks
from cgain.methods.plus.forward import classify, generate, pieces_of
from cgain.methods.plus.preparation import Prepared
from cgain.schema import Values
from cgain.sealed import Arrays, part_of
from cgain.training.arrays import Array
from cgain.training.forward import BLOCK, FittedNetwork


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Each member's generator and classifier."""

    weights: Arrays  # with the members first
    edges: list[float]  # of the pieces of a number
    numeric: int
    mask_input: bool

    def logit(self, rows: Prepared) -> Values:
        """The members' mean, (rows,)."""
        edges, logits = np.array(self.edges)[:, None, None], []
        for completed, gaps in self._completed(rows):
            pieces = pieces_of(completed[:, : self.numeric], edges)
            logits.append(classify(self._classifier, completed, pieces, gaps).mean(0)[0])
        return np.concatenate(logits)

    def completed(self, rows: Prepared) -> Values:
        """The members' mean imputation, in normal scores, as (rows, the encoder's features)."""
        return np.concatenate([completed.mean(0).T for completed, _ in self._completed(rows)])

    def member(self, index: int) -> Self:
        """One member alone."""
        return replace(self, weights={k: own[index : index + 1] for k, own in self.weights.items()})

    @cached_property
    def _generator(self) -> FittedNetwork:
        return FittedNetwork(part_of(self.weights, "generator"))

    @cached_property
    def _classifier(self) -> FittedNetwork:
        return FittedNetwork(part_of(self.weights, "classifier"))

    def _completed(self, rows: Prepared) -> Iterator[tuple[Array, Array]]:
        """x̂ and the real gaps, a block at a time, as (members, features, batch)."""
        members, _, width = self.weights["classifier.gate"].shape
        for block in blocks(len(rows.known) or 1, BLOCK):
            guess, mask, gaps = (
                np.array(each[block, -width:].T[None], np.float64, order="C")
                for each in (rows.inputs.scores, rows.known, rows.inputs.gaps)
            )
            completed = generate(self._generator, guess, mask)
            yield completed, np.broadcast_to(gaps * self.mask_input, (members, *gaps.shape[1:]))
