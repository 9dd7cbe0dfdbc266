"""The stored histograms and errors of each method's imputations, averaged over seeds."""

from collections.abc import Sequence
from typing import Any, Literal, cast

import numpy as np

from cgain.data.summary.bins import MIN_SAMPLE
from cgain.data.summary.records import FeatureSummary, FilledFeature, ImputationSummary
from cgain.errors import check_known
from cgain.report.comparison.study import Arm, Study
from cgain.schema import OTHER
from cgain.store.run import Run

DEFAULT_FEATURES = 3
ERROR = (
    "For a number, the root mean squared error in standard deviations of the feature: filling with "
    "the mean scores about 1. For a category, the share that is wrong. Lower is better. Only cells "
    f"that were really measured count, in features with at least {MIN_SAMPLE} of them hidden."
)


def check_features(studies: Sequence[Study], wanted: Sequence[str]) -> None:
    """Raises InputError for a name that is a feature of no study."""
    known = [f["name"] for study in studies if study.runs for f in study.cohort["features"]]
    for name in wanted:
        check_known("feature", name, dict.fromkeys(known))


def by_most_gaps(study: Study) -> list[FeatureSummary]:
    """The cohort's features, from the most gaps to the fewest."""
    return sorted(study.cohort["features"], key=lambda feature: -(feature["missing"][0] or 0))


def choose_features(study: Study, wanted: Sequence[str]) -> list[FeatureSummary]:
    """Those that were asked for, if the study has any; else the drawable ones with most gaps."""
    by_name = {feature["name"]: feature for feature in by_most_gaps(study)}
    if chosen := [by_name[name] for name in dict.fromkeys(wanted) if name in by_name]:
        return chosen
    runs = study.finished(study.focus).values()
    drawable = [
        feature
        for name, feature in by_name.items()
        if all(feature.get("observed", [None]))
        and feature.get("levels") != []
        and any(shares is not None for run in runs for shares in imputed_histograms(run, name))
    ]
    return drawable[:DEFAULT_FEATURES]


def imputing_runs(study: Study, rate: float) -> dict[Arm, Run]:
    """The finished runs at this rate whose method fills gaps."""
    return {arm: run for arm, run in study.finished(rate).items() if any(run.imputations)}


def has_draws(run: Run) -> bool:
    """Whether it kept random draws of the gaps as well as best guesses."""
    return any("drawn" in each for seed in summaries(run) for each in seed["features"].values())


def imputed_histograms(
    run: Run, name: str, kind: Literal["imputed", "drawn"] = "imputed"
) -> list[Any]:
    """A feature's histogram for each outcome, averaged over seeds; None if it was withheld."""
    seeds = [feature[kind] for feature in _seeds(run, name) if kind in feature]
    kept = ([each for seed in seeds if (each := seed[outcome])] for outcome in (0, 1))
    return [np.mean(histograms, axis=0) if histograms else None for histograms in kept]


def shown_levels(feature: FeatureSummary) -> list[str]:
    """A category's bars: the levels that the table of characteristics names, then the rest."""
    named = {level["label"] for level in feature.get("levels", [])} - {OTHER}
    labels = feature["bins"]["labels"]
    shown = [label for label in labels if label in named]
    return shown if shown == labels else [*shown, OTHER]


def place_of(level: str, shown: list[str]) -> int:
    """A level's bar among `shown_levels`. One that is not named falls in the last."""
    return shown.index(level) if level in shown else len(shown) - 1


def imputation_errors(study: Study) -> tuple[float, dict[str, dict[Arm, float]]]:
    """The lowest rate above zero with the most methods, and each feature's errors there."""
    hidden = filter(None, study.rates)
    rate = max(hidden, key=lambda rate: len(imputing_runs(study, rate)), default=0.0)
    errors: dict[str, dict[Arm, float]] = {}
    for name in (feature["name"] for feature in study.cohort["features"]):
        for arm, run in imputing_runs(study, rate).items():
            if seeds := [feature["error"] for feature in _seeds(run, name) if "error" in feature]:
                errors.setdefault(name, {})[arm] = float(np.mean(seeds))
    return rate, errors


def summaries(run: Run) -> list[ImputationSummary]:
    """One for each seed; none if the method fills nothing."""
    return cast(list[ImputationSummary], list(filter(None, run.imputations)))


def _seeds(run: Run, name: str) -> list[FilledFeature]:
    return [seed["features"][name] for seed in summaries(run) if name in seed["features"]]
