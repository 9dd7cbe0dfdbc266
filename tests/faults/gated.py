"""Methods that wait halfway for as long as a test wants, so that a fault lands at a known place.

The folder $GATES holds `hold-NAME` and `raise-NAME` from the test, and `started-NAME` and
`waiting-NAME`, with process numbers, from the method.
"""

import os
import time
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from cgain.methods.interface import Fit, Method
from cgain.methods.paper.classifier_gain import ClassifierGAINMethod


def note(event, name):
    with Path(os.environ["GATES"], f"{event}-{name}").open("a") as log:
        log.write(f"{os.getpid()}\n")


def wait_at_gate(name):
    gates = Path(os.environ["GATES"])
    if (gates / f"hold-{name}").exists():
        note("waiting", name)
    while (gates / f"hold-{name}").exists():
        time.sleep(0.02)
    if (gates / f"raise-{name}").exists():
        raise ZeroDivisionError("as the test asked")


class Projection:
    def __init__(self, seed):
        self.seed = seed

    def risk(self, values):
        weights = np.random.default_rng(self.seed).normal(size=values.shape[1])
        return 0.5 + np.arctan(np.nan_to_num(values) @ weights) / 4

    def impute(self, values):
        return None


@dataclass
class Light(Method):
    """It needs no torch, which would cost each process six seconds."""

    name: str = "a"

    def fit(self, tasks, seeds, context):
        note("started", self.name)
        context.progress(0.5)
        wait_at_gate(self.name)
        models = [Projection([seed, *self.name.encode()]) for seed in seeds]
        return [[Fit(m, m.risk(task.development.values)) for m in models] for task in tasks]


@dataclass
class Network(ClassifierGAINMethod):
    """Classifier-GAIN, whose gate is inside Lightning's loop, after an epoch."""

    name: str = "a"

    def fit(self, tasks, seeds, context):
        def progress(share):
            context.progress(share)
            wait_at_gate(self.name)

        note("started", self.name)
        return super().fit(tasks, seeds, replace(context, progress=progress))
