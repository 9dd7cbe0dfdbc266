import numpy as np

from cgain.methods.learners.association import DOUBT, evidence


def test_the_statistic_is_the_rows_times_the_squared_correlation_and_weights_repeat_rows():
    rng = np.random.default_rng(0)
    x, repeats = rng.normal(size=(3000, 40)).astype(np.float32), rng.integers(1, 4, 3000)
    outcome = rng.logistic(size=3000) < x[:, 0] + np.abs(x[:, 1]) - 2
    x[rng.random(x.shape) < 0.2 + 0.1 * outcome[:, None]] = np.nan
    found = evidence(x, outcome, repeats * 1.0)

    def statistic(cells):
        seen = np.repeat(np.arange(3000), repeats * ~np.isnan(cells))
        return len(seen) * np.corrcoef(cells[seen], outcome[seen])[0, 1] ** 2

    values = [max(statistic(cells), statistic(np.abs(cells)) - 1) for cells in x.T]
    gaps = [statistic(np.isnan(cells) * 1.0) for cells in x.T]
    np.testing.assert_allclose(DOUBT * found / (1 - found), [values, gaps], rtol=1e-6)
