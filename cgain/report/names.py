"""What methods, data sets and metrics are called, and how their numbers are written."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

# In the order of the paper's columns. A method that users add follows, under its own name.
METHODS = {
    "classifier_gain_plus": "Classifier-GAIN+",
    "classifier_gain": "Classifier-GAIN",
    "simple": "Simple",
    "mice": "MICE",
    "gain": "GAIN",
    "boosting": "Boosting",
    "logistic": "Logistic",
}
PROPOSED = ("classifier_gain", "classifier_gain_plus")
BASELINES = ("simple", "mice", "gain")
DATA = {"sepsis": "PhysioNet sepsis", "ucsf": "UCSF cohort", "simulated": "Simulated cohort"}
PARTS = {"test": "test split", "unseen": "unseen real patients"}
SIMULATED = "Simulated data, not real patients."
UNDEFINED = "undefined"


@dataclass(frozen=True)
class Metric:
    label: str
    scale: int = 100
    decimals: int = 1
    lower_is_better: bool = False

    @property
    def heading(self) -> str:
        return f"{self.label} (%)" if self.scale == 100 else self.label

    def write(self, value: float) -> str:
        return number(value * self.scale, self.decimals)


METRICS = {
    "macro_f1": Metric("Macro-F1"),
    "auroc": Metric("AUROC"),
    "auprc": Metric("AUPRC"),
    "brier": Metric("Brier score", scale=1, decimals=3, lower_is_better=True),
    "macro_f1_tuned": Metric("Tuned macro-F1"),
    "slope": Metric("Calibration slope", scale=1, decimals=2),
    "intercept": Metric("Calibration intercept", scale=1, decimals=2),
}
PAPER_METRICS = ("macro_f1", "auroc")
STORED_METRICS = (*PAPER_METRICS, "auprc", "brier")


def number(value: float, decimals: int = 1) -> str:
    return f"{value:z.{decimals}f}".replace("-", "−") if math.isfinite(value) else UNDEFINED


def percent(rate: float) -> str:
    return f"{100 * rate:g}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def hiding(rates: Sequence[float]) -> str:
    """Such as 'with 20% of cells hidden'."""
    if list(rates) == [0]:
        return "with no cells hidden"
    return f"with {listed([percent(rate) for rate in rates])} of cells hidden"


def setting(key: str, value: Any) -> str:
    return f"{key}={str(value)[:8] if key == 'data_hash' else value}"
