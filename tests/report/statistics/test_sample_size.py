import math

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import logit

from cgain.report.statistics import sample_size
from tests.report.statistics.patients import of, predictions


def test_development_matches_the_example_of_pmsampsize():
    assert list(sample_size.patients_to_develop(0.174, 0.288, 24).values()) == [221, 623, 662]


@pytest.mark.parametrize(
    ("prevalence", "area", "for_auroc", "for_ratio"), [(0.5, 0.8, 302, 385), (0.1, 0.7, 1154, 3461)]
)
def test_validation_matches_rileys_examples(prevalence, area, for_auroc, for_ratio):
    found = list(sample_size.patients_to_validate(prevalence, area, 1).values())
    assert found[:2] == pytest.approx([for_auroc, for_ratio], rel=0.004)


def test_needs_follow_from_a_regression_in_statsmodels():
    sample = predictions(rows=20_000)
    fit = sm.Logit(sample.outcome, sm.add_constant(logit(sample.risk[0]))).fit(disp=0)
    needed = sample_size.validation_needs(sample)["Calibration slope to within 0.1"]
    assert 1.96 * fit.bse[1] * math.sqrt(20_000 / needed) == pytest.approx(0.1, rel=0.03)
    r_squared = 1 - math.exp(-fit.llr / 20_000)
    expected = sample_size.patients_to_develop(sample.outcome.mean(), r_squared, 30)
    assert sample_size.development_needs(sample, 30) == expected


@pytest.mark.filterwarnings("error")
def test_no_sample_suffices_for_a_model_that_knows_nothing():
    assert max(sample_size.development_needs(predictions(slope=-1), 5).values()) == math.inf
    constant = of(np.arange(90) % 3 == 0, np.full(90, 0.2))
    assert max(sample_size.validation_needs(constant).values()) == math.inf
