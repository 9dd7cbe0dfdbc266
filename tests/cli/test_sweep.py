"""Sweeps as a user types them, run in this process."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.metrics import average_precision_score, brier_score_loss, f1_score, roc_auc_score
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tensorboard.plugins.hparams import metadata

from cgain.cli.main import exit_status
from cgain.config import CONF
from cgain.store.folder import Store

QUICK = ["seeds=1", "split.folds=2", "hydra.launcher.n_jobs=1"]


def sweep(out, *overrides):
    return exit_status(["-m", *QUICK, *overrides, f"out={out}"])


def results(out):
    return pd.read_csv(out / "results.csv")


def write_table(path, signal, rows=1200, columns=20):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, columns))
    y = signal * x[:, :3].sum(1) + rng.logistic(size=rows) > 1.5
    x[rng.random(x.shape) < 0.1] = np.nan
    pd.DataFrame(x.round(3)).add_prefix("x").assign(y=y.astype(int)).to_csv(path, index=False)
    return ["data=table", f"data.path={path}", "data.target=y"]


@pytest.mark.parametrize(("signal", "low", "high"), [(0, 0.43, 0.57), (3, 0.85, 1)])
def test_honest_protocols_score_chance_on_noise_and_high_on_signal(tmp_path, signal, low, high):
    data = write_table(tmp_path / "t.csv", signal)
    grid = ["protocol=native,knn_smote", "model=simple,classifier_gain", "model.epochs=15"]
    assert sweep(tmp_path, *data, *grid, "missing.rate=0.1") == 0
    scores = results(tmp_path).auroc
    assert len(scores) == 4
    assert scores.between(low, high).all()


def test_results_are_the_stored_predictions_scored_and_all_methods_meet_the_same_rows(tmp_path):
    assert sweep(tmp_path, "model=simple,gain", "model.epochs=1", "missing.rate=0.3") == 0
    table = results(tmp_path).set_index("model")
    header = "data protocol model mechanism rate seed auroc macro_f1 auprc brier"
    assert list(results(tmp_path)) == header.split()
    first, second = runs = Store(tmp_path).read().runs
    assert (first.predictions["test"].patient == second.predictions["test"].patient).all()
    metrics = {
        "auroc": roc_auc_score,
        "auprc": average_precision_score,
        "brier": brier_score_loss,
        "macro_f1": lambda y, risk: f1_score(y, risk >= 0.5, average="macro"),
    }
    for run in runs:
        test = run.predictions["test"]
        for name, metric in metrics.items():
            folds = [
                metric(test.outcome[test.fold == k], test.risk[0, test.fold == k]) for k in (0, 1)
            ]
            assert table.loc[run.plan.settings["model"], name] == pytest.approx(np.mean(folds))


def test_a_rerun_trains_nothing_and_more_seeds_train_only_those(tmp_path):
    job = ["model=classifier_gain", "model.epochs=2"]
    sweep(tmp_path / "grown", *job)
    (stored,) = (tmp_path / "grown/runs").glob("*.safetensors")
    (first_log,) = (tmp_path / "grown").rglob("seed0_fold0_lr0.001/*")
    written = stored.stat().st_mtime_ns, first_log.stat().st_mtime_ns
    assert sweep(tmp_path / "grown", *job) == 0
    assert stored.stat().st_mtime_ns == written[0]

    sweep(tmp_path / "grown", *job, "seeds=2")
    sweep(tmp_path / "whole", *job, "seeds=2")
    assert first_log.stat().st_mtime_ns == written[1]
    pd.testing.assert_frame_equal(
        results(tmp_path / "grown"), results(tmp_path / "whole"), atol=1e-5
    )


def test_changed_settings_and_changed_data_get_rows_and_columns_of_their_own(tmp_path, capsys):
    path = tmp_path / "é, (a) [b].csv"
    for signal, epochs in ((1, 1), (1, 2), (2, 2)):
        data = write_table(path, signal, rows=200, columns=4)
        assert sweep(tmp_path / "é ${x}", *data, "model=simple", f"model.epochs={epochs}") == 0
    table = results(tmp_path / "é ${x}")
    assert list(table)[10:] == ["data_hash", "model.epochs"]
    assert len(table.drop_duplicates(["data_hash", "model.epochs"])) == table.auroc.nunique() == 3


def test_a_run_that_diverges_is_recorded_and_the_others_go_on(tmp_path, capsys):
    rates = "model.learning_rates=[1e30],[0.001]"
    assert sweep(tmp_path, "model=classifier_gain", "model.epochs=1", rates) == 1
    assert "diverged" in capsys.readouterr().err
    assert len(results(tmp_path)) == 1
    assert [state.state for state in Store(tmp_path).read().unfinished] == ["failed"]


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["data=table", "data.path=nowhere.csv", "data.target=y"], "nowhere.csv"),
        (["data=sepsis"], "cgain download sepsis"),
        (["data.path=forgot_data_table.csv"], "data=table"),
        (["missing.rate=1.5"], "1.5"),
        (["protocol=papr"], "papr"),
        (["keep_patients=[1,99999]"], "99999"),
    ],
)
def test_bad_input_exits_with_2_and_writes_nothing(tmp_path, capsys, overrides, message):
    assert sweep(tmp_path / "out", *overrides) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_scikit_learn_objects_join_from_a_users_folder(tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model/knn.yaml").write_text("_target_: sklearn.impute.KNNImputer\nepochs: 8")
    (tmp_path / "model/bayes.yaml").write_text("_target_: sklearn.naive_bayes.GaussianNB")
    data = write_table(tmp_path / "t.csv", signal=3, rows=500, columns=4)
    assert sweep(tmp_path, *data, "--config-dir", str(tmp_path), "model=knn,bayes") == 0
    assert results(tmp_path).set_index("model").auroc.gt(0.85).to_dict() == {
        "bayes": True,
        "knn": True,
    }


@pytest.mark.parametrize("name", sorted(path.stem for path in (CONF / "experiment").iterdir()))
def test_every_experiment_runs(tmp_path, name):
    data = write_table(tmp_path / "t.csv", signal=1, rows=150, columns=6)
    small = ["model.epochs=1", "missing.rate=0.2", "changes=[]"]
    assert sweep(tmp_path, f"experiment={name}", *data, *small) == 0
    with (tmp_path / "results.csv").open() as file:
        assert all(0 <= float(row["auroc"]) <= 1 for row in csv.DictReader(file))
    assert not Store(tmp_path).read().unfinished


def test_classifier_gain_does_not_collapse_on_real_sepsis(tmp_path, shared_data):
    data = ["data=sepsis", f"data.path={shared_data / 'physionet2019.tar.xz'}", "split.folds=1"]
    assert sweep(tmp_path, *data, "model.epochs=6", "model.learning_rates=0.002") == 0
    assert results(tmp_path).auroc[0] > 0.66


@pytest.mark.parametrize(
    "text",
    [
        "_target_: sklearn.pipeline.make_pipeline\n_args_: [{SCALER}, {CLASSIFIER}]",
        "_target_: sklearn.pipeline.Pipeline\nsteps: [[scale, {SCALER}], [classify, {CLASSIFIER}]]",
    ],
)
def test_a_pipeline_of_a_scaler_and_a_classifier_takes_gaps(tmp_path, text):
    text = text.replace("SCALER", "_target_: sklearn.preprocessing.StandardScaler")
    text = text.replace("CLASSIFIER", "_target_: sklearn.linear_model.LogisticRegression")
    (tmp_path / "model").mkdir()
    (tmp_path / "model/mine.yaml").write_text(text)
    data = write_table(tmp_path / "t.csv", signal=3, rows=300, columns=4)
    assert sweep(tmp_path, *data, "--config-dir", str(tmp_path), "model=mine") == 0
    assert results(tmp_path).auroc[0] > 0.85


def test_tensorboard_tells_settings_apart_and_shows_them(tmp_path):
    data = write_table(tmp_path / "t.csv", signal=1, rows=100, columns=3)
    grid = ["model.alpha=1,100", "model.epochs=1", "model.learning_rates=0.01", "split.folds=1"]
    assert sweep(tmp_path, *data, *grid) == 0
    rows = {}
    for path in tmp_path.rglob("tfevents.*"):
        log = EventAccumulator(str(path)).Reload()
        content = log.PluginTagToContent("hparams")[metadata.SESSION_START_INFO_TAG]
        session = metadata.parse_session_start_info_plugin_data(content)
        rows[session.group_name] = session.hparams["model.alpha"].number_value
    assert sorted(rows.values()) == [1, 100]


def test_results_that_are_open_elsewhere_do_not_block_the_report(tmp_path, monkeypatch, capsys):
    def as_on_windows(scratch, path, usual=Path.replace):
        if path.name == "results.csv":
            raise PermissionError(13, "Access is denied")
        return usual(scratch, path)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    write_table(tmp_path / "t.csv", signal=1, rows=100, columns=3)
    words = ["compare", str(tmp_path / "t.csv"), "--target", "y", "--out", str(tmp_path / "out")]
    assert exit_status([*words, *QUICK, "model=logistic"]) == 1
    assert "Close it if it is open" in capsys.readouterr().err
    assert (tmp_path / "out/report.html").exists()


def test_the_last_epoch_can_be_taken_in_place_of_the_best(tmp_path):
    data = write_table(tmp_path / "t.csv", signal=0, rows=100, columns=3)
    grid = ["model=simple,classifier_gain", "model.epochs=6", "model.selection=auroc,last"]
    assert sweep(tmp_path, *data, *grid, "model.learning_rates=0.01") == 0
    epochs = {"auroc": set(), "last": set()}
    for run in Store(tmp_path).read().runs:
        epochs[run.plan.settings["model.selection"]] |= {fold["epoch"] for fold in run.chosen[0]}
    assert epochs["last"] == {6} != epochs["auroc"]


def test_a_table_named_results_is_not_overwritten(tmp_path):
    data = write_table(tmp_path / "results.csv", signal=1, rows=100, columns=3)
    before = (tmp_path / "results.csv").read_bytes()
    assert sweep(tmp_path, *data, "model=logistic") == 2
    assert (tmp_path / "results.csv").read_bytes() == before


def test_cfg_prints_each_jobs_config_and_runs_nothing(tmp_path, capsys):
    assert sweep(tmp_path / "out", "--cfg", "job", "model=gain", "missing.rate=0.2,0.5") == 0
    shown = list(yaml.safe_load_all(capsys.readouterr().out))
    assert [(job["missing"]["rate"], job["model"]["alpha"]) for job in shown] == [
        (0.2, 5),
        (0.5, 5),
    ]
    assert not (tmp_path / "out").exists()


def test_compare_shows_and_repeats_the_reading_that_it_used(tmp_path, capsys):
    write_table(tmp_path / "t.csv", signal=1, rows=100, columns=3)
    words = ["compare", str(tmp_path / "t.csv"), "--target", "y", "--out", str(tmp_path / "out")]
    assert exit_status([*words, *QUICK, "model=logistic", "data.drop=[x1]"]) == 0
    shown = capsys.readouterr().out
    assert "2 features" in shown
    assert "--drop x1" in shown
