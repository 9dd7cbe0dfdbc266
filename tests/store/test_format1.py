"""format1/ is a results folder from cgain 0.1.0, on simulated data. Never write it again: every
later release must open it as it is."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from cgain.cli.main import exit_status
from cgain.store.folder import Store

FIXTURE = Path(__file__).with_name("format1")
ON_TABLE = FIXTURE.with_name("format1_table")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FIXTURE, tmp_path / "results")


def test_every_part_of_every_run_is_read():
    contents = Store(FIXTURE).read()
    cells = [(run.plan.settings["model"], run.plan.settings["rate"]) for run in contents.runs]
    assert cells == [("classifier_gain", 0.2), ("simple", 0), ("simple", 0.2)]
    recomputed = [
        roc_auc_score(run.predictions["test"].outcome, risk)
        for run in contents.runs
        for risk in run.predictions["test"].risk
    ]
    assert recomputed == pytest.approx(list(pd.read_csv(FIXTURE / "results.csv").auroc))

    run = contents.runs[0]
    assert run.predictions["development"].risk.shape == (2, 216)
    assert run.chosen[1] == [{"learning_rate": 0.0005, "epoch": 3}]
    assert (run.cohort["simulated"], run.cohort["patients"]) == (True, 2160)
    assert run.imputations[0]["features"]["Age"]["hidden"] == 44
    assert run.versions["cgain"] == "0.1.0"
    (failed,) = contents.unfinished
    assert (failed.plan.settings["model"], failed.state) == ("gain", "failed")


def test_results_csv_is_rebuilt_from_the_runs(folder):
    (folder / "results.csv").unlink()
    Store(folder).write_results()
    assert (folder / "results.csv").read_text() == (FIXTURE / "results.csv").read_text()


def test_the_report_is_written(folder):
    assert exit_status(["report", str(folder)]) == 0
    page = (folder / "report.html").read_text("utf-8")
    assert "83.6 ± 1.2" in page  # Classifier-GAIN's AUROCs of 0.8443 and 0.8277
    assert "training diverged" in page
    assert any(folder.glob("figures/*.png"))


def sweep_on_table(folder, out, first_x="0.5"):
    """The table and sweep from which 0.1.0 wrote format1_table/, where `gain` diverged."""
    rows = [f"{row * 7 % 13}.5,{'abc'[row % 3]},{row % 2}\n" for row in range(1, 60)]
    (folder / "t.csv").write_text(f"x,ward,y\n{first_x},a,0\n" + "".join(rows))
    data = ["data=table", f"data.path={folder / 't.csv'}", "data.target=y", "split.folds=2"]
    models = ["model=logistic,simple,classifier_gain", "model.epochs=1", "seeds=1"]
    return exit_status(["-m", *data, *models, "hydra.launcher.n_jobs=1", f"out={out}"])


def test_the_same_sweep_trains_only_the_changed_method_and_keeps_every_score(tmp_path, capsys):
    out = shutil.copytree(ON_TABLE, tmp_path / "out")
    assert sweep_on_table(tmp_path, out) == 0
    assert "2 of 3 jobs are already done" in capsys.readouterr().err  # logistic has changed
    before, now = (pd.read_csv(folder / "results.csv") for folder in (ON_TABLE, out))
    assert (len(before.merge(now)), len(now)) == (3, 4)
    after = Store(out).read()
    old, new = (
        contents.runs[0].predictions["test"] for contents in (Store(ON_TABLE).read(), after)
    )
    assert (new.patient != old.patient).any()  # they were row numbers
    assert sorted(zip(new.risk[0], new.outcome, new.fold, strict=True)) == sorted(
        zip(old.risk[0], old.outcome, old.fold, strict=True)
    )
    assert len(after.latest & {run.plan.key for run in after.runs}) == 3  # not the old logistic
    assert [state.state for state in after.unfinished] == ["failed"]
    assert len({each.plan.settings["data_hash"] for each in after.runs + after.unfinished}) == 1


def test_runs_on_other_data_are_not_adopted(tmp_path, capsys):
    out = shutil.copytree(ON_TABLE, tmp_path / "out")
    assert sweep_on_table(tmp_path, out, first_x="1.5") == 0
    assert "0 of 3 jobs are already done" in capsys.readouterr().err
    for old in (ON_TABLE / "runs").iterdir():
        assert (out / "runs" / old.name).read_bytes() == old.read_bytes()
