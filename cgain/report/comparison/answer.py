"""What a study found, in plain words."""

from cgain.report.comparison.evidence import Evidence, Lead, Ranking
from cgain.report.comparison.study import Study
from cgain.report.statistics.bootstrap import Estimate
from cgain.report.wording.measures import MEASURES
from cgain.report.wording.phrases import SIMULATED, counted, hiding, listed, percent

_points = MEASURES["auroc"].write


def answer(evidence: Evidence) -> tuple[str, list[str]]:
    """The headline, and the paragraphs that bear it out."""
    study = evidence.study
    part = study.parts[-1]  # real patients, where the test split leaks
    ranking = evidence.ranking("auroc", part)
    where = "On unseen real patients" if part == "unseen" else "On the test rows"
    paragraphs = [f"{where}, {_scope(ranking)}, {_finding(ranking)}"]
    if ranking.leads:
        paragraphs.append(_second_opinion(evidence, part))
    if part == "unseen":
        paragraphs.append(_leak(evidence, ranking))
    if caveats := _caveats(study, ranking):
        paragraphs.append(caveats)
    lead_in = "On unseen real patients: " if part == "unseen" else ""
    return f"{lead_in}{_headline(ranking)}.", paragraphs


def _is_clear(lead: Lead) -> bool:
    return lead.beyond_patients and lead.beyond_seeds is not False


def _headline(ranking: Ranking) -> str:
    leader, best = ranking.leader.label, ranking.estimates[ranking.leader]
    if not best.interval[0] > 0.5:
        return "No method clearly did better than chance"
    if not ranking.leads:
        return f"{leader} reached an AUROC of {_points(best.value)}%"
    if not all(map(_is_clear, ranking.leads)):
        return f"No clear winner. {leader} had the highest AUROC, but its lead may be noise"
    lead = f"{_points(ranking.leads[0].value)} points of AUROC"
    if ranking.leads[0].beyond_seeds is None:
        return f"{leader} did best, by {lead}, though retraining was not tested"
    return f"{leader} did best, by {lead}, which is more than noise"


def _scope(ranking: Ranking) -> str:
    if len(ranking.rates) == 1:
        return hiding(ranking.rates)
    first, last = percent(ranking.rates[0]), percent(ranking.rates[-1])
    return f"averaged over {len(ranking.rates)} rates of hidden cells from {first} to {last}"


def _finding(ranking: Ranking) -> str:
    leader, score = ranking.leader.label, _with_interval(ranking.estimates[ranking.leader])
    if not ranking.leads:
        return f"{leader} had an AUROC of {score}. No other method finished beside it."
    nearest = ranking.leads[0]
    sentences = [
        f"{leader} had the highest AUROC of {len(ranking.estimates)} methods: {score}.",
        f"It led {nearest.over.label} by {_with_interval(nearest, ' points')}.",
        "That interval allows for picking the best of several." if len(ranking.leads) > 1 else "",
    ]
    verdicts: dict[str, list[str]] = {}
    for lead in ranking.leads:
        verdicts.setdefault(_verdict(lead), []).append(lead.over.label)
    sentences += [f"Its lead over {listed(arms)} {verdict}." for verdict, arms in verdicts.items()]
    return " ".join(filter(None, sentences))


def _verdict(lead: Lead) -> str:
    if not lead.beyond_patients:
        return "is within what another sample of patients could change"
    if lead.beyond_seeds is None:
        return "is more than the sample of patients explains; one seed says nothing of retraining"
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
    if all(map(_is_clear, ranking.leads)):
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


def _caveats(study: Study, ranking: Ranking) -> str:
    sentences = [f"{SIMULATED} Nothing here is clinical evidence."] if study.simulated else []
    if leaks := [f'"{name}"' for name in study.cohort.get("likely_leaks", [])]:
        sentences.append(
            f"These scores may rest on a leak: the outcome all but follows from {listed(leaks)}."
        )
    if study.unfinished:
        sentences.append(f"{counted(len(study.unfinished), 'run')} did not finish.")
    if absent := [arm.label for arm in study.arms if arm not in ranking.estimates]:
        sentences.append(f"The answer leaves out {listed(absent)}.")
    if skipped := [percent(rate) for rate in study.rates if rate and rate not in ranking.rates]:
        sentences.append(
            f"The answer leaves out {listed(skipped)} hidden, which some methods lack."
        )
    return " ".join(sentences)


def _with_interval(estimate: Estimate | Lead, unit: str = "%") -> str:
    low, high = map(_points, estimate.interval)
    return f"{_points(estimate.value)}{unit} (95% interval {low} to {high})"
