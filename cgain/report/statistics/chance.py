"""Whether an AUROC is more than a learner would reach on noise."""

import numpy as np
from scipy.special import ndtri

from cgain.data.splitting.splits import patients_by_class
from cgain.metrics import auroc_variance_on_noise
from cgain.report.statistics.bootstrap import Estimate
from cgain.store.run import Predictions


def beats_chance(auroc: Estimate, predictions: Predictions, tried: int = 1) -> bool:
    """A test at 5% of the best of `tried` learners, by Bonferroni's rule.

    A bootstrap of the test rows takes the folds to be independent. On noise they are not: two
    patients who look alike by chance count once with each as the test row, which doubles the
    variance. And with few events a high AUROC has a narrow bootstrap, so the variance is held to at
    least that of Mann and Whitney's statistic on noise.
    """
    variances = []
    for fold in np.unique(predictions.fold):
        rows = predictions.fold == fold
        controls, cases = patients_by_class(predictions.outcome[rows], predictions.patient[rows])
        if cases and controls:
            variances.append(auroc_variance_on_noise(cases, controls))
    if not variances:
        return False
    variance = max(sum(variances) / len(variances) ** 2, float(np.nanvar(auroc.draws)))
    if predictions.fold.any():
        variance *= 2
    return bool(auroc.value - 0.5 > ndtri(1 - 0.025 / tried) * np.sqrt(variance))
