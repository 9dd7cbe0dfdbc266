"""What the reader should know before, and after, a study's findings."""

from cgain.report.comparison.evidence import Ranking
from cgain.report.comparison.study import Study
from cgain.report.comparison.tables.columns import suspected
from cgain.report.wording.phrases import SIMULATED, percent
from cgain.tables.wording import counted, joined, listed


def population(study: Study) -> str:
    """How many patients, events and predictors there were."""
    cohort, events = study.cohort, study.cohort["described"][2]
    return (
        f"Of {counted(cohort['patients'], 'patient')}, {events:,} "
        f"({events / cohort['patients']:.1%}) had {cohort['target']} = "
        f"{cohort['positive']}. There were {counted(len(cohort['features']), 'predictor')}."
    )


def warnings(study: Study) -> str:
    """What to read first: simulated or superseded data, and suspected leaks."""
    sentences = [f"{SIMULATED} Nothing here is clinical evidence."] if study.simulated else []
    if study.superseded:
        sentences.append("These runs are on earlier data, or an earlier reading of its columns.")
    if suspects := suspected(study):
        sentences.append(
            f"These scores may rest on a leak: {listed(suspects, len(suspects))} seemed to come "
            "from after the outcome, and stayed in."
        )
    return " ".join(sentences)


def caveats(study: Study, ranking: Ranking) -> str:
    """What to read last: the strongest predictors, and whatever the answer leaves out."""
    sentences = []
    if strongest := list(study.cohort.get("strongest", {}))[:3]:
        sentences.append(
            f"The strongest predictors alone: {listed(strongest)}. No check finds every leak, so "
            "be sure that each is known when the prediction would be made."
        )
    if study.unfinished:
        sentences.append(f"{counted(len(study.unfinished), 'run')} did not finish.")
    if absent := [arm.label for arm in study.arms if arm not in ranking.estimates]:
        sentences.append(f"The answer leaves out {joined(absent)}.")
    if skipped := [percent(rate) for rate in study.rates if rate and rate not in ranking.rates]:
        sentences.append(
            f"The answer leaves out {joined(skipped)} hidden, which some methods lack."
        )
    return " ".join(sentences)
