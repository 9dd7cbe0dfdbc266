from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.special import expit, logit

from cgain.report.statistics.smooth import smooth_calibration
from tests.report.statistics.patients import of, predictions


@pytest.mark.parametrize(("rows", "knots"), [(300, 3), (1500, 4), (4000, 5)])
def test_the_curve_and_its_band_are_those_of_a_natural_spline_in_statsmodels(rows, knots):
    sample = predictions(rows=rows, slope=0.7)
    curve = smooth_calibration(sample)
    first, *inner, last = curve.knots.tolist()
    assert len(curve.knots) == knots
    formula = f"y ~ cr(x, knots={inner}, lower_bound={first}, upper_bound={last}) - 1"
    model = smf.logit(formula, pd.DataFrame({"y": sample.outcome * 1, "x": logit(sample.risk[0])}))
    fits = [model.fit(disp=0, cov_type=kind) for kind in ("nonrobust", "HC0")]
    found = [
        fit.get_prediction(pd.DataFrame({"x": logit(curve.risk)}), which="linear") for fit in fits
    ]
    assert curve.observed == pytest.approx(expit(found[0].predicted), abs=1e-6)
    assert curve.low == pytest.approx(expit(np.min([f.conf_int()[:, 0] for f in found], 0)), 1e-4)
    assert curve.mean_error == pytest.approx(np.abs(fits[0].predict() - sample.risk[0]).mean())


def test_copies_of_a_patient_or_of_a_seed_do_not_narrow_the_band():
    once = predictions()
    widths = [
        np.median(curve.high - curve.low)
        for each in (once, predictions(visits=4), replace(once, risk=np.tile(once.risk, (3, 1))))
        if (curve := smooth_calibration(each))
    ]
    assert widths == pytest.approx([widths[0]] * 3, rel=0.1)


@pytest.mark.filterwarnings("error")
def test_there_is_no_curve_for_few_events_one_risk_or_perfect_separation():
    risk = np.linspace(0.01, 0.9, 400)
    assert smooth_calibration(of(np.arange(400) % 50 == 0, risk)) is None
    assert smooth_calibration(of(np.arange(400) % 2, np.full(400, 0.3))) is None
    assert smooth_calibration(of(risk > 0.5, risk)) is None
