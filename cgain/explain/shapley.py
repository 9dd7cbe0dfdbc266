"""Shapley values of many games at once, from few evaluations.

Only a game's odd part, (v(S) - v(complement of S)) / 2, bears on its Shapley values. So coalitions
are tried in pairs, which cancels all interactions of two players.
"""

from collections.abc import Callable
from functools import lru_cache
from math import comb

import numpy as np

from cgain.explain.coalitions import all_coalitions, balanced_coalitions
from cgain.schema import Flags, Values

# From who is present, (games, coalitions, players), to each value, (games, coalitions).
Games = Callable[[Flags], Values]

MOST_EXACT, MOST_PLAYERS = 10, 128
TEAMS = 16  # into which the least of more players than that are gathered
ORDERS = 2  # of the players, to tell which those are
# The Gaussian process's prior: the weight of its additive part, its noise, and how a player's
# relevance follows from an earlier estimate of its value.
ADDITIVE, NOISE, FLOOR, POWER = 3.0, 1e-3, 0.02, 1.5
PASSES = 2
NODES, WEIGHTS = np.polynomial.legendre.leggauss(8)


def shapley_values(games: Games, idle: Flags) -> Values:
    """(games, players). Each game's add up to its value with all players, less that with none.

    `idle`, (games, players), marks the players that are known to change nothing.
    """
    players = idle.shape[1]
    if players > MOST_PLAYERS:
        return _in_teams(games, idle)
    if players <= MOST_EXACT:
        present = all_coalitions(players)
        values = games(np.broadcast_to(present, (len(idle), *present.shape)))
        return np.where(idle, 0, values @ _exact_weights(players))
    present = balanced_coalitions(players)
    pairs = np.broadcast_to(np.vstack([present, ~present]), (len(idle), 2 * len(present), players))
    odd = np.subtract(*np.hsplit(games(pairs), 2)) / 2
    found, signs = odd @ _regression(players), 2.0 * present - 1
    for game, own in enumerate(found):
        for _ in range(PASSES):
            own[:] = _of_process(signs, odd[game], np.abs(own), idle[game])
    return found


@lru_cache(maxsize=8)
def _exact_weights(players: int) -> Values:
    present = all_coalitions(players)
    chances = np.array([1 / (players * comb(players - 1, size)) for size in range(players)])
    return np.where(present, 1, -1) * chances[present.sum(1, keepdims=True) - present]


@lru_cache(maxsize=8)
def _regression(players: int) -> Values:
    """KernelSHAP's weighted least squares, as a linear map from the odd part."""
    present = balanced_coalitions(players)
    sizes = present.sum(1, keepdims=True)
    roots = np.maximum(sizes * (players - sizes), 1e-6) ** -0.5
    return np.linalg.pinv(roots * (present - 0.5)).T * roots


def _of_process(signs: Values, odd: Values, earlier: Values, idle: Flags) -> Values:
    """The exact Shapley values of a Gaussian process through the game's odd part.

    Its kernel is sinh(g) + ADDITIVE * g, where g is the sum of relevance * z * z' over the players,
    and z is 1 or -1. It thus expects interactions among the players that matter most. exp(g) is a
    product over the players, so its Shapley values are a single integral (Owen's).
    """
    if idle.all() or not earlier.any():
        return np.zeros(len(idle))
    relevance = np.where(idle, 0, (earlier / earlier.max() + FLOOR) ** POWER)
    relevance /= relevance.sum()
    likeness = (signs * relevance) @ signs.T
    kernel = np.sinh(likeness) + ADDITIVE * likeness
    rest = np.arange(1, len(kernel))  # the first pair, all and none, is met exactly
    kernel[rest, rest] *= 1 + NOISE
    weights = np.linalg.solve(kernel, odd)

    cosh, sinh = np.cosh(relevance), np.sinh(relevance)
    swing = NODES[:, None] * sinh
    up, down = np.log(cosh + swing), np.log(cosh - swing)
    products = weights * np.exp(((up + down).sum(1, keepdims=True) + (up - down) @ signs.T) / 2)
    others = (products @ signs * cosh - products.sum(1, keepdims=True) * swing) / np.exp(up + down)
    found = sinh * (WEIGHTS @ others) + 2 * ADDITIVE * relevance * (weights @ signs)
    return found + relevance * (2 * odd[0] - found.sum())


def _in_teams(games: Games, idle: Flags) -> Values:
    """The leading players count alone. A team's value is shared out by a rough estimate."""
    count, players = idle.shape
    rng, steps = np.random.default_rng(0), []
    for _ in range(ORDERS):
        turn = rng.permutation(players)
        present = turn < np.arange(players + 1)[:, None]
        for sign, path in ((1, present), (-1, ~present)):
            values = games(np.broadcast_to(path, (count, *path.shape)))
            steps.append(np.where(idle, 0, sign * np.diff(values)[:, turn]))
    rough, stake = np.mean(steps, 0), np.abs(steps).mean(0) + np.where(idle, 0, 1e-12)
    rank, alone = np.argsort(-stake, kind="stable").argsort(), MOST_PLAYERS - TEAMS
    team = np.where(rank < alone, rank, alone + (rank - alone) % TEAMS)
    members = team[..., None] == np.arange(MOST_PLAYERS)

    def summed(values: Values) -> Values:
        return np.einsum("gp,gpt->gt", values, members)

    def of_teams(present: Flags) -> Values:
        return games(np.take_along_axis(present, team[:, None], 2))

    stakes = summed(stake)
    missed = (shapley_values(of_teams, stakes == 0) - summed(rough)) / np.where(stakes, stakes, 1)
    return rough + stake * np.take_along_axis(missed, team, 1)
