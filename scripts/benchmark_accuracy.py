"""Classifier-GAIN Plus against three rivals, on a suite of tables with and without added gaps.

Every model meets the same folds and gaps, and is fitted on one thread. Finished fits are kept, so
the benchmark resumes. With --models and --against it runs the ablation.
"""

import argparse
import hashlib
import json
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import suite
from rivals import RIVALS, Risk, one_hot
from scipy import stats
from threadpoolctl import threadpool_limits

from cgain.config.compose import compose_sweep
from cgain.data.splitting.fold import Part
from cgain.data.splitting.splits import hold_out
from cgain.methods.cross_fitting import holding_out
from cgain.methods.interface import Method
from cgain.metrics import auroc, calibration
from cgain.training.context import Context

PLUS = "classifier_gain_plus"
RATES = (0.0, 0.4)
HIDDEN = 0.6  # of new patients' cells, on top of the case's own gaps
CASE = ["table", "rate"]

Learn = Callable[[suite.Case], Risk]


def as_rival(name: str) -> Learn:
    def learn(case: suite.Case) -> Risk:
        risk = RIVALS[name](one_hot(case.schema, case.values), case.outcome)
        return lambda values: risk(one_hot(case.schema, values))

    return learn


def as_method(method: Method) -> Learn:
    def learn(case: suite.Case) -> Risk:
        rows = np.arange(len(case.outcome))
        held = np.isin(rows, hold_out(case.outcome, None, 0.1, 0)[1])
        known = Part(case.values, case.values, case.outcome, rows, rows)
        task = holding_out(case.schema, known, held)
        return method.fit([task], [0], Context("cpu"))[0][0].model.risk

    return learn


def learner_of(model: str) -> tuple[str, Learn]:
    """The name under which its fits are kept, which changes when the method does, and itself."""
    if model in RIVALS:
        return model, as_rival(model)
    method = compose_sweep(["data=table", f"model={model}"], False).jobs[0].method
    digest = hashlib.sha256(f"{method} {method.version}".encode()).hexdigest()[:8]
    return f"{model}.{digest}", as_method(method)


def measure(learn: Learn, case: suite.Case) -> dict[str, float]:
    started = time.process_time()
    risk_of = learn(case)
    seconds = time.process_time() - started
    whole, hidden = risk_of(case.new_values), risk_of(suite.hide(case.new_values, HIDDEN, 12))
    return {
        "seconds": seconds,
        "auroc": 100 * float(auroc(case.new_outcome, whole)),
        "slope": calibration(case.new_outcome, whole)[0],
        "mean_risk": whole.mean(),
        "hidden_mean_risk": hidden.mean(),
        "hidden_auroc": 100 * float(auroc(case.new_outcome, hidden)),
    }


def run(folder: Path, rows: dict[str, int], models: list[str], out: Path) -> pd.DataFrame:
    """Each measure's mean over the folds, for each table, rate and model."""
    out.mkdir(parents=True, exist_ok=True)
    results = []
    for model in models:
        name, learn = learner_of(model)
        warm = False
        for table, rate in product(rows, RATES):
            for fold in suite.folds_of(rows[table]):
                if not (path := out / f"{name}-{table}-{rate}-{fold}.json").exists():
                    if not warm:  # imports are not timed
                        warm = bool(learn(suite.case_of(folder / f"{min(rows, key=rows.get)}.csv")))
                    with threadpool_limits(1):
                        case = suite.case_of(folder / f"{table}.csv", rate, fold)
                        path.write_text(json.dumps(measure(learn, case)))
                key = {"table": table, "rate": rate, "model": model}
                results.append(key | json.loads(path.read_text()))
    return pd.DataFrame(results).groupby([*CASE, "model"], sort=False).mean()


def interval(leads: pd.Series) -> str:
    """The mean, and its 95% interval over tables."""
    tables = leads.groupby("table").mean()
    half = stats.t.ppf(0.975, len(tables) - 1) * tables.sem()
    return f"{tables.mean():+.2f} ({tables.mean() - half:+.2f} to {tables.mean() + half:+.2f})"


def summary(results: pd.DataFrame, model: str, against: list[str]) -> dict[str, str]:
    own, by_model = results.xs(model, level="model"), results.unstack("model")
    lead = own["lead"]
    drift = (own["hidden_mean_risk"] / own["mean_risk"] - 1) * 100
    seconds = by_model["seconds"][against[0]]
    figures = {"AUROC over the best of the others": interval(lead)}
    for other in against:
        figures[f"  over {other}"] = interval(own["auroc"] - by_model["auroc"][other])
    figures["The worst case"] = f"{lead.min():+.2f} {lead.idxmin()[0]} at rate {lead.idxmin()[1]}"
    figures["Median calibration slope"] = f"{own['slope'].median():.3f}"
    for rate, change in drift.groupby("rate"):
        worst = change.abs().idxmax()
        figures[f"Mean risk with {HIDDEN:.0%} hidden, from rate {rate}"] = (
            f"median {change.median():+.1f}%, worst {change[worst]:+.1f}% {worst[0]}, "
            f"{(change.abs() <= 5).sum()} of {len(change)} within 5%"
        )
    hidden = own["hidden_auroc"] - by_model["hidden_auroc"][against].max(axis=1)
    figures["  AUROC there over the best of the others"] = interval(hidden.xs(0.0, level="rate"))
    figures[f"CPU time of a fit, over {against[0]}'s"] = (
        f"{own['seconds'].sum() / seconds.sum():.2f} in all, "
        f"{(own['seconds'] / seconds).median():.2f} in the median case"
    )
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds a CSV file for each table")
    parser.add_argument("--models", nargs="+", default=[PLUS])
    parser.add_argument("--against", nargs="+", default=list(RIVALS))
    parser.add_argument("--tables", nargs="+", help="by default, all")
    parser.add_argument("--out", type=Path, default=Path("outputs/accuracy"))
    arguments = parser.parse_args()

    sizes = suite.sizes(arguments.folder)
    rows = {table: sizes[table] for table in arguments.tables or sizes}
    models = list(dict.fromkeys(arguments.models + arguments.against))
    results = run(arguments.folder, rows, models, arguments.out)
    results["risk_ratio"] = results["hidden_mean_risk"] / results["mean_risk"]
    aurocs = results["auroc"].unstack("model")
    results["lead"] = results["auroc"] - aurocs[arguments.against].max(axis=1)
    for measured in ("auroc", "lead", "slope", "risk_ratio", "seconds"):
        table = results[measured].unstack("model", sort=False)
        print(f"\n{measured}\n{table.round(2).to_string()}")
    aside = results.index.get_level_values("table").isin(suite.set_aside(list(sizes)))
    parts = {"all tables": results, "tuned on": results[~aside], "set aside": results[aside]}
    for model, (title, part) in product(arguments.models, parts.items()):
        if len(part):
            print(f"\n{model}, {title}")
            for name, figure in summary(part, model, arguments.against).items():
                print(f"{name:50} {figure}")


if __name__ == "__main__":
    main()
