"""The paper's relative improvement rate (Eq. 7) and relative gap reduction rate (Eq. 8)."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from cgain.methods.registry import UPPER_BOUND
from cgain.report.comparison.published import MODELS
from cgain.report.comparison.study import Arm, Study

BASELINES = ", ".join(Arm(model).label for model in MODELS[1:])
DEFINITION = (
    f"RIR is the lead over the best finished baseline ({BASELINES}) as a share of that "
    "baseline (Eq. 7). RGRR is the same lead as a share of the gap from that baseline to the upper "
    "bound (Eq. 8); it is undefined where that gap is not positive or the upper bound was not run, "
    "and unstable where the gap is small."
)


@dataclass(frozen=True)
class Gain:
    """A lead over the best baseline, as a share of that baseline and of its gap to the bound."""

    rir: float
    rgrr: float  # NaN where it is undefined


def relative_gain(score: float, baselines: Iterable[float], upper_bound: float) -> Gain:
    """Eq. 7 and 8. `upper_bound` is NaN if it was not run."""
    best = max(baselines)
    gap = upper_bound - best
    return Gain(
        (score - best) / best if best else math.nan, (score - best) / gap if gap > 0 else math.nan
    )


def study_gains(study: Study, metric: str) -> dict[tuple[Arm, float], Gain]:
    """For each proposed method and rate above zero at which a baseline finished."""
    bounds = (study.score(arm, 0.0, metric) for arm in study.upper_bounds)
    upper = max((score.mean for score in bounds if score), default=math.nan)
    gains = {}
    for rate in filter(None, study.rates if study.follows_paper else []):
        if baselines := _means(study, rate, metric, "baseline").values():
            for arm, score in _means(study, rate, metric, "proposed").items():
                gains[arm, rate] = relative_gain(score, baselines, upper)
    return gains


def published_gain(study: Study, model: str, rate: float, metric: str) -> Gain | None:
    """Eq. 7 and 8 applied to the paper's own table."""
    table = study.published
    if (model, rate, metric) not in table:
        return None
    baselines = (table[baseline, rate, metric].mean for baseline in MODELS[1:])
    return relative_gain(
        table[model, rate, metric].mean, baselines, table[UPPER_BOUND, 0, metric].mean
    )


def _means(study: Study, rate: float, metric: str, role: str) -> dict[Arm, float]:
    scores = {arm: study.score(arm, rate, metric) for arm in study.arms if arm.role == role}
    return {arm: score.mean for arm, score in scores.items() if score}
