"""Workers that die, runs that fail, and sweeps that meet in one folder."""

import os
import signal

import pytest

from cgain.store.folder import Store


def test_a_killed_worker_loses_nothing_finished(lab):
    lab.hold("b", "c")
    sweep = lab.start("model.name=a,b,c", workers=2)
    lab.held("c")
    os.kill(lab.held("b"), signal.SIGKILL)
    assert sweep.finish() == 1
    assert "run the same command to resume, with hydra.launcher.n_jobs=1" in sweep.errors
    assert len(lab.results()) == 2

    lab.release("b", "c")
    lab.complete("model.name=a,b,c")
    assert lab.starts("abc") == [1, 2, 2]


def test_runs_that_raise_or_diverge_are_recorded_and_the_others_go_on(lab):
    lab.add_model("wild", "_target_: gated.Network\nname: w\nepochs: 1\nlearning_rates: [1.0e+30]")
    lab.add_model("other", "_target_: gated.Light\nname: b")
    (lab.gates / "raise-a").touch()
    sweep = lab.start("model=wild,light,other", workers=2)
    assert sweep.finish() == 1
    failed = {
        state.plan.settings["model"]: state.reason
        for state in Store(lab.out).read().unfinished
        if state.state == "failed"
    }
    assert "diverged" in failed["wild"]
    assert "ZeroDivisionError: as the test asked" in failed["light"]
    assert all(reason in sweep.errors for reason in failed.values())
    assert set(lab.results().model) == {"other"}

    (lab.gates / "raise-a").unlink()
    lab.complete("model=light,other")
    assert lab.starts("ab") == [2, 1]
    assert len(Store(lab.out).read().unfinished) == 1


@pytest.mark.parametrize("first_is_killed", [False, True])
def test_two_sweeps_in_one_folder_share_their_common_job(lab, first_is_killed):
    (lab.path / "watched.py").write_text("""
from cgain.experiment.worker import Worker
from gated import Light, note
def take_up(worker, index, usual=Worker.__call__):
    note("taken", worker.jobs[index][0].method.name)
    return usual(worker, index)
Worker.__call__ = take_up
""")
    lab.add_model("light", "_target_: watched.Light")
    lab.hold("b")
    first = lab.start("model.name=a,b")
    lab.held("b")
    second = lab.start("model.name=c,b,d")
    second.wait_for(lambda: second.pid in lab.noted("taken", "b"), "the common job")
    if first_is_killed:
        first.kill()
        first.finish()
    lab.release("b")
    assert second.finish() == 0
    assert first.finish() == (-signal.SIGKILL if first_is_killed else 0)
    assert lab.starts("abcd") == [1, 1 + first_is_killed, 1, 1]
    assert list(lab.results()["model.name"]) == list("aabbccdd")


def test_by_default_one_usable_core_gets_one_worker(lab):
    one_core = {min(os.sched_getaffinity(0))}
    options = {"workers": None, "preexec_fn": lambda: os.sched_setaffinity(0, one_core)}
    sweep = lab.complete("model.name=a,b", **options)
    assert lab.noted("started", "a") == lab.noted("started", "b") == [sweep.pid]
