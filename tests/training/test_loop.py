import random
import signal

import numpy as np
import pytest
import torch
from sklearn.metrics import roc_auc_score
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tensorboard.plugins.hparams import metadata

from cgain.methods.paper.adversarial import ClassifierGAINModule
from cgain.methods.paper.settings import JointSettings
from cgain.training.context import Context
from cgain.training.forward import weights_of
from cgain.training.loop import train
from cgain.training.replica import Replica, Rows, Shape, stacks

SHAPE = Shape(features=5, numeric=5, batch_size=32, steps=4, epochs=6)


def rows(count, seed):
    rng = np.random.default_rng(seed)
    x = rng.random((count, 5), np.float32)
    outcome = x[:, 0] + rng.normal(0, 0.3, count) > 0.5
    x[rng.random(x.shape) < 0.2] = np.nan
    return Rows(x, outcome)


FOLDS = [(rows(97, 0), rows(40, 1)), (rows(120, 2), rows(300, 3))]


def trained(*members, context=None):
    replicas = [Replica(fold, seed, rate, *FOLDS[fold], SHAPE) for fold, seed, rate in members]
    stack = ClassifierGAINModule(replicas, JointSettings(selection="auroc"))
    train(stack, context or Context())
    return stack


def test_a_replica_is_untouched_by_its_neighbours_even_one_that_diverges():
    alone = trained((0, 7, 0.002))
    among = trained((1, 1, 0.001), (0, 7, 0.002), (1, 2, 0.002), (0, 3, 1e30))
    assert among.best_merit[3] == -np.inf
    for name, expected in weights_of(alone).items():
        np.testing.assert_allclose(weights_of(among, slice(1, 2))[name], expected, atol=1e-5)


def test_each_replica_ends_at_the_best_epoch_that_tensorboard_shows(tmp_path):
    context = Context(log_dir=tmp_path, hparams={"model": "m"})
    stack = trained((0, 0, 0.3), (1, 1, 0.3), (0, 2, 0.3), context=context)
    assert stack.best_epoch.min() < SHAPE.epochs
    for index, replica in enumerate(stack.replicas):
        log = EventAccumulator(str(tmp_path / f"seed{replica.seed}_fold{replica.fold}_lr0.3"))
        log.Reload()
        history = [event.value for event in log.Scalars("development/auroc")]
        x = torch.from_numpy(replica.development.features.T).expand(3, -1, -1)
        completed = stack.generator(x.nan_to_num(0), (x == x).float()).completed
        risk = stack.classifier(completed)[index, 0].detach()
        assert len(history) == SHAPE.epochs
        assert roc_auc_score(replica.development.outcome, risk) == pytest.approx(max(history))

        losses = {"joint", "adversarial", "reconstruction", "classification", "discriminator"}
        assert {f"joint_loss/{name}" for name in losses} <= set(log.Tags()["scalars"])
        content = log.PluginTagToContent("hparams")[metadata.SESSION_START_INFO_TAG]
        hparams = metadata.parse_session_start_info_plugin_data(content).hparams
        assert set(hparams) == {"model", "seed", "fold", "lr"}


def test_training_leaves_the_process_as_it_was(tmp_path, monkeypatch, capfd):
    def state():
        handlers = signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM)
        numpy_state = np.random.get_state()[1].tolist()  # noqa: NPY002
        return handlers, random.getstate(), numpy_state, torch.get_rng_state().tolist()

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SLURM_NTASKS", "4")
    before = state()
    trained((0, 0, 0.001))
    assert state() == before
    assert not list(tmp_path.iterdir())
    assert capfd.readouterr() == ("", "")


def test_ctrl_c_reaches_the_caller_as_ctrl_c():
    def interrupt(share):
        raise KeyboardInterrupt

    handler = signal.getsignal(signal.SIGINT)
    with pytest.raises(KeyboardInterrupt):
        trained((0, 0, 0.001), context=Context(progress=interrupt))
    assert signal.getsignal(signal.SIGINT) is handler


def test_stacks_hold_every_replica_once_and_one_shape_each():
    shapes = [Shape(5, 5, 128, steps, 1) for steps in (3, 4)]
    replicas = [Replica(0, seed, 0.1, *FOLDS[0], shapes[seed % 2]) for seed in range(75)]
    groups = stacks(replicas, on_cpu=True)
    assert sorted(replica.seed for group in groups for replica in group) == list(range(75))
    assert all(len({replica.shape for replica in group}) == 1 for group in groups)
    assert len(stacks(replicas, on_cpu=False)) == 2


def test_training_takes_one_thread_and_gives_the_callers_back():
    before, during = torch.get_num_threads(), set()
    torch.set_num_threads(3)
    try:
        context = Context(progress=lambda _: during.add(torch.get_num_threads()))
        trained((0, 0, 0.001), context=context)
        assert (during, torch.get_num_threads()) == ({1}, 3)
    finally:
        torch.set_num_threads(before)
