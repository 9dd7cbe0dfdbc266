"""The stored form of the summaries. Lists of three are for all, negative and positive patients."""

from typing import NotRequired, TypedDict

Histograms = list[list[int] | None]  # in thousandths, of the negative and the positive patients


class BinsSummary(TypedDict, total=False):
    """The bins of a feature's histograms."""

    start: float
    width: float
    count: int
    labels: list[str]  # in place of the others, for a category


class LevelSummary(TypedDict):
    """One level of a category, and its patients."""

    label: str
    counts: list[int]  # of all patients alone, where those by outcome are too small


class FeatureSummary(TypedDict):
    """One feature. What too few patients would show is absent or None."""

    name: str
    kind: str
    missing: list[float | None]
    quartiles: NotRequired[list[list[float] | None]]
    levels: NotRequired[list[LevelSummary]]
    bins: NotRequired[BinsSummary]
    observed: NotRequired[Histograms]


class GapPattern(TypedDict):
    """Features that are missing together, by position, and in how many patients."""

    missing: list[int]
    patients: int


class GapsSummary(TypedDict):
    """The share of cells that are gaps, their number in a patient, and the commonest patterns."""

    share: float
    per_patient: list[float]
    patterns: list[GapPattern]


class CohortSummary(TypedDict):
    """How a cohort was selected and read, and what its features are like."""

    name: str
    source: str
    simulated: bool
    target: str
    positive: str
    negative: str
    steps: list[tuple[str, int]]
    likely_leaks: list[str]
    left_out: NotRequired[dict[str, str]]  # each column, and why
    vouched: NotRequired[dict[str, str]]  # each suspect that the user kept, and the evidence
    strongest: NotRequired[dict[str, float]]  # the best single predictors, and their AUROC
    parameters: NotRequired[int]  # of a regression on the features
    rows: int
    patients: int
    described: list[int]
    features: list[FeatureSummary]
    gaps: GapsSummary


class FilledFeature(TypedDict):
    """The values that filled one feature's gaps, and their error on its hidden cells."""

    imputed: Histograms
    drawn: NotRequired[Histograms]  # of one random draw for each gap
    hidden: NotRequired[int]
    error: NotRequired[float]


class FilledRow(TypedDict):
    """One test row of a named patient: the outcome, and what filled each gap."""

    outcome: bool
    imputed: dict[str, float | str]


class ImputationSummary(TypedDict):
    """One seed's imputations, by feature and by named patient."""

    features: dict[str, FilledFeature]
    patients: NotRequired[dict[str, list[FilledRow]]]
