"""Training a job's seeds on its folds, and scoring them."""

import platform
import re
import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

import numpy as np

from cgain.data.cohort import Cohort
from cgain.data.splitting.fold import Fold, Part
from cgain.data.splitting.protocols import make_folds, protocol_steps
from cgain.data.summary.cohort import describe_cohort
from cgain.data.summary.imputations import describe_imputations
from cgain.data.summary.patients import describe_patients
from cgain.errors import TrainingError
from cgain.experiment.anonymous import blurred, shuffled
from cgain.experiment.job import Job
from cgain.methods.cross_fitting import cross_fit
from cgain.methods.interface import Fit, Risks, Task
from cgain.methods.plus.generator.model import Generator
from cgain.metrics import fold_scores
from cgain.schema import Grouping, Indices
from cgain.store.run import Predictions, Run, RunPlan
from cgain.training.context import Context

LIBRARIES = ("cgain", "torch", "pytorch-lightning", "numpy", "scikit-learn", "imbalanced-learn")


def evaluate(job: Job, plan: RunPlan, cohort: Cohort, seeds: range, context: Context) -> Run:
    """Train these seeds on every fold, and give all that is stored of them."""
    started = time.perf_counter()
    folds = make_folds(cohort, job.protocol, job.split, job.missing)
    tasks = [Task(fold.schema, fold.train, fold.development) for fold in folds]
    fits = cross_fit(job.method, tasks, seeds, context, job.split.inner_folds)

    development = [[fit.development_risk for fit in per_seed] for per_seed in fits]
    predictions = {
        "development": _predictions([fold.development for fold in folds], development),
        "test": _predict([fold.test for fold in folds], fits),
    }
    if unseen := [fold.unseen for fold in folds if fold.unseen is not None]:
        predictions["unseen"] = _predict(unseen, fits)
    by_seed = list(zip(*fits, strict=True))
    stored = {name: shuffled(part, cohort) for name, part in predictions.items()}
    tested = np.concatenate([fold.test.rows for fold in folds])[stored["test"][1]]

    def of_tested(grouping: Grouping) -> Grouping:
        return replace(grouping, codes=grouping.codes[tested])

    return Run(
        plan=plan,
        predictions={name: part for name, (part, _) in stored.items()},
        scores=[_scores(predictions, index) for index in range(len(seeds))],
        chosen=[[fit.chosen for fit in per_fold] for per_fold in by_seed],
        cohort=describe_cohort(cohort, protocol_steps(cohort, job.protocol, folds)),
        imputations=[
            _imputations(job, cohort, folds, per_fold, seed)
            for seed, per_fold in zip(seeds, by_seed, strict=True)
        ],
        versions={"python": platform.python_version()} | {n: version(n) for n in LIBRARIES},
        seconds=time.perf_counter() - started,
        made=datetime.now(UTC).isoformat(timespec="seconds"),
        device=min(context.cards, default="cpu"),
        tested_from=_month(cohort.time, tested) if cohort.time else "",
        site=of_tested(cohort.site) if cohort.site else None,
        subgroups=[of_tested(grouping) for grouping in cohort.subgroups],
        existing={name: blurred(score[tested]) for name, score in cohort.scores.items()},
    )


def joined(earlier: Run, later: Run) -> Run:
    """A run with further seeds added to it."""
    predictions = {
        name: replace(part, risk=np.vstack([part.risk, later.predictions[name].risk]))
        for name, part in earlier.predictions.items()
    }
    return replace(
        later,
        predictions=predictions,
        scores=earlier.scores + later.scores,
        chosen=earlier.chosen + later.chosen,
        imputations=earlier.imputations + later.imputations,
        seconds=earlier.seconds + later.seconds,
    )


def _month(time: Grouping, rows: Indices) -> str:
    """The earliest of these rows' times. A date loses its day and hour, which are one patient's."""
    return re.sub(r"^(\d{4}-\d\d)-.*", r"\1", time.labels[time.codes[rows].min()])


def _predict(parts: list[Part], fits: list[list[Fit]]) -> Predictions:
    risks = [
        [fit.model.risk(part.values) for fit in per_seed]
        for part, per_seed in zip(parts, fits, strict=True)
    ]
    return _predictions(parts, risks)


def _predictions(parts: list[Part], risks: list[list[Risks]]) -> Predictions:
    risk = np.hstack([np.array(per_seed, np.float64) for per_seed in risks])
    if not np.isfinite(risk).all():
        raise TrainingError("training diverged: some of the predicted risks are not numbers.")
    return Predictions(
        outcome=np.concatenate([part.outcome for part in parts]),
        fold=np.repeat(np.arange(len(parts)), [len(part.outcome) for part in parts]),
        patient=np.concatenate([part.patients for part in parts]),
        risk=risk,
    )


def _scores(predictions: dict[str, Predictions], seed: int) -> dict[str, float]:
    test = predictions["test"]
    scores = fold_scores(test.outcome, test.risk[seed], test.fold)
    if unseen := predictions.get("unseen"):
        theirs = fold_scores(unseen.outcome, unseen.risk[seed], unseen.fold)
        scores |= {f"{name}_unseen": theirs[name] for name in ("auroc", "macro_f1")}
    return scores


def _imputations(
    job: Job, cohort: Cohort, folds: list[Fold], fits: Sequence[Fit], seed: int
) -> dict[str, Any] | None:
    imputed, drawn = [], []
    for fold, fit in zip(folds, fits, strict=True):
        if (filled := fit.model.impute(fold.test.values)) is None:
            return None
        imputed.append(filled)
        generator = getattr(fit.model, "generator", None)
        if isinstance(generator, Generator):  # it is never told the test outcomes
            drawn.append(generator.sample(fold.test.values, 1, seed, independent=True)[0])
    summary = describe_imputations(cohort, folds, imputed, drawn or None)
    if job.keep_patients:
        summary["patients"] = describe_patients(cohort, folds, imputed, job.keep_patients)
        summary["patients_asked"] = job.keep_patients
    return summary
