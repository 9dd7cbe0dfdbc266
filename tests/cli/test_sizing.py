"""`cgain compare` on a table that is large beside the events it needs."""

import numpy as np
import pandas as pd
import pytest

from cgain.cli.main import exit_status
from cgain.data.splitting import sizing
from cgain.store.folder import Store


@pytest.fixture
def compare(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sizing, "ENOUGH_EVENTS", 50)
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(500, 2)).round(2), columns=["a", "b"])
    frame["died"] = ((frame["a"] + random.normal(size=500)).rank() > 350).astype(int)
    frame.to_csv(tmp_path / "in.csv", index=False)

    def run(*overrides):
        words = ["compare", str(tmp_path / "in.csv"), "--target", "died", "model=logistic"]
        assert exit_status([*words, "--out", str(tmp_path / "out"), *overrides]) == 0
        (stored,) = Store(tmp_path / "out").read().runs
        return len(stored.predictions["test"].outcome), capsys.readouterr().err

    return run


def test_it_says_which_folds_it_tests_and_resumes(compare, tmp_path):
    rows, said = compare()
    assert (rows, "Testing on 2 of the 5 folds" in said) == (200, True)
    page = (tmp_path / "out/report.html").read_text("utf-8")
    assert "2 of 5 folds" in page
    assert "fold cross-validation" not in page
    assert "1 of 1 jobs are already done" in compare()[1]


def test_stated_folds_are_all_tested(compare):
    rows, said = compare("split.folds=4")
    assert (rows, "Testing on" in said) == (500, False)
