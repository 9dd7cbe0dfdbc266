"""The randomness of draws. A row's noise depends on neither the other rows nor their order."""

from typing import Protocol

import numpy as np

from cgain.methods.plus.generator.normal import Floats
from cgain.schema import Indices, Values


class Noise(Protocol):
    """A source of the uniform numbers from which draws are made."""

    def uniform(self, rows: Indices, draws: Indices, attempts: range, width: int) -> Floats:
        """(len(rows) * len(attempts), width), from 0 to 1: for each row's draw, every attempt."""


class SharedNoise:
    """One Latin hypercube for all rows, so that like rows get like draws and few draws suffice."""

    def __init__(self, draws: int, seed: int) -> None:
        self.draws, self.seed = draws, seed

    def uniform(self, rows: Indices, draws: Indices, attempts: range, width: int) -> Floats:
        """As in `Noise`. It does not depend on `rows`."""
        rng = np.random.default_rng([self.seed, attempts.start])
        strata = rng.random((self.draws, len(attempts), width)).argsort(0)
        table = (strata + rng.uniform(0.001, 0.999, strata.shape)) / self.draws
        return table.astype(np.float32)[draws].reshape(-1, width)


class IndependentNoise:
    """A hash of each row's cells, and of how many identical rows came before it."""

    def __init__(self, values: Values, seed: int) -> None:
        keys = _hash(np.zeros(len(values), np.uint64), np.array([seed % 2**63]))
        for cells in values.T:
            keys = _hash(keys, np.where(np.isnan(cells), np.inf, cells + 0.0).view(np.uint64))
        order = keys.argsort(kind="stable")
        earlier = np.empty(len(keys), np.int64)
        earlier[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
        self.keys = _hash(keys, earlier)

    def uniform(self, rows: Indices, draws: Indices, attempts: range, width: int) -> Floats:
        """As in `Noise`, in steps of 2 ** -16."""
        keys = _hash(_hash(self.keys[rows], draws)[:, None], np.array(attempts)).reshape(-1, 1)
        bits = _hash(keys, np.arange(-(-width // 4))).view(np.uint16)[:, :width]
        return (bits + np.float32(0.5)) / 2**16


def _hash(keys: np.ndarray, more: np.ndarray) -> np.ndarray:
    """SplitMix64's output function, at step `more` of the stream that starts from each key."""
    mixed = keys + (more.astype(np.uint64) + 1) * 0x9E3779B97F4A7C15
    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB
    return mixed ^ (mixed >> 31)
