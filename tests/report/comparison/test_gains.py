import math

import pytest

from cgain.report.comparison.gains import published_gain, relative_gain, study_gains
from cgain.report.comparison.sorting import sort_into_studies
from cgain.report.comparison.study import Arm
from cgain.report.comparison.tables.gains import gains_table
from cgain.store.run import Contents
from tests.report.factory import make_run, make_sweep


def test_equations_7_and_8_on_the_papers_table_4():
    [study] = sort_into_studies(make_sweep(data="sepsis", protocol="paper"))
    f1 = published_gain(study, "classifier_gain", 0.2, "macro_f1")
    assert (f1.rir, f1.rgrr) == pytest.approx((0.1971, 0.8954), abs=5e-5)
    auroc = published_gain(study, "classifier_gain", 0.5, "auroc")
    assert (auroc.rir, auroc.rgrr) == pytest.approx((1.4 / 80.7, 1.4 / 10.2))


@pytest.mark.parametrize("upper_bound", [0.7, 0.65, math.nan])
def test_rgrr_is_undefined_without_a_positive_gap(upper_bound):
    gain = relative_gain(0.77, [0.6, 0.7], upper_bound)
    assert gain.rir == pytest.approx(0.1)
    assert math.isnan(gain.rgrr)


def test_our_gains_use_the_best_of_the_papers_baselines():
    scores = {"classifier_gain": 0.8, "simple": 0.6, "mice": 0.75, "boosting": 0.9}
    runs = [make_run(model, 0.2, seeds=1, protocol="paper") for model in scores]
    runs.append(make_run(seeds=1, protocol="paper"))
    for run, auroc in zip(runs, [*scores.values(), 0.85], strict=True):
        run.scores[0]["auroc"] = auroc
    [study] = sort_into_studies(Contents(runs, []))
    gain = study_gains(study, "auroc")[Arm("classifier_gain"), 0.2]
    assert (gain.rir, gain.rgrr) == pytest.approx((0.05 / 0.75, 0.5))
    [study] = sort_into_studies(Contents(runs[:-1], []))
    assert gains_table(study).rows[0].cells[-2:] == ["6.7", "undefined"]
