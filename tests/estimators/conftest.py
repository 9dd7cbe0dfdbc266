import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def patients():
    """Simulated patients with every kind of column, and their outcome."""
    random, rows = np.random.default_rng(0), 400
    severity = random.normal(size=rows)
    frame = pd.DataFrame(
        {
            "name": [f"Person {i}" for i in range(rows)],
            "lactate": 3 + severity + 0.2 * random.normal(size=rows),
            "pulse": pd.array(np.round(90 + 15 * severity + random.normal(size=rows)), "Int64"),
            "smoker": pd.array(random.random(rows) < 0.3, "boolean"),
            "stage": pd.Categorical(random.integers(1, 4, rows)),
            "ward": random.choice(["east", "north", "west"], rows),
        },
        index=np.arange(rows) * 2,
    )
    for name in frame.columns[1:]:
        frame[name] = frame[name].mask(random.random(rows) < 0.2)
    died = severity + 0.5 * random.normal(size=rows) > 0.4
    return frame, pd.Series(np.where(died, "dead", "alive"), frame.index, name="status")
