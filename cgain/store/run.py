"""What is kept of one setting."""

import hashlib
import json
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from cgain.schema import Flags, Grouping, Indices, Values


def key_of(settings: dict[str, Any]) -> str:
    """The name under which a run with these settings is stored."""
    return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:20]


@dataclass(frozen=True)
class RunPlan:
    """A setting that a sweep asked for, whether or not it finished."""

    key: str
    # Flat: data, data_hash, protocol, model, mechanism, rate, algorithm, then dotted keys such as
    # split.folds, split.seed, missing.seed and model.epochs.
    settings: dict[str, Any]
    seeds: int
    command: str  # repeats the sweep


@dataclass(frozen=True, eq=False)
class Predictions:
    """One part of every fold, end to end. Runs on the same rows hold them in the same order."""

    outcome: Flags  # (rows,)
    fold: Indices  # (rows,)
    patient: Indices  # (rows,) an arbitrary number, equal for the rows of one patient
    risk: NDArray[np.float64]  # (seeds, rows)


@dataclass(frozen=True, eq=False)
class Run:
    """A finished setting. Lists have one entry for each seed, from seed 0."""

    plan: RunPlan
    predictions: dict[str, Predictions]  # development, test and, if any, unseen
    scores: list[dict[str, float]]  # the metric columns of results.csv
    chosen: list[list[dict[str, float]]]  # [seed][fold]
    cohort: dict[str, Any]  # aggregates
    imputations: list[dict[str, Any] | None]  # aggregates; None if the method fills nothing
    versions: dict[str, str] = field(default_factory=dict)
    seconds: float = 0.0
    made: str = ""  # when, in ISO 8601
    device: str = ""  # cpu, or the card's name
    tested_from: str = ""  # in a split by time, the first time among the test rows
    # For the test rows:
    site: Grouping | None = None
    subgroups: list[Grouping] = field(default_factory=list)
    existing: dict[str, Values] = field(default_factory=dict)  # scores; points as their ranks


@dataclass(frozen=True)
class Unfinished:
    """A job that was asked for, and has no whole result."""

    plan: RunPlan
    state: Literal["failed", "missing", "damaged"]
    reason: str = ""


@dataclass(frozen=True)
class Contents:
    """All that a results folder holds."""

    runs: list[Run]
    unfinished: list[Unfinished]
    latest: frozenset[str] = frozenset()  # the keys that the last sweep asked for, if known
