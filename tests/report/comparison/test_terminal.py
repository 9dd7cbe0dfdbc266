import re
import statistics
import subprocess
import sys

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from cgain.methods.registry import METHODS
from cgain.report.comparison.sorting import sort_into_studies
from cgain.report.comparison.tables.headline import score_tables
from cgain.report.comparison.terminal import print_tables
from cgain.store.run import Contents, Unfinished
from tests.report.factory import make_plan, make_run, make_sweep


@pytest.fixture
def printed(capsys, monkeypatch):
    def show(contents, columns=80):
        monkeypatch.setenv("COLUMNS", str(columns))
        print_tables(contents)
        return capsys.readouterr().out

    return show


def cell(run, metric="auroc"):
    scores = [100 * seed[metric] for seed in run.scores]
    return f"{statistics.mean(scores):.1f} ± {statistics.stdev(scores):.1f}"


def test_sepsis_shows_ours_the_papers_and_the_unseen_patients(printed):
    contents = make_sweep(data="sepsis", protocol="paper")
    text = printed(contents)
    best, *_, upper = contents.runs
    assert f"{cell(best)}*" in text
    assert f"{cell(best, 'auroc_unseen')}*" in text
    assert re.search(rf"0% +Ours +{cell(upper)}", text)
    assert re.search(r"Paper +88.3 ± 0.6 +83.1 ± 0.9 +84.3 ± 1.5 +83.4 ± 1.4", text)


@pytest.mark.parametrize(
    "more", [{"protocol": "native"}, {"protocol": "paper", "mechanism": "mar"}]
)
def test_the_paper_is_not_quoted_for_an_experiment_it_did_not_run(printed, more):
    assert "Paper" not in printed(make_sweep(data="sepsis", **more))


def test_simulated_tables_say_so(printed):
    text = " ".join(printed(make_sweep(data="simulated", rates=(0, 0.2, 0.5))).split())
    assert all(part in text for part in ("Table 6", "Table 7", "90.6 ± 0.5", "Not comparable"))
    assert text.count("Simulated data") == 2


@pytest.mark.parametrize("columns", [40, 60, 80, 200])
@pytest.mark.parametrize("models", [("simple", "mice", "gain", "a_long_name_" * 6), tuple(METHODS)])
def test_no_number_is_cut(printed, models, columns):
    contents = make_sweep(models, rates=(0, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5), data="simulated")
    text = printed(contents, columns)
    assert max(map(len, text.splitlines())) <= max(columns, 50)
    assert all(cell(run) in text and cell(run, "macro_f1") in text for run in contents.runs)


def test_runs_that_differ_never_share_a_cell():
    runs = [
        make_run(**{"model.epochs": 5}),
        make_run(**{"model.epochs": 50}),
        make_run(**{"model.epochs": 5, "split.seed": 1}),
        make_run(**{"model.epochs": 5, "data_hash": "ffff"}),
        make_run(**{"model.epochs": 5, "protocol": "knn_smote"}),
    ]
    studies = sort_into_studies(Contents(runs, []))
    tables = [table for study in studies for table in score_tables(study)]
    assert len({table.name for table in tables}) == len({table.title for table in tables}) == 4
    rows = [row.cells for table in tables for row in table.rows]
    places = [[str(each) for each in table.headings].index("AUROC (%)") for table in tables]
    cells = [row.cells[i] for table, i in zip(tables, places, strict=True) for row in table.rows]
    assert sorted(cells) == sorted(map(cell, runs))
    assert "Simple (epochs=50)" in [row[0] for row in rows]


def test_one_upper_bound_serves_every_mechanism():
    runs = [make_run(data="ucsf"), make_run("gain", 0.2, mechanism="mnar", data="ucsf")]
    *_, study = sort_into_studies(Contents(runs, []))
    assert study.mechanism == "mnar"
    assert score_tables(study)[0].rows[-1].cells[:3:2] == ["Simple, 0% hidden", cell(runs[0])]


def test_the_lowest_brier_score_is_the_best():
    runs = [make_run("mice", skill=3, protocol="paper"), make_run("gain", protocol="paper")]
    [study] = sort_into_studies(Contents(runs, []))
    assert [row.best for row in score_tables(study)[0].rows] == [{1, 2, 3, 4}, set()]


def test_a_users_table_gets_calibration_and_net_benefit_in_80_columns(printed):
    run = make_run("classifier_gain_plus", seeds=1)
    text = printed(Contents([run], []))
    outcome, [risk] = run.predictions["test"].outcome, run.predictions["test"].risk
    [cells] = re.findall(r"^Classifier-GAIN Plus +(.*)", text.replace("−", "-"), re.MULTILINE)
    *_, ratio, slope, benefit = map(float, cells.split())
    share, alert = outcome.mean(), risk >= outcome.mean()
    worth = np.where(outcome, 1, -share / (1 - share))
    fit = LogisticRegression(C=1e9).fit(np.log(risk / (1 - risk))[:, None], outcome)
    assert (ratio, slope) == pytest.approx((share / risk.mean(), fit.coef_.item()), abs=0.006)
    assert benefit == pytest.approx(100 * (alert * worth).mean(), abs=0.05)
    assert not re.search("F1|protocol|hidden|paper", text)


def test_one_change_at_a_time_is_named_by_that_change():
    usual = {"model.k": 1, "model.detach": False, "model.epochs": 5}
    changes = [{}, {"model.k": 2}, {"model.detach": True}, {"model.epochs": 9}]
    [study] = sort_into_studies(Contents([make_run(**usual | each) for each in changes], []))
    assert {arm.variant for arm in study.arms} == {"", "k=2", "detach=True", "epochs=9"}


def test_failures_are_listed_as_plain_text(printed):
    unfinished = [
        Unfinished(make_plan("gain"), "failed", "[/red]\x1b[2J diverged"),
        Unfinished(make_plan("mice"), "missing"),
    ]
    text = printed(Contents([make_run()], unfinished), 120)
    assert re.search(r"MICE +missing", text)
    assert "failed: [/red] [2J diverged" in text


def test_the_terminal_needs_no_heavy_library():
    heavy = "{'torch', 'matplotlib', 'scipy', 'pandas', 'sklearn', 'jinja2'}"
    code = f"import sys, cgain.report.comparison.terminal; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
