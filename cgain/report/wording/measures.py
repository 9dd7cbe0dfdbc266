"""What each metric is called, and how its values are written."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from cgain.report.wording.phrases import UNDEFINED, number


@dataclass(frozen=True)
class Measure:
    """A metric's name, and the scale and decimals in which it is shown."""

    label: str
    scale: int = 100
    decimals: int = 1
    lower_is_better: bool = False

    @property
    def heading(self) -> str:
        """Its label, with its unit."""
        is_percent = self.scale == 100 and not self.label.endswith("per 100")
        return f"{self.label} (%)" if is_percent else self.label

    def write(self, value: float) -> str:
        """Such as "71.1" for an AUROC of 0.711."""
        return number(value * self.scale, self.decimals)

    def with_interval(self, value: float, interval: tuple[float, float]) -> str:
        """Such as "71.1 (68.0, 74.2)"."""
        if math.isnan(value):
            return UNDEFINED
        return f"{self.write(value)} ({self.write(interval[0])}, {self.write(interval[1])})"

    def best(self, values: Sequence[float]) -> frozenset[int]:
        """The places of all that tie for best as they are written; none if there is no contest."""
        known = {place: value for place, value in enumerate(values) if math.isfinite(value)}
        if len(known) < 2:
            return frozenset()
        best = self.write((min if self.lower_is_better else max)(known.values()))
        return frozenset(place for place, value in known.items() if self.write(value) == best)


MEASURES = {
    "macro_f1": Measure("Macro-F1"),
    "auroc": Measure("AUROC"),
    "auprc": Measure("AUPRC"),
    "brier": Measure("Brier score", scale=1, decimals=3, lower_is_better=True),
    "macro_f1_tuned": Measure("Tuned macro-F1"),
    "calibration_slope": Measure("Calibration slope", scale=1, decimals=2),
    "calibration_intercept": Measure("Calibration intercept", scale=1, decimals=2),
    "observed_over_expected": Measure("Observed/expected", scale=1, decimals=2),
    "alerts": Measure("Alerts per 100"),
    "sensitivity": Measure("Sensitivity"),
    "specificity": Measure("Specificity"),
    "ppv": Measure("PPV"),
    "npv": Measure("NPV"),
    "net_benefit": Measure("Net benefit per 100"),
}
