"""The rival of the accuracy benchmark: LightGBM on the raw gaps, tuned by random search."""

import lightgbm
import numpy as np

from cgain.data.splitting.splits import assign_folds
from cgain.schema import Flags, Schema, Values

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


def tuned_lightgbm(schema: Schema, values: Values, outcome: Flags, seed: int) -> lightgbm.Booster:
    """The best of the trials by inner log loss with early stopping, refitted on all the rows."""
    rng = np.random.default_rng(seed)
    categories = [index for index, column in enumerate(schema) if column.kind == "categorical"]
    rows = lightgbm.Dataset(values, outcome, categorical_feature=categories, free_raw_data=False)
    fold_of = assign_folds(outcome, None, INNER_FOLDS, seed)
    folds = [
        (np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold))
        for fold in range(INNER_FOLDS)
    ]
    trials = []
    for _ in range(TRIALS):
        settings = draw_settings(rng)
        stop = lightgbm.early_stopping(PATIENCE, verbose=False)
        history = lightgbm.cv(settings, rows, MOST_TREES, folds, callbacks=[stop])
        losses = history["valid binary_logloss-mean"]
        trials.append((min(losses), int(np.argmin(losses)) + 1, settings))
    _, trees, settings = min(trials, key=lambda trial: trial[0])
    return lightgbm.train(settings, rows, trees)
