"""How often the 95% intervals of `cgain validate` hold the truth, on simulated patients.

python scripts/check_intervals.py [--repeats 1000]
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit

from cgain import metrics
from cgain.report.statistics.existing import Score, against_score
from cgain.report.statistics.measures import Interval, measure
from cgain.report.statistics.pooling import pool
from cgain.report.statistics.smooth import smooth_calibration
from cgain.report.statistics.thresholds import at_threshold
from cgain.store.run import Predictions

SLOPE, THRESHOLD = 0.8, 0.15
# Patients, and rows for each. One in seven has the outcome.
SAMPLES = {"20 events": (140, 1), "100 events": (700, 1), "100, 3 rows each": (700, 3)}


def simulate(
    generator: np.random.Generator, patients: int, visits: int = 1, shift: float = -0.4
) -> tuple[Predictions, Score]:
    """A miscalibrated model, and a weaker score. A patient's rows are much alike."""
    patient = np.repeat(np.arange(patients), visits)
    noise = generator.normal(size=(2, len(patient)))
    stated = -2.2 + 1.5 * (0.9 * generator.normal(size=patients)[patient] + 0.19**0.5 * noise[0])
    outcome = generator.random(patients)[patient] < expit(shift + SLOPE * stated)
    predictions = Predictions(outcome, np.zeros_like(patient), patient, expit(stated)[None])
    return predictions, Score("points", np.rint(stated + noise[1]), is_risk=False, reversed=False)


def truths(predictions: Predictions, score: Score) -> dict[str, float]:
    outcome, risk = predictions.outcome, predictions.risk[0]
    alert = risk >= THRESHOLD
    found = {name: metrics.METRICS[name](outcome, risk) for name in ("auroc", "auprc", "brier")}
    return found | {
        "calibration_slope": SLOPE,
        "calibration_intercept": brentq(
            lambda shift: expit(logit(risk) + shift).mean() - outcome.mean(), -3, 3
        ),
        "observed_over_expected": outcome.mean() / risk.mean(),
        "alerts": alert.mean(),
        "sensitivity": alert[outcome].mean(),
        "specificity": 1 - alert[~outcome].mean(),
        "ppv": outcome[alert].mean(),
        "npv": 1 - outcome[~alert].mean(),
        "net_benefit": np.mean(alert * np.where(outcome, 1, -THRESHOLD / (1 - THRESHOLD))),
        "auroc_difference": found["auroc"] - metrics.auroc(outcome, score.values),
    }


def hits(predictions: Predictions, score: Score, truth: dict[str, float]) -> Iterator[tuple]:
    found = measure(predictions) | at_threshold(predictions, THRESHOLD)
    found["auroc_difference"] = against_score(predictions, score).difference["auroc"]
    for name, value in truth.items():
        yield name, found[name].low <= value <= found[name].high
    if curve := smooth_calibration(predictions):
        true = expit(-0.4 + SLOPE * logit(curve.risk))
        yield "calibration band", np.mean((curve.low <= true) & (true <= curve.high))


def pooled_hits(generator: np.random.Generator, sites: int = 8) -> tuple[bool, bool]:
    """Sites whose risks are right but for a shift, which has a standard deviation of 0.3."""
    found: list[Interval] = []
    for shift in generator.normal(-0.4, 0.3, sites):
        risk = expit(generator.normal(-1.5, 1, 300))
        outcome, rows = generator.random(300) < expit(logit(risk) + shift), np.arange(300)
        found.append(
            measure(Predictions(outcome, 0 * rows, rows, risk[None]))["calibration_intercept"]
        )
    pooled = pool("calibration_intercept", found)
    further = generator.normal(-0.4, 0.3)
    return pooled.low <= -0.4 <= pooled.high, pooled.spread[0] <= further <= pooled.spread[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=1000)
    repeats, generator = parser.parse_args().repeats, np.random.default_rng(0)
    truth = truths(*simulate(generator, 3_000_000))
    covered = defaultdict(lambda: defaultdict(list))
    for label, size in SAMPLES.items():
        for _ in range(repeats):
            for name, hit in hits(*simulate(generator, *size), truth):
                covered[name][label].append(hit)
    print(f"| Coverage (%) in {repeats:,} simulated samples | {' | '.join(SAMPLES)} |")
    print("|---" * (len(SAMPLES) + 1) + "|")
    for name, by_sample in covered.items():
        print(f"| {name} | {' | '.join(f'{100 * np.mean(h):.1f}' for h in by_sample.values())} |")
    mean, further = np.mean([pooled_hits(generator) for _ in range(repeats)], axis=0)
    print(f"\nOver 8 sites: the pooled mean {mean:.1%}, a further site {further:.1%}.")


if __name__ == "__main__":
    main()
