"""Overrides into the jobs of a sweep. Every mistake is raised here, before anything runs."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Any

from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from cgain.config.loader import Configs, first_lines
from cgain.config.methods import build_method, settings_of
from cgain.config.overrides import TEXT_TABLE, Axes, is_text, parse
from cgain.config.typed import names_of, typed, unknown_setting
from cgain.data.settings import DataSettings, MissingSettings, SplitSettings
from cgain.data.splitting.masks import check_missing
from cgain.errors import InputError, require
from cgain.experiment.job import Job
from cgain.methods.interface import Method

MOST_JOBS = 20_000


@dataclass
class TrainerSettings:
    accelerator: str = "auto"
    tensorboard: bool = True

    def __post_init__(self) -> None:
        known = self.accelerator in ("auto", "cpu", "gpu")
        require(known, "accelerator", self.accelerator, "auto, cpu or gpu")


@dataclass
class RunSettings:
    protocol: str = "native"
    seeds: int = 5
    out: str = "outputs/runs"
    upper_bound: bool = False
    keep_patients: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        require(1 <= self.seeds <= 1000, "seeds", self.seeds, "a count from 1 to 1000")


SECTIONS = {
    "data": DataSettings,
    "split": SplitSettings,
    "missing": MissingSettings,
    "trainer": TrainerSettings,
}
KEYS = [
    *names_of(RunSettings),
    *(f"{section}.{name}" for section, kind in SECTIONS.items() for name in names_of(kind)),
]


@dataclass(frozen=True)
class Request:
    jobs: list[Job]
    out: Path
    configs: Configs
    launcher_config: DictConfig


def compose_sweep(
    arguments: Sequence[str],
    multirun: bool,
    config_dir: Path | None = None,
    data: DataSettings | None = None,
) -> Request:
    """`data`, if given, stands in for the data settings that the overrides leave alone."""
    configs = Configs(config_dir)
    axes, for_hydra = parse(arguments, configs, multirun)
    experiment = [configs.choose("experiment", name) for name in axes.pop("experiment", [])]
    if len(experiment) > 1:
        raise InputError("experiment takes one name. Run each in turn, with the same out=.")
    base = configs.compose([*experiment, *for_hydra])
    if base.hydra.runtime.choices["hydra/launcher"] == "submitit_slurm":
        # A defaults list cannot refer to the launcher, which Hydra chooses later.
        base = configs.compose([*experiment, "hydra/launcher_defaults=submitit_slurm", *for_hydra])
    workers = base.hydra.launcher.get("n_jobs")
    require(workers != 0, "hydra.launcher.n_jobs", workers, "a count, or -1 for every core")
    named = [f"{key}={values}" for key, values in (base.hydra.sweeper.params or {}).items()]
    axes = parse(named, configs, multirun=True)[0] | axes

    composer = _Composer(configs, experiment, data)
    for key in axes:
        if not (key in (*KEYS, "data", "model") or key.startswith("model.") or is_text(key)):
            raise unknown_setting(key, [*KEYS, "data", "model", "experiment"])
    jobs = []
    for point in _points(axes):
        job, settings = composer.job(point)
        jobs.append(job)
        if settings.upper_bound:
            jobs.append(composer.job(point | {"model": "simple", "missing.rate": 0.0})[0])
    composer.check_used(axes)
    if any(job.data.name != "simulated" for job in jobs):  # the path is then meant for the others
        jobs = [
            replace(job, data=DataSettings()) if job.data.name == "simulated" else job
            for job in jobs
        ]
    return Request(jobs, Path(settings.out).expanduser(), configs, base)


def compose_method(
    name: str, overrides: list[str], config_dir: Path | None = None
) -> tuple[Method, str]:
    """One method with the defaults for users' tables, and its accelerator."""
    for override in overrides:
        if not override.lstrip("+").startswith(("model.", "trainer.accelerator=")):
            raise InputError(
                f'"{override}" has no effect on one model. Its settings are model.NAME=VALUE and '
                "trainer.accelerator."
            )
    (job,) = compose_sweep(["data=table", f"model={name}", *overrides], False, config_dir).jobs
    return job.method, job.accelerator


def _points(axes: Axes) -> list[dict[str, Any]]:
    count = 1
    for values in axes.values():
        count *= len(values)
    if count > MOST_JOBS:
        raise InputError(f"the sweep has {count:,} jobs. Split it into parts of {MOST_JOBS:,}.")
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


class _Composer:
    """Hydra composes once for each data set and model. Plain values are then set on copies."""

    def __init__(self, configs: Configs, experiment: list[str], data: DataSettings | None) -> None:
        self.configs, self.experiment, self.data = configs, experiment, data
        self.composed: dict[str, tuple[str, dict[str, Any]]] = {}
        self.methods: dict[str, tuple[Method, dict[str, Any]]] = {}
        self.typed: dict[str, Any] = {}
        self.model_keys: set[str] = set()

    def job(self, point: dict[str, Any]) -> tuple[Job, RunSettings]:
        name, config = self._composed(point)
        # In a sweep over methods, a setting goes to those that have it.
        own = {f"model.{key}" for key in settings_of(name, config["model"])}
        self.model_keys |= own
        for key, value in point.items():
            section, dot, setting = key.partition(".")
            if dot and not is_text(key) and (section != "model" or key in own):
                config[section][setting] = value
            elif key in KEYS and not is_text(key):
                config[key] = value

        model, presets = config.pop("model"), config.pop("preset")
        parts = {
            part: self._typed(kind, config.pop(part), f"{part}.") for part, kind in SECTIONS.items()
        }
        settings = _with_text(self._typed(RunSettings, config, ""), point, "")
        check_missing(parts["missing"])
        if (signature := repr((model, presets))) not in self.methods:
            self.methods[signature] = build_method(name, model, presets)
        job = Job(
            _with_text(self.data or parts["data"], point, "data."),
            settings.protocol,
            parts["split"],
            parts["missing"],
            name,
            *self.methods[signature],
            settings.seeds,
            parts["trainer"].accelerator,
            parts["trainer"].tensorboard,
            settings.keep_patients,
        )
        return job, settings

    def check_used(self, axes: Axes) -> None:
        for key in axes:
            if key.startswith("model.") and key not in self.model_keys:
                raise unknown_setting(key, sorted(self.model_keys))

    def _typed(self, kind: type, values: dict[str, Any], prefix: str) -> Any:
        if (signature := repr((prefix, values))) not in self.typed:
            self.typed[signature] = typed(kind, values, prefix)
        return self.typed[signature]

    def _composed(self, point: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        groups = {group: point[group] for group in ("data", "model") if group in point}
        if repr(groups) not in self.composed:
            choices = [self.configs.choose(group, option) for group, option in groups.items()]
            config = self.configs.compose([*self.experiment, *choices])
            try:
                kept = OmegaConf.masked_copy(config, [str(key) for key in config if key != "hydra"])
                plain: Any = OmegaConf.to_container(kept, resolve=True)
            except OmegaConfBaseException as error:
                raise InputError(first_lines(error)) from None
            self.composed[repr(groups)] = config.hydra.runtime.choices["model"], plain
        return deepcopy(self.composed[repr(groups)])


def _with_text(settings: Any, point: dict[str, Any], prefix: str) -> Any:
    text = {
        name: point[prefix + name]
        for name in names_of(settings)
        if is_text(prefix + name) and prefix + name in point
    }
    stated = {
        key.removeprefix(f"{TEXT_TABLE}."): value
        for key, value in point.items()
        if key.startswith(f"{TEXT_TABLE}.")
    }
    if stated and prefix:
        text["types"] = text.get("types", settings.types) | stated
    return replace(settings, **text)
