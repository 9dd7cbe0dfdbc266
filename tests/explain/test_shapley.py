"""Games whose Shapley values are known: a team's dividend is shared equally among its members."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgain.explain.shapley import shapley_values


def game_of(teams, dividends):
    def games(present):
        return (present @ teams.T.astype(float) == teams.sum(1)) @ dividends

    return games, (dividends / teams.sum(1)) @ teams


def values(games, idle):
    return shapley_values(games, np.array([idle]))[0]


@given(st.integers(1, 10), st.integers(0, 1000))
def test_few_players_get_exact_values(players, seed):
    rng = np.random.default_rng(seed)
    teams = rng.random((12, players)) < 0.5
    teams[:, 0] |= ~teams.any(1)
    games, truth = game_of(teams, rng.normal(size=12))
    np.testing.assert_allclose(values(games, np.zeros(players, bool)), truth, atol=1e-12)


@pytest.mark.parametrize("players", [11, 40, 128, 129, 400])
def test_many_players_with_interactions_among_the_leading_ones(players):
    rng = np.random.default_rng(players)
    leading, teams = rng.permutation(players)[:6], np.zeros((10, players), bool)
    for team, size in zip(teams, [2, 2, 2, 3, 3, 3, 3, 3, 4, 4], strict=True):
        team[rng.permutation(leading)[:size]] = True
    alone = 0.05 * rng.normal(size=players)
    alone[leading] = 2
    dividends = np.append(alone, rng.normal(size=10))
    games, truth = game_of(np.vstack([np.eye(players, dtype=bool), teams]), dividends)
    found = values(games, np.zeros(players, bool))
    assert np.abs(found - truth).max() < 0.05 * np.abs(truth).max()


@settings(max_examples=12)
@given(st.sampled_from([3, 11, 40, 129]), st.integers(0, 1000), st.sampled_from([0, 0.5, 0.95, 1]))
def test_values_add_up_and_idle_players_get_nothing(players, seed, share):
    rng = np.random.default_rng(seed)
    idle = rng.random(players) < share
    weights = rng.normal(size=players) * ~idle
    found = values(lambda present: np.tanh(present @ weights - 1), idle)
    assert found.sum() == pytest.approx(np.tanh(weights.sum() - 1) - np.tanh(-1), abs=1e-12)
    assert not found[idle].any()
