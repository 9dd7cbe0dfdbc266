"""Ctrl-C, SIGTERM and SIGKILL, wherever they land."""

import os
import signal
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from cgain.store.folder import Store

POLITE = [("press_ctrl_c", 130), ("terminate", 143)]

# What destructors and extension modules do to an exception that is raised inside them.
STALLS = {
    "lost": "class Slow:\n def __del__(self): wait_at_gate('x')\nSlow()\nwait_at_gate('y')",
    "turned": "try: wait_at_gate('x')\nexcept BaseException: pass\nraise ImportError('it failed')",
}


def test_after_sigkill_the_same_command_gives_an_unbroken_runs_results(lab):
    """The unbroken run has two workers, so this also holds results equal across their number."""
    grid = ["model=network", "model.name=a,b,c", "missing.rate=0.2"]
    lab.hold("b")
    killed = lab.start(*grid)
    lab.held("b")
    killed.kill()
    assert killed.finish() == -signal.SIGKILL
    assert lab.finished() == ["a"]

    lab.release("b")
    assert "1 of 3 jobs are already done" in lab.complete(*grid).errors
    assert lab.starts("abc") == [1, 2, 1]
    assert lab.leftovers() == []
    # The abandoned attempt's curves are replaced, not doubled.
    assert {len(list(run.iterdir())) for run in lab.out.rglob("seed*")} == {1}

    lab.complete(*grid, "out=unbroken", workers=2)
    pd.testing.assert_frame_equal(lab.results(), lab.results("unbroken"), rtol=0, atol=1e-6)
    resumed, unbroken = (Store(lab.path / name).read().runs for name in ("out", "unbroken"))
    for ours, theirs in zip(resumed, unbroken, strict=True):
        risks = ours.predictions["test"].risk, theirs.predictions["test"].risk
        np.testing.assert_allclose(*risks, rtol=0, atol=1e-6)


@pytest.mark.parametrize("victim", [".json", ".safetensors", "results.csv"])
def test_sigkill_in_the_middle_of_a_write_leaves_nothing_behind(lab, victim):
    (lab.path / "dying.py").write_text(f"""
import os
from gated import Light
def sync_or_die(file, sync=os.fsync):
    if {victim!r} in os.readlink(f"/proc/self/fd/{{file}}") and not os.path.exists("died"):
        os.mkdir("died")
        os.ftruncate(file, 40)
        os.kill(os.getpid(), 9)
    sync(file)
os.fsync = sync_or_die
""")
    lab.add_model("dying", "_target_: dying.Light")
    assert lab.start("model=dying").finish() == -signal.SIGKILL
    assert any(lab.out.rglob("*.partial"))
    lab.complete("model=dying")
    assert len(lab.results()) == 2
    assert lab.starts("a") == [2 if victim == ".safetensors" else 1]
    assert lab.leftovers() == []


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(("stop", "status"), POLITE)
def test_a_signal_inside_lightning_records_no_half_trained_model(lab, stop, status, workers):
    lab.add_model("other", "_target_: gated.Light\nname: b")
    lab.hold("a", "b")
    sweep = lab.start("model=network,other", workers=workers)
    lab.held("a")
    getattr(sweep, stop)()
    assert sweep.finish() == status
    assert sweep.errors.endswith("a sweep resumes if run again.\n")
    contents = Store(lab.out).read()
    assert contents.runs == []
    assert [state.state for state in contents.unfinished] == ["missing", "missing"]
    assert lab.leftovers() == []


def test_sigterm_to_every_process_keeps_what_had_finished_in_results_csv(lab):
    lab.hold("b", "c")
    sweep = lab.start("model.name=a,b,c", workers=2)
    lab.held("b"), lab.held("c")
    os.killpg(sweep.pid, signal.SIGTERM)
    assert sweep.finish() == 143
    assert lab.finished() == ["a"]
    assert len(lab.results()) == 2


@pytest.mark.parametrize(("stop", "status"), POLITE)
@pytest.mark.parametrize("library", ["_multiarray_umath", "libtorch"])
def test_a_signal_while_libraries_load(lab, library, stop, status):
    lab.hold("a")
    sweep = lab.start("model=network")
    sweep.wait_for(lambda: library in Path(f"/proc/{sweep.pid}/maps").read_text(), library)
    getattr(sweep, stop)()
    assert sweep.finish() == status
    assert "failed" not in sweep.errors


@pytest.mark.parametrize("stall", STALLS)
def test_a_library_can_neither_lose_the_signal_nor_turn_it_into_a_failed_run(lab, stall):
    (lab.path / "library.py").write_text(f"from gated import wait_at_gate\n{STALLS[stall]}")
    (lab.path / "late.py").write_text(
        "import gated\nclass Late(gated.Light):\n def fit(self, *_): import library"
    )
    lab.add_model("late", "_target_: late.Late")
    lab.hold("x", "y")
    sweep = lab.start("model=late")
    lab.held("x")
    sweep.press_ctrl_c()
    assert sweep.finish() == 130
    assert [state.state for state in Store(lab.out).read().unfinished] == ["missing"]


@pytest.mark.parametrize(("stop", "status"), [*POLITE, ("kill", -signal.SIGKILL)])
def test_a_signal_while_workers_start_leaves_no_orphan(lab, stop, status):
    def a_worker_is_loading():
        for pid in sweep.members():
            process = Path(f"/proc/{pid}")
            with suppress(OSError):  # a helper process that has just ended
                if "popen_loky" in (process / "cmdline").read_text():
                    return "_multiarray_umath" in (process / "maps").read_text()
        return False

    lab.hold("a", "b")
    sweep = lab.start("model.name=a,b", workers=2)
    sweep.wait_for(a_worker_is_loading, "a worker")
    getattr(sweep, stop)()
    assert sweep.finish() == status


def test_sigkill_of_the_parent_ends_busy_and_idle_workers(lab):
    lab.hold("b")
    sweep = lab.start("model.name=a,b", workers=2)
    assert lab.held("b") != sweep.pid
    sweep.wait_for(lab.finished, "the first job")
    sweep.kill()
    assert sweep.finish() == -signal.SIGKILL
    lab.release("b")
    lab.complete("model.name=a,b")
    assert lab.starts("ab") == [1, 2]
    assert lab.leftovers() == []
