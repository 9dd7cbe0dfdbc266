import pytest
import torch

from cgain.training.noise import Noise


def test_masks_have_the_rate_asked_for_and_are_uncorrelated_between_steps_and_replicas():
    noise = Noise([0, 1])
    masks = torch.stack([noise.bernoulli(0.9, 32, 64) for _ in range(300)])
    assert masks.mean() == pytest.approx(0.9, abs=0.01)
    assert masks.mean(0).min() > 0.8  # no unit is dropped for good
    series = torch.stack([masks[1:, 0].flatten(), masks[:-1, 0].flatten(), masks[1:, 1].flatten()])
    assert (series.corrcoef() - torch.eye(3)).abs().max() < 0.02


def test_z_is_uniform_and_drawn_anew_each_epoch():
    noise = Noise([0])
    first = noise.uniform(100, 100).clone()
    assert 0 < first.min() <= first.max() <= 1
    assert first.histc(5, 0, 1).tolist() == pytest.approx([2000] * 5, rel=0.08)
    noise.refresh()
    assert torch.isin(noise.uniform(100, 100), first).float().mean() < 0.01
