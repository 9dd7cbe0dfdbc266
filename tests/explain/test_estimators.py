from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError

from cgain import Classifier, ClassifierGAINPlus, DataWarning, load
from cgain.explain import trials

OLD = Path(__file__).parents[1] / "estimators" / "format_1"


def risk(model, X):
    return model.predict_proba(X)[:, 1]


def without(X, *names):
    return X.assign(**dict.fromkeys(names, np.nan))


def test_a_planted_cause_is_found_and_noise_is_not(model, X):
    found = model.explain(X.set_axis(X.index[::-1]))
    assert list(found.columns) == list(X.columns) and list(found.index) == list(X.index[::-1])
    np.testing.assert_allclose(model.baseline_ + found.sum(axis=1), risk(model, X), atol=1e-9)
    sizes = found.abs().mean()
    assert sizes["noise"] < 0.1 * sizes["lactate"] and sizes["noise"] < 0.2 * sizes["ward"]
    assert not found["mrn"].any()
    assert np.corrcoef(found["lactate"], X["lactate"])[0, 1] > 0.9


def test_what_a_gap_says_is_credited_to_that_gap(model, X):
    found, gaps = model.explain(X), X["troponin"].isna()
    assert (found["troponin"][gaps] < 0).all() and found["troponin"][gaps].mean() < -0.05
    assert abs(found["noise"][gaps].mean()) < 0.01


def test_a_patient_of_whom_nothing_is_known_is_the_baseline(model, X):
    empty = without(X[:1], *X.columns)
    assert model.baseline_ == pytest.approx(risk(model, empty)[0])
    assert np.abs(model.explain(empty)).max(axis=None) < 1e-9
    with pytest.raises(NotFittedError):
        _ = ClassifierGAINPlus().baseline_


@pytest.mark.parametrize("method", ["logistic", "boosting", "simple"])
def test_other_methods_give_shapley_values_and_say_what_they_cannot(method, training, X):
    names = ["lactate", "ward", "troponin"]
    quick = {"epochs": 2} if method == "simple" else {}
    model = Classifier(method=method, random_state=0, **quick)
    model.fit(training[0][names][:300], training[1][:300])
    X, truth = X[names][:8], pd.DataFrame(0.0, range(8), names)
    for order in permutations(names):
        steps = np.diff([risk(model, without(X, *order[n:])) for n in range(4)], axis=0)
        truth[list(order)] += steps.T / 6
    np.testing.assert_allclose(model.explain(X), truth, atol=1e-9)
    for ask in (model.predict_interval, model.rank_tests):
        with pytest.raises(ValueError, match=f"A {method} model gives no draws"):
            ask(X)


def test_an_event_that_was_not_stated_is_named(training):
    X, y = training[0][["lactate"]][:200], training[1][:200].map({0: "survived", 1: "died"})
    model = Classifier(method="logistic", random_state=0).fit(X, y)
    with pytest.warns(DataWarning, match="risk of 'survived'"):
        found = model.baseline_ + model.explain(X)["lactate"]
    np.testing.assert_allclose(found, risk(model, X))


def test_a_model_from_the_first_release_answers_why():
    model = load(OLD / "classifier_gain_plus.cgain")
    X = pd.DataFrame({column.name: [np.nan] for column in model.schema_}).assign(lactate=4.0)
    found = model.explain(X).iloc[0]
    assert found["lactate"] == pytest.approx(risk(model, X)[0] - model.baseline_)
    with pytest.raises(ValueError, match="Fit it again"):
        model.rank_tests(X)


def test_answers_depend_on_no_other_row(model, X, monkeypatch):
    X = X[:12].mask(np.random.default_rng(0).random((12, 6)) < 0.4)
    asks = (model.explain, model.predict_interval, model.rank_tests)
    together = [np.array(ask(X)) for ask in asks]
    monkeypatch.setattr(trials, "BLOCK_CELLS", 100)
    for ask, expected in zip(asks, together, strict=True):
        np.testing.assert_allclose(ask(X[::-3]), expected[::-3], atol=1e-7)


@pytest.mark.parametrize(("level", "margin"), [(0.9, 0.06), (0.5, 0.1)])
def test_ranges_cover_the_risk_of_the_full_row(model, X, level, margin):
    hidden = without(X, "lactate", "proxy")
    low, high = model.predict_interval(hidden, level, orderable=["lactate", "proxy"]).T
    assert abs(np.mean((low <= risk(model, X)) & (risk(model, X) <= high)) - level) < margin
    assert (low <= risk(model, hidden)).all() and (risk(model, hidden) <= high).all()


def test_a_range_holds_whether_or_not_a_rare_test_is_ordered(model, X):
    X = X[X["troponin"].isna()]
    low, high = model.predict_interval(without(X, "ward")).T
    for later in (risk(model, X), risk(model, X.assign(troponin=0.0))):
        assert np.mean((low - 0.01 <= later) & (later <= high + 0.01)) > 0.88


def test_a_row_with_no_gap_has_no_range_and_no_test(model, X):
    X = X.dropna()
    np.testing.assert_allclose(model.predict_interval(X).T, [risk(model, X)] * 2)
    assert model.rank_tests(X).isna().all(axis=None)


def test_worth_is_the_spread_of_the_risk_over_the_results(model, X):
    row = without(X.dropna()[:1], "lactate", "proxy", "ward")
    found = model.rank_tests(row).iloc[0]
    results = {
        "lactate": np.random.default_rng(0).normal(4, 1, 600),
        "ward": ["east", "icu", "west"] * 200,
    }
    for name, cells in results.items():
        expected = risk(model, row.iloc[[0] * 600].assign(**{name: cells})).std()
        assert found[name] == pytest.approx(expected, rel=0.2)


def test_only_a_result_counts_and_only_if_it_is_news(model, X):
    X = without(X[:40], "lactate", "troponin", "noise")
    known, unknown = model.rank_tests(X), model.rank_tests(without(X, "proxy"))
    assert known.isna().equals(X.notna())
    assert known["lactate"].mean() < 0.5 * unknown["lactate"].mean()
    ordering = risk(model, X.assign(troponin=0.0)) - risk(model, X)
    assert known["troponin"].mean() < 0.25 * ordering.mean()
    assert (unknown["noise"] < unknown["lactate"]).all()


def test_orderable_columns_panels_and_costs(model, X):
    X = without(X[:5], "lactate", "proxy", "ward", "noise")
    alone = model.rank_tests(X)
    found = model.rank_tests(X, ["ward"], {"both": ["lactate", "WARD"]}, {"both": 4})
    assert not found[["proxy", "noise"]].any(axis=None)
    np.testing.assert_allclose(4 * found["lactate"], np.hypot(alone.lactate, alone.ward), rtol=0.15)
    np.testing.assert_allclose(found["ward"], np.maximum(alone["ward"], found["lactate"]))


@pytest.mark.parametrize(
    ("stated", "message"),
    [
        ({"orderable": "lactat"}, 'Did you mean "lactate"'),
        ({"panels": {"gas": []}}, "at least one column"),
        ({"panels": {"ward": ["noise"]}}, "both a panel and a column"),
        ({"costs": {"ward": 0}}, "above 0"),
        ({"costs": {"ward": "3"}}, "above 0"),
        ({"panels": {"gas": ["ward"]}, "costs": {"ward": 2}}, 'no panel or single test "ward"'),
    ],
)
def test_bad_orders_are_refused(model, X, stated, message):
    with pytest.raises(ValueError, match=message):
        model.rank_tests(X[:1], **stated)
