import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgain.data.encoding import Encoder
from cgain.schema import Column

SCHEMA = (
    Column("sex", "binary", ("f", "m")),
    Column("age"),
    Column("site", "categorical", ("a", "b", "c", "d")),
)


@given(st.integers(0, 10_000))
def test_filling_from_the_encoded_truth_gives_back_the_truth(seed):
    rng = np.random.default_rng(seed)
    columns = [rng.integers(2, size=80), rng.uniform(20, 90, 80), rng.choice([0, 1, 3], 80)]
    truth = np.column_stack(columns)
    encoder = Encoder.fit(SCHEMA, truth)
    gappy = np.where(rng.random(truth.shape) < 0.5, np.nan, truth)
    np.testing.assert_allclose(encoder.fill(gappy, encoder.encode(truth)), truth, rtol=1e-6)


def test_one_wild_value_does_not_flatten_the_rest():
    oxygen = np.r_[np.linspace(0.21, 1, 200), 4000][:, None]
    scaled = Encoder.fit((Column("FiO2"),), oxygen).encode(oxygen)
    assert np.ptp(scaled[:-1]) == pytest.approx(0.5, abs=0.02)
    assert scaled.max() == 1
