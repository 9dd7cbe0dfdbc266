"""A study: runs on the same rows, which can be compared."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, cast

import numpy as np

from cgain.data.summary.records import CohortSummary
from cgain.methods.registry import METHODS, UPPER_BOUND
from cgain.report.comparison.published import Score, published_scores
from cgain.report.rendering.table import TextTable
from cgain.report.wording.phrases import SIMULATED, percent, setting
from cgain.store.run import Run, RunPlan, Unfinished
from cgain.tables.wording import joined

DATA = {"sepsis": "PhysioNet sepsis", "ucsf": "UCSF cohort", "simulated": "Simulated cohort"}
PARTS = {"test": "test split", "unseen": "unseen real patients"}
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
        """Its side in the paper's comparison: proposed, baseline or none."""
        return METHODS[self.model].role if self.model in METHODS else ""

    @property
    def label(self) -> str:
        """Its name in tables and figures."""
        name = METHODS[self.model].label if self.model in METHODS else self.model
        return f"{name} ({self.variant})" if self.variant else name


@dataclass(eq=False)
class Study:
    """Runs on the same rows, by arm and by the rate of hidden cells."""

    settings: dict[str, Any]  # of any one of its runs
    variant: dict[str, Any]  # what sets it apart from others on the same data set
    runs: dict[tuple[Arm, float], Run] = field(default_factory=dict)
    unfinished: dict[tuple[Arm, float], Unfinished] = field(default_factory=dict)
    version: str = ""  # which data it has, in words, where the folder holds several versions
    superseded: bool = False

    def __post_init__(self) -> None:
        self.data, self.protocol = self.settings["data"], self.settings["protocol"]
        self.mechanism, self.data_hash = (
            self.settings["mechanism"],
            self.settings.get("data_hash", ""),
        )
        self.site, self.time = self.settings.get("split.site"), self.settings.get("split.time")
        # Only then does it use the paper's measures and terms.
        self.follows_paper = not (self.site or self.time) and (
            self.protocol != "native" or self.data in ("ucsf", "simulated")
        )
        found = published_scores(self.data, self.protocol, self.mechanism)
        self.published = found if self.follows_paper else {}

    @cached_property
    def any_run(self) -> Run:
        """Of those that say the most of the cohort: an older version's runs say less."""
        return max(self.runs.values(), key=lambda run: len(run.cohort))

    @cached_property
    def folds(self) -> int:
        """How many test folds its runs have."""
        return len(np.unique(self.any_run.predictions["test"].fold))

    @property
    def cohort(self) -> CohortSummary:
        """The summary of its patients. It needs a finished run."""
        return cast(CohortSummary, self.any_run.cohort)

    @property
    def simulated(self) -> bool:
        """Whether its patients are simulated, even if they were read from a file."""
        return self.data == "simulated" or bool(self.runs and self.cohort.get("simulated"))

    @property
    def title(self) -> str:
        """Its data, and whatever tells it from the folder's other studies."""
        name = DATA.get(self.data) or (self.runs and self.cohort["source"])
        parts = [name or self.data.capitalize()]
        if self.follows_paper or self.protocol != "native":
            parts.append(f"{self.protocol} protocol")
        if self.site or self.time:
            parts.append(f"split by {self.site or self.time}")
        if any(self.rates):
            parts.append(self.mechanism.upper())
        said = ("split.site", "split.time", "data_hash")
        parts += [
            setting(key, value)
            for key, value in self.variant.items()
            if key not in said and value is not None
        ]
        return ", ".join(filter(None, [*parts, self.version]))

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
        """Finished or not, in the registry's order."""
        order = {model: place for place, model in enumerate(METHODS)}
        arms = {arm for arm, _ in (*self.runs, *self.unfinished)}
        return sorted(arms, key=lambda arm: (order.get(arm.model, len(order)), arm.label))

    @cached_property
    def rates(self) -> list[float]:
        """Those at which any run was asked for, rising."""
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
    def seeds(self) -> list[int]:
        """The numbers of seeds that its runs have."""
        return sorted({len(run.scores) for run in self.runs.values()})

    @property
    def uses_smote(self) -> bool:
        """Whether its training rows were balanced with synthetic ones."""
        return self.protocol == "knn_smote" or "unseen" in self.parts

    @property
    def plans(self) -> list[RunPlan]:
        """Those of its runs, finished or not."""
        entries: list[Run | Unfinished] = [*self.runs.values(), *self.unfinished.values()]
        return [entry.plan for entry in entries]

    @property
    def keys(self) -> set[str]:
        """Those under which the store has its runs."""
        return {plan.key for plan in self.plans}

    @property
    def upper_bounds(self) -> list[Arm]:
        """The arms that the paper would call the upper bound, with no cells hidden."""
        return [arm for arm in self.planned(0) if arm.model == UPPER_BOUND and self.follows_paper]

    @property
    def shows_rates(self) -> bool:
        """Whether its tables need to say how many cells were hidden."""
        return self.follows_paper or any(self.rates)

    def hiding(self, *rates: float) -> str:
        """Such as " with 20% of cells hidden"; nothing, where hiding cells is not at issue."""
        if any(rates):
            return f" with {joined([percent(rate) for rate in rates])} of cells hidden"
        if self.follows_paper:
            return " with no cells hidden"
        return " with the data's own gaps" if self.shows_rates else ""

    def leak_note(self, part: str = "test") -> str:
        """The warning for scores on the paper's own test split; otherwise nothing."""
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
        return replace(table, name=name, title=title, notes=notes)

    def finished(self, rate: float) -> dict[Arm, Run]:
        """The runs at this rate, in the order of `arms`."""
        return {arm: self.runs[arm, rate] for arm in self.arms if (arm, rate) in self.runs}

    def runs_of(self, arm: Arm) -> list[Run]:
        """This arm's finished runs, at every rate."""
        return [run for (owner, _), run in self.runs.items() if owner == arm]

    def planned(self, rate: float) -> list[Arm]:
        """The arms that were asked for at this rate, finished or not."""
        cells = self.runs.keys() | self.unfinished.keys()
        return [arm for arm in self.arms if (arm, rate) in cells]

    def score(self, arm: Arm, rate: float, metric: str, part: str = "test") -> Score | None:
        """A stored metric's mean and sd over seeds; None if the run has not finished."""
        if (arm, rate) not in self.runs:
            return None
        run = self.runs[arm, rate]
        column = metric if part == "test" else f"{metric}_{part}"
        seeds = np.array([scores.get(column) for scores in run.scores], float)
        return Score(seeds.mean(), seeds.std(ddof=1) if len(seeds) > 1 else np.nan)
