"""format2/ is a results folder of simulated patients, split by site, with a subgroup and a score.
Never write it again: every later release must open it as it is."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from cgain.cli.main import exit_status
from cgain.store.folder import Store

FIXTURE = Path(__file__).with_name("format2")


def test_the_stored_risks_give_the_stored_scores():
    recomputed = []
    for run in Store(FIXTURE).read().runs:
        test = run.predictions["test"]
        rows = pd.DataFrame({"fold": test.fold, "died": test.outcome, "risk": test.risk[0]})
        sites = [roc_auc_score(site.died, site.risk) for _, site in rows.groupby("fold")]
        recomputed.append(sum(sites) / 3)
    assert recomputed == pytest.approx(list(pd.read_csv(FIXTURE / "results.csv").auroc))


def test_the_report_has_the_sites_the_subgroups_and_the_score(tmp_path):
    folder = shutil.copytree(FIXTURE, tmp_path / "results")
    assert exit_status(["report", str(folder)]) == 0
    page = (folder / "report.html").read_text("utf-8")
    for word in ("north", "south", "east", "sex", "points", "77.4"):
        assert word in page
