import numpy as np
import pytest

from cgain.methods.plus.generator.mixture import Conditional, Mixture
from cgain.methods.plus.generator.normal import FAR

COUNT = 20_000


@pytest.mark.parametrize("seed", range(3))
def test_conditional_draws_match_rejection_from_the_mixture(seed):
    rng = np.random.default_rng(seed)
    weights, means = np.array([0.3, 0.7]), rng.normal(0, 0.6, (2, 5))
    roots = np.eye(5) * 0.7 + np.tril(rng.normal(0, 0.4, (2, 5, 5)), -1)
    low, high = np.array([[-FAR, 0.4, 0.2, -FAR, -FAR], [FAR, 0.4, FAR, 0.0, FAR]], np.float32)

    labels = rng.choice(2, 600_000, p=weights)
    white = rng.normal(size=(len(labels), 5))
    whole = means[labels] + np.where(labels[:, None], white @ roots[1].T, white @ roots[0].T)
    slack = np.where(low == high, 0.08, 0)
    truth = whole[((whole > low - slack) & (whole < high + slack)).all(1)][:, [0, 4]]

    mixture = Mixture(
        np.arange(5), *(each[None].astype(np.float32) for each in (weights, means, roots))
    )
    first, conditional = np.zeros(COUNT, int), Conditional(mixture, low[:, None], high[:, None])
    noise = rng.standard_normal((COUNT, 5), np.float32), rng.random((COUNT, 5)), rng.random(COUNT)
    drawn = conditional.draw(first, first, *noise)[:, [0, 4]]
    np.testing.assert_allclose(drawn.mean(0), truth.mean(0), atol=0.05)
    np.testing.assert_allclose(np.cov(drawn.T), np.cov(truth.T), atol=0.06)
