"""Results folders made by hand, with risks of known skill."""

import numpy as np
from scipy.special import expit

from cgain.data.cohort import Cohort
from cgain.data.splitting.fold import Fold, Part
from cgain.data.summary.cohort import describe_cohort
from cgain.data.summary.imputations import describe_imputations
from cgain.data.summary.patients import describe_patients
from cgain.metrics import fold_scores
from cgain.schema import Column
from cgain.store.run import Contents, Predictions, Run, RunPlan, key_of

PAPER_MODELS = ("classifier_gain", "simple", "mice", "gain")
AWKWARD = ("<script>alert(1)</script>", "=1+1", "a|b", "50%_$x$", "[ΔpH] \\input{x} ≥ 乳酸")


def make_cohort(features=AWKWARD, rows=300, simulated=False):
    generator = np.random.default_rng(0)
    outcome = generator.random(rows) < 0.3
    values = generator.normal(10 + outcome[:, None], 2, (rows, len(features)))
    values[:, -1] = values[:, -1] > 10
    values[generator.random(values.shape) < np.linspace(0.4, 0.1, len(features))] = np.nan
    schema = (*map(Column, features[:-1]), Column(features[-1], "binary", ("@no", "<b>yes")))
    ids = tuple(f"MRN{row:05}" for row in range(rows))
    steps = (("Rows read", rows),)
    return Cohort("table", schema, values, outcome, "<i>died", steps, ids=ids, simulated=simulated)


def make_plan(model="simple", rate=0.0, data="table", protocol="native", seeds=2, **more):
    settings = {
        "data": data,
        "data_hash": "ab12" * 16,
        "protocol": protocol,
        "model": model,
        "mechanism": "mcar",
        "rate": rate,
        "algorithm": 1,
        "split.folds": 2,
        "split.seed": 0,
        "missing.seed": 0,
    } | more
    if (data, protocol) == ("sepsis", "paper"):
        settings.setdefault("split.septic", 1029)
    return RunPlan(key_of(settings), settings, seeds, f"cgain -m data={data} seeds=2")


def make_predictions(skill, rows=300, seeds=2, folds=2, noise=0, wobble=0.2):
    """The same patients every time. With no wobble the true AUROC is Φ(skill / √2)."""
    outcome = np.random.default_rng(rows).random(rows) < 0.3
    generator = np.random.default_rng(noise)
    signal = skill * outcome + generator.normal(size=rows)
    risk = expit(signal - 1.3 + wobble * generator.normal(size=(seeds, rows)))
    return Predictions(outcome, np.arange(rows) % folds, np.arange(rows), risk)


def make_run(model="simple", rate=0.0, skill=1.0, rows=300, cohort=None, keep=(), **more):
    plan = make_plan(model, rate, **more)
    cohort = cohort or make_cohort(simulated=plan.settings["data"] == "simulated")
    sizes = {"development": rows // 2, "test": rows}
    if (plan.settings["data"], plan.settings["protocol"]) == ("sepsis", "paper"):
        sizes["unseen"] = rows + 100
    predictions = {
        part: make_predictions(
            skill / (1 + (part == "unseen")),
            size,
            plan.seeds,
            plan.settings["split.folds"],
            noise=int(plan.key, 16),
        )
        for part, size in sizes.items()
    }
    scores = [_scores(predictions, seed) for seed in range(plan.seeds)]
    chosen = [[{"learning_rate": 0.001, "epoch": 7}] * plan.settings["split.folds"]] * plan.seeds
    imputation = None if model == "boosting" else _imputation(cohort, rate, list(keep))
    described = describe_cohort(cohort, [])
    versions = {"cgain": "0.1.0", "torch": "2.13.0"}
    return Run(plan, predictions, scores, chosen, described, [imputation] * plan.seeds, versions)


def make_sweep(models=PAPER_MODELS, rates=(0.2, 0.5), **more):
    """With the upper bound. The first model is clearly the best."""
    runs = [
        make_run(model, rate, skill=(2.2 if model == models[0] else 1) - rate, **more)
        for model in models
        for rate in rates
    ]
    return Contents(runs + [make_run(skill=2.5, **more)] * (0 not in rates), [])


def _scores(predictions, seed):
    scores = {}
    for part, suffix in (("test", ""), ("unseen", "_unseen")):
        if held := predictions.get(part):
            found = fold_scores(held.outcome, held.risk[seed], held.fold)
            scores |= {name + suffix: score for name, score in found.items()}
    return scores


def _imputation(cohort, rate, keep):
    generator = np.random.default_rng(0)
    values = np.where(generator.random(cohort.values.shape) < rate, np.nan, cohort.values)
    guesses = generator.normal(10, 1, values.shape)
    for index, column in enumerate(cohort.schema):
        if column.levels:
            guesses[:, index] = generator.integers(len(column.levels), size=len(values))
    rows = np.arange(len(values))
    part = Part(values, cohort.values, cohort.outcome, rows, rows)
    filled = (
        cohort,
        [Fold(cohort.schema, part, part, part)],
        [np.where(np.isnan(values), guesses, values)],
    )
    patients = {"patients": describe_patients(*filled, keep)} if keep else {}
    return describe_imputations(*filled) | patients
