"""The stacked update against a plain loop over one model, written from the paper."""

from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from torch import nn

from cgain.methods.paper.adversarial import ClassifierGAINModule, GAINModule
from cgain.methods.paper.classifier import ClassifierModule
from cgain.methods.paper.settings import JointSettings
from cgain.training.replica import Replica, Rows, Shape

FEATURES, NUMERIC, BATCH, STEPS = 7, 4, 16, 5
RATES = [0.0005, 0.002, 0.002]


def replicas(gaps=0.3):
    rng = np.random.default_rng(0)
    x = rng.random((BATCH * STEPS, FEATURES), np.float32)
    x[:, NUMERIC:] = x[:, NUMERIC:] > 0.5
    x[rng.random(x.shape) < gaps] = np.nan
    rows = Rows(x, rng.random(len(x)) < 0.4)
    shape = Shape(FEATURES, NUMERIC, BATCH, STEPS, 1)
    return [Replica(0, seed, rate, rows, rows, shape) for seed, rate in enumerate(RATES)]


def run_stack(stack, device="cpu"):
    """One epoch, giving its batches and every random tensor in the order drawn."""
    stack.to(device)
    stack.trainer = SimpleNamespace(optimizers=stack.configure_optimizers())
    draws, view = [], stack.noise.view
    stack.noise.view = lambda *what: draws.append(view(*what)) or draws[-1]
    batches = list(stack.place_rows(torch.device(device)))
    for batch in batches:
        stack.training_step(batch)
    return batches, draws


class Plain(nn.Module):
    """Batch norm, then Linear, ReLU and dropout, then a sigmoid; it starts as one replica does."""

    def __init__(self, stacked, replica):
        super().__init__()
        self.norm = nn.BatchNorm1d(stacked.norm.weight.shape[1])
        self.linear = nn.ModuleList(nn.Linear(*pair) for pair in pairwise(stacked.layers.widths))
        for mine, theirs in zip(self.parameters(), stacked.parameters(), strict=True):
            mine.data = theirs[replica].detach().clone().view_as(mine)

    def forward(self, draws, values, *flags):
        x = torch.cat([self.norm(values), *flags], 1)
        for linear in self.linear[:-1]:
            x = torch.relu(linear(x)) * next(draws) / 0.9
        return torch.sigmoid(self.linear[-1](x))

    def assert_equals(self, stacked, replica):
        ours = [*stacked.parameters(), stacked.norm.mean, stacked.norm.variance]
        plain = [*self.parameters(), self.norm.running_mean, self.norm.running_var]
        for mine, theirs in zip(plain, ours, strict=True):
            torch.testing.assert_close(theirs[replica].view_as(mine), mine, rtol=1e-4, atol=5e-6)


def cross_entropy(target, p):
    return -(target * p.log() + (1 - target) * (1 - p).log())


def algorithm_1(G, C, D, batches, draws, settings, rate):
    over_features = torch.sum if settings.reduction == "sum" else torch.mean
    groups = [{"params": G.parameters()}]
    if C:
        groups.append({"params": C.parameters(), "lr": settings.classifier_rate or rate})
    joint = torch.optim.Adam(groups, rate, weight_decay=5e-4)
    adversary = torch.optim.Adam(D.parameters(), rate, weight_decay=5e-4)
    joint_losses, discriminator_losses = [], []
    for x, m, y in batches:
        b = next(draws)
        for _ in range(settings.k):
            h = m * b + 0.5 * (1 - b)
            g = G(draws, m * x + (1 - m) * next(draws), m)
            seen = x_hat = m * x + (1 - m) * g
            loss = 0
            if C:
                y_hat = C(draws, x_hat)
                seen = torch.cat([x_hat, y_hat.detach() if settings.detach else y_hat], 1)
                loss = settings.beta * cross_entropy(y, y_hat)[:, 0]
            each = torch.where(torch.arange(FEATURES) < NUMERIC, (x - g) ** 2, cross_entropy(x, g))
            loss = loss + over_features(-(1 - m) * D(draws, seen, h).log(), 1)
            loss = (loss + settings.alpha * over_features(m * each, 1)).mean()
            joint.zero_grad()
            loss.backward()
            joint.step()
            joint_losses.append(loss.item())
        b = next(draws)
        m_hat = D(draws, seen.detach(), m * b + 0.5 * (1 - b))
        loss = over_features(cross_entropy(m, m_hat), 1).mean()
        adversary.zero_grad()
        loss.backward()
        adversary.step()
        discriminator_losses.append(loss.item())
    return {"joint": joint_losses, "discriminator": discriminator_losses}


@pytest.mark.parametrize("kind", [ClassifierGAINModule, GAINModule])
@pytest.mark.parametrize(
    "options",
    [
        {"k": 1},
        {"k": 3, "beta": 2, "classifier_rate": 0.001},
        {"reduction": "sum"},
        {"reduction": "sum", "detach": True},
    ],
)
def test_stack_takes_the_steps_of_algorithm_1(kind, options):
    settings = JointSettings(hint_rate=0.5, **options)
    stack = kind(replicas(), settings)
    networks = [getattr(stack, name, None) for name in ("generator", "classifier", "discriminator")]
    plain = [[net and Plain(net, index) for net in networks] for index in range(len(RATES))]
    batches, draws = run_stack(stack)

    for index, rate in enumerate(RATES):
        own_batches = [[tensor[index].T for tensor in batch] for batch in batches]
        own_draws = (draw[index].T for draw in draws)
        losses = algorithm_1(*plain[index], own_batches, own_draws, settings, rate)
        assert next(own_draws, None) is None
        for name, expected in losses.items():
            ours = [loss[index].item() for own, loss in stack.losses if own == name]
            assert ours == pytest.approx(expected, rel=1e-5)
        for mine, stacked in zip(plain[index], networks, strict=True):
            if mine:
                mine.assert_equals(stacked, index)


def test_classifier_takes_the_steps_of_a_plain_loop():
    stack = ClassifierModule(replicas(gaps=0), JointSettings())
    plain = Plain(stack.classifier, 1)
    batches, draws = run_stack(stack)
    adam = torch.optim.Adam(plain.parameters(), RATES[1], weight_decay=5e-4)
    own_draws = (draw[1].T for draw in draws)
    for batch in batches:
        adam.zero_grad()
        cross_entropy(batch.outcome[1].T, plain(own_draws, batch.x[1].T)).mean().backward()
        adam.step()
    plain.assert_equals(stack.classifier, 1)


@pytest.mark.parametrize("kind", [ClassifierGAINModule, GAINModule, ClassifierModule])
def test_a_step_stays_on_its_device(kind):
    """On `meta`, a stray CPU tensor or a read of any value raises."""
    stack = kind(replicas(), JointSettings(k=2, withheld=0.1))
    run_stack(stack, "meta")
    assert {loss.device.type for _, loss in stack.losses} == {"meta"}
