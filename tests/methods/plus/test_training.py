"""The switches of the ablation each do what they say."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch

from cgain.methods.plus.settings import PlusSettings
from cgain.methods.plus.training import Member, PlusModule
from cgain.training.replica import Rows, Shape

ROWS, FEATURES = 64, 5


def stack_of(flipped=False, **options):
    rng = np.random.default_rng(0)
    x = rng.standard_normal((ROWS, FEATURES), np.float32)
    outcome = (x[:, 0] > 0) ^ flipped
    x[rng.random(x.shape) < 0.3] = np.nan
    x[:, -1] = np.arange(ROWS)  # tells which row is in a batch
    rows, shape = Rows(x, outcome), Shape(FEATURES, 3, 16, 4, 1)
    members = [Member(0, i, 0.01, rows, rows, shape, np.arange(i, ROWS, 2), i) for i in range(2)]
    return PlusModule(members, PlusSettings(**options), np.arange(FEATURES), torch.eye(FEATURES))


def run(stack, device="cpu"):
    stack.to(device)
    stack.trainer = SimpleNamespace(optimizers=stack.configure_optimizers())
    for batch in stack.place_rows(torch.device(device)):
        stack.training_step(batch)
    return stack


def generator_of(stack):
    return torch.cat([weight.flatten() for weight in stack.members.generator.parameters()])


def test_a_member_never_trains_on_the_rows_that_it_holds_out():
    batches = list(stack_of().place_rows(torch.device("cpu")))
    seen = torch.cat([batch.x[:, -1] for batch in batches], 1)
    assert [set(own.tolist()) for own in seen] == [set(range(i, ROWS, 2)) for i in range(2)]


@pytest.mark.parametrize("label_aware", [True, False])
def test_the_outcome_shapes_the_generator_only_if_asked(label_aware):
    one, other = (run(stack_of(flipped, label_aware=label_aware)) for flipped in (False, True))
    assert torch.equal(generator_of(one), generator_of(other)) != label_aware


@pytest.mark.parametrize("mask_input", [True, False])
def test_the_classifier_sees_the_gaps_only_if_asked(mask_input):
    classifier = stack_of(mask_input=mask_input).members.classifier.eval()
    x = torch.ones(2, FEATURES, 1)
    assert torch.equal(classifier(x, x), classifier(x, 0 * x)) != mask_input


def test_the_discriminator_plays_only_if_asked():
    assert not hasattr(stack_of(), "discriminator")
    weak, strong = stack_of(adversary=0.01), stack_of(adversary=10)
    before = weak.discriminator.weight0.clone()
    assert not torch.equal(generator_of(run(weak)), generator_of(run(strong)))
    assert not torch.equal(weak.discriminator.weight0, before)


def test_a_step_stays_on_its_device():
    stack = run(stack_of(adversary=0.1, k=2), "meta")
    assert {loss.device.type for _, loss in stack.losses} == {"meta"}
