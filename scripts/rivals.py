"""The rivals of the accuracy benchmark. They share no code with cgain's own methods."""

from collections.abc import Callable

import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.linear_model import LogisticRegressionCV
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import QuantileTransformer, SplineTransformer, StandardScaler

from cgain.schema import Flags, Schema, Values

Risk = Callable[[Values], Values]

TRIALS = 20
INNER_FOLDS = 3
MOST_TREES = 2000
PATIENCE = 50


def draw_settings(rng: np.random.Generator) -> dict[str, float | int | str]:
    def log_uniform(low: float, high: float) -> float:
        return float(np.exp(rng.uniform(np.log(low), np.log(high))))

    return {
        "objective": "binary",
        "learning_rate": log_uniform(0.02, 0.15),
        "num_leaves": round(log_uniform(3, 64)),
        "min_data_in_leaf": round(log_uniform(5, 100)),
        "feature_fraction": rng.uniform(0.2, 1),
        "bagging_fraction": rng.uniform(0.6, 1),
        "bagging_freq": 1,
        "lambda_l2": log_uniform(0.01, 30),
        "feature_pre_filter": False,
        "force_col_wise": True,
        "num_threads": 1,
        "seed": int(rng.integers(2**31)),
        "verbosity": -1,
    }


def one_hot(schema: Schema, values: Values) -> Values:
    """A category that is a gap is a gap in each of its indicators."""
    columns = []
    for column, cells in zip(schema, values.T[:, :, None], strict=True):
        indicators = np.where(np.isnan(cells), np.nan, cells == np.arange(len(column.levels)))
        columns.append(indicators if column.kind == "categorical" else cells)
    return np.hstack(columns)


def tuned_lightgbm(x: Values, outcome: Flags) -> Risk:
    """The best of the trials by inner log loss with early stopping, refitted on all the rows."""
    import lightgbm

    rng = np.random.default_rng(0)
    rows = lightgbm.Dataset(x, outcome, free_raw_data=False)
    folds = list(StratifiedKFold(INNER_FOLDS, shuffle=True, random_state=0).split(x, outcome))
    trials = []
    for _ in range(TRIALS):
        settings = draw_settings(rng)
        stop = lightgbm.early_stopping(PATIENCE, verbose=False)
        history = lightgbm.cv(settings, rows, MOST_TREES, folds, callbacks=[stop])
        losses = history["valid binary_logloss-mean"]
        trials.append((min(losses), int(np.argmin(losses)) + 1, settings))
    _, trees, settings = min(trials, key=lambda trial: trial[0])
    return lightgbm.train(settings, rows, trees).predict


def default_catboost(x: Values, outcome: Flags) -> Risk:
    from catboost import CatBoostClassifier

    model = CatBoostClassifier(thread_count=1, verbose=False, allow_writing_files=False)
    model.fit(x, outcome.astype(int))
    return lambda new: model.predict_proba(new)[:, 1]


def spline_logistic(x: Values, outcome: Flags) -> Risk:
    """Cross-validated ridge on mean-filled values, gap indicators, and splines of the ranks."""
    x = x[:, varies := np.nanstd(x, 0) > 0]
    numbers = [len(np.unique(cells[~np.isnan(cells)])) > 2 for cells in x.T]
    splines = make_pipeline(
        QuantileTransformer(n_quantiles=min(len(x), 200)),
        SimpleImputer(),
        SplineTransformer(n_knots=4, include_bias=False),
    )
    terms = make_union(
        make_pipeline(SimpleImputer(), StandardScaler()),
        MissingIndicator(error_on_new=False),
        make_column_transformer((splines, numbers)),
    )
    ridge = LogisticRegressionCV(
        Cs=np.logspace(-3, 1, 9),
        l1_ratios=(0,),
        cv=INNER_FOLDS,
        scoring="neg_log_loss",
        max_iter=500,
        use_legacy_attributes=False,
    )
    model = make_pipeline(terms, ridge).fit(x, outcome)
    return lambda new: model.predict_proba(new[:, varies])[:, 1]


RIVALS = {fit.__name__: fit for fit in (tuned_lightgbm, default_catboost, spline_logistic)}
