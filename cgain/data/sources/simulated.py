"""A simulated trauma cohort, drawn from the summary statistics of Appendix A and Table 2.

Within each outcome class a feature's values are drawn from its own distribution, then dealt to
the patients in the order of a score made of shared causes (a Gaussian copula).
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from cgain.data.cohort import Cohort
from cgain.data.sources.appendix import SCHEMA, TARGET
from cgain.schema import Flags, Values

PATIENTS = 2160
WITH_MOF = 182  # Appendix A's 157 men are 86.3% of them


@dataclass(frozen=True)
class Measure:
    """A number's distribution in each outcome class, and how it is recorded."""

    shape: Literal["bell", "skewed", "tailed", "bounded"]  # normal, gamma, log-normal, beta
    without_mof: tuple[float, float]  # mean, standard deviation
    with_mof: tuple[float, float]
    low: float
    high: float
    decimals: int = 0

    def draw(self, random: np.random.Generator, count: int, mof: bool) -> Values:
        """(count,) values of one class, clipped and rounded."""
        mean, spread = self.with_mof if mof else self.without_mof
        above, width = mean - self.low, self.high - self.low
        if self.shape == "bell":
            drawn = random.normal(mean, spread, count)
        elif self.shape == "skewed":
            drawn = self.low + random.gamma((above / spread) ** 2, spread**2 / above, count)
        elif self.shape == "tailed":
            variance = np.log1p((spread / above) ** 2)
            drawn = self.low + above * random.lognormal(-variance / 2, np.sqrt(variance), count)
        else:
            weight = (above * (width - above) / spread**2 - 1) / width
            drawn = self.low + width * random.beta(weight * above, weight * (width - above), count)
        return drawn.clip(self.low, self.high).round(self.decimals)


@dataclass(frozen=True)
class Flag:
    """A yes-or-no feature's share in each outcome class."""

    without_mof: float  # the share of patients with a 1
    with_mof: float

    def draw(self, random: np.random.Generator, count: int, mof: bool) -> Values:
        """(count,) values of one class, with exactly its share of ones."""
        ones = round(count * (self.with_mof if mof else self.without_mof))
        return (np.arange(count) < ones).astype(np.float64)


DISTRIBUTIONS: dict[str, Measure | Flag] = {
    "Gender": Flag(0.813, 0.863),
    "Age": Measure("skewed", (41, 18), (48.5, 18), 15, 100),  # for medians of 37 and 45.5
    "BMI": Measure("tailed", (26.50, 4.80), (27.02, 5.25), 14, 60, 1),
    "TBI": Flag(0.318, 0.709),
    "AIS-Head": Measure("bounded", (1.52, 2.00), (3.40, 1.90), 0, 5),  # printed: ± 4.97
    "AIS-Chest": Measure("bounded", (0.98, 1.53), (2.03, 1.77), 0, 5),
    "ISS": Measure("bounded", (14.95, 14.46), (33.03, 13.98), 1, 75),
    "GCS": Measure("bounded", (9.58, 5.36), (4.92, 3.67), 3, 15),
    "Vasopressor": Flag(0.217, 0.600),
    "Heparin_gtt": Flag(0.042, 0.236),
    "Factor VII treatment": Flag(0.006, 0.077),
    "Thromboembolic complication": Flag(0.042, 0.280),
    "numribfxs": Measure("skewed", (0.68, 1.97), (3.40, 4.97), 0, 24),
    "WBC": Measure("skewed", (10.44, 4.76), (11.85, 5.47), 1, 50, 1),
    "HCT": Measure("bell", (40.99, 5.48), (39.69, 6.03), 12, 60, 1),
    "HGB": Measure("bell", (13.66, 1.74), (13.18, 2.12), 4, 20, 1),
    "Bun": Measure("tailed", (15.58, 8.06), (19.66, 15.25), 3, 150),
    "Creatinine": Measure("tailed", (1.00, 0.48), (1.27, 1.29), 0.3, 15, 2),
    "D-Dimer": Measure("tailed", (2.90, 5.70), (6.43, 9.13), 0.1, 80, 2),
    "Factor VII": Measure("skewed", (79.39, 37.82), (75.81, 32.57), 5, 300),
    "PLTs": Measure("skewed", (272.08, 85.04), (267.12, 87.71), 10, 800),
    "PTT": Measure("tailed", (29.66, 11.20), (35, 16), 17, 180, 1),  # printed: 11.08 ± 0.28
    "Serumco2": Measure("bell", (23.66, 4.35), (22, 4.83), 5, 42),  # printed: 4.83 ± 0.28
    "HR": Measure("bell", (96.44, 27.74), (102.14, 29.27), 30, 200),
    "Respiratory": Measure("skewed", (19.67, 5.43), (20.57, 5.96), 4, 60),
    "SBP": Measure("bell", (136.53, 31.22), (132.57, 37.14), 40, 260),
    "Blood_units": Measure("skewed", (2.41, 6.51), (9.28, 15.65), 0, 120),
    "Crystalloids": Measure("skewed", (3856.62, 3395.06), (6721.5, 4437.48), 0, 35000, -1),
    "FFP_Units": Measure("skewed", (1.52, 4.71), (7.53, 12.91), 0, 100),
}

# How strongly each feature follows each unobserved cause; the rest of its variance is its own.
CAUSES: dict[str, dict[str, float]] = {
    "Gender": {"red cells": 0.3, "kidneys": 0.2, "age": -0.15},
    "Age": {"age": 0.9},
    "BMI": {"age": 0.2, "clots": 0.15},
    "TBI": {"injury": 0.45, "head": 0.85},
    "AIS-Head": {"injury": 0.45, "head": 0.87},
    "AIS-Chest": {"injury": 0.45, "chest": 0.82},
    "ISS": {"injury": 0.7, "head": 0.5, "chest": 0.4, "bleeding": 0.2},
    "GCS": {"injury": -0.4, "head": -0.55},
    "Vasopressor": {"injury": 0.45, "head": 0.2, "bleeding": 0.4},
    "Heparin_gtt": {"injury": 0.25, "clots": 0.8},
    "Factor VII treatment": {"injury": 0.35, "bleeding": 0.6, "transfusion": 0.3},
    "Thromboembolic complication": {"injury": 0.35, "clots": 0.8},
    "numribfxs": {"injury": 0.35, "chest": 0.8, "age": 0.2},
    "WBC": {"injury": 0.3, "marrow": 0.5},
    "HCT": {"red cells": 0.9, "bleeding": -0.3, "injury": -0.15, "age": -0.18},
    "HGB": {"red cells": 0.9, "bleeding": -0.3, "injury": -0.15, "age": -0.18},
    "Bun": {"kidneys": 0.7, "age": 0.4},
    "Creatinine": {"kidneys": 0.8, "bleeding": 0.25, "age": 0.1},
    "D-Dimer": {"injury": 0.55, "head": 0.15, "bleeding": 0.2, "clotting factors": -0.25},
    "Factor VII": {"bleeding": -0.2, "clotting factors": 0.55},
    "PLTs": {"bleeding": -0.2, "marrow": 0.5, "age": -0.2},
    "PTT": {"injury": 0.3, "bleeding": 0.35, "clotting factors": -0.55},
    "Serumco2": {"injury": -0.2, "bleeding": -0.45, "kidneys": -0.15},
    "HR": {"injury": 0.15, "bleeding": 0.45, "age": -0.2, "distress": 0.45},
    "Respiratory": {"chest": 0.25, "bleeding": 0.2, "distress": 0.5},
    "SBP": {"bleeding": -0.5, "head": 0.15, "age": 0.25},
    "Blood_units": {"injury": 0.45, "bleeding": 0.7, "transfusion": 0.48},
    "Crystalloids": {"injury": 0.45, "bleeding": 0.5, "transfusion": 0.2},
    "FFP_Units": {"injury": 0.45, "bleeding": 0.65, "transfusion": 0.5, "clotting factors": -0.2},
}

# What is measured or recorded together goes missing together. Each panel has Table 2's shares of
# gaps, and a tilt: above zero, it is more often missing for the badly injured.
PANELS: tuple[tuple[float, dict[str, float]], ...] = (
    (-0.4, {"D-Dimer": 0.419, "Factor VII": 0.416}),
    (0.0, {"BMI": 0.174}),
    (-0.3, {"PTT": 0.075}),
    (0.4, {"Respiratory": 0.09, "SBP": 0.06, "HR": 0.04, "GCS": 0.025}),
    (0.0, {"WBC": 0.03, "PLTs": 0.03, "HCT": 0.025, "HGB": 0.025}),
    (0.0, {"Bun": 0.035, "Creatinine": 0.035, "Serumco2": 0.04}),
    (0.0, {"AIS-Head": 0.015, "AIS-Chest": 0.015, "ISS": 0.01, "TBI": 0.01, "numribfxs": 0.04}),
    (-0.3, {"Blood_units": 0.02, "FFP_Units": 0.02, "Crystalloids": 0.04}),
    (-0.3, {"Factor VII treatment": 0.075, "Vasopressor": 0.03, "Heparin_gtt": 0.03}),
    (0.0, {"Thromboembolic complication": 0.033}),
    (0.0, {"Age": 0.005}),
)


def simulate_cohort(seed: int = 0) -> Cohort:
    """A cohort of the paper's size, class balance and gaps. It is marked as simulated."""
    random = np.random.default_rng(seed)
    outcome = random.permutation(PATIENTS) < WITH_MOF
    names = sorted({cause for loadings in CAUSES.values() for cause in loadings})
    causes = {name: random.standard_normal(PATIENTS) for name in names}
    features = {c.name: _draw_feature(c.name, causes, outcome, random) for c in SCHEMA}
    # ISS sums the squares of the three worst regions' scores, so two of them set its floor.
    floor = features["AIS-Head"] ** 2 + features["AIS-Chest"] ** 2
    features["ISS"] = np.maximum(features["ISS"], floor)
    _open_gaps(features, random)
    return Cohort(
        name="simulated",
        schema=SCHEMA,
        values=np.column_stack(list(features.values())),
        outcome=outcome,
        target=TARGET,
        steps=(("simulated patients", PATIENTS),),
        simulated=True,
        source="the simulated cohort",
    )


def mark_if_simulated(cohort: Cohort) -> Cohort:
    """Label a cohort that was read back from the default file of `cgain simulate`."""
    same_size = cohort.values.shape == (PATIENTS, len(SCHEMA))
    if same_size and np.allclose(cohort.values, simulate_cohort().values, equal_nan=True):
        return replace(cohort, simulated=True)
    return cohort


def _draw_feature(
    name: str, causes: dict[str, Values], outcome: Flags, random: np.random.Generator
) -> Values:
    loadings = CAUSES[name]
    score = np.sqrt(1 - sum(w**2 for w in loadings.values())) * random.standard_normal(PATIENTS)
    for cause, weight in loadings.items():
        score += weight * causes[cause]
    feature = np.empty(PATIENTS)
    for mof in (False, True):
        rows = np.flatnonzero(outcome == mof)
        drawn = DISTRIBUTIONS[name].draw(random, len(rows), mof)
        feature[rows[score[rows].argsort()]] = np.sort(drawn)
    return feature


def _open_gaps(features: dict[str, Values], random: np.random.Generator) -> None:
    severity = features["ISS"] / features["ISS"].std()
    for tilt, shares in PANELS:
        likeliest = np.argsort(-(tilt * severity + random.standard_normal(PATIENTS)))
        for name, share in shares.items():
            features[name][likeliest[: round(share * PATIENTS)]] = np.nan
