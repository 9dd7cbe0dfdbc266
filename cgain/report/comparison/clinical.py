"""Whether the leading method's risks could be acted on: calibration and alerts."""

from dataclasses import replace

from cgain.report.comparison.evidence import Evidence
from cgain.report.rendering.table import Row, TextTable, headings
from cgain.report.statistics.measures import interval_of, rarer_outcome
from cgain.report.statistics.thresholds import at_threshold, default_thresholds
from cgain.report.wording.clinical_tables import (
    INTERVALS,
    cell,
    threshold_table,
    withheld_note,
)
from cgain.report.wording.findings import benefit_sentence, calibration_sentence
from cgain.report.wording.phrases import percent


def usefulness(evidence: Evidence) -> str:
    """Nothing for a model that may be noise, which can look well calibrated."""
    if not evidence.beats_chance:
        return ""
    leader, study = evidence.main.leader, evidence.study
    held = evidence.predictions(leader)
    estimates = evidence.estimates[leader, study.focus, study.parts[-1]]
    events = rarer_outcome(held)
    measures = {name: interval_of(estimate, events) for name, estimate in estimates.items()}
    together = " over all sites together" if study.site else ""
    sentence, benefit = _lower(calibration_sentence(measures)), benefit_sentence(held)
    return f"For {leader.label}{study.hiding(study.focus)}{together}, {sentence} {benefit}"


def threshold_tables(evidence: Evidence) -> list[TextTable]:
    """The leader's alerts at each threshold, and then every method's net benefit there."""
    study, leader = evidence.study, evidence.main.leader
    arms, hiding = study.finished(study.focus), study.hiding(study.focus)
    found = {
        threshold: {arm: at_threshold(evidence.predictions(arm), threshold) for arm in arms}
        for threshold in default_thresholds(evidence.predictions(leader))
    }
    alerts = threshold_table({p: {leader.label: own[leader]} for p, own in found.items()})
    tables = [replace(alerts, title=f"the alerts of {leader.label} at each threshold{hiding}")]
    if len(arms) > 1:
        rows = [
            Row(
                [
                    arm.label,
                    *(cell("net_benefit", own[arm]["net_benefit"]) for own in found.values()),
                ]
            )
            for arm in arms
        ]
        columns = headings("Method") + headings(*map(percent, found), group="Threshold")
        notes = [INTERVALS]
        notes += withheld_note(m["net_benefit"] for own in found.values() for m in own.values())
        title = f"net benefit per 100 patients{hiding}"
        tables.append(TextTable("net-benefit", title, columns, rows, notes))
    return [study.table(table, study.parts[-1]) for table in tables]


def _lower(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]
