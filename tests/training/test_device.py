import pytest
import torch

from cgain.errors import InputError
from cgain.training import device
from cgain.training.device import accelerator_for
from cgain.training.replica import Replica, Shape

SMALL = [Replica(0, seed, 0.1, None, None, Shape(10, 10, 32, 14, 25)) for seed in range(6)]
LARGE = [Replica(0, seed, 0.1, None, None, Shape(40, 37, 128, 67, 50)) for seed in range(15)]


def test_auto_takes_a_gpu_for_a_large_job_alone_and_a_users_choice_stands(monkeypatch):
    monkeypatch.setattr(device, "_gpu_works", lambda: True)
    assert [accelerator_for("auto", job) for job in (SMALL, LARGE)] == ["cpu", "gpu"]
    assert accelerator_for("gpu", SMALL) == "gpu"
    assert accelerator_for("cpu", LARGE) == "cpu"


def test_a_card_that_torch_has_no_kernels_for_is_not_used(monkeypatch):
    def no_kernel(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", no_kernel)
    assert accelerator_for("auto", LARGE) == "cpu"
    with pytest.raises(InputError, match="no GPU that it can use"):
        accelerator_for("gpu")
