"""What the perceptron's hand-written backward pass gains over autograd, in a whole training step.

The step is Classifier-GAIN's on a simulated table of the sepsis cohort's width, with Appendix B.1's
settings and fifteen replicas. Variants take turns, and each one's median CPU time counts.
"""

import time
from contextlib import nullcontext
from statistics import median
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import torch

from cgain.methods.paper.adversarial import ClassifierGAINModule
from cgain.methods.paper.classifier_gain import ClassifierGAINMethod
from cgain.training import perceptron
from cgain.training.replica import Replica, Rows

ROUNDS = 40


def layers(x, flags, kept, boost, frozen, *state):
    x = x if flags is None else torch.cat([x, flags], 1)
    state = [each.detach() for each in state] if frozen else state
    for layer, (weight, bias) in enumerate(zip(state[0::2], state[1::2], strict=True)):
        if layer:
            x = x.relu_() * kept[layer - 1] if kept else x.relu_()
        x = torch.baddbmm(bias, weight, x, alpha=boost if layer else 1)
    return x


def main():
    torch.set_num_threads(1)
    rng = np.random.default_rng(0)
    features = rng.random((1280, 40), np.float32)
    features[:, 37:] = features[:, 37:].round()
    features[rng.random(features.shape) < 0.3] = np.nan
    rows = Rows(features, rng.random(len(features)) < 0.5)
    method = ClassifierGAINMethod(**ClassifierGAINMethod.presets["sepsis"])
    shape = method.shape(len(rows), 40, 37)
    stack = ClassifierGAINModule(
        [Replica(0, s, 1e-3, rows, rows, shape) for s in range(15)], method
    )
    stack.trainer = SimpleNamespace(optimizers=stack.configure_optimizers())
    batches = list(stack.place_rows(torch.device("cpu")))
    variants = {
        "as shipped": nullcontext(),
        "perceptron by autograd": patch.object(perceptron._Layers, "apply", layers),
    }
    seconds = {name: [] for name in variants}
    for _ in range(ROUNDS):
        for name, variant in variants.items():
            with variant:
                started = time.process_time()
                for batch in batches:
                    stack.training_step(batch)
                seconds[name].append((time.process_time() - started) / len(batches))
    for name, own in seconds.items():
        slower = median(np.divide(own, seconds["as shipped"])) - 1
        print(f"{name:28} {1000 * median(own):6.2f} ms a step  {slower:+.1%}")


if __name__ == "__main__":
    main()
