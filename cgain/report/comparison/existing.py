"""The methods against scores that are already in use."""

from dataclasses import replace

from cgain.report.comparison.evidence import Evidence
from cgain.report.comparison.section import Section
from cgain.report.statistics.existing import against_score, read_score
from cgain.report.wording.clinical_tables import (
    score_table,
)
from cgain.report.wording.findings import score_sentence


def against_existing(evidence: Evidence) -> Section:
    """Each method beside each `--score` column, on the test rows that have that score."""
    study, leader, found = evidence.study, evidence.main.leader, Section()
    features = {feature["name"] for feature in study.cohort["features"]}
    for number, (name, values) in enumerate(study.any_run.existing.items(), 1):
        score = read_score(name, values, evidence.predictions(leader, "test").outcome)
        pairs = {
            arm.label: paired
            for arm in study.finished(study.focus)
            if (paired := against_score(evidence.predictions(arm, "test"), score))
        }
        if leader.label not in pairs:
            found.sentences.append(f'Too few test rows have "{name}" to compare with it.')
            continue
        table = score_table(pairs, score, stub="Method")
        notes = [*table.notes, "The models had the score as a feature." if name in features else ""]
        title = f'paired differences from "{name}"{study.hiding(study.focus)}'
        found.items.append(
            study.table(replace(table, name=f"existing-{number}", title=title, notes=notes))
        )
        found.sentences.append(score_sentence(pairs[leader.label], score, leader.label))
    return found
