import numpy as np
import pandas as pd
import pytest

from cgain import ClassifierGAINPlus


def simulate(rows, seed):
    """Lactate and the ward cause the outcome. Troponin is noise, but ordered for the sick."""
    rng = np.random.default_rng(seed)
    lactate, ordered = rng.normal(size=rows), rng.random(rows) < 0.4
    ward = rng.choice(["east", "icu", "west"], rows)
    X = pd.DataFrame(
        {
            "mrn": [f"P{seed}{row:05}" for row in range(rows)],
            "lactate": (4 + lactate).round(2),
            "proxy": (lactate + 0.3 * rng.normal(size=rows)).round(2),
            "ward": ward,
            "troponin": np.where(ordered, rng.normal(size=rows).round(2), np.nan),
            "noise": rng.normal(size=rows).round(2),
        }
    )
    logit = 1.8 * lactate + 1.5 * (ward == "icu") + 2 * ordered - 2
    return X, pd.Series((logit > rng.logistic(size=rows)).astype(int), name="died")


@pytest.fixture(scope="session")
def training():
    return simulate(2000, 1)


@pytest.fixture(scope="session")
def model(training):
    return ClassifierGAINPlus(epochs=8, random_state=0).fit(*training)


@pytest.fixture
def X():
    return simulate(200, 2)[0]
