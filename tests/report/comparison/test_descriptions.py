from cgain.methods.registry import METHODS
from cgain.report.comparison.descriptions import descriptions
from cgain.report.comparison.sorting import sort_into_studies
from cgain.store.run import Contents
from tests.report.factory import make_run


def described(model, version=None, **settings):
    method = METHODS[settings.get("model.method", model)]
    run = make_run(model, algorithm=f"1.{version or method.version}", **settings)
    [(_, text)] = descriptions(*sort_into_studies(Contents([run], [])))
    return text


def test_a_part_that_was_switched_off_is_not_claimed():
    assert "splines=" not in described("logistic", **{"model.splines": True})
    assert "though, splines=False" in described("logistic", **{"model.splines": False})


def test_a_run_of_an_earlier_version_is_not_given_todays_description():
    assert "splines" not in described("logistic", version=1)


def test_inner_folds_are_claimed_only_where_they_were_used():
    folds = {"split.inner_folds": 3}
    assert "fitted 3 times" in described("mice", **folds)
    assert "fitted 3 times" not in described("mice", protocol="knn_smote", **folds)
    assert "fitted 3 times" not in described("boosting", **folds)


def test_a_variant_is_described_by_its_method():
    assert "It is MICE, with" in described("mine", **{"model.method": "mice"})
