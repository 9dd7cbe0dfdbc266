"""What a stored run keeps of single rows."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from cgain.config.compose import compose_sweep
from cgain.data.cohort import Cohort, Grouping
from cgain.experiment.evaluation import evaluate
from cgain.experiment.failure import explain
from cgain.schema import Column
from cgain.store.run_file import decode, encode
from cgain.training.context import Context

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(400, 1))
DIED = X[:, 0] + RANDOM.logistic(size=400) > 0.5
COHORT = Cohort("table", (Column("x"),), X, DIED, "died", (("rows", 400),))


def stored(cohort, *overrides):
    (job,) = compose_sweep(["model=logistic", "seeds=1", *overrides], False).jobs
    run = evaluate(job, job.plan(cohort, "0", ""), cohort, range(1), Context())
    return decode(encode(run), "run")


def test_neither_a_patients_number_nor_their_place_tells_their_row():
    by_row = replace(COHORT, scores={"row": np.arange(400.0)})  # its ranks give each row away
    first, second = stored(by_row), stored(by_row, "missing.rate=0.5")
    test, row = first.predictions["test"], first.existing["row"].astype(int) - 1
    assert (test.outcome == DIED[row]).all()
    assert abs(spearmanr(test.patient, row).statistic) < 0.15
    assert abs(spearmanr(np.arange(80), row[test.fold == 0]).statistic) < 0.3
    assert (second.existing["row"] == first.existing["row"]).all()


def test_sites_subgroups_and_scores_stay_with_their_rows():
    points = np.where(np.arange(400) < 40, np.nan, (X[:, 0] * 7 + 50).round())
    cohort = replace(
        COHORT,
        site=Grouping("unit", ("a", "b"), np.arange(400) % 2),
        subgroups=(Grouping("fate", ("lived", "died"), DIED.astype(int)),),
        scores={"points": points, "risk": 1 / (1 + np.exp(-X[:, 0]))},
    )
    run = stored(cohort)
    test = run.predictions["test"]
    assert (run.plan.settings["split.site"], run.site.labels) == ("unit", ("a", "b"))
    assert (run.site.codes == test.fold).all()
    assert (run.subgroups[0].codes == test.outcome).all()
    assert np.nanmin(run.existing["points"]) == 1 < np.nanmin(points)
    for name, given in cohort.scores.items():
        kept, known = run.existing[name], ~np.isnan(run.existing[name])
        expected = roc_auc_score(DIED[~np.isnan(given)], given[~np.isnan(given)])
        assert roc_auc_score(test.outcome[known], kept[known]) == pytest.approx(expected, abs=1e-4)
    assert run.device == "cpu"


def test_a_split_by_time_keeps_only_its_cut():
    years = Grouping("year", tuple(map(str, range(2000, 2010))), np.arange(400) % 10)
    run = stored(replace(COHORT, time=years))
    assert (run.tested_from, len(run.predictions["test"].outcome)) == ("2007", 120)


def test_torchs_lack_of_memory_is_named():
    import torch

    with pytest.raises(RuntimeError) as raised:
        torch.empty(2**60, dtype=torch.uint8)
    assert explain(raised.value).startswith("out of memory")
    assert explain(torch.OutOfMemoryError("CUDA out of memory.")).startswith("out of memory")


def test_a_generators_draws_are_summarised_beside_its_fills():
    noise = np.random.default_rng(1).normal(size=(400, 1))
    cohort = replace(COHORT, schema=(Column("x"), Column("noise")), values=np.hstack([X, noise]))
    small = ["model.epochs=1", "model.members=2", "split.folds=2", "missing.rate=0.4"]
    summary = stored(cohort, "model=classifier_gain_plus", *small).imputations[0]
    shares = [np.sum(summary["features"]["noise"][kind], axis=0) for kind in ("imputed", "drawn")]
    filled, drawn = (np.repeat(np.arange(len(each)), each).std() for each in shares)
    assert drawn > 3 * filled  # the best guess of noise is its mean
