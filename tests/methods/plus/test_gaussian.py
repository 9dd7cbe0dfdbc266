import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st

from cgain.data.encoding import Encoder
from cgain.methods.plus.forward import conditional_mean
from cgain.methods.plus.gaussian import fit_precision, linked_first
from cgain.schema import Column


def covariance_of(width, correlation):
    spread = np.linspace(0.5, 1.5, width)
    return correlation ** np.abs(np.subtract.outer(*[np.arange(width)] * 2)) * np.outer(
        spread, spread
    )


@given(gaps=st.lists(st.booleans(), min_size=2, max_size=5), seed=st.integers(0, 99))
def test_the_fill_is_the_textbook_conditional_mean(gaps, seed):
    gaps = np.array(gaps)
    covariance, seen = covariance_of(len(gaps), 0.7), ~gaps
    x = np.random.default_rng(seed).normal(size=len(gaps)) * seen
    expected = x.copy()
    expected[gaps] = covariance[gaps][:, seen] @ np.linalg.solve(covariance[seen][:, seen], x[seen])
    row, mask = (torch.tensor(a).float()[None, :, None] for a in (x, seen))
    filled = conditional_mean(torch.tensor(np.linalg.inv(covariance)).float(), row, mask)
    np.testing.assert_allclose(filled.flatten(), expected, atol=1e-3)


def test_the_covariance_is_recovered_through_gaps():
    rng, covariance = np.random.default_rng(0), covariance_of(6, 0.7)
    x = rng.multivariate_normal(np.zeros(6), covariance, 20_000).astype(np.float32)
    x[rng.random(x.shape) < 0.4] = np.nan
    np.testing.assert_allclose(
        np.linalg.inv(fit_precision(x, np.arange(len(x)), rng, np.copy, 6)), covariance, atol=0.1
    )


def test_a_flag_of_one_patient_does_not_reveal_that_patient():
    rng = np.random.default_rng(0)
    x, patients = rng.normal(size=(600, 5)).astype(np.float32), np.arange(600) // 12
    x[:, 3], x[:, 4] = patients == 0, patients < 10
    precision = fit_precision(x, patients, rng, lambda rows: rows - x.mean(0), 5)
    assert np.count_nonzero(precision[3]) == 1
    assert np.count_nonzero(precision[4]) == 4


def test_a_column_of_many_levels_does_not_crowd_the_others_out():
    codes, sexes = tuple(f"code {n}" for n in range(450)), ("f", "m")
    schema = Column("code", "categorical", codes), Column("sex", "binary", sexes), Column("age")
    values = np.column_stack([np.arange(450), np.arange(450) % 2, np.linspace(0, 1, 450)])
    encoder, linked = linked_first(Encoder.fit(schema, values))
    assert linked == 2
    expected = np.column_stack([values[:, 2], values[:, 1], np.eye(450)])
    np.testing.assert_allclose(encoder.encode(values), expected, atol=1e-6)
