"""Classifier-GAIN Plus against tuned LightGBM, on four public tables with and without added gaps.

Every model meets the same folds and gaps, and is fitted on one core. Finished fits are kept, so
the benchmark resumes. With --models, --against and --mechanism it also runs the ablation.
"""

import argparse
import time
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
from benchmark_imputer import by_mice, hide_numbers, standardised_errors
from joblib import Memory, Parallel, delayed, parallel_config
from lightgbm_search import tuned_lightgbm
from scipy import stats

from cgain.config.compose import compose_sweep
from cgain.data.cohort import Cohort
from cgain.data.settings import DataSettings
from cgain.data.sources.load import load_cohort
from cgain.data.splitting.fold import Fold
from cgain.data.splitting.protocols import make_folds
from cgain.data.splitting.settings import MissingSettings, SplitSettings
from cgain.methods.interface import Method, Task
from cgain.metrics import auroc, calibration
from cgain.training.context import Context

FOLDS = 5
# Each table's file, outcome, identifier, and repeats of the cross-validation.
TABLES = {
    "sepsis": ("physionet2019.tar.xz", None, None, 1),
    "physionet2012": ("physionet2012.csv", "In-hospital_death", "recordid", 2),
    "mi_complications": ("mi_complications.csv", "OTEK_LANC", "ID", 3),
    "heart_disease": ("heart_disease.csv", "disease", None, 3),
}
FIRST_SEED = 100  # the defaults were chosen on lower seeds
CASE = ["table", "rate"]


@cache
def cohort_of(folder: Path, table: str) -> Cohort:
    file, target, identifier, _ = TABLES[table]
    source = "table" if target else "sepsis"
    return load_cohort(DataSettings(source, str(folder / file), target, id=identifier))


@lru_cache(maxsize=1)
def folds_of(folder: Path, table: str, rate: float, mechanism: str, seed: int) -> list[Fold]:
    split, missing = SplitSettings(FOLDS, seed), MissingSettings(rate, mechanism, seed)
    return make_folds(cohort_of(folder, table), "native", split, missing)


def measure(model: str, method: Method | None, version: int, case: tuple, number: int) -> dict:
    """One model on one fold. `version` is here so that a changed method is fitted again."""
    import cgain.training.loop  # noqa: F401  imports are not timed

    fold, seed = folds_of(*case)[number], case[-1]
    values = np.vstack([fold.train.values, fold.development.values])
    outcome = np.concatenate([fold.train.outcome, fold.development.outcome])
    numeric = np.array([column.kind == "numeric" for column in fold.schema])
    gappier = hide_numbers(fold.test.values, numeric, np.random.default_rng([seed, number]))

    started, risk, filled = time.process_time(), None, None
    if model == "lightgbm":
        risk = tuned_lightgbm(fold.schema, values, outcome, seed).predict
    elif model == "mice_imputer":
        filled = by_mice(values, gappier, seed)
    else:
        task = Task(fold.schema, fold.train, fold.development)
        fitted = method.fit([task], [seed], Context("cpu"))[0][0].model
        risk = fitted.risk
    result = {"seconds": time.process_time() - started}
    if method:
        filled = fitted.impute(gappier)
    if risk:
        scored = fold.test.outcome, risk(fold.test.values)
        result |= {"auroc": 100 * auroc(*scored), "slope": calibration(*scored)[0]}
    if filled is not None:
        errors = standardised_errors(values, fold.test.values, gappier, filled)
        result["rmse"] = np.sqrt(np.mean(errors**2))
    return result


def interval(differences: pd.Series) -> str:
    """The mean over tables, with Nadeau and Bengio's correction for folds that share rows."""
    tables = differences.groupby(["table", "seed", "fold"]).mean().groupby("table")
    variances = tables.var() * (1 / tables.size() + 1 / (FOLDS - 1))
    freedom = variances.sum() ** 2 / (variances**2 / (tables.size() - 1)).sum()  # Welch
    half = stats.t.ppf(0.975, freedom) * variances.sum() ** 0.5 / len(variances)
    mean = tables.mean().mean()
    return f"{mean:+.2f} ({mean - half:+.2f} to {mean + half:+.2f})"


def summarise(results: pd.DataFrame, models: list[str], against: str) -> None:
    by_fold = results.set_index([*CASE, "seed", "fold", "model"]).unstack("model")
    for measured in ("auroc", "slope", "rmse", "seconds"):
        # Errors are compared on the folds where MICE ran.
        folds = by_fold[measured].dropna(axis=1, how="all").dropna()
        means = folds.groupby(CASE, sort=False).mean()
        means.loc[("mean", ""), :] = means.mean()
        print(f"\n{measured}, mean over folds\n{means.round(3).to_string()}")
    leads = by_fold["auroc"][models].sub(by_fold["auroc"][against], axis=0)
    table = leads.groupby(CASE, sort=False).agg(interval)
    table.loc[("mean", ""), :] = leads.apply(interval)
    print(f"\nAUROC points over {against}, with 95% intervals\n{table.to_string()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the four tables")
    parser.add_argument("--models", nargs="+", default=["classifier_gain_plus", "mice_imputer"])
    parser.add_argument("--against", default="lightgbm")
    parser.add_argument("--tables", nargs="+", default=list(TABLES), choices=TABLES)
    parser.add_argument("--rates", nargs="+", type=float, default=[0.0, 0.4])
    parser.add_argument("--mechanism", default="mcar")
    parser.add_argument("--repeats", type=int, help="of the cross-validation, for every table")
    parser.add_argument("--out", type=Path, default=Path("outputs/accuracy"))
    arguments = parser.parse_args()

    models = [*arguments.models, arguments.against]
    methods = {
        model: compose_sweep(["data=table", f"model={model}"], True).jobs[0].method
        for model in models
        if model not in ("lightgbm", "mice_imputer")
    }
    fits = [
        (table, rate, FIRST_SEED + repeat, fold, model)
        for table in arguments.tables
        for rate in arguments.rates
        for repeat in range(arguments.repeats or TABLES[table][-1])
        for fold in range(FOLDS)
        for model in models
        if model != "mice_imputer" or repeat == 0  # it is the slowest
    ]
    remembered = delayed(Memory(arguments.out, verbose=0).cache(measure))

    def call(table: str, rate: float, seed: int, fold: int, model: str) -> tuple:
        method = methods.get(model)
        case = (arguments.folder.resolve(), table, rate, arguments.mechanism, seed)
        return remembered(model, method, method.version if method else 0, case, fold)

    with parallel_config("loky", inner_max_num_threads=1):
        measured = Parallel(n_jobs=-1, verbose=1)(call(*fit) for fit in fits)
    results = pd.DataFrame(fits, columns=[*CASE, "seed", "fold", "model"])
    rivals = [model for model in arguments.models if model != "mice_imputer"]
    summarise(results.join(pd.DataFrame(measured)), rivals, arguments.against)


if __name__ == "__main__":
    # Workers can import the functions from the module, but not from __main__.
    from benchmark_accuracy import main as run

    run()
