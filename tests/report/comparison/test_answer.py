from cgain.report.comparison.answer import discrimination, verdict
from cgain.report.comparison.caveats import caveats
from cgain.report.comparison.evidence import Evidence
from cgain.report.comparison.sorting import sort_into_studies
from cgain.store.run import Contents, Unfinished
from tests.report.factory import make_plan, make_run, make_sweep


def answer_to(runs, unfinished=()):
    [study] = sort_into_studies(Contents(runs, list(unfinished)))
    evidence = Evidence(study)
    paragraphs = [*discrimination(evidence), caveats(study, evidence.main)]
    return verdict(evidence).headline, " ".join(paragraphs)


def test_a_clear_winner_is_named_with_its_lead():
    runs = [make_run("gain", skill=0.7, seeds=4), make_run("mice", skill=2.5, seeds=4)]
    gain, mice = (sum(seed["auroc"] for seed in run.scores) / 4 for run in runs)
    headline, _ = answer_to(runs)
    assert headline.startswith(f"MICE did best, by {100 * (mice - gain):.1f} points")
    assert "more than noise" in headline


def test_equal_methods_have_no_winner():
    headline, text = answer_to([make_run(model) for model in ("simple", "mice", "gain")])
    assert headline.startswith("No clear winner")
    assert "picking the best of several" in text


def test_one_seed_is_not_called_more_than_noise():
    runs = [make_run("gain", skill=0.7, seeds=1), make_run("mice", skill=2.5, seeds=1)]
    headline, text = answer_to(runs)
    assert "retraining was not tested" in text
    assert "more than noise" not in headline + text


def test_noise_is_not_called_a_result():
    headline, _ = answer_to([make_run(model, skill=0) for model in ("simple", "mice")])
    assert "chance" in headline


def test_the_paper_protocol_is_judged_on_unseen_patients():
    headline, text = answer_to(make_sweep(data="sepsis", protocol="paper").runs)
    assert "unseen real patients" in headline
    assert "protocol leaks" in text


def test_a_method_does_not_win_by_failing_at_the_hard_rate():
    runs = [make_run("mice", 0.2, 2.0), make_run("mice", 0.5, 0.0), make_run("gain", 0.2, 1.2)]
    _, text = answer_to(runs, [Unfinished(make_plan("gain", 0.5), "failed", "diverged")])
    assert "with 20% of cells hidden, MICE had the highest" in text
    assert "1 run did not finish" in text
    assert "leaves out 50% hidden" in text
