"""Replayed steps and a GPU's steps, against plain steps on the CPU."""

import numpy as np
import pytest
import torch

from cgain.methods.paper.adversarial import ClassifierGAINModule, GAINModule
from cgain.methods.paper.classifier import ClassifierModule
from cgain.methods.paper.settings import JointSettings
from cgain.methods.plus.settings import PlusSettings
from cgain.methods.plus.training import Member, PlusModule
from cgain.training.context import Context
from cgain.training.forward import weights_of
from cgain.training.loop import train
from cgain.training.replica import Replica, Rows, Shape

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
KINDS = [ClassifierGAINModule, GAINModule, ClassifierModule, PlusModule]
ROWS, FEATURES = 96, 6


def stack_of(kind, steps):
    rng = np.random.default_rng(0)
    x = rng.random((ROWS, FEATURES), np.float32)
    outcome = x[:, 0] + rng.normal(0, 0.3, ROWS) > 0.5
    if kind is not ClassifierModule:
        x[rng.random(x.shape) < 0.2] = np.nan
    rows, shape = Rows(x, outcome), Shape(FEATURES, 4, 32, steps, 4)
    if kind is PlusModule:
        members = [Member(0, 0, 0.01, rows, rows, shape, np.arange(i, ROWS, 2), i) for i in (0, 1)]
        settings = PlusSettings(adversary=0.1, k=2)
        return kind(members, settings, np.arange(FEATURES), torch.eye(FEATURES))
    replicas = [Replica(0, i, rate, rows, rows, shape) for i, rate in enumerate([1e-3, 2e-3, 2e-3])]
    return kind(replicas, JointSettings(k=2, withheld=0.1))


def trained(kind, steps, accelerator, replayable=True):
    stack, history = stack_of(kind, steps), []
    stack.replayable = replayable
    end = stack.on_train_epoch_end

    def at_end():
        history.append(torch.stack([loss for _, loss in stack.losses]).cpu())
        end()

    stack.on_train_epoch_end = at_end
    context = Context(accelerator)
    train(stack, context)
    assert bool(context.cards) == (accelerator == "gpu")
    return history, weights_of(stack)


@pytest.mark.parametrize("steps", [1, 3])
@pytest.mark.parametrize("kind", KINDS)
def test_a_replayed_step_gives_exactly_the_plain_steps_losses_and_weights(kind, steps):
    replayed, plain = (trained(kind, steps, "cpu", replayable) for replayable in (True, False))
    torch.testing.assert_close(replayed, plain, rtol=0, atol=0)


def test_a_subclass_is_not_replayed_unless_it_asks():
    class Counting(ClassifierModule):
        calls = 0

        def training_step(self, batch):
            self.calls += 1
            super().training_step(batch)

    plain = stack_of(ClassifierModule, 3)
    train(stack := Counting(plain.replicas, plain.settings), Context("cpu"))
    assert stack.calls == 3 * 4


@needs_gpu
@pytest.mark.parametrize("replayable", [True, False])
@pytest.mark.parametrize("steps", [1, 3])
@pytest.mark.parametrize("kind", KINDS)
def test_every_loss_and_weight_is_the_cpus(kind, steps, replayable):
    losses, weights = trained(kind, steps, "gpu", replayable)
    expected_losses, expected_weights = trained(kind, steps, "cpu", False)
    torch.testing.assert_close(losses, expected_losses, rtol=1e-4, atol=1e-5)
    torch.testing.assert_close(weights, expected_weights, rtol=1e-3, atol=1e-4)


@needs_gpu
def test_a_gpu_repeats_itself_exactly():
    torch.testing.assert_close(*(trained(PlusModule, 3, "gpu") for _ in range(2)), rtol=0, atol=0)
