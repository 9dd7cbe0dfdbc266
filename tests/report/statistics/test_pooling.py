import numpy as np
import pytest
from scipy import stats
from scipy.special import expit, logit
from statsmodels.stats.meta_analysis import combine_effects

from cgain.report.statistics.measures import Interval
from cgain.report.statistics.pooling import pool


def test_aurocs_are_pooled_as_statsmodels_pools_their_logits():
    values, errors = np.array([[0.62, 0.71, 0.8, 0.77, 0.69], [0.02, 0.03, 0.015, 0.04, 0.01]])
    sites = [Interval(value, error=error) for value, error in zip(values, errors, strict=True)]
    pooled = pool("auroc", [*sites, Interval(1.0), Interval(np.nan)])
    variances = (errors / (values * (1 - values))) ** 2
    fit = combine_effects(logit(values), variances, method_re="pm", use_t=True, atol=1e-10)
    assert (pooled.sites, pooled.tau**2) == pytest.approx((5, fit.tau2))
    assert pooled.differ and fit.test_homogeneity().pvalue < 0.05
    expected = expit([fit.mean_effect_re, *fit.conf_int(use_t=True)[3]])
    assert (pooled.value, pooled.low, pooled.high) == pytest.approx(expected)
    spread = stats.t.interval(0.95, 3, fit.mean_effect_re, np.sqrt(fit.tau2 + fit.var_eff_w_re))
    assert pooled.spread == pytest.approx(expit(spread))


def test_two_sites_have_no_spread_and_one_has_no_pool():
    sites = [Interval(1.0, error=0.1)] * 2
    pooled = pool("calibration_slope", sites)
    assert (pooled.value, pooled.tau) == (1, 0) and pooled.low < 0.9 and not pooled.differ
    assert np.isnan(pooled.spread).all()
    assert pool("calibration_slope", sites[:1]) is None
