"""Whether to train on the CPU or on a GPU."""

from collections.abc import Sequence

import torch

from cgain.errors import InputError, require_choice
from cgain.training.context import ACCELERATORS
from cgain.training.replica import Replica

# Roughly what a CPU core spends, and what it costs to start a card. scripts/benchmark_gpu.py
# shows how well they choose. They are fixed, so that a job always goes to the same device.
SECONDS_PER_STEP = 1e-3
SECONDS_PER_CELL = 5e-8
SECONDS_TO_START_A_GPU = 2.0


def accelerator_for(asked: str, replicas: Sequence[Replica] = ()) -> str:
    """cpu or gpu. `auto` takes a GPU only if training `replicas` would repay starting it."""
    require_choice("accelerator", asked, ACCELERATORS)
    if asked == "cpu" or (asked == "auto" and _cpu_seconds(replicas) < SECONDS_TO_START_A_GPU):
        return "cpu"
    if _gpu_works():
        return "gpu"
    if asked == "gpu":
        raise InputError(
            "the accelerator is gpu, but torch finds no GPU that it can use. Use auto or cpu."
        )
    return "cpu"


def _cpu_seconds(replicas: Sequence[Replica]) -> float:
    shapes = [replica.shape for replica in replicas]
    steps = sum(shape.epochs * shape.steps for shape in set(shapes))
    cells = sum(shape.epochs * shape.steps * shape.batch_size * shape.features for shape in shapes)
    return SECONDS_PER_STEP * steps + SECONDS_PER_CELL * cells


def _gpu_works() -> bool:
    """torch also lists cards for which its build has no kernels, so one is tried."""
    try:
        return torch.cuda.is_available() and bool(torch.ones(1, device="cuda").sum())
    except RuntimeError:
        return False
