import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from tests.cli.running import run

ROWS = 300
R_POOLS = """
long <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE)
draws <- mice::as.mids(long)
third <- mice::complete(draws, 3)
stopifnot(draws$m == 3, !anyNA(third$ward), sum(is.na(draws$data$ward)) == 30)
cat(summary(mice::pool(with(draws, lm(lactate ~ 1))))$estimate, as.character(third$ward))
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Simulated patients, and Plus fitted on them."""
    folder, rng = tmp_path_factory.mktemp("impute"), np.random.default_rng(0)
    severity = rng.normal(size=ROWS)
    frame = pd.DataFrame(
        {
            "age": rng.integers(20, 90, ROWS),
            "lactate": (4 + severity).round(1),
            "ward": rng.choice(["east", "north", "west"], ROWS),
            "died": np.where(severity + rng.normal(size=ROWS) > 0.3, "yes", "no"),
        }
    )
    frame.loc[::3, "lactate"], frame.loc[::10, "ward"], frame.loc[1, "died"] = None, None, None
    frame.to_csv(folder / "in.csv", index=False)
    fit = ["fit", folder / "in.csv", "--target", "died", "--out", folder / "m", "model.epochs=1"]
    assert run(*fit) == 0
    return folder


def impute(folder, *words, file="in.csv", model="m"):
    assert run("impute", folder / model, folder / file, "--out", folder / "out.csv", *words) == 0
    return pd.read_csv(folder / "out.csv")


def outcome_gap(long):
    """The difference between the outcomes, in drawn lactate."""
    drawn = long[(long[".imp"] > 0) & (long[".id"] % 3 == 1)].groupby("died").lactate.mean()
    return drawn["yes"] - drawn["no"]


def test_one_imputation_counts_and_marks_its_estimates(folder, capsys):
    source, filled = pd.read_csv(folder / "in.csv"), impute(folder, "--mark")
    shown = capsys.readouterr().out
    assert "130 gaps" in shown and "estimates, and 14.4% of the features' cells" in shown
    assert list(filled) == [*source, "lactate_estimated", "ward_estimated"]
    assert (filled.lactate_estimated == source.lactate.isna()).all()


def test_draws_follow_the_table_itself_and_repeat_with_the_seed(folder):
    source, long = pd.read_csv(folder / "in.csv"), impute(folder, "--draws", 2, "--seed", 5)
    assert list(long) == [".imp", ".id", *source]
    assert list(long[".imp"]) == sorted([0, 1, 2] * ROWS)
    assert list(long[".id"]) == [*range(1, ROWS + 1)] * 3
    original, *copies = (own.reset_index()[list(source)] for _, own in long.groupby(".imp"))
    pd.testing.assert_frame_equal(original, source)
    for copy in copies:
        pd.testing.assert_frame_equal(copy.where(source.notna()), source)
        assert copy[["lactate", "ward"]].notna().all(axis=None)
    assert long.equals(impute(folder, "--draws", 2, "--seed", 5))
    assert not long.equals(impute(folder, "--draws", 2, "--seed", 6))


def test_the_outcome_guides_where_the_file_has_it(folder, capsys):
    assert outcome_gap(impute(folder, "--draws", 10)) > 0.7
    assert '"died" guided the draws in 299 rows' in capsys.readouterr().out
    unguided = impute(folder, "--draws", 10, "--unguided")
    assert abs(outcome_gap(unguided)) < 0.3
    pd.read_csv(folder / "in.csv").drop(columns="died").to_csv(folder / "new.csv", index=False)
    assert impute(folder, "--draws", 10, file="new.csv").lactate.equals(unguided.lactate)
    assert 'the file has no "died"' in capsys.readouterr().out


def test_without_a_target_every_column_is_drawn(folder):
    assert run("fit", folder / "in.csv", "--out", folder / "alone") == 0
    long = impute(folder, "--draws", 10, model="alone")
    assert long[ROWS:].notna().all(axis=None)
    assert outcome_gap(long) > 0.7


@pytest.mark.parametrize("words", [["--draws", "0"], ["--draws", "2", "--seed=-1"]])
def test_bad_numbers_are_refused(folder, words):
    assert run("impute", folder / "m", folder / "in.csv", "--out", folder / "no.csv", *words) == 2
    assert not (folder / "no.csv").exists()


def test_mice_reads_and_pools_the_draws(folder):
    if not shutil.which("Rscript") or subprocess.run(["Rscript", "-e", "library(mice)"]).returncode:
        pytest.skip("R's mice is not installed")
    long = impute(folder, "--draws", 3)
    (folder / "pool.R").write_text(R_POOLS)
    command = ["Rscript", folder / "pool.R", folder / "out.csv"]
    mean, *wards = subprocess.check_output(command, text=True).split()
    assert float(mean) == pytest.approx(long.lactate[ROWS:].mean(), rel=1e-5)
    assert wards == list(long.ward[-ROWS:])
