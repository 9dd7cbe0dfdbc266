"""How true and how fast the ranges, the next tests and the contributions are, on real tables.

TABLES is a folder of CSV files whose last column is `outcome`. The settings were chosen on other
tables than these. Results are hidden only in columns that are nearly complete, since elsewhere
a result's existence is itself a sign. Times are CPU seconds on one core. It needs `shap`.
"""

import argparse
import time
import warnings
from math import comb
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
from joblib import Memory
from threadpoolctl import threadpool_limits

from cgain import ClassifierGAINPlus, DataWarning
from cgain.explain.contributions import games_of, used_columns
from cgain.methods.plus.method import ClassifierGAINPlusMethod
from cgain.metrics import auroc

TABLES = "pima colon mi_complications trace rotterdam framingham flchain physionet2012 ist gusto"
EXACT_TABLES, TIMED_TABLE = ("rotterdam", "framingham"), "physionet2012"
MOST_TRAINING, MOST_TESTED, CHECKED = 4000, 1000, 20
HIDDEN, NEARLY_COMPLETE = 0.6, 0.05
REFERENCE_PAIRS, PERMUTATIONS = 20_000, (4, 8, 16, 32, 64)


def fit(path: Path) -> tuple:
    """A model, its features' LightGBM gains and shares of gaps, and rows that it has not seen."""
    X = pd.read_csv(path).sample(frac=1, random_state=0)
    y, tested = X.pop("outcome").to_numpy(), min(MOST_TESTED, len(X) * 2 // 5)
    train, outcome = X[tested:][:MOST_TRAINING], y[tested:][:MOST_TRAINING]
    model = ClassifierGAINPlus(random_state=0).fit(train, outcome)
    names = [column.name for column in model.schema_]
    typed = train[names].astype(
        dict.fromkeys(train[names].select_dtypes(exclude="number"), "category")
    )
    rival = lightgbm.LGBMClassifier(importance_type="gain", n_jobs=1, verbose=-1)
    gains = rival.fit(typed.set_axis(range(len(names)), axis=1), outcome).feature_importances_
    return model, gains, train[names].isna().mean(), X[:tested][names], y[:tested]


def measure_gaps(path: Path, version: int) -> dict:
    """`version` is here so that a changed model is measured again."""
    model, gains, missing, X, y = fit(path)
    orderable, rng = missing <= NEARLY_COMPLETE, np.random.default_rng(0)
    hidden = (rng.random(X.shape) < HIDDEN) & orderable.to_numpy() & X.notna().to_numpy()
    full, start = (model.predict_proba(own)[:, 1] for own in (X, X.mask(hidden)))
    result = {"table": path.stem}
    for name, columns in (("covered", X.columns[orderable]), ("by default", None)):
        low, high = model.predict_interval(X.mask(hidden), orderable=columns).T
        result[name] = 100 * ((low - 1e-9 <= full) & (full <= high + 1e-9))[hidden.any(1)].mean()
    for name, rank in (("ours", lambda rows: model.rank_tests(rows)), ("fixed", lambda _: gains)):
        left = hidden.copy()
        for step in (1, 2):
            left[np.arange(len(X)), np.where(left, rank(X.mask(left)), -1).argmax(1)] = False
            risk = model.predict_proba(X.mask(left))[:, 1]
            closed = 1 - np.mean((risk - full) ** 2) / np.mean((start - full) ** 2)
            result[f"closed {step} {name}"] = 100 * closed
            result[f"AUROC {step} {name}"] = 100 * (auroc(y == 1, risk) - auroc(y == 1, start))
    return result


def games(model: ClassifierGAINPlus, X: pd.DataFrame) -> list:
    """For each row, its risks as a function of which features are known."""
    own = [games_of(model.saved_, row[None]) for row in model._match(X)[2].values]
    return [lambda present, game=game: game(present[None] > 0.5)[0] for game in own]


def error(found: np.ndarray, truth: np.ndarray) -> float:
    """A patient's worst error, in percent of their largest contribution; the mean of that."""
    return 100 * np.mean(np.abs(found - truth).max(1) / np.abs(truth).max(1))


def measure_exactness(path: Path, version: int) -> tuple[int, float]:
    """Against Shapley's own formula."""
    model, *_, X, _ = fit(path)
    used, X = used_columns(model.saved_), X[:CHECKED]
    sets, bits = np.arange(2 ** len(used)), 2 ** np.arange(len(used))
    present = sets[:, None] & bits > 0
    chance = np.array([1 / len(used) / comb(len(used) - 1, k) for k in range(len(used))])
    truth = []
    for game in games(model, X):
        risks, lacking = game(present), [sets[~own] for own in present.T]
        steps = (risks[own | bit] - risks[own] for own, bit in zip(lacking, bits, strict=True))
        truth.append([a @ chance[present[b].sum(1)] for a, b in zip(steps, lacking, strict=True)])
    return len(used), error(model.explain(X).to_numpy()[:, used], np.array(truth))


def reference(own: list, width: int) -> np.ndarray:
    """KernelSHAP, from a hundred times as many coalitions."""
    rng, sizes = np.random.default_rng(1), np.arange(1, width)
    chance = 1 / (sizes * (width - sizes))
    drawn = rng.choice(sizes, (REFERENCE_PAIRS, 1), p=chance / chance.sum())
    present = np.vstack([np.ones(width, bool), rng.random((len(drawn), width)).argsort() < drawn])
    odd = np.column_stack([game(present) - game(~present) for game in own])
    weight = np.append(1e4, np.ones(len(drawn)))[:, None]  # so that they add up
    return np.linalg.lstsq(weight * (2 * present - 1), weight * odd)[0].T


def measure_speed(path: Path, version: int) -> dict:
    """shap explains one patient at a time, so it is timed on a few, and scaled."""
    import shap

    model, *_, X, _ = fit(path)
    used, own = used_columns(model.saved_), games(model, X[:CHECKED])
    truth, width = reference(own, len(used)), len(used)
    seconds, found = timed(lambda: model.explain(X))
    ours = error(found.to_numpy()[:CHECKED, used], truth)

    def by_shap(orders: int) -> np.ndarray:
        rows, effort = np.ones((1, width)), orders * (2 * width + 1)
        each = [shap.PermutationExplainer(game, 0 * rows, seed=n) for n, game in enumerate(own)]
        return np.vstack([one(rows, max_evals=effort, silent=True).values for one in each])

    by_shap(1)  # it compiles on first use
    runs = [timed(lambda orders=orders: by_shap(orders)) for orders in PERMUTATIONS]
    times = [spent * len(X) / CHECKED for spent, _ in runs]
    errors = [error(values, truth) for _, values in runs]
    line = np.polyfit(np.log(errors), np.log([times, PERMUTATIONS]).T, 1)
    at_equal_error, orders = np.exp(np.polyval(line, np.log(ours)))
    answers = (model.explain, model.predict_interval, model.rank_tests)
    single = [timed(lambda n=n: [ask(X[n : n + 1]) for ask in answers])[0] for n in range(CHECKED)]
    return {
        "rows": len(X),
        "features": width,
        "our seconds": seconds,
        "our error, %": ours,
        "shap's errors, %": np.round(errors, 1).tolist(),
        "shap's permutations at our error": orders,
        "shap's seconds at our error": at_equal_error,
        "seconds for one patient": np.median(single),
    }


def timed(work) -> tuple:
    started = time.process_time()
    result = work()
    return time.process_time() - started, result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="TABLES")
    parser.add_argument("--tables", nargs="+", default=TABLES.split())
    parser.add_argument("--out", type=Path, default=Path("outputs/benchmark_explain"))
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", DataWarning)
    memory = Memory(arguments.out, verbose=0)

    def kept(measure, table: str):
        path = arguments.folder / f"{table}.csv"
        return memory.cache(measure)(path, ClassifierGAINPlusMethod.version)

    each = pd.DataFrame([kept(measure_gaps, name) for name in arguments.tables]).set_index("table")
    mean = each.mean()
    print(pd.concat([each, mean.to_frame("mean").T]).round(1).to_string(), end="\n\n")
    lines = {
        f"90% ranges cover, {label}": f"{each[key].min():.1f} to {each[key].max():.1f}%"
        for key, label in (
            ("covered", "if only those columns are orderable"),
            ("by default", "if all are"),
        )
    }
    for key, label in (("closed", "Squared distance closed"), ("AUROC", "AUROC gained")):
        for step in (1, 2):
            ours, fixed = mean[f"{key} {step} ours"], mean[f"{key} {step} fixed"]
            lines[f"{label} by test {step}"] = (
                f"{ours:.1f} against {fixed:.1f}: {ours / fixed:.2f}×"
            )
    for table in EXACT_TABLES:
        features, worst = kept(measure_exactness, table)
        lines[f"Error of contributions, {features} features"] = f"{worst:.1f}% of the largest"
    speed = kept(measure_speed, TIMED_TABLE)
    print(pd.Series(speed).to_string(), end="\n\n")
    ratio = speed["shap's seconds at our error"] / speed["our seconds"]
    lines["Speed beside shap, at equal error"] = f"{ratio:.1f}×"
    lines["One patient, all three answers"] = f"{speed['seconds for one patient']:.2f} s"
    print(
        "| Measure | Result |\n|---|---|", *(f"| {k} | {v} |" for k, v in lines.items()), sep="\n"
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
