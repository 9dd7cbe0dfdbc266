import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from cgain.methods.plus.generator.normal import Truncated, cdf, quantile


def test_tables_match_scipy_far_into_the_tails():
    z = np.linspace(-6, 6, 997, dtype=np.float32)
    np.testing.assert_allclose(cdf(z), stats.norm.cdf(z), rtol=2e-4)
    np.testing.assert_allclose(quantile(stats.norm.cdf(z)), z, atol=1e-4)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.floats(-4.5, 4.5), st.floats(0.3, 12), st.booleans())
def test_truncated_matches_scipy(edge, width, upward):
    low, high = (edge, edge + width) if upward else (edge - width, edge)
    within, truth = Truncated.between(*np.float32([[low], [high]])), stats.truncnorm(low, high)
    assert np.ravel(within.moments()) == pytest.approx(truth.stats("mv"), abs=0.01)
    shares = np.float32([0.05, 0.5, 0.95])
    drawn = within.sign * quantile(within.below + within.mass * shares)
    assert np.sort(drawn) == pytest.approx(truth.ppf(shares), abs=0.01)
