"""The methods paragraphs, written from what was actually run."""

from collections import Counter

from cgain.report.comparison.descriptions import descriptions
from cgain.report.comparison.evidence import Evidence
from cgain.report.comparison.study import Study
from cgain.report.wording.phrases import percent
from cgain.tables.wording import counted, joined

SOURCES = {
    "sepsis": (
        "The data is the public training set of the PhysioNet/Computing in Cardiology Challenge "
        "2019. Predictors are each patient's first values in the first six hours of intensive "
        "care; the outcome is a sepsis label at any time of the stay."
    ),
    "simulated": (
        "The patients are simulated, in the format of the paper's private UCSF trauma cohort and "
        "from its published summary statistics. None is real."
    ),
    "ucsf": "The data is a file in the format of the paper's UCSF trauma cohort.",
}
MECHANISMS = {
    "mcar": "completely at random (MCAR)",
    "mar": "with a chance that depends on other, fully kept features (MAR)",
    "mnar": "with a chance that depends on the cell's own value (MNAR)",
}
LEFT_TO_AUTHORS = (
    "The software cannot know these TRIPOD+AI items: the study's setting and dates, eligibility "
    "before the file was made, treatments, how and when the outcome and predictors were assessed, "
    "the reason for the sample size, fairness across groups, ethical approval, patient "
    "involvement, funding and registration."
)


def methods_paragraphs(evidence: Evidence) -> list[tuple[str, str]]:
    """Each topic and its text."""
    study = evidence.study
    return [
        ("Data, outcome and predictors", _data(study)),
        ("Partition and class imbalance", _partition(study)),
        ("Missing data", _missing(study)),
        ("Models and tuning", _training(study)),
        *descriptions(study),
        ("Performance and uncertainty", _performance(evidence)),
        ("Software", _software(study)),
        ("Left to the authors", LEFT_TO_AUTHORS),
    ]


def commands(study: Study) -> list[str]:
    """The distinct commands that asked for its runs."""
    return list(dict.fromkeys(plan.command for plan in study.plans if plan.command))


def _data(study: Study) -> str:
    cohort = study.cohort
    kinds = Counter(feature["kind"] for feature in cohort["features"])
    size = counted(cohort["patients"], "patient")
    if cohort["rows"] != cohort["patients"]:
        size += f" in {cohort['rows']:,} rows"
    positives = cohort["described"][2]
    text = (
        f"{SOURCES.get(study.data, 'The data is a table supplied by the user.')} The analysis "
        f"starts from {size}, of whom {positives:,} ({positives / cohort['patients']:.1%}) had the "
        f"outcome ({cohort['target']} = {cohort['positive']}), and "
        f"{counted(kinds.total(), 'predictor')} "
        f"({joined([f'{count} {kind}' for kind, count in kinds.items()])})."
    )
    if least := study.settings.get("split.min_importance"):
        text += (
            " In each fold, predictors were kept if their forest importance on the training rows "
            f"was above {percent(least)}."
        )
    return text


def _split(study: Study) -> str:
    folds, seed = study.folds, study.settings["split.seed"]
    development = "A random tenth of the training patients was held out for development"
    if study.site:
        return (
            f'Whole sites ("{study.site}") were held out in turn, in {folds} folds: '
            "internal-external cross-validation. Sites that were small, or more than the folds, "
            "shared a fold. A patient seen at a held-out site was left out of its training rows. "
            f"{development} (seed {seed})."
        )
    if study.time:
        return (
            f"The models were trained on earlier patients and tested on those first seen from "
            f'"{study.time}" = {study.any_run.tested_from} on: temporal validation. Later rows of '
            f"earlier patients were left out. {development} (seed {seed})."
        )
    split = f"by {folds}-fold cross-validation, with a tenth of training rows for development"
    if folds < (planned := study.settings["split.folds"]):
        split = (
            f"into {planned} folds. The first {folds} of them served for testing, each with a "
            "model that learnt from all other folds, a tenth of whose rows were for development"
        )
    elif folds == 1:
        split = "once, 80/10/10, into training, development and test rows"
    return (
        f"Rows were split {split} (stratified by outcome, each patient in one part, seed {seed}). "
        "This is internal validation only."
    )


def _partition(study: Study) -> str:
    split = _split(study)
    if "unseen" in study.parts:
        return (
            "First, real patients were set aside, to stay unseen. Of the rest, "
            f"{study.settings.get('split.septic', 0):,} septic patients and a sample of the others "
            "were completed by KNN (K = 5), and SMOTE added septic rows to match the paper's class "
            f"counts. {split} As KNN and SMOTE came before the split, training rows leak into test "
            "rows. The risks are learnt at a prevalence far above the real one and were not "
            "recalibrated."
        )
    if study.protocol == "knn_smote":
        return (
            f"{split} KNN (K = 5), drawing on training rows only, then completed the table, and "
            "SMOTE balanced the training rows. The risks were not recalibrated to the real "
            "prevalence, unless a model's description says so."
        )
    return f"{split} Nothing was fitted on a test row, and no rows were resampled for balance."


def _missing(study: Study) -> str:
    text = f"{study.cohort['gaps']['share']:.1%} of the cohort's predictor cells were missing."
    if not (rates := [percent(rate) for rate in study.rates if rate]):
        return f"{text} Each method dealt with them itself, as described below."
    columns = " of vital signs and laboratory values" if study.data == "sepsis" else ""
    return (
        f"{text} A further {joined(rates)} of the available cells{columns} were hidden, in "
        f"training and test rows alike, {MECHANISMS.get(study.mechanism, study.mechanism)}, "
        f"with seed {study.settings.get('missing.seed')}. Every method met the same rows and gaps."
    )


def _training(study: Study) -> str:
    counts = study.seeds
    seeds = "seed 0" if counts == [1] else f"seeds 0 to {counts[-1] - 1}"
    fewer = " (some runs have fewer)" if len(counts) > 1 else ""
    return (
        f"Each method gives a probability of the outcome, and was trained with {seeds}{fewer}. "
        "Learning rates, stopping points and other tuned values were chosen without the test rows; "
        "the table of settings lists them."
    )


def _performance(evidence: Evidence) -> str:
    macro_f1 = (
        " So was macro-F1, at a threshold of 0.5 and at the one that was best on development rows."
    )
    return (
        "AUROC, AUPRC (average precision) and the Brier score were computed in each fold and "
        f"averaged over folds and then seeds.{macro_f1 if evidence.study.follows_paper else ''} "
        "Calibration was assessed over all folds by a restricted cubic spline, by observed over "
        "expected events, by the slope of a logistic regression on the logit of the risk and by "
        "the intercept at slope 1; clinical usefulness by net benefit. The 95% intervals are "
        f"percentiles of {evidence.resamples:,} bootstrap resamples of patients, shared by all "
        "methods so that differences are paired; for slope and intercept each resample takes one "
        "Newton step. Shares at a threshold have Wilson's intervals. All reflect the sample of "
        "test patients, not that of training patients. The standard deviation over seeds is given "
        "separately. A lead is called clear if its interval, simultaneous over all pairs of "
        "methods, excludes zero and, given several seeds, Welch's t test on their scores gives "
        "p < 0.05. The test against chance allows for picking the best method and for the folds' "
        "dependence."
    )


def _software(study: Study) -> str:
    versions: dict[str, set[str]] = {}
    for run in study.runs.values():
        for package, version in run.versions.items():
            versions.setdefault(package, set()).add(version)
    used = [f"{package} {' or '.join(sorted(each))}" for package, each in versions.items()]
    devices = sorted({run.device for run in study.runs.values()} - {"", "cpu"})
    on = f", on {joined(devices)}" if devices else ""
    return (
        f"The runs used {joined(used) or 'cgain'}{on}. The cohort's hash begins {study.data_hash}."
    )
