import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st

from cgain.training.batches import DeviceRows, Epoch
from cgain.training.replica import Rows


@given(st.integers(2, 60), st.integers(2, 20))
def test_an_epoch_shows_each_replica_all_of_its_own_rows_in_full_batches(count, size):
    own = [np.arange(count), 100 + np.arange(count)]
    rows = [Rows(numbers[:, None].astype(np.float32), numbers % 2 == 1) for numbers in own]
    streams = [np.random.default_rng(seed) for seed in (0, 1)]
    batches = list(Epoch(DeviceRows(rows, torch.device("cpu")), streams, -(-count // size), size))
    assert {batch.x.shape for batch in batches} == {(2, 1, size)}
    assert all(torch.equal(batch.x % 2, batch.outcome) for batch in batches)
    seen = torch.cat([batch.x[:, 0] for batch in batches], 1)
    assert [set(numbers.tolist()) for numbers in seen] == [set(numbers) for numbers in own]


@given(st.integers(0, 999), st.integers(2, 60))
def test_a_row_comes_as_often_as_its_weight_says(seed, count):
    rng = np.random.default_rng(seed)
    weight = rng.lognormal(size=count)
    rows = Rows(np.arange(count, dtype=np.float32)[:, None], np.zeros(count, bool), weight)
    (batch,) = Epoch(DeviceRows([rows], torch.device("cpu")), [rng], 1, count)
    seen = np.bincount(batch.x.flatten().int(), minlength=count)
    assert np.abs(seen - weight / weight.mean()).max() < 1
