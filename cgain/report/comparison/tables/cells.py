"""The cells and notes of the tables that give a mean ± sd over seeds."""

import math
from collections.abc import Sequence

from cgain.report.comparison.published import Score
from cgain.report.comparison.study import Arm, Study
from cgain.report.rendering.table import Row
from cgain.report.wording.measures import MEASURES

NOT_COMPARABLE = (
    "† Published for the private UCSF cohort. Not comparable with ours, which are from simulated "
    "patients."
)


def seed_note(study: Study) -> str:
    seeds = study.seeds
    if seeds == [1]:
        return "One seed was trained."
    count = str(seeds[0]) if len(seeds) == 1 else f"{seeds[0]} to {seeds[-1]}"
    return f"Mean ± sd over {count} seeds: the spread of retraining, not a confidence interval."


def paper_label(study: Study) -> str:
    return "Paper†" if study.simulated else "Paper"


def our_scores(
    study: Study, arms: Sequence[Arm | None], rate: float, metric: str, part: str
) -> Row:
    scores = [study.score(arm, rate, metric, part) if arm else None for arm in arms]
    states = {arm: entry.state for (arm, at), entry in study.unfinished.items() if at == rate}
    cells = [
        write_score(score, metric) or states.get(arm, "") if arm else ""
        for arm, score in zip(arms, scores, strict=True)
    ]
    return Row(cells, MEASURES[metric].best([s.mean if s else math.nan for s in scores]))


def write_score(score: Score | None, metric: str) -> str:
    if score is None:
        return ""
    write = MEASURES[metric].write
    return write(score.mean) + ("" if math.isnan(score.sd) else f" ± {write(score.sd)}")


def transposed(columns: list[Row]) -> list[Row]:
    return [
        Row(list(cells), frozenset(i for i, column in enumerate(columns) if place in column.best))
        for place, cells in enumerate(zip(*(column.cells for column in columns), strict=True))
    ]
