"""Whether a study has enough patients to develop a model, by Riley's criteria."""

import math
from dataclasses import replace

from cgain.report.comparison.evidence import Evidence
from cgain.report.rendering.table import TextTable
from cgain.report.statistics.sample_size import development_needs
from cgain.report.wording.clinical_tables import (
    sample_size_table,
)
from cgain.tables.wording import counted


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
        judged = (
            "enough for that; a more flexible model needs more"
            if patients >= most
            else "too few, so expect a model to be unstable"
        )
        sentence = (
            f"By Riley's criteria, a regression with these {size} needs {most:,} patients. "
            f"The {patients:,} here are {judged}."
        )
    table = sample_size_table(needs, patients, "develop")
    return sentence, study.table(replace(table, title=f"patients needed for a model of {size}"))
