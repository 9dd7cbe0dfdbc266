"""cgain beside a plain Lightning implementation, in one run. Keep the machine otherwise idle."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import torch
from joblib import cpu_count
from plain_lightning import PlainFold
from threadpoolctl import threadpool_limits

from cgain.config.compose import compose_sweep
from cgain.data.sources.load import load_cohort
from cgain.data.splitting.fold import Fold
from cgain.data.splitting.protocols import make_folds
from cgain.experiment.job import Job
from cgain.methods.interface import Task
from cgain.training.context import Context

RATE = 0.35  # the middle of the grid, where the baseline is timed
CORES = cpu_count()


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def folds_of(job: Job) -> list[Fold]:
    return make_folds(load_cohort(job.data), job.protocol, job.split, job.missing)


def middle_job(sweep: list[str], model: str, *overrides: str) -> Job:
    words = [*sweep, f"model={model}", f"missing.rate={RATE}", *overrides]
    return compose_sweep(words, True).jobs[0]


def training(sweep: list[str], scratch: Path) -> None:
    """Classifier-GAIN, per model and epoch, on one core or the GPU: the median of three
    alternating runs."""
    epochs = 8
    job = middle_job(sweep, "classifier_gain", f"model.epochs={epochs}")
    (fold,) = folds_of(job)
    task = Task(fold.schema, fold.train, fold.development)
    plain = PlainFold(job.model, job.method, fold, job.accelerator)
    models = job.seeds * len(job.method.learning_rates)
    context = Context(job.accelerator, scratch / "logs")
    stacked = partial(job.method.fit, [task], range(job.seeds), context)
    torch.set_num_threads(1)
    pairs = [(seconds(partial(plain.train, 0, 0.001)), seconds(stacked) / models) for _ in range(3)]
    theirs, ours = (median(times) / epochs * 1000 for times in zip(*pairs, strict=True))
    print(f"Per model and epoch: plain {theirs:.1f} ms, cgain {ours:.1f} ms, {theirs / ours:.1f}x")


def fastest(work: Callable[[], object]) -> float:
    """The baseline may use every core, if that helps it."""
    times = []
    for threads in {1, CORES}:
        torch.set_num_threads(threads)
        with threadpool_limits(threads):
            times.append(seconds(work))
    return min(times)


def baseline(sweeps: list[list[str]]) -> float:
    """Each method's imputer and one whole model at the middle rate, scaled up to the grid."""
    jobs = (job for sweep in sweeps for job in compose_sweep(sweep, True).jobs)
    # Every job asks for the upper bound, but it runs once.
    counts = Counter(model for model, _ in {(job.model, job.missing.rate) for job in jobs})
    total = 0.0
    for model, count in counts.items():
        job = middle_job(sweeps[-1], model)
        folds = folds_of(job)
        with threadpool_limits(1):  # more threads slow scikit-learn's MICE on so narrow a table
            started = time.perf_counter()
            plain = PlainFold(model, job.method, folds[0], job.accelerator)
            imputer = time.perf_counter() - started
        one = fastest(partial(plain.train, 0, 0.001))
        models = job.seeds * len(job.method.learning_rates)
        total += count * len(folds) * (imputer + models * one)
        print(f"  plain {model}: imputer {imputer:.1f} s, a model {one:.1f} s")
    return total


def command(sweep: list[str], out: Path, *overrides: str) -> float:
    words = [sys.executable, "-m", "cgain", "-m", *sweep, f"out={out}", *overrides]
    cache = {"CGAIN_CACHE": str(out.parent / "cache")}
    return seconds(
        partial(subprocess.run, words, env=os.environ | cache, check=True, capture_output=True)
    )


def tables(title: str, sweeps: list[list[str]], out: Path) -> None:
    """cgain runs the whole grid as a command, from an empty cache; the baseline is spared the
    reading of the data, KNN and SMOTE."""
    theirs = baseline(sweeps)
    ours = sum(command(sweep, out) for sweep in sweeps)
    print(f"{title}: plain {theirs:.0f} s, cgain {ours:.0f} s, {theirs / ours:.1f}x")
    print(f"  the finished sweep again: {median(command(sweeps[-1], out) for _ in range(3)):.2f} s")


def workers(sweep: list[str], scratch: Path) -> None:
    """One row of the table, with one worker and with all."""
    one, every = (
        command(
            sweep,
            scratch / f"workers{count}",
            f"missing.rate={RATE}",
            f"hydra.launcher.n_jobs={count}",
        )
        for count in (1, -1)
    )
    print(f"One rate: 1 worker {one:.0f} s, {CORES} workers {every:.0f} s, {one / every:.2f}x")


def main() -> None:
    parts = ["training", "table4", "tables67", "workers"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sepsis", help="the PhysioNet 2019 data")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--accelerator", choices=["cpu", "gpu"], default="cpu", help="for both")
    arguments = parser.parse_args()
    device = f"trainer.accelerator={arguments.accelerator}"
    table4 = ["experiment=table4", f"data.path={arguments.sepsis}", device]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if "training" in arguments.only:
            training(table4, scratch)
        if "table4" in arguments.only:
            tables("Table 4", [table4], scratch / "table4")
        if "tables67" in arguments.only:
            sweeps = [[f"experiment=table{number}", device] for number in (6, 7)]
            tables("Tables 6 and 7", sweeps, scratch / "t67")
        if "workers" in arguments.only:
            workers(table4, scratch)


if __name__ == "__main__":
    main()
