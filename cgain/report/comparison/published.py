"""The figures printed in Tables 4, 6 and 7 of the Classifier-GAIN paper."""

from dataclasses import dataclass

import numpy as np

from cgain.methods.paper.classifier_gain import ClassifierGAINMethod
from cgain.methods.paper.gain import GAINMethod
from cgain.methods.paper.mice import MiceMethod
from cgain.methods.paper.simple import SimpleMethod
from cgain.methods.registry import UPPER_BOUND

PAPER_METRICS = ("macro_f1", "auroc")
# The columns of the paper's tables: its own method, then its baselines.
MODELS = [method.name for method in (ClassifierGAINMethod, SimpleMethod, MiceMethod, GAINMethod)]

# Percent hidden: mean and sd of macro-F1 for each of MODELS, and then the same for AUROC.
TABLE_4 = {
    20: "83.2 0.3  67.8 2.1  68.6 1.5  69.5 1.8    88.3 0.6  83.1 0.9  84.3 1.5  83.4 1.4",
    25: "82.9 0.2  68.3 3.3  66.9 1.5  65.9 1.6    87.1 0.4  81.8 1.2  81.9 0.6  81.3 0.6",
    30: "80.8 0.8  67.4 2.1  67.3 1.1  67.1 2.0    86.4 0.6  81.9 1.0  81.0 0.9  81.8 1.0",
    35: "79.7 0.9  66.9 1.6  68.9 1.5  66.2 3.3    84.8 0.4  81.2 1.1  80.3 1.0  81.7 0.8",
    40: "78.8 0.7  64.6 2.6  66.9 2.3  64.8 3.5    83.9 0.6  80.3 0.4  80.0 1.1  81.2 0.9",
    45: "77.2 0.5  65.6 3.0  66.4 1.9  65.4 3.2    81.1 0.4  79.5 0.9  79.2 0.9  79.0 0.7",
    50: "77.7 0.8  65.1 1.6  63.7 1.0  65.5 2.1    82.1 0.7  80.5 0.4  74.7 0.6  80.7 0.6",
}
TABLE_4_UPPER_BOUND = {"macro_f1": (84.8, 0.1), "auroc": (90.9, 0.3)}
TABLES_6_AND_7 = {
    0: "71.0 1.0  68.9 1.0  68.2 0.8  68.2 0.9    90.6 0.5  90.3 0.3  90.0 0.4  90.2 0.3",
    20: "68.3 0.4  64.9 1.6  65.2 1.5  66.0 0.9    88.9 0.5  88.2 0.6  89.1 0.2  88.7 0.5",
    25: "67.9 1.0  64.3 0.5  61.5 1.7  64.6 1.7    88.5 0.4  87.4 0.5  88.4 0.2  87.8 0.3",
    30: "70.2 0.7  68.2 1.3  61.6 2.2  65.9 1.0    89.5 0.5  89.0 0.2  87.7 0.2  88.7 0.4",
    35: "67.7 0.8  64.5 1.2  60.4 2.1  65.0 0.4    88.5 0.4  87.7 0.4  87.0 0.6  87.4 0.5",
    40: "65.7 1.4  61.9 0.8  58.1 3.0  63.2 1.2    87.8 0.5  86.8 0.4  85.3 0.2  86.5 0.5",
    45: "65.7 1.0  62.5 1.4  57.3 2.7  61.7 1.7    86.8 0.6  85.7 0.7  84.6 0.2  85.0 0.7",
    50: "65.0 0.2  59.4 1.6  57.3 3.3  60.0 1.7    83.9 0.8  83.7 0.5  84.2 0.1  83.5 1.4",
}


@dataclass(frozen=True)
class Score:
    """A mean over seeds and its standard deviation, as fractions."""

    mean: float
    sd: float  # NaN for one seed


Published = dict[tuple[str, float, str], Score]  # by model, rate and metric


def published_scores(data: str, protocol: str, mechanism: str) -> Published:
    """The paper's figures for this experiment; empty if the paper ran none like it."""
    if mechanism != "mcar":
        return {}
    if data == "sepsis" and protocol == "paper":
        return _read(TABLE_4) | {
            (UPPER_BOUND, 0.0, metric): Score(mean / 100, sd / 100)
            for metric, (mean, sd) in TABLE_4_UPPER_BOUND.items()
        }
    if data in ("ucsf", "simulated") and protocol in ("native", "paper"):
        return _read(TABLES_6_AND_7)
    return {}


def _read(table: dict[int, str]) -> Published:
    return {
        (model, hidden / 100, metric): Score(*pair / 100)
        for hidden, row in table.items()
        for metric, pairs in zip(
            PAPER_METRICS, np.array(row.split(), float).reshape(2, -1, 2), strict=True
        )
        for model, pair in zip(MODELS, pairs, strict=True)
    }
