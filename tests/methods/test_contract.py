"""What every method in conf/model promises, on ordinary data and on odd data."""

import subprocess
import sys

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from cgain.config import CONF
from cgain.config.compose import compose_sweep
from cgain.data.cohort import Cohort
from cgain.data.splitting.protocols import make_folds
from cgain.data.splitting.settings import MissingSettings, SplitSettings
from cgain.methods.interface import Task
from cgain.methods.registry import METHODS
from cgain.saved.fit import fit_model
from cgain.saved.model_file import load_model, save_model
from cgain.schema import Column
from cgain.training.context import Context

SHIPPED = sorted(path.stem for path in (CONF / "model").glob("*.yaml"))
MAIN = [name for name, method in METHODS.items() if method.gives_risk]


def methods(epochs):
    overrides = ["data=table", f"model={','.join(SHIPPED)}", f"model.epochs={epochs}"]
    return {job.model: job.method for job in compose_sweep(overrides, multirun=True).jobs}


@pytest.fixture(scope="module")
def brief():
    return methods(epochs=2)


@pytest.fixture(scope="module")
def thorough():
    return methods(epochs=8)


def table(rows=300, columns=6, gaps=0.15):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(rows, columns))
    outcome = values[:, 0] + rng.normal(0, 0.3, rows) > 0.3
    schema = [Column(f"x{index}") for index in range(columns)]
    if columns > 2:
        values[:, 1], values[:, 2] = rng.integers(2, size=rows), rng.integers(3, size=rows)
        schema[1:3] = Column("b", "binary", ("n", "y")), Column("c", "categorical", tuple("pqrs"))
    values[rng.random(values.shape) < gaps] = np.nan
    return tuple(schema), values, outcome


def fit(method, schema, values, outcome, seeds=(0,)):
    cohort = Cohort("table", schema, values, outcome, "y", ())
    fold = make_folds(cohort, "native", SplitSettings(folds=3), MissingSettings())[0]
    return fold, method.fit([Task(schema, fold.train, fold.development)], seeds, Context())[0]


def check_imputations(fold, values, filled):
    observed = ~np.isnan(values)
    np.testing.assert_array_equal(filled[observed], values[observed])
    assert np.isfinite(filled).all()
    known = np.vstack([fold.train.values, fold.development.values])
    for column, gaps, guesses, seen in zip(
        fold.schema, ~observed.T, filled.T, known.T, strict=True
    ):
        seen = seen[~np.isnan(seen)]
        if seen.size and column.kind == "numeric":
            assert ((seen.min() <= guesses[gaps]) & (guesses[gaps] <= seen.max())).all()
        elif seen.size:
            assert np.isin(guesses[gaps], seen).all()


@pytest.mark.parametrize("name", SHIPPED)
def test_learns_a_planted_signal_and_treats_each_row_alone(thorough, name):
    fold, (fitted,) = fit(thorough[name], *table(rows=700))
    test = fold.test.values
    risk = fitted.model.risk(test)
    assert roc_auc_score(fold.test.outcome, risk) > 0.85
    assert fitted.development_risk.shape == fold.development.outcome.shape
    np.testing.assert_allclose(fitted.model.risk(test[17:18]), risk[17:18], atol=1e-9)
    if (filled := fitted.model.impute(test)) is not None:
        check_imputations(fold, test, filled)


@pytest.mark.parametrize("name", MAIN)
def test_a_seed_gives_the_same_model_with_or_without_others(brief, name):
    fold, (alone,) = fit(brief[name], *table(), seeds=[1])
    _, (_, among) = fit(brief[name], *table(), seeds=[0, 1])
    risks = [fitted.model.risk(fold.test.values) for fitted in (alone, among)]
    np.testing.assert_allclose(*risks, atol=1e-5)


@pytest.mark.parametrize("name", MAIN)
def test_a_method_has_one_name_and_presets_that_it_can_take(brief, name):
    method = brief[name]
    assert (method.name, bool(method.label), bool(method.description)) == (name, True, True)
    for preset in method.presets.values():
        assert vars(type(method)(**preset)).items() >= preset.items()


@pytest.mark.parametrize("name", [name for name in MAIN if METHODS[name].saved_as])
def test_a_saved_model_gives_the_same_risks_with_numpy_alone(brief, name, tmp_path):
    schema, values, outcome = table()
    saved = fit_model(brief[name], Cohort("table", schema, values, outcome, "y", ()), 0, Context())
    save_model(saved, tmp_path / "m")
    risk = load_model(tmp_path / "m").model.risk(values)
    np.testing.assert_array_equal(risk, saved.model.risk(values))
    code = (
        "import sys, numpy, pathlib; from cgain.saved.model_file import load_model\n"
        "model = load_model(pathlib.Path('m')).model; row = numpy.full((1, 6), numpy.nan)\n"
        "model.risk(row), model.impute(row); print(*sys.modules)"
    )
    imported = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert not {"torch", "sklearn", "scipy", "pandas"} & set(imported.split())


def odd_columns():
    schema, values, outcome = table()
    values[:, 3], values[:, 4] = 7, np.nan
    values[:, 5] *= 1e12
    return schema, values, outcome


def eight_positives():
    schema, values, _ = table()
    return schema, values, np.arange(len(values)) < 8


ODD = {
    "constant, empty and huge columns": odd_columns,
    "one feature": lambda: table(columns=1),
    "more columns than rows": lambda: table(rows=45, columns=60),
    "eight positives": eight_positives,
    "a last batch of one": lambda: table(rows=81),
    "95% gaps": lambda: table(gaps=0.95),
}


@pytest.mark.parametrize("name", MAIN)
@pytest.mark.parametrize("case", ODD)
def test_odd_data_gives_valid_risks_and_imputations(brief, name, case):
    fold, (fitted,) = fit(brief[name], *ODD[case]())
    if case == "a last batch of one":
        assert len(fold.train.outcome) % 16 == 1
    new = fold.test.values.copy()
    new[0], new[1, 0] = np.nan, 1e12
    if len(fold.schema) > 2:
        new[2, 2] = 3  # a category that no training row has
    risk = fitted.model.risk(new)
    assert ((risk >= 0) & (risk <= 1)).all()
    if (filled := fitted.model.impute(new)) is not None:
        check_imputations(fold, new, filled)


def test_simple_fills_in_the_mean_and_the_most_frequent_value(brief):
    fold, (fitted,) = fit(brief["simple"], *table())
    filled = fitted.model.impute(np.full((1, 6), np.nan))[0]
    train = fold.train.values
    assert filled[0] == pytest.approx(np.nanmean(train[:, 0]), abs=1e-5)
    assert filled[2] == np.bincount(train[:, 2][train[:, 2] >= 0].astype(int)).argmax()
