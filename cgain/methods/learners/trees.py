"""A sum of decision trees, held in arrays and applied with NumPy."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cgain.blocks import map_blocks
from cgain.data.encoding import Features
from cgain.schema import Flags, Indices, Values
from cgain.sealed import Arrays

BLOCK_CELLS = 250_000  # trees times rows, so that each step runs in the cache


class Split(NamedTuple):
    """The rows of a leaf whose feature is above the threshold move on to a new leaf."""

    leaf: int
    feature: int
    threshold: float
    gaps_move: bool


class Tree(NamedTuple):
    """All rows start in leaf 0, and split k makes leaf k + 1."""

    splits: list[Split]
    values: list[float]  # of the leaves


@dataclass(frozen=True, eq=False)
class Forest:
    """The fields of `Split` as (splits, trees), so that all trees take their next step at once."""

    leaf: NDArray[np.unsignedinteger]
    feature: NDArray[np.int32]
    threshold: Features
    gaps_move: Flags
    values: Features  # (trees, splits + 1)

    @classmethod
    def of(cls, trees: Sequence[Tree], weight: float = 1) -> Self:
        """Small trees are padded with splits that move no row."""
        most = max(len(tree.splits) for tree in trees)
        splits, values = np.zeros((len(trees), most, 4)), np.zeros((len(trees), most + 1))
        splits[:, :, 2] = np.inf
        for index, tree in enumerate(trees):
            splits[index, : len(tree.splits)] = np.reshape(tree.splits, (-1, 4))
            values[index, : len(tree.values)] = tree.values
        leaf, feature, exact, gaps_move = np.ascontiguousarray(splits.T)
        threshold = exact.astype(np.float32)
        # Rounded down, it parts single-precision cells as it did. An infinite one lets gaps pass.
        np.nextafter(threshold, -np.inf, out=threshold, where=(threshold > exact) | np.isinf(exact))
        return cls(
            leaf.astype(np.min_scalar_type(most)),
            feature.astype(np.int32),
            threshold,
            gaps_move > 0,
            (weight * values).astype(np.float32),
        )

    def logit(self, features: Features) -> Values:
        """The sum of each row's leaves. `features` is (rows, features), with NaN in its gaps."""
        size = max(BLOCK_CELLS // len(self.values), 256)
        return map_blocks(lambda block: self._sum(np.ascontiguousarray(block.T)), features, size)

    def arrays(self) -> Arrays:
        """What `Forest(**arrays)` restores."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @cached_property
    def _questions(self) -> tuple[Indices, Features, Indices]:
        """Each distinct question's source and threshold, and which of them each split asks."""
        source = 2 * self.feature.astype(np.int64) + self.gaps_move
        keys = source << 32 | self.threshold.view(np.uint32)
        _, first, asked = np.unique(keys, return_index=True, return_inverse=True)
        return source.ravel()[first], self.threshold.ravel()[first, None], asked.reshape(keys.shape)

    def _sum(self, cells: Features) -> Values:
        source, threshold, asked = self._questions
        rows = cells.shape[1]
        both = np.stack([np.fmax(cells, -np.inf), np.fmin(cells, np.inf)], 1)  # gaps low, then high
        answers = both.reshape(2 * len(cells), rows)[source] > threshold
        place = np.zeros((len(self.values), rows), self.leaf.dtype)
        for new, (leaf, question) in enumerate(zip(self.leaf, asked, strict=True), start=1):
            moved = answers[question]
            moved &= place == leaf[:, None]
            np.maximum(place, moved.view(np.uint8) * place.dtype.type(new), out=place)
        starts = np.arange(0, self.values.size, self.values.shape[1])
        return self.values.take(place + starts[:, None]).sum(0, np.float64)
