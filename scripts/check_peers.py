"""The statistics of `cgain validate` beside those of R's rms and pROC, and of dcurves.

    pip install dcurves; python scripts/check_peers.py      # Rscript must have rms and pROC

It prints the largest difference of each, on 2,000 simulated patients, and fails if one is large.
"""

import io
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from check_intervals import simulate
from dcurves import dca

from cgain.report.statistics.curves import net_benefit
from cgain.report.statistics.existing import against_score
from cgain.report.statistics.measures import measure
from cgain.report.statistics.smooth import smooth_calibration
from cgain.report.statistics.thresholds import at_threshold

R = """
suppressMessages({library(rms); library(pROC)})
d <- read.csv("patients.csv"); d$lp <- qlogis(d$risk)
v <- val.prob(d$risk, d$y, pl = FALSE)
curve <- lrm(y ~ rcs(lp, quantile(d$lp, c(.05, .35, .65, .95))), data = d)
shift <- glm(y ~ offset(lp), binomial, d)
model <- roc(d$y, d$risk, quiet = TRUE); points <- roc(d$y, d$points, quiet = TRUE)
found <- list(
  auroc = auc(model), brier = v["Brier"], calibration_slope = v["Slope"],
  calibration_intercept = coef(shift),
  smooth_curve = predict(curve, read.csv("grid.csv"), type = "fitted"),
  auroc_interval = ci.auc(model)[c(1, 3)],
  difference_interval = roc.test(model, points, paired = TRUE)$conf.int
)
write.csv(stack(lapply(found, as.numeric)), stdout())
"""


def main() -> int:
    predictions, score = simulate(np.random.default_rng(0), 2000)
    outcome, risk = predictions.outcome, predictions.risk
    patients = pd.DataFrame({"y": outcome.astype(int), "risk": risk[0], "points": score.values})
    measures, curve = measure(predictions), smooth_calibration(predictions)
    difference = against_score(predictions, score).difference["auroc"]
    ours = {name: each.value for name, each in measures.items()} | {
        "smooth_curve": curve.observed,
        "auroc_interval": [measures["auroc"].low, measures["auroc"].high],
        "difference_interval": [difference.low, difference.high],
    }
    with tempfile.TemporaryDirectory() as folder:
        patients.to_csv(Path(folder, "patients.csv"))
        pd.DataFrame({"lp": np.log(curve.risk / (1 - curve.risk))}).to_csv(Path(folder, "grid.csv"))
        printed = subprocess.check_output(["Rscript", "-e", R], cwd=folder, text=True)
    theirs = pd.read_csv(io.StringIO(printed)).groupby("ind")["values"]
    gaps = {f"{name} (R)": np.abs(ours[name] - values).max() for name, values in theirs}

    thresholds = np.arange(5, 60, 5) / 100
    curves = dca(patients, "y", ["risk"], thresholds=thresholds.tolist())
    expected = curves.loc[curves["model"] == "risk", "net_benefit"].to_numpy()
    tabled = [at_threshold(predictions, each)["net_benefit"].value for each in thresholds]
    gaps["decision curve (dcurves)"] = np.abs(
        net_benefit(outcome, risk, thresholds) - expected
    ).max()
    gaps["net benefit in the table (dcurves)"] = np.abs(tabled - expected).max()
    for name, gap in gaps.items():
        print(f"{name:<36}{gap:.1e}")
    # DeLong's intervals are another method than the bootstrap, so they agree only roughly.
    return int(not all(gap < (5e-3 if "interval" in name else 1e-5) for name, gap in gaps.items()))


if __name__ == "__main__":
    sys.exit(main())
