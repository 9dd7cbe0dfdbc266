"""How many workers a sweep starts by default."""

from types import SimpleNamespace

import psutil
import pytest
import torch

from cgain.experiment import processes
from cgain.experiment.processes import usable_memory, workers_that_fit

GB = 2**30


@pytest.mark.parametrize(
    ("memory", "cells", "gpu_jobs", "gpu", "expected"),
    [
        (256 * GB, 300_000, 64, False, 64),
        (256 * GB, 300_000, 64, True, 4),
        (256 * GB, 300_000, 3, True, 64),
        (16 * GB, 400_000 * 40 * 5, 0, False, 3),
        (GB // 2, 300_000, 0, False, 1),
    ],
)
def test_64_cores_get_the_workers_that_fit(monkeypatch, memory, cells, gpu_jobs, gpu, expected):
    monkeypatch.setattr(processes, "usable_memory", lambda: memory)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: gpu)
    assert workers_that_fit(64, cells, gpu_jobs) == expected


@pytest.mark.parametrize(
    ("group", "limits", "expected"),
    [
        ("0::/", {}, 16 * GB),
        ("0::/", {"memory.max": 2 * GB}, 2 * GB),
        ("0::/job/step", {"job/step/memory.max": "max", "job/memory.max": 3 * GB}, 3 * GB),
        ("4:memory:/job", {"memory/job/memory.limit_in_bytes": 4 * GB}, 4 * GB),
        ("4:memory:/job", {"memory/job/memory.limit_in_bytes": 2**63}, 16 * GB),
    ],
)
def test_memory_is_what_is_free_within_any_limit(tmp_path, monkeypatch, group, limits, expected):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=16 * GB))
    files = {f"sys/fs/cgroup/{name}": limit for name, limit in limits.items()}
    files["proc/self/cgroup"] = group
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    assert usable_memory(tmp_path) == expected
