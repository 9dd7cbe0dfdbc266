"""The fixed sets of players on which a game is tried. Every game of one size gets the same."""

from functools import lru_cache

import numpy as np

from cgain.schema import Flags

FEWEST_PAIRS, PAIRS_PER_PLAYER = 64, 3


def all_coalitions(players: int) -> Flags:
    """(2 ** players, players)."""
    return (np.arange(2**players)[:, None] >> np.arange(players) & 1).astype(bool)


@lru_cache(maxsize=8)
def balanced_coalitions(players: int) -> Flags:
    """All the players, then sets of every size up to half of them. Each stands for its complement.

    Each set takes the players who have so far been together least, which makes the design nearly
    orthogonal.
    """
    rng, pairs = np.random.default_rng(0), FEWEST_PAIRS + PAIRS_PER_PLAYER * players
    sizes = 1 + (np.arange(pairs) + 0.5) / pairs * (players - 1) / 2
    chosen, together = np.zeros((pairs, players), bool), np.zeros((players, players))
    for members, size in zip(chosen, rng.permutation(sizes.astype(int)), strict=True):
        overlap = together.diagonal() / 2 + 1e-6 * rng.random(players)
        for _ in range(size):
            player = overlap.argmin()
            members[player], overlap[player] = True, np.inf
            overlap += together[player]
        centred = members - size / players
        together += np.outer(centred, centred / (size * (players - size)))
    return np.vstack([np.ones(players, bool), np.unique(chosen, axis=0)])
