"""Whether the leading method's risks could be acted on: calibration, alerts and sample size."""

import math
from dataclasses import replace

from cgain.report.comparison.evidence import Evidence
from cgain.report.rendering.table import TextTable
from cgain.report.statistics.measures import interval_of, rarer_outcome
from cgain.report.statistics.sample_size import development_needs
from cgain.report.statistics.thresholds import at_threshold, default_thresholds
from cgain.report.wording.clinical_tables import sample_size_table, threshold_table
from cgain.report.wording.findings import benefit_sentence, calibration_sentence
from cgain.report.wording.phrases import counted


def usefulness(evidence: Evidence) -> str:
    leader, study = evidence.main.leader, evidence.study
    held = evidence.predictions(leader)
    estimates, events = (
        evidence.estimates[leader, study.focus, study.parts[-1]],
        rarer_outcome(held),
    )
    measures = {name: interval_of(estimate, events) for name, estimate in estimates.items()}
    return (
        f"For {leader.label}{study.hiding(study.focus)}: {_lower(calibration_sentence(measures))} "
        f"{benefit_sentence(held)}"
    )


def thresholds_table(evidence: Evidence) -> TextTable:
    study = evidence.study
    held = {arm.label: evidence.predictions(arm) for arm in study.finished(study.focus)}
    found = {
        threshold: {label: at_threshold(each, threshold) for label, each in held.items()}
        for threshold in default_thresholds(evidence.predictions(evidence.main.leader))
    }
    table = threshold_table(found, stub="Method")
    title = f"alerts at each threshold{study.hiding(study.focus)}"
    return study.table(replace(table, title=title), study.parts[-1])


def sample_size(evidence: Evidence) -> tuple[str, TextTable | None]:
    """Riley's check, in a sentence and a table. SMOTE's blends are no patients to count."""
    study, cohort = evidence.study, evidence.study.cohort
    if "unseen" in study.parts:
        return "", None
    named = sum(max(len(feature.get("levels", [])) - 1, 1) for feature in cohort["features"])
    parameters, patients = cohort.get("parameters", named), cohort["patients"]
    needs = development_needs(evidence.predictions(evidence.main.leader), parameters)
    most, size = max(needs.values()), counted(parameters, "parameter")
    if math.isinf(most):
        sentence = (
            "The predictions are too weak for any number of patients to meet Riley's criteria."
        )
    else:
        judged = "enough" if patients >= most else "too few, so expect a model to be unstable"
        sentence = (
            f"By Riley's criteria, a regression with these {size} needs {most:,} patients. "
            f"The {patients:,} here are {judged}."
        )
    table = sample_size_table(needs, patients, "develop")
    return sentence, study.table(replace(table, title=f"patients needed for a model of {size}"))


def _lower(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]
