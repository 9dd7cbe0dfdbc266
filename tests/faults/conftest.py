"""Sweeps as real processes. Every wait is for a condition, so a loaded machine is only slower."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest

from cgain.store.folder import Store

PATIENCE = 300  # seconds, after which a wait is taken for a hang

collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]  # they read /proc


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return found


class Running:
    """One command, in a process group of its own as a shell would start it."""

    def __init__(self, command, log, **options):
        self.log = log
        with log.open("w") as file:
            self.process = subprocess.Popen(
                command, stdout=subprocess.DEVNULL, stderr=file, start_new_session=True, **options
            )
        self.pid = self.process.pid

    @property
    def errors(self):
        return self.log.read_text()

    def members(self):
        """The live processes that descend from it, itself included."""
        found = []
        for path in Path("/proc").glob("[0-9]*/stat"):
            with suppress(OSError, ValueError):
                state, _, _, session, *_ = path.read_text().rpartition(")")[2].split()
                if int(session) == self.pid and state != "Z":
                    found.append(int(path.parent.name))
        return found

    def wait_for(self, condition, what):
        def met():
            ended = self.process.poll() is not None
            found = condition()
            assert found or not ended, f"it ended before {what}:\n{self.errors}"
            return found

        return wait_until(met, what)

    def press_ctrl_c(self):
        os.killpg(self.pid, signal.SIGINT)

    def terminate(self):
        os.kill(self.pid, signal.SIGTERM)

    def kill(self):
        os.kill(self.pid, signal.SIGKILL)

    def finish(self):
        """Its exit status, once no orphan is left."""
        status = self.process.wait(PATIENCE)
        # Under joblib's own limit of 300 s for an idle worker, which must not be what ends it.
        deadline = time.monotonic() + 100
        while self.members():
            assert time.monotonic() < deadline, f"orphans: {self.members()}"
            time.sleep(0.02)
        if status != -signal.SIGKILL:  # after which joblib's helper reports what it cleaned up
            assert "Traceback" not in self.errors, self.errors
        return status


class Lab:
    """A working folder with the models `light` and `network` of gated.py."""

    def __init__(self, path):
        self.path, self.out, self.gates = path, path / "out", path / "gates"
        self.started = []
        self.gates.mkdir()
        (path / "conf/model").mkdir(parents=True)
        self.add_model("light", "_target_: gated.Light")
        self.add_model("network", "_target_: gated.Network\nepochs: 3\nlearning_rates: [0.002]")

    def add_model(self, name, text):
        (self.path / f"conf/model/{name}.yaml").write_text(text)

    def start(self, *overrides, workers=1, **options):
        words = ["-m", "--config-dir", "conf", "model=light", "seeds=2", "split.folds=1", "out=out"]
        words += [f"hydra.launcher.n_jobs={workers}"] * bool(workers)
        environment = os.environ | {
            "GATES": str(self.gates),
            "CGAIN_CACHE": str(self.path / "cache"),
            "PYTHONPATH": os.pathsep.join([str(Path(__file__).parent), str(self.path)]),
            "PATH": os.pathsep.join([str(self.path / "bin"), os.environ["PATH"]]),
        }
        command = [sys.executable, "-m", "cgain", *words, *overrides]
        log = self.path / f"errors{len(self.started)}.txt"
        self.started.append(Running(command, log, cwd=self.path, env=environment, **options))
        return self.started[-1]

    def complete(self, *overrides, **options):
        sweep = self.start(*overrides, **options)
        assert sweep.finish() == 0, sweep.errors
        return sweep

    def hold(self, *names):
        for name in names:
            (self.gates / f"hold-{name}").touch()

    def release(self, *names):
        for name in names:
            (self.gates / f"hold-{name}").unlink()

    def noted(self, event, name):
        path = self.gates / f"{event}-{name}"
        return [int(pid) for pid in path.read_text().split()] if path.exists() else []

    def held(self, name):
        """The process in which the latest sweep has reached this gate."""
        return self.started[-1].wait_for(lambda: self.noted("waiting", name), f"gate {name}")[0]

    def starts(self, names):
        return [len(self.noted("started", name)) for name in names]

    def finished(self):
        runs = Store(self.out).read().runs
        return sorted(run.plan.settings["model.name"] for run in runs)

    def results(self, folder="out"):
        table = pd.read_csv(self.path / folder / "results.csv")
        return table.sort_values([*table.columns[10:], "model", "seed"], ignore_index=True)

    def leftovers(self):
        return [*self.path.rglob("*.partial"), *self.path.rglob(".progress*")]


@pytest.fixture
def lab(tmp_path):
    lab = Lab(tmp_path)
    yield lab
    for sweep in lab.started:
        for pid in sweep.members():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        sweep.process.wait()
