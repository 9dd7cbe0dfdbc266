"""The page of a user's own table: sites, subgroups, scores, columns and versions of the data."""

import csv
import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from cgain.report.comparison.build import build_report
from cgain.report.comparison.clinical import threshold_tables
from cgain.report.comparison.evidence import Evidence
from cgain.report.comparison.figures import densities
from cgain.report.comparison.sorting import sort_into_studies
from cgain.schema import Column
from cgain.store.folder import Store
from cgain.store.run import Contents, Grouping
from tests.report.factory import make_cohort, make_run

ROWS = 600
SITES = Grouping(
    "<b>site", ("North", "South", "East", "Tiny"), np.r_[np.arange(ROWS - 3) % 3, 3, 3, 3]
)
SEX = Grouping("sex", ("F", "M"), np.arange(ROWS) // 7 % 2)


def table(folder, name):
    [path] = folder.glob(f"tables/*-{name}.csv")
    return list(csv.DictReader(path.read_text("utf-8-sig").replace("−", "-").splitlines()))


def value(cell):
    return float(cell.split()[0]) / 100


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder, runs = tmp_path_factory.mktemp("sites"), {}
    for model, skill in (("boosting", 0.6), ("logistic", 2.0)):
        run = make_run(
            model, skill=skill, rows=ROWS, seeds=1, **{"split.site": SITES.name, "split.folds": 3}
        )
        outcome = run.predictions["test"].outcome
        points = np.random.default_rng(0).integers(0, 6, ROWS) - 2.0 * outcome
        columns = {
            "left_out": {"notes": "free text"},
            "vouched": {"lactate": "it is filled almost only with the outcome"},
            "strongest": {"lactate": 0.93, "age": 0.7},
        }
        more = {"site": SITES, "subgroups": [SEX], "existing": {"GCS": points}}
        runs[model] = replace(run, cohort=run.cohort | columns, **more)
        Store(folder).save(runs[model])
    return folder, runs["logistic"], build_report(folder)


def test_the_verdict_names_the_winner(written):
    verdict = written[2].verdict
    assert (verdict.models, verdict.clear) == (["logistic", "boosting"], True)
    assert verdict.headline in written[2].page.read_text()


def test_each_site_and_subgroup_has_its_own_auroc(written):
    folder, run, _ = written
    held = run.predictions["test"]
    for name, column in (("sites", SITES), ("subgroups-1", SEX)):
        shown = {row[column.name]: row["AUROC (%)"] for row in table(folder, name)}
        named = set(shown) & set(column.labels)
        assert len(named) == 2  # one site is pooled with the tiny one, which it would give away
        for label in named:
            rows = column.codes == column.labels.index(label)
            expected = roc_auc_score(held.outcome[rows], held.risk[0, rows])
            assert value(shown[label]) == pytest.approx(expected, abs=6e-4)
    assert "Tiny" not in (folder / "report.html").read_text()


def test_the_difference_from_a_score_in_which_lower_is_worse(written):
    folder, run, _ = written
    held = run.predictions["test"]
    ours, theirs = (
        np.mean([roc_auc_score(held.outcome[k::3], each[k::3]) for k in range(3)])
        for each in (held.risk[0], -run.existing["GCS"])
    )
    [row] = [row for row in table(folder, "existing-1") if row["Method"] == "Logistic"]
    assert value(row["Model less score"]) == pytest.approx(ours - theirs, abs=6e-4)


def test_the_page_speaks_to_a_clinician(written):
    page = re.sub(r"base64,[^\"]*", "", written[2].page.read_text())
    summary = page[page.index("In brief") : page.index("<nav>")]
    wanted = (
        "calibration slope",
        "net benefit",
        "Riley",
        "further site",
        "lactate",
        "No check finds",
    )
    assert all(words in summary for words in wanted)
    assert not re.search("(?i)macro|native protocol|cells hidden|paper|<b>site", page)
    assert table(written[0], "left-out") == [{"Columns": "notes", "Why": "free text"}]


def test_the_data_that_was_run_last_is_current_and_first():
    old, new = (make_run(data_hash=digit * 12) for digit in "01")
    for contents in (
        Contents([replace(old, made="2030"), new], [], frozenset([new.plan.key])),
        Contents([old, replace(new, made="2030")], []),
    ):
        first, second = sort_into_studies(contents)
        assert first.keys == {new.plan.key}
        assert first.title.endswith("current data")
        assert second.title.endswith("earlier data (00000000)")
    unknown = sort_into_studies(Contents([old, new], []))
    assert not any("current" in study.title or study.superseded for study in unknown)


def test_a_figure_names_only_the_tables_levels_and_long_names_cost_it_no_height(monkeypatch):
    monkeypatch.setattr(densities, "study_picture", lambda figure, *_: figure)
    cohort = make_cohort(("age", "ward"))
    cohort.values[:, 1] = np.where(np.arange(300) % 5, np.arange(300) % 3, np.nan)
    cohort.values[[*np.flatnonzero(~cohort.outcome)[:6], cohort.outcome.argmax()], 1] = 3
    heights = []
    for prefix in ("", "Admitted from the emergency department to "):
        levels = (*(prefix + name for name in "XYZ"), "Rare")
        schema = cohort.schema[0], Column("ward", "categorical", levels)
        run = make_run(cohort=replace(cohort, schema=schema))
        assert "Rare" not in str(run.cohort)
        run.cohort["features"][1]["bins"]["labels"] = list(levels)  # as 0.1.0 stored them
        [study] = sort_into_studies(Contents([run], []))
        figure = densities.densities_figure(study, ["ward"])
        figure.draw_without_rendering()
        [axes] = figure.axes
        text = axes.get_xlabel() + " ".join(tick.get_text() for tick in axes.get_xticklabels())
        assert {level for level in levels if level in text} == {
            level["label"] for level in run.cohort["features"][1]["levels"]
        } - {"(other)"}
        assert "Rare" not in text
        heights.append(axes.get_window_extent().height)
    assert heights[1] > 0.95 * heights[0]


def test_a_withheld_net_benefit_is_explained():
    runs = [make_run(model, seeds=1) for model in ("boosting", "logistic")]
    runs[1].predictions["test"].risk[0] = np.where(np.arange(300) < 3, 0.99, 1e-4)  # three alerts
    [study] = sort_into_studies(Contents(runs, []))
    benefits = threshold_tables(Evidence(study))[-1]
    assert any(cell.startswith("~") for row in benefits.rows for cell in row.cells)
    assert any(note.startswith("~") for note in benefits.notes)
