"""`sample_weight` says how much each row counts. All patients are simulated."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy.special import expit
from sklearn.model_selection import GroupKFold, cross_validate

from cgain import Classifier

RANDOM = np.random.default_rng(0)
X = pd.DataFrame(RANDOM.normal(size=(1200, 3)), columns=["a", "b", "c"])
# In the even rows `a` raises the risk, and in the odd rows it lowers the risk as much.
EVEN = np.arange(len(X)) % 2 == 0
TRUE_RISK = expit(2 * X["a"] - 1)
DIED = RANDOM.random(len(X)) < np.where(EVEN, TRUE_RISK, 1 - TRUE_RISK)
NETWORKS_ALONE = {"splines": False, "trees": False, "members": 2}


def risks(X_train, y, method="logistic", parameters=None, **metadata):
    model = Classifier(method=method, random_state=0, **parameters or {})
    return model.fit(X_train, y, **metadata).predict_proba(X)[:, 1]


@pytest.mark.parametrize(
    ("method", "parameters"),
    [
        ("logistic", {}),
        ("boosting", {"settings": {"learning_rate": 0.2}}),
        ("classifier_gain_plus", {"epochs": 6, "settings": NETWORKS_ALONE}),
        ("simple", {"epochs": 8, "learning_rates": [0.01]}),
        ("classifier_gain", {"epochs": 8, "learning_rates": [0.01]}),
    ],
)
def test_the_heavy_rows_decide_the_risks(method, parameters):
    risk = risks(X, DIED, method, parameters, sample_weight=np.where(EVEN, 100, 1))
    assert np.abs(risk - TRUE_RISK).mean() < 0.08  # unweighted, every risk is a half: 0.31


def test_weights_undo_the_oversampling_of_cases():
    sampled = X.index[EVEN & (DIED | (X.index % 8 == 0))]  # a quarter of the controls
    rows, died = X.loc[sampled], DIED[sampled]
    assert risks(rows, died).mean() > TRUE_RISK.mean() + 0.15
    weighted = risks(rows, died, sample_weight=np.where(died, 1, 4))
    assert weighted.mean() == pytest.approx(TRUE_RISK.mean(), abs=0.04)


def test_the_heavy_rows_decide_the_draws():
    linked = X.assign(b=np.where(EVEN, 1, -1) * X["a"] + X["b"] / 3)
    model = Classifier(epochs=1, settings=NETWORKS_ALONE, random_state=0)
    model.fit(linked, DIED, sample_weight=np.where(EVEN, 100, 1))
    draws = model.sample(pd.DataFrame({"a": [1.0], "b": np.nan, "c": 0.0}), draws=200)
    assert np.mean([np.asarray(each)[0, 1] for each in draws]) == pytest.approx(1, abs=0.2)


def test_rows_of_no_weight_leave_no_trace_and_equal_weights_are_none():
    spoiled, groups = X.assign(b=X["b"].where(EVEN, 1e6)), X.index // 4
    weighted = risks(spoiled, DIED, groups=groups, sample_weight=EVEN * 0.3)
    np.testing.assert_array_equal(weighted, risks(X[EVEN], DIED[EVEN], groups=groups[EVEN]))


def test_weights_and_groups_are_routed_in_cross_validation():
    metadata = {"groups": X.index // 4, "sample_weight": np.where(EVEN, 100, 1)}
    with sklearn.config_context(enable_metadata_routing=True):
        model = Classifier(method="logistic", random_state=0).set_fit_request(sample_weight=True)
        model.set_score_request(sample_weight=True)
        scores = cross_validate(model, X, DIED, cv=GroupKFold(2), params=metadata)["test_score"]
    assert scores.min() > 0.7


@pytest.mark.parametrize(
    ("weight", "message"),
    [
        (np.where(X.index == 7, -1, 1), "0 or more, but row 7 has -1"),
        (np.where(X.index == 3, np.nan, 1), "row 3 has nan"),
        (np.ones(5), "X has 1200 rows, but sample_weight has 5"),
        (np.ones((len(X), 2)), "must be one column"),
        (["heavy"] * len(X), "must hold numbers"),
        ("age", "not a column's name"),
        (DIED, "zero for every row of a class"),
        (pd.Series(1.0, X.index[::-1]), "another order"),
    ],
)
def test_bad_weights_are_refused(weight, message):
    with pytest.raises(ValueError, match=message):
        risks(X, DIED, sample_weight=weight)
