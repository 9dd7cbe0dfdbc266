import numpy as np
import pytest

from cgain.report.comparison.figures import blending
from cgain.report.comparison.sorting import sort_into_studies
from cgain.report.comparison.tables.readings import readings_tables
from cgain.store.run import Contents
from tests.report.factory import make_run

PAPER = {
    "data": "sepsis",
    "protocol": "paper",
    "rate": 0.2,
    "model.k": 1,
    "model.selection": "auroc",
}


def mean(run, metric):
    return 100 * np.mean([seed[metric] for seed in run.scores])


@pytest.fixture(scope="module")
def runs():
    changes = {"": {}, "last": {"model.selection": "last"}, "few": {"split.septic": 500}}
    made = {
        (model, name): make_run(model, **PAPER | change)
        for model in ("classifier_gain", "simple")
        for name, change in changes.items()
    }
    made["simple", "long"] = make_run("simple", **PAPER | {"model.epochs": 50})
    made["classifier_gain", "k"] = make_run("classifier_gain", **PAPER | {"model.k": 5})
    return made


@pytest.fixture
def studies(runs):
    return sort_into_studies(Contents(list(runs.values()), []))


def test_each_reading_meets_the_baseline_with_the_same_change(runs, studies):
    test, unseen = readings_tables(studies[0], studies)
    assert not readings_tables(studies[1], studies)
    expected = {
        "As built": ("", ""),
        "epochs=50": ("", "long"),
        "k=5": ("k", ""),
        "selection=last": ("last", "last"),
        "500 real septic patients": ("few", "few"),
    }
    for table, metric in ((test, "auroc"), (unseen, "auroc_unseen")):
        leads = {
            row.cells[0]: float(row.cells[-1].replace("−", "-"))
            for row in table.rows
            if not row.aside
        }
        assert leads == pytest.approx(
            {
                label: mean(runs["classifier_gain", ours], metric)
                - mean(runs["simple", theirs], metric)
                for label, (ours, theirs) in expected.items()
            },
            abs=0.051,
        )
    assert test.rows[-1].cells == ["Paper", "83.2 ± 0.3", "13.7", "88.3 ± 0.6", "4.0"]


def test_the_figure_has_the_scores_by_real_patients_and_the_papers_level(
    runs, studies, monkeypatch
):
    monkeypatch.setattr(blending, "study_picture", lambda figure, *_: figure)
    axes = blending.blending_figure(studies[0], studies).axes[0]
    counts, scores = axes.containers[0].lines[0].get_data()
    assert list(counts) == [500, 1029]
    assert list(scores) == pytest.approx(
        [mean(runs["classifier_gain", n], "auroc") for n in ("few", "")]
    )
    assert any(line.get_ydata()[0] == pytest.approx(88.3) for line in axes.lines)
