"""The aggregates that a run keeps of its cohort. None of them is one patient's value."""

from typing import Any

import numpy as np

from cgain.data.cohort import Cohort
from cgain.data.summary import bins
from cgain.data.summary.records import CohortSummary, FeatureSummary, GapsSummary, LevelSummary
from cgain.schema import MIN_CELL, Column, Flags, Indices, Values
from cgain.tables.patterns import patterns_of

MAX_PATTERNS = 12


def describe_cohort(cohort: Cohort, extra_steps: list[tuple[str, int]]) -> dict[str, Any]:
    """The selection steps, each feature by outcome, and the pattern of gaps: a `CohortSummary`."""
    rows = bins.described_rows(cohort)
    outcome = cohort.outcome[rows]
    gaps = np.isnan(cohort.values)[rows]
    summary: CohortSummary = {
        "name": cohort.name,
        "source": cohort.source,
        "simulated": bool(cohort.simulated),
        "target": cohort.target,
        "positive": cohort.positive,
        "negative": cohort.negative,
        "steps": [(step, int(kept)) for step, kept in (*cohort.steps, *extra_steps)],
        "likely_leaks": list(cohort.likely_leaks),
        "left_out": dict(cohort.left_out),
        "vouched": dict(cohort.vouched),
        "strongest": {name: round(value, 3) for name, value in cohort.strongest.items()},
        "parameters": sum(max(len(column.levels) - 1, 1) for column in cohort.schema),
        "rows": len(cohort.outcome),
        "patients": len(rows if cohort.groups is None else np.unique(cohort.groups)),
        "described": [len(rows), int((~outcome).sum()), int(outcome.sum())],
        "features": [
            _describe_feature(column, cohort.values[rows, index], outcome)
            for index, column in enumerate(cohort.schema)
        ],
        "gaps": _describe_gaps(gaps),
    }
    return dict(summary)


def _describe_feature(column: Column, values: Values, outcome: Flags) -> FeatureSummary:
    seen = ~np.isnan(values)
    observed, positive = values[seen], outcome[seen]
    feature: FeatureSummary = {
        "name": column.name,
        "kind": column.kind,
        "missing": [_share(gaps) for gaps in (~seen, ~seen[~outcome], ~seen[outcome])],
    }
    if column.kind == "numeric":
        groups = (observed, observed[~positive], observed[positive])
        feature["quartiles"] = [_quartiles(group) for group in groups]
    else:
        feature["levels"] = _level_counts(column, observed.astype(np.int64), positive)
    if chosen := bins.choose_bins(column, values, outcome):
        feature |= {
            "bins": chosen.describe(),
            "observed": bins.by_outcome(chosen, observed, positive),
        }
    return feature


def _share(flags: Flags) -> float | None:
    return round(float(flags.mean()), 3) if len(flags) >= MIN_CELL else None


def _quartiles(values: Values) -> list[float] | None:
    """Rounded to about a hundredth of their spread, so that none is a patient's exact value."""
    if len(values) < bins.MIN_SAMPLE:
        return None
    quartiles = np.quantile(values, [0.25, 0.5, 0.75])
    scale = quartiles[2] - quartiles[0] or abs(quartiles[1]) / 10 or 1.0
    return np.round(quartiles, 1 - int(np.floor(np.log10(scale)))).tolist()


def _level_counts(column: Column, levels: Indices, positive: Flags) -> list[LevelSummary]:
    """Counts by outcome if they can be shown, else of all patients alone, else nothing."""
    named, counts = bins.named_levels(column, levels, positive)
    rows = [(column.levels[level], counts[level]) for level in named]
    if named and (rest := counts.sum(0) - counts[named].sum(0)).any():
        rows.append((bins.OTHER, rest))
    return [{"label": label, "counts": row.tolist()} for label, row in rows]


def _describe_gaps(gaps: Flags) -> GapsSummary:
    example, pattern = patterns_of(gaps)
    patients = np.bincount(pattern)
    per_patient = bins.spread_sparse(np.bincount(gaps.sum(1), minlength=gaps.shape[1] + 1))
    return {
        "share": round(float(gaps.mean()), 4),
        "per_patient": np.round(per_patient / max(per_patient.sum(), 1), 3).tolist(),
        "patterns": [
            {"missing": np.flatnonzero(gaps[example[i]]).tolist(), "patients": int(patients[i])}
            for i in np.argsort(-patients, kind="stable")[:MAX_PATTERNS]
            if patients[i] >= MIN_CELL
        ],
    }
