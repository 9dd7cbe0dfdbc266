"""One data set, model and missing rate, with all its seeds."""

from dataclasses import dataclass, field
from typing import Any

from cgain.data.cohort import Cohort
from cgain.data.settings import DataSettings
from cgain.data.splitting.protocols import split_settings
from cgain.data.splitting.settings import MissingSettings, SplitSettings
from cgain.methods.interface import Method
from cgain.store.run import RunPlan, key_of
from cgain.training.settings import TrainingSettings

# Raise it when the splits, masks, protocols or shared training start to give other results.
ALGORITHM = 1


@dataclass(frozen=True)
class Job:
    """The unit that a sweep trains and stores."""

    data: DataSettings
    protocol: str
    split: SplitSettings
    missing: MissingSettings
    model: str
    method: Method
    method_settings: dict[str, Any]  # plain values that say all there is to say of `method`
    seeds: int
    accelerator: str = "auto"
    tensorboard: bool = True
    keep_patients: list[str] = field(default_factory=list)

    def plan(self, cohort: Cohort, data_hash: str, command: str) -> RunPlan:
        """Every setting that decides the results, and the key under which they are stored."""
        split = split_settings(cohort, self.protocol, self.split)
        settings = {
            "data": self.data.name,
            "data_hash": data_hash,
            "protocol": self.protocol,
            "model": self.model,
            "mechanism": self.missing.mechanism,
            "rate": self.missing.rate,
            "algorithm": f"{ALGORITHM}.{self.method.version}",
            "missing.seed": self.missing.seed,
            **{f"split.{name}": value for name, value in split.items()},
            **{f"model.{name}": value for name, value in self.method_settings.items()},
        }
        return RunPlan(key_of(settings), settings, self.seeds, command)

    @property
    def may_use_gpu(self) -> bool:
        """Whether it trains a network and is not held to the CPU."""
        return self.accelerator != "cpu" and isinstance(self.method, TrainingSettings)

    @property
    def label(self) -> str:
        """Its name in progress lines and errors."""
        gaps = f"{self.missing.mechanism}{self.missing.rate:g}"
        return f"{self.data.name}/{self.protocol}/{self.model}/{gaps}"
