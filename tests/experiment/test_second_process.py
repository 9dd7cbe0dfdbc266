import os
import signal
import subprocess
import sys
import time
from functools import partial

import numpy as np
import pandas as pd
import psutil
import pytest

from cgain.cli.main import exit_status
from cgain.errors import TrainingError, require
from cgain.experiment import second_process as module
from cgain.training.context import Context


@pytest.fixture
def together(monkeypatch):
    monkeypatch.setattr(module, "cpu_count", lambda: 2)
    before = psutil.Process().children()
    with module.second_process("json") as runner:
        yield Context(runner=runner).together
    assert psutil.Process().children() == before


def test_results_keep_their_order_whoever_works_them_out(together):
    first, *powers, last = together([os.getpid, *(partial(pow, 2, n) for n in range(5)), os.getpid])
    assert powers == [1, 2, 4, 8, 16]
    assert first != os.getpid() == last


def test_an_error_comes_back_as_itself_and_a_print_does_no_harm(together):
    with pytest.raises(ValueError, match="k must be at least 1"):
        together([partial(require, False, "k", 0, "at least 1")])
    assert together([partial(print, "words", flush=True)]) == [None]


def test_an_error_does_not_wait_for_the_other_steps(together):
    with pytest.raises(ZeroDivisionError):
        together([partial(divmod, 1, 0), *[partial(time.sleep, 0.1)] * 10_000])


def test_a_killed_process_is_an_error_and_no_hang(together):
    with pytest.raises(TrainingError, match="killed"):
        together([partial(os._exit, 9)])


def test_ctrl_c_does_not_wait_for_the_other_step(together):
    with pytest.raises(KeyboardInterrupt):
        together([partial(time.sleep, 86_400), partial(signal.raise_signal, signal.SIGINT)])


def test_the_model_is_the_same_on_one_core_and_on_two(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    patients = pd.DataFrame(rng.normal(size=(300, 4)), columns=list("abcd"))
    died = rng.logistic(size=300) < patients["a"]
    patients.mask(rng.random((300, 4)) < 0.2).assign(died=died).to_csv("in.csv", index=False)
    fit = ["fit", "in.csv", "--target", "died", "model.epochs=2", "model.members=2", "--out"]
    assert exit_status([*fit, "one"]) == 0
    subprocess.run([sys.executable, "-m", "cgain", *fit, "two"], check=True)
    assert (tmp_path / "one").read_bytes() == (tmp_path / "two").read_bytes()
