"""A results folder sorted into studies: runs on the same rows, which can be compared."""

import hashlib
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, cast

import numpy as np

from cgain.data.summary.records import CohortSummary
from cgain.methods.registry import METHODS, UPPER_BOUND
from cgain.report.comparison.published import Score, published_scores
from cgain.report.rendering.table import TextTable
from cgain.report.wording.phrases import SIMULATED, setting
from cgain.store.run import Contents, Plan, Run, Unfinished
from cgain.store.variants import belongs_to_model, variants

DATA = {"sepsis": "PhysioNet sepsis", "ucsf": "UCSF cohort", "simulated": "Simulated cohort"}
LEAK = (
    "The paper's protocol applies SMOTE before the split, so test rows are blends of training "
    "rows and these scores are optimistic."
)


@dataclass(frozen=True)
class Arm:
    """A method with one choice of its settings: a column of the tables."""

    model: str
    variant: str = ""

    @property
    def role(self) -> str:
        return METHODS[self.model].role if self.model in METHODS else ""

    @property
    def label(self) -> str:
        name = METHODS[self.model].label if self.model in METHODS else self.model
        return f"{name} ({self.variant})" if self.variant else name


@dataclass(eq=False)
class Study:
    settings: dict[str, Any]  # of any one of its runs
    variant: dict[str, Any]  # what sets it apart from others on the same data set
    runs: dict[tuple[Arm, float], Run] = field(default_factory=dict)
    unfinished: dict[tuple[Arm, float], Unfinished] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.data, self.protocol = self.settings["data"], self.settings["protocol"]
        self.mechanism = self.settings["mechanism"]
        self.published = published_scores(self.data, self.protocol, self.mechanism)

    @property
    def any_run(self) -> Run:
        return next(iter(self.runs.values()))

    @property
    def folds(self) -> int:
        return len(np.unique(self.any_run.predictions["test"].fold))

    @property
    def cohort(self) -> CohortSummary:
        return cast(CohortSummary, self.any_run.cohort)

    @property
    def simulated(self) -> bool:
        return self.data == "simulated" or bool(self.runs and self.cohort.get("simulated"))

    @property
    def title(self) -> str:
        name = DATA.get(self.data) or (self.runs and self.cohort["source"])
        parts = [name or self.data.capitalize(), f"{self.protocol} protocol"]
        if any(self.rates):
            parts.append(self.mechanism.upper())
        return ", ".join(parts + [setting(*item) for item in self.variant.items()])

    @property
    def slug(self) -> str:
        """The start of its files' names."""
        parts = [self.data, self.protocol]
        if self.mechanism != "mcar":
            parts.append(self.mechanism)
        if self.variant:
            parts.append(hashlib.sha256(repr(self.variant).encode()).hexdigest()[:8])
        return re.sub(r"[^a-z0-9]+", "-", "-".join(parts).lower())

    @cached_property
    def arms(self) -> list[Arm]:
        order = {model: place for place, model in enumerate(METHODS)}
        arms = {arm for arm, _ in (*self.runs, *self.unfinished)}
        return sorted(arms, key=lambda arm: (order.get(arm.model, len(order)), arm.label))

    @cached_property
    def rates(self) -> list[float]:
        return sorted({rate for _, rate in (*self.runs, *self.unfinished)})

    @property
    def parts(self) -> list[str]:
        """The sets of rows on which it was scored."""
        unseen = self.runs and all("unseen" in run.predictions for run in self.runs.values())
        return ["test", "unseen"] if unseen else ["test"]

    @property
    def focus(self) -> float:
        """The rate shown by figures that have room for one: the lowest with the most methods."""
        return max(self.rates, key=lambda rate: len(self.finished(rate)))

    @property
    def upper_bounds(self) -> list[Arm]:
        return [arm for arm in self.planned(0) if arm.model == UPPER_BOUND]

    def leak_note(self, part: str = "test") -> str:
        return LEAK if part == "test" and "unseen" in self.parts else ""

    def named(self, name: str, title: str, part: str = "test") -> tuple[str, str]:
        """The file name and the title of one of its tables or figures."""
        if part == "unseen":
            name, title = f"{name}-unseen", f"{title}, on unseen real patients"
        return f"{self.slug}-{name}", f"{self.title}: {title}"

    def table(self, table: TextTable, part: str = "test") -> TextTable:
        """The table under this study's name, saying so if the data is simulated."""
        name, title = self.named(table.name, table.title, part)
        notes = list(filter(None, [SIMULATED if self.simulated else "", *table.notes]))
        return replace(table, name=name, title=title, notes=notes, simulated=self.simulated)

    def finished(self, rate: float) -> dict[Arm, Run]:
        return {arm: self.runs[arm, rate] for arm in self.arms if (arm, rate) in self.runs}

    def runs_of(self, arm: Arm) -> list[Run]:
        return [run for (owner, _), run in self.runs.items() if owner == arm]

    def planned(self, rate: float) -> list[Arm]:
        cells = self.runs.keys() | self.unfinished.keys()
        return [arm for arm in self.arms if (arm, rate) in cells]

    def score(self, arm: Arm, rate: float, metric: str, part: str = "test") -> Score | None:
        if (arm, rate) not in self.runs:
            return None
        column = metric if part == "test" else f"{metric}_{part}"
        seeds = np.array([scores.get(column) for scores in self.runs[arm, rate].scores], float)
        return Score(seeds.mean(), seeds.std(ddof=1) if len(seeds) > 1 else np.nan)


def sort_into_studies(contents: Contents) -> list[Study]:
    entries: list[Run | Unfinished] = [*contents.runs, *contents.unfinished]
    groups = defaultdict(list)
    for entry, variant in zip(entries, variants([entry.plan for entry in entries]), strict=True):
        apart = {key: value for key, value in variant.items() if not belongs_to_model(key)}
        settings = entry.plan.settings
        key = settings["data"], settings["protocol"], repr(apart), settings["mechanism"]
        groups[key].append(entry)
    # With nothing hidden the mechanism has no effect, so one upper bound serves them all.
    for key, group in groups.items():
        if not any(_is_upper_bound(entry.plan) for entry in group):
            siblings = (
                entry for other in groups if other[:3] == key[:3] for entry in groups[other]
            )
            group += [e for e in siblings if isinstance(e, Run) and _is_upper_bound(e.plan)][:1]
    order = sorted(groups, key=lambda key: (key[0] == "simulated", key[0], key[1] != "paper", key))
    leaders = [groups[key][0].plan for key in order]
    return [
        _study(groups[key], _apart(plan, leaders)) for key, plan in zip(order, leaders, strict=True)
    ]


def _is_upper_bound(plan: Plan) -> bool:
    return plan.settings["model"] == UPPER_BOUND and plan.settings["rate"] == 0


def _apart(plan: Plan, leaders: list[Plan]) -> dict[str, Any]:
    """What a study's title must add to tell it from others of its data set and protocol."""
    peers = [
        other
        for other in leaders
        if all(other.settings[key] == plan.settings[key] for key in ("data", "protocol"))
    ]
    variant = variants([plan, *peers])[0]
    return {key: value for key, value in variant.items() if not belongs_to_model(key)}


def _study(entries: list[Run | Unfinished], apart: dict[str, Any]) -> Study:
    study = Study(entries[0].plan.settings, apart)
    for entry, variant in zip(entries, variants([entry.plan for entry in entries]), strict=True):
        settings = entry.plan.settings
        own = [setting(key.removeprefix("model."), value) for key, value in variant.items()]
        cell = Arm(settings["model"], ", ".join(own)), float(settings["rate"])
        if isinstance(entry, Run):
            study.runs[cell] = entry
        else:
            study.unfinished[cell] = entry
    return study
