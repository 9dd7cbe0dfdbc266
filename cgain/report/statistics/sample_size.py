"""How many patients it takes to develop a model, and to validate one, by Riley's criteria.

Development: Riley et al., Stat Med 2019;38:1276. Validation: Riley et al., Stat Med 2021;40:4230.
"""

import math

import numpy as np
from scipy.special import entr, expit

from cgain.metrics import auroc, calibration_intercept, log_odds
from cgain.metrics import calibration as calibration_line
from cgain.report.statistics.measures import Z
from cgain.store.run import Predictions

Needs = dict[str, float]  # each aim, and the patients that it takes; infinite if none would do
SHRINKAGE, OPTIMISM = 0.9, 0.05


def development_needs(predictions: Predictions, parameters: int) -> Needs:
    """For a regression with these parameters that is as good as these held-out predictions."""
    r_squared = np.mean([_cox_snell(predictions, risk) for risk in predictions.risk])
    return patients_to_develop(float(predictions.outcome.mean()), float(r_squared), parameters)


def patients_to_develop(prevalence: float, r_squared: float, parameters: int) -> Needs:
    """`r_squared` is Cox and Snell's."""

    def for_shrinkage(shrinkage: float) -> float:
        if not 0 < r_squared < shrinkage:
            return math.inf
        return math.ceil(parameters / ((shrinkage - 1) * math.log(1 - r_squared / shrinkage)))

    most = 1 - math.exp(-2 * (entr(prevalence) + entr(1 - prevalence)))
    return {
        "The overall risk to within 5 points": _patients(prevalence * (1 - prevalence), 0.05),
        "Effects overstated by at most 10%": for_shrinkage(SHRINKAGE),
        "Nagelkerke's R² overstated by at most 0.05": for_shrinkage(
            r_squared / (r_squared + OPTIMISM * most)
        ),
    }


def validation_needs(predictions: Predictions) -> Needs:
    """For patients like these, taking their risks to be right once the overall level is."""
    outcome, stated = predictions.outcome, log_odds(predictions.risk[0])
    risk = expit(stated + calibration_intercept(outcome, stated))
    weight = risk * (1 - risk)
    information = np.mean(weight * (stated - np.average(stated, weights=weight)) ** 2)
    area = float(np.clip(auroc(outcome, stated), 0.01, 0.99))  # a perfect one has no variance
    return patients_to_validate(float(outcome.mean()), area, float(information))


def patients_to_validate(prevalence: float, area: float, information: float) -> Needs:
    """`area` is the AUROC, and `information` is one patient's on the calibration slope."""
    # Newcombe's variance of the AUROC is (1 + (n / 2 - 1) * spread) * scale / n².
    spread = (1 - area) / (2 - area) + area / (1 + area)
    scale = area * (1 - area) / (prevalence * (1 - prevalence)) / (0.05 / Z) ** 2
    half = scale * spread / 4
    return {
        "AUROC to within 5 points": math.ceil(half + math.sqrt(half**2 + scale * (1 - spread))),
        "Observed/expected to within 10%": _patients((1 - prevalence) / prevalence, 0.1),
        "Calibration slope to within 0.1": (
            _patients(1 / information, 0.1) if information > 1e-12 else math.inf
        ),
    }


def _patients(variance: float, margin: float) -> int:
    """How many it takes for a 95% interval of this margin, given one patient's variance."""
    return math.ceil(variance * (Z / margin) ** 2)


def _cox_snell(predictions: Predictions, risk: np.ndarray) -> float:
    """Of the risks once recalibrated, so that only what they tell apart counts."""
    outcome, slope = predictions.outcome, calibration_line(predictions.outcome, risk)[0]
    if slope <= 0:
        return 0.0
    stated = log_odds(risk) * np.nan_to_num(slope, nan=1.0)
    stated += calibration_intercept(outcome, stated)
    loss = np.mean(np.logaddexp(0, stated) - outcome * stated)
    return float(1 - np.exp(2 * (loss - entr(outcome.mean()) - entr(1 - outcome.mean()))))
