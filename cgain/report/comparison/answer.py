"""What a study found, in plain words."""

from dataclasses import dataclass

from cgain.report.comparison.evidence import Evidence, Lead, Ranking
from cgain.report.comparison.study import Study
from cgain.report.statistics.bootstrap import Estimate
from cgain.report.statistics.measures import Interval
from cgain.report.wording.findings import in_words
from cgain.report.wording.measures import MEASURES
from cgain.report.wording.phrases import percent
from cgain.tables.wording import joined

_points = MEASURES["auroc"].write


@dataclass(frozen=True)
class Verdict:
    """Which method won a comparison.

    Attributes:
        models: The `model=` name of each method, from the highest AUROC down.
        labels: The same methods, as the tables call them.
        clear: Whether the first one's lead over every other is more than noise.
        beats_chance: Whether the first one is clearly better than chance.
        headline: All that in one sentence, as the page has it.
    """

    models: list[str]
    labels: list[str]
    clear: bool
    beats_chance: bool
    headline: str


def verdict(evidence: Evidence) -> Verdict:
    """The ranking by AUROC, and whether its leader stands out from the rest and from chance."""
    ranking, real = evidence.main, evidence.beats_chance
    headline = _headline(ranking) if real else "No method clearly did better than chance"
    if "unseen" in evidence.study.parts:
        headline = f"On unseen real patients: {headline}"
    models, labels = [a.model for a in ranking.estimates], [a.label for a in ranking.estimates]
    clear = real and bool(ranking.leads) and all(lead.is_clear for lead in ranking.leads)
    return Verdict(models, labels, clear, real, f"{headline}.")


def discrimination(evidence: Evidence) -> list[str]:
    """The paragraphs that bear the verdict out."""
    study, ranking = evidence.study, evidence.main
    opening = filter(None, [_where(study), _scope(study, ranking)])
    paragraphs = [f"{', '.join(opening)}, {_finding(ranking)}"]
    if not evidence.beats_chance and ranking.estimates[ranking.leader].interval[0] > 0.5:
        paragraphs[0] += (
            " Though the interval of the AUROC lies above 50, noise can do as well once the "
            "training is allowed to vary too."
        )
    if ranking.leads and study.follows_paper:
        paragraphs.append(_second_opinion(evidence, study.parts[-1]))
    if "unseen" in study.parts:
        paragraphs.append(_leak(evidence, ranking))
    return paragraphs


def _where(study: Study) -> str:
    if study.site:
        return f"At sites held out of training, averaged over {study.folds} folds"
    if study.time:
        tested = study.any_run.predictions["test"].outcome
        return (
            f"Trained on earlier patients, and tested on the {len(tested):,} rows from "
            f"{study.time} = {study.any_run.tested_from} on"
        )
    if "unseen" in study.parts:
        return "On unseen real patients"
    if study.folds < (planned := study.settings["split.folds"]):
        return f"On the test rows of {study.folds} of {planned} folds"
    return "On the test rows" if study.folds == 1 else f"By {study.folds}-fold cross-validation"


def _headline(ranking: Ranking) -> str:
    leader, best = ranking.leader.label, ranking.estimates[ranking.leader]
    if not ranking.leads:
        return f"{leader} reached an AUROC of {_points(best.value)}%"
    if not all(lead.is_clear for lead in ranking.leads):
        return f"No clear winner. {leader} had the highest AUROC, but its lead may be noise"
    lead = f"{_points(ranking.leads[0].value)} points of AUROC"
    if ranking.leads[0].beyond_seeds is None:
        return f"{leader} did best in this run, by {lead}"
    return f"{leader} did best, by {lead}, which is more than noise"


def _scope(study: Study, ranking: Ranking) -> str:
    if len(ranking.rates) == 1:
        return study.hiding(*ranking.rates).strip()
    first, last = percent(ranking.rates[0]), percent(ranking.rates[-1])
    return f"averaged over {len(ranking.rates)} rates of hidden cells from {first} to {last}"


def _finding(ranking: Ranking) -> str:
    leader, score = ranking.leader.label, _with_interval(ranking.estimates[ranking.leader])
    if not ranking.leads:
        return f"{leader} had an AUROC of {score}."
    nearest = ranking.leads[0]
    sentences = [
        f"{leader} had the highest AUROC of {len(ranking.estimates)} methods: {score}.",
        f"It led {nearest.over.label} by {_with_interval(nearest, ' points')}.",
        "That interval allows for picking the best of several." if len(ranking.leads) > 1 else "",
    ]
    standings: dict[str, list[str]] = {}
    for lead in ranking.leads:
        standings.setdefault(_standing(lead), []).append(lead.over.label)
    sentences += [f"Its lead over {joined(arms)} {how}." for how, arms in standings.items()]
    if any(lead.beyond_patients and lead.beyond_seeds is None for lead in ranking.leads):
        sentences.append("With one seed, retraining was not tested: seeds=3 does that.")
    return " ".join(filter(None, sentences))


def _standing(lead: Lead) -> str:
    if not lead.beyond_patients:
        return "is within what another sample of patients could change"
    if lead.beyond_seeds is None:
        return "is more than the sample of patients explains"
    if lead.beyond_seeds:
        return "is more than either the sample of patients or the seeds explain"
    return "is more than the sample of patients explains, but within the spread between seeds"


def _second_opinion(evidence: Evidence, part: str) -> str:
    half, tuned = (evidence.ranking(metric, part) for metric in ("macro_f1", "macro_f1_tuned"))
    return (
        f"By macro-F1 at a threshold of 0.5, {_briefly(half)}. "
        f"With thresholds chosen on development rows, {_briefly(tuned)}."
    )


def _briefly(ranking: Ranking) -> str:
    nearest = ranking.leads[0]
    noise = "not a clear win"
    if all(lead.is_clear for lead in ranking.leads):
        noise = "more than noise" if nearest.beyond_seeds else "a clear lead, for this one seed"
    best = _points(ranking.estimates[ranking.leader].value)
    return (
        f"{ranking.leader.label} was highest ({best}%), "
        f"{_points(nearest.value)} points above {nearest.over.label}: {noise}"
    )


def _leak(evidence: Evidence, unseen: Ranking) -> str:
    test = evidence.ranking("auroc")
    leader = test.leader
    ranked = f" On it, {_briefly(test)}." if test.leads else ""
    return (
        "The paper's protocol leaks. It balances the table with SMOTE before splitting it, so "
        f"test rows are blends of training rows. {leader.label} had an AUROC of "
        f"{_with_interval(test.estimates[leader])} on that split and "
        f"{_with_interval(unseen.estimates[leader])} on unseen real patients. The split serves "
        f"only to compare with the paper.{ranked}"
    )


def _with_interval(estimate: Estimate | Lead, unit: str = "%") -> str:
    return in_words("auroc", Interval(estimate.value, *estimate.interval), unit)
