"""The settings of a job, section by section, and the keys that set them."""

from dataclasses import dataclass, field

from cgain.config.typed import names_of
from cgain.data.settings import DataSettings
from cgain.data.splitting.settings import MissingSettings, SplitSettings
from cgain.errors import require, require_choice
from cgain.methods.registry import METHODS
from cgain.training.context import ACCELERATORS

GROUPS = ("data", "model")


@dataclass
class TrainerSettings:
    """Where training runs, and whether it logs curves: the `trainer.*` settings."""

    accelerator: str = "auto"
    tensorboard: bool = True

    def __post_init__(self) -> None:
        require_choice("accelerator", self.accelerator, ACCELERATORS)


@dataclass
class RunSettings:
    """The settings that belong to no section, such as `seeds` and `out`."""

    preset: str = "none"
    protocol: str = "native"
    seeds: int = 5
    out: str = "outputs/runs"
    upper_bound: bool = False
    changes: list[str] = field(default_factory=list)
    keep_patients: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        require(1 <= self.seeds <= 1000, "seeds", self.seeds, "a count from 1 to 1000")
        presets = {"none"}.union(*(method.presets for method in METHODS.values()))
        require_choice("preset", self.preset, sorted(presets))


SECTIONS = {
    "data": DataSettings,
    "split": SplitSettings,
    "missing": MissingSettings,
    "trainer": TrainerSettings,
}
KEYS = [
    *GROUPS,
    *names_of(RunSettings),
    *(f"{section}.{name}" for section, kind in SECTIONS.items() for name in names_of(kind)),
]
